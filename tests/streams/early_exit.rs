//! Reading stops once nothing further can change what is wanted.

use scrapec::stream::{Feed, Flow, Want};
use scrapec::{Context, Input, interpreter};

use crate::documents::{dump, feed, listing};
use crate::{planned, stream};

/// The end of the text that had been read when the result was final, if that was before the end.
fn stops_after<'d>(pattern: &str, document: &'d str) -> Option<&'d str> {
    let (plan, mut context, mut last) = (planned(pattern), Context::new(), None);
    let mut run = |window: Input<'_>, context: &mut Context, is_last: bool| {
        let result = serde_json::to_value(interpreter::extract(&plan, window, context)?).unwrap();
        last = is_last.then_some(result);
        Ok(())
    };
    let mut feed = Feed::new(&plan.extent, Want::Result);
    let read =
        1 + document.bytes().position(|byte| feed.feed(&[byte], &mut context, &mut run) == Ok(Flow::Done))?;
    let whole = interpreter::extract(&plan, document.into(), &mut context).unwrap();
    assert_eq!(last, serde_json::to_value(whole).ok(), "{pattern}");
    Some(&document[..read])
}

#[test]
fn a_result_is_given_as_soon_as_it_is_final() {
    let (listing, feed, dump) = (listing(3), feed(3), dump(3));
    for (pattern, document, last_read) in [
        ("<title>{{ }}</title>", &listing, "Seeds</title>"),
        ("<html lang='{{ lang }}'><title>{{ title }}</title></html>", &listing, "Seeds</title>"),
        ("{* <h1>{{ heading }}</h1> *}{* <a href='{{ first|abs }}'></a> *}", &listing, "/seeds/0\">"),
        ("<ul>{* <a>{{ [] }}</a> *}</ul>", &listing, "</ul>"),
        (
            r#"{ title `css("title");eq("0")` second `css("li a");eq("1");attr("href")` }"#,
            &listing,
            "Packet 1</a>",
        ),
        (r#"title `xpath("(//item)[1]/title")`"#, &feed, "</description></item>"),
        (r#"{ source `json("source")` name `json("data.items.1.name")` }"#, &dump, r#""Packet 1","#),
    ] {
        let read = stops_after(pattern, document);
        assert!(read.is_some_and(|read| read.ends_with(last_read)), "{pattern} read {read:?}");
    }
}

#[test]
fn reading_goes_on_while_later_input_can_change_the_result() {
    for (pattern, document) in [
        (r#"a `css("title")`"#, "<title>a</title><p><title>b</title>."),
        (r#"a `css(".x");eq("0")`"#, "<p class=x>a</p><body class=x>."),
        (r#"a `css("p");eq("0")`"#, "<table><td><p>a</p></td><p>b."),
        ("<h1>{{ a }}</h1>{* <h2>{{ b }}</h2> *}", "<h1>a</h1><p>."),
        (r#"{"data": {"key-path": [{"key": "a"}, {"path": "all"}]}}"#, r#"{"a": [1]}  "#),
    ] {
        assert_eq!(stops_after(pattern, document), None, "{pattern}");
    }
}

#[test]
fn records_end_with_their_list() {
    let (listing, dump) = (listing(3), dump(3));
    for (pattern, document, last_read) in [
        ("<ul>{* <a>{{ [] }}</a> *}</ul>", &listing, "</ul>"),
        (r#"a `css("ul");eq("0");css("a")` [ b `text()` ]"#, &listing, "</ul>"),
        (r#"a `json("data.items")` [ b `json("id")` ]"#, &dump, "\n]"),
    ] {
        let outcome = stream(pattern, document.as_bytes(), 1);
        assert_eq!((outcome.records.len(), outcome.error), (3, None), "{pattern}");
        assert!(document[..outcome.fed].ends_with(last_read), "{pattern}");
    }
}
