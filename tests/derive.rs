//! `#[derive(Scrape)]` as an application uses it.

use std::borrow::Cow;
use std::net::Ipv4Addr;
use std::time::Duration;

use scrapec::jiff::Timestamp;
use scrapec::jiff::civil::{Date, date};
use scrapec::{Compiled, Context, Error, Scrape, scrape};
use serde::Serialize;
use serde_json::{json, to_value};

#[derive(Scrape, Serialize, Clone, Debug, PartialEq)]
struct Stock<'a> {
    #[scrape(xpath = "//h1")]
    title: Cow<'a, str>,
    #[scrape(css = "li")]
    trees: Vec<Tree<'a>>,
}

#[derive(Scrape, Serialize, Clone, Debug, PartialEq)]
struct Tree<'a> {
    #[scrape(css = "a")]
    name: Cow<'a, str>,
    #[scrape(css = "a", attr = "data-age")]
    age: Option<u8>,
    #[scrape(css = "a", as = "url")]
    link: Option<String>,
}

const STOCK: &str = "<base href=https://trees.test/sale/><h1> Autumn\n stock</h1><ul>\
    <li><a data-age=12 href=oak>Oak</a><li>Sold out<li><a data-age=300>Yew</a></ul>";

fn warnings(context: &mut Context) -> Vec<String> {
    context.take_warnings().iter().map(ToString::to_string).collect()
}

#[test]
fn an_item_that_lacks_a_required_field_is_left_out() {
    let mut context = Context::new();
    let stock = Stock::extract_with(STOCK, &mut context).unwrap();
    let trees = json!([
        {"name": "Oak", "age": 12, "link": "https://trees.test/sale/oak"},
        {"name": "Yew", "age": null, "link": "https://trees.test/sale/Yew"},
    ]);
    assert_eq!(to_value(&stock).unwrap(), json!({"title": "Autumn stock", "trees": trees}));
    assert!(matches!(stock.trees[0].name, Cow::Borrowed("Oak")));
    assert_eq!(
        warnings(&mut context),
        ["Tree.name: this field is required, and has no value", "Tree.age: cannot convert \"300\" to `u8`"]
    );
}

#[test]
fn a_page_that_lacks_a_required_field_does_not_match() {
    let mut context = Context::new();
    assert!(matches!(Stock::extract_with("<p>Not found", &mut context), Err(Error::NoMatch { .. })));
    assert_eq!(warnings(&mut context), ["title: this field is required, and has no value"]);
}

#[test]
fn bytes_are_decoded_and_a_result_can_let_go_of_them() {
    let bytes = b"<meta charset=koi8-r><h1>\xC4\xC1</h1><li><a>Ash</a>".to_vec();
    let stock: Stock<'static> = Stock::extract_bytes(&bytes).unwrap().into_owned();
    drop(bytes);
    assert_eq!((&*stock.title, &*stock.trees[0].name), ("да", "Ash"));
}

#[test]
fn the_rust_type_picks_the_conversion() {
    #[derive(Scrape, Debug, PartialEq)]
    struct Offer {
        #[scrape(css = ".price")]
        price: f32,
        #[scrape(css = ".stock")]
        stock: u32,
        #[scrape(css = ".potted")]
        is_potted: bool,
        #[scrape(css = ".sale", as = "exists")]
        is_on_sale: bool,
        #[scrape(css = "time")]
        day: Date,
        #[scrape(css = "time")]
        instant: Timestamp,
        #[scrape(css = ".planting")]
        planting: Duration,
        #[scrape(css = ".host")]
        hosts: Vec<Ipv4Addr>,
        #[scrape(css = ".grade")]
        grade: Option<char>,
    }
    let html = "<b class=price>1.234,50 €</b><b class=stock>1,200 left</b><b class=potted>Yes</b>\
        <time>March 4th, 2026, 9:05 CET</time><b class=planting>1 h 30 min</b>\
        <b class=host>10.0.0.1</b><b class=host>none</b><b class=grade> </b><b class=grade> A </b>";
    let mut context = Context::new();
    let expected = Offer {
        price: 1234.5,
        stock: 1200,
        is_potted: true,
        is_on_sale: false,
        day: date(2026, 3, 4),
        instant: "2026-03-04T08:05:00Z".parse().unwrap(),
        planting: Duration::from_secs(5400),
        hosts: vec![Ipv4Addr::new(10, 0, 0, 1)],
        grade: Some('A'),
    };
    assert_eq!(Offer::extract_with(html, &mut context), Ok(expected));
    assert_eq!(warnings(&mut context), ["hosts: cannot convert \"none\" to `Ipv4Addr`"]);
}

