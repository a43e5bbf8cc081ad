//! Sets in `scrape!`.

use std::borrow::Cow;

use scrapec::{Compiled, Context, Error, Warning, scrape};
use serde_json::{json, to_value};

scrape! {
    pub struct Title = scrapemark "<title>{{ }}</title>";

    /// Documented.
    pub struct Page {
        title: Title,
        /// Also documented.
        links = file "../../benches/patterns/links.gq",
        pub price = scrapemark "<b class=price>{{ |float }}</b>",
        r#type = data_def r#"{"encoding": "koi8-r", "data": {"key-path": [{"tag": "title"}]}}"#,
        rows = data_def r#"{"data": {"key-path": [{"key": "rows"}]}}"#,
    }

    struct Follows { dead = scrapemark "<a href='{@ {{ }} @}'/>", down = scrapemark "<q cite='{@ {{ }} @}'/>", title: Title }

    #[cfg(any())]
    struct Absent { title: Missing }
}

#[test]
fn each_pattern_has_its_own_result() {
    let page = Page::extract("<title>Tides</title><a href=/sea>Sea</a>");
    assert!(matches!(page.title, Ok(Title(Cow::Borrowed("Tides")))));
    let links: &page_types::links::Links<'_> = page.links.as_ref().unwrap();
    assert_eq!(links[0].url, "/sea");
    assert_eq!(page.price, Err(Error::no_match_at(1)));
    assert!(matches!(page.rows, Err(Error::InvalidJson { offset: 0, .. })));
    let expected = json!({
        "title": "Tides", "links": [{"url": "/sea", "text": "Sea"}], "price": null, "type": [["Tides"]], "rows": null
    });
    let owned: Page<'static> = page.into_owned();
    assert_eq!(std::thread::spawn(move || to_value(owned).unwrap()).join().unwrap(), expected);
    assert_eq!(Page::schema().member("title"), Some(&Title::schema()));
}

#[test]
fn bytes_are_read_in_the_charset_of_each_pattern() {
    let page = to_value(Page::extract_bytes(b"<meta charset=latin1><title>\xC4</title>")).unwrap();
    assert_eq!((&page["title"], &page["type"]), (&json!("Ä"), &json!([["д"]])));
}

#[test]
fn a_failed_link_fails_only_its_pattern() {
    let mut context = crate::context();
    let found = Follows::extract_with("<title>T</title><a href=/gone></a><q cite=/down></q>", &mut context);
    assert!(
        matches!((&found.dead, &found.down), (Err(Error::NoMatch { .. }), Err(Error::Fetch(_)))),
        "{found:?}"
    );
    assert_eq!(found.title.unwrap(), "T");
    let warning = Warning::DeadLink { url: "http://site.test/gone".into(), status: Some(404) };
    assert_eq!(context.take_warnings(), [warning]);
}

#[test]
fn a_context_keeps_nothing_of_an_earlier_page() {
    let (mut context, mut page) = (Context::new(), String::from("<title>a</title>"));
    assert_eq!(Page::extract_with(&page, &mut context).title.unwrap(), "a");
    page.replace_range(.., "<b>title</b>    ");
    assert_eq!(Title::extract_with(&page, &mut context), Err(Error::no_match_at(1)));
}
