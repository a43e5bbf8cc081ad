//! Fields that are asked for with a type.

use serde_json::json;

use super::{carries_over, check, site, suggest};

#[test]
fn an_example_is_compared_as_a_value_of_its_type() {
    let page = |name: &str, price: &str, day: &str, stock: &str, time: &str| {
        format!(
            "<h1> {name} </h1><p class=price>{price}</p><p class=date>Posted on {day}</p>\
             <p class=stock>{stock} in stock</p><p class=time>{time}</p>"
        )
    };
    let [query, template] = carries_over(
        [
            page("Larch", "$12.50", "March 4th, 2026", "1,200", "1 h 30 min"),
            page("Oak", "$1,049", "2 May 2025", "7", "45 min"),
        ],
        &[
            "name:text=Larch",
            "price:number=12.5",
            "date:date=2026-03-04",
            "stock:int=1200",
            "time:duration=5400",
        ],
        json!({"name": "Oak", "price": 1049.0, "date": "2025-05-02", "stock": 7, "time": 2700}),
    );
    assert!(query.contains("price: number `css(\".price\")`") && !query.contains("regex"), "{query}");
    assert!(template.contains(">{{ price|number }}<"), "{template}");
}

#[test]
fn a_value_that_is_not_the_first_in_its_text_is_cut_out() {
    let page = |old: &str, new: &str| format!("<p class=price>Was ${old}, now ${new}</p>");
    carries_over([page("15.00", "12.00"), page("9", "7.25")], &["price:number=12"], json!({"price": 7.25}));
}

#[test]
fn spellings_that_need_more_than_the_type_get_it() {
    for (first, second, field, expected) in [
        ("19<sup>99</sup>", "5<sup>49</sup>", "v:number=19.99", json!(5.49)),
        ("1.299 €", "2.450 €", "v:number=1299", json!(2450.0)),
        ("03/04/2026", "05/06/2026", "v:date=2026-03-04", json!("2026-05-06")),
        ("03/04/2026", "05/06/2026", "v:date=3 April 2026", json!("2026-06-05")),
        (
            "<time datetime=2026-03-04>4 March 2026</time>",
            "<time datetime=2026-05-06>today</time>",
            "v:date=2026-03-04",
            json!("2026-05-06"),
        ),
        ("11/19/19", "1/2/20", "v:date=2019-11-19", json!("2020-01-02")),
        ("Yes", "no", "v:bool=true", json!(false)),
        (
            "4 March 2026, 10:05 CET",
            "1 May 2026, 9:00 UTC",
            "v:datetime=2026-03-04T09:05Z",
            json!("2026-05-01T09:00:00Z"),
        ),
        ("<p>a</p><p>b</p>", "<p>c</p><p>d</p>", "v:lines=a b", json!("c\nd")),
    ] {
        let site = site(&[first, second].map(|value| format!("<div class=value>{value}</div>")));
        check(&site, "p.gq", "1", &[field], "2", &json!({"v": expected}));
    }
}

#[test]
fn a_listing_has_null_where_a_record_lacks_a_value() {
    let row =
        |name: &str, price: &str| format!("<li class=tree><a href=/{name}>{name}</a> <i>{price}</i></li>");
    let site = site(&[[row("Yew", "£3.50"), row("Oak", "£5"), row("Ash", "ask")].concat()]);
    let record = |name: &str, price| json!({"link": format!("https://x.example/{name}"), "price": price});
    let expected = json!([record("Yew", Some(3.5)), record("Oak", Some(5.0)), record("Ash", None)]);
    let (page, fields) = ("1 --base-url https://x.example/", ["link:url=/Yew", "price:number=3.5"]);
    let query = check(&site, "p.gq", page, &fields, page, &expected);
    assert!(query.contains("link: url `css(\"a[href]\")`"), "{query}");
    assert_eq!(
        suggest(&site, page, &fields).2,
        "1: 3 records, the first with link=\"https://x.example/Yew\" price=3.5\n"
    );
}

#[test]
fn layouts_become_alternatives() {
    let site = site(&["<b class=price>$3</b>", "<meta property=price content=4.00>"]);
    let query = check(&site, "p.gq", "1 2", &["price:number=3", "price=4"], "2", &json!({"price": 4.0}));
    assert!(query.contains(" || ") && !query.contains("__"), "{query}");
}

#[test]
fn a_type_or_a_value_that_will_not_do_is_named() {
    let site = site(&["<b class=price>112.50</b>"]);
    for (arguments, fields, expected, advice) in [
        ("1", &["p:float=1"][..], 2, "choose from text, lines, url, number"),
        ("1 -o p.smark", &["p:bool=yes"], 2, "cannot have the type \"bool\""),
        ("1", &["p:number=1", "p:int=2"], 2, "two types"),
        ("1", &["p:number=cheap"], 2, "cannot be converted to a number"),
        ("1", &["p:date=03/04/2026"], 2, "either number could be the month"),
        ("1", &["p:number=12.50"], 1, "The nearest text is \"112.50\""),
    ] {
        let (status, _, errors) = suggest(&site, arguments, fields);
        assert!(status == expected && errors.contains(advice), "{fields:?}: {status} {errors}");
    }
}

#[test]
fn a_name_in_scrapemark_may_hold_a_colon() {
    let site = site(&["<h1>Yew</h1>"]);
    check(&site, "p.smark", "1", &["og:title=Yew"], "1", &json!({"og:title": "Yew"}));
}