#[test]
fn a_function_converts_and_may_fail() {
    #[derive(Debug, PartialEq)]
    struct Cents(u64);

    fn cents(text: &str) -> Result<Cents, std::num::ParseIntError> {
        text.replace('.', "").parse().map(Cents)
    }

    #[derive(Scrape)]
    struct Offer {
        #[scrape(query = r#"jsonld("Offer");json("price")"#, with = cents)]
        price: Option<Cents>,
        #[scrape(css = "i", with = str::to_uppercase)]
        codes: Vec<String>,
        #[scrape(css = "b", as = "int", with = |count| count.checked_mul(12))]
        pieces: Option<i64>,
    }
    let page = |price| {
        format!(
            r#"<script type="application/ld+json">{{"@type": "Offer", "price": "{price}"}}</script><i>ab</i><b>3 dozen"#
        )
    };
    let offer = Offer::extract(&page("12.50")).unwrap();
    assert_eq!((offer.price, offer.codes, offer.pieces), (Some(Cents(1250)), vec!["AB".into()], Some(36)));
    let mut context = Context::new();
    assert_eq!(Offer::extract_with(&page("free"), &mut context).unwrap().price, None);
    assert_eq!(warnings(&mut context), ["price: cannot convert \"free\" to `Cents`"]);
}

#[test]
fn one_struct_reads_json_from_any_of_its_alternatives() {
    #[derive(Scrape, Debug, PartialEq)]
    struct Variant {
        #[scrape(query = r#"json("size")"#)]
        size: String,
        #[scrape(query = r#"json("price")"#)]
        price: f64,
    }

    #[derive(Scrape)]
    struct Product {
        #[scrape(query = r#"js("state");json("variants") || table()"#)]
        variants: Vec<Variant>,
    }
    let small = [Variant { size: "S".into(), price: 4.5 }];
    let in_script = "<script>var state = {variants: [{size: 'S', price: 4.5}, {size: 'M'}]}</script>";
    assert_eq!(Product::extract(in_script).unwrap().variants, small);
    let in_table = "<table><tr><th>size<th>price<tr><td>S<td>$4.50</table>";
    assert_eq!(Product::extract(in_table).unwrap().variants, small);
}

#[test]
fn a_list_holds_any_json() {
    #[derive(Scrape, Serialize)]
    struct State<'a> {
        #[scrape(query = r#"json("rows")"#)]
        rows: Vec<scrapec::Datum<'a>>,
    }
    let state = State::extract(r#"{"rows": [1, null, {"a": []}]}"#).unwrap();
    assert_eq!(to_value(state).unwrap(), json!({"rows": [1, {"a": []}]}));
}

#[derive(Scrape, Serialize)]
struct Comment {
    #[scrape(css = ":scope > p")]
    text: String,
    #[scrape(css = ":scope > div")]
    replies: Vec<Comment>,
}

#[derive(Scrape, Serialize)]
struct Thread {
    #[scrape(css = "body > div")]
    first: Comment,
}

#[test]
fn a_struct_can_hold_itself() {
    let thread = Thread::extract("<div><p>a</p><div><p>b</p><div><p>c</p></div></div></div>").unwrap();
    let replies = json!([{"text": "b", "replies": [{"text": "c", "replies": []}]}]);
    assert_eq!(to_value(thread).unwrap(), json!({"first": {"text": "a", "replies": replies}}));
    assert!(matches!(Thread::extract(&"<div><p>a</p>".repeat(400)), Err(Error::TooDeep)));
}

#[test]
fn records_stream_as_they_arrive() {
    let whole = Stock::extract(STOCK).unwrap().trees;
    for size in 1..STOCK.len() {
        let (mut records, mut trees) = (Stock::records(), Vec::new());
        for chunk in STOCK.as_bytes().chunks(size) {
            _ = records.feed(chunk, |tree| trees.push(tree.into_owned())).unwrap();
        }
        records.finish(|tree| trees.push(tree.into_owned())).unwrap();
        assert_eq!(trees, whole, "in chunks of {size}");
    }

    let (mut records, mut count) = (Stock::records_of_trees(), 0);
    let endless = format!("<!DOCTYPE html><h1>Stock</h1><ul>{}", "<li><a>Oak</a>".repeat(50_000));
    endless.as_bytes().chunks(4096).for_each(|chunk| _ = records.feed(chunk, |_| count += 1).unwrap());
    assert!(count > 40_000, "only {count} records came before the end");
}

#[test]
fn columns_are_named_as_serde_names_them() {
    #[derive(Scrape, Serialize)]
    #[serde(rename_all = "camelCase")]
    struct Row {
        #[scrape(css = "b")]
        unit_price: Option<f64>,
        #[scrape(css = "i")]
        #[serde(rename = "SKU")]
        code: String,
        #[scrape(css = "u")]
        #[serde(skip)]
        _note: Option<String>,
    }
    let schema = <Row as Compiled>::schema();
    assert_eq!(Vec::from_iter(schema.members().iter().map(|(key, _)| key.as_str())), ["unitPrice", "SKU"]);
}

scrape! { struct Page { stock: Stock, heading = scrapemark "<h1>{{ }}</h1>" } }

#[test]
fn a_derived_struct_joins_a_set() {
    let page = Page::extract(STOCK);
    assert_eq!(page.stock, Stock::extract(STOCK));
    assert_eq!(page.heading.unwrap(), "Autumn stock");
}
