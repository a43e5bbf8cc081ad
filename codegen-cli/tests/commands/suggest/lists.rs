//! Pages that list records.

use serde_json::{Value, json};

use super::{BOTH, carries_over, check, site};

type Trees<'a> = &'a [(&'a str, &'a str)];

const FIRST: Trees<'_> = &[("Oak", "9.00"), ("Larch", "12.50"), ("Yew", "30.00"), ("Ash", "4.25")];
const SECOND: Trees<'_> = &[("Elm", "7.10"), ("Scots pine", "1,200.00"), ("Fir", "2.00")];
const LARCH: [&str; 2] = ["name=Larch", "price=12.50"];

/// `layout` has the records in place of `*`, and `record` has NAME and PRICE.
fn page(layout: &str, record: &str, trees: Trees<'_>) -> String {
    let records = trees.iter().map(|(name, price)| record.replace("NAME", name).replace("PRICE", price));
    let menu = "<title>Trees</title><nav><ul><li><a>Home</a><li><a>Larch</a><li><a>Help</a></ul></nav><h1>Trees</h1>";
    format!("{menu}{}", layout.replace('*', &String::from_iter(records)))
}

fn records(trees: Trees<'_>) -> Value {
    trees.iter().map(|(name, price)| json!({"name": name, "price": price})).collect()
}

#[test]
fn one_record_leads_to_all() {
    for (layout, record) in [
        ("<ul>*</ul>", "<li><a>NAME</a> <span>$PRICE</span></li>"),
        ("<ol>*</ol>", "<li>NAME: PRICE each</li>"),
        ("<table><tr><th>Name<th>Size<th>Price</tr>*</table>", "<tr><td>NAME<td>1 m<td>PRICE</tr>"),
        ("<main>*</main>", "<h2>NAME</h2><p>Hardy.<p class=price>PRICE</p>"),
        ("<main>*</main>", "<section id=NAME><div class=tree><b>NAME</b><i>PRICE</i></div></section>"),
        ("<dl>*</dl>", "<dt>NAME</dt><dd>PRICE</dd>"),
        (
            "<table>*</table>",
            "<tr class=item><td><a>NAME</a></tr><tr><td><b class=cost>PRICE</b></tr><tr class=gap></tr>",
        ),
        ("<main>*</main>", "<article><h1>NAME</h1><p>Hardy.<p data-price=PRICE>Ask</article>"),
        ("<main>*<div class=ad><h2>Buy</h2></div></main>", "<div class=card><h2>NAME</h2><i>PRICE</i></div>"),
        (
            "<main>*</main><aside><p class=card><b>Box</b><i>1.00</i></aside>",
            "<p class=card><b>NAME</b><i>PRICE</i></p>",
        ),
        (
            "<?xml version='1.0'?><rss><channel><title>Trees</title>*</channel></rss>",
            "<item><title>NAME</title><g:price>PRICE</g:price></item>",
        ),
    ] {
        let page = |trees| {
            let page = page(layout, record, trees);
            page[page.find("<?xml").unwrap_or(0)..].to_owned()
        };
        carries_over([page(FIRST), page(SECOND)], &LARCH, records(SECOND));
    }
}

#[test]
fn a_listing_gets_the_pattern_that_a_person_would_write() {
    let record = "<li class='tree'><a href='/NAME'>NAME</a><span class=price>PRICE</span></li>";
    let pages = [page("<ul>*</ul>", record, FIRST), page("<ul>*</ul>", record, &SECOND[..1])];
    let expected = json!([{"name": "Elm", "url": "/Elm", "price": "7.10"}]);
    let [query, sketch] = carries_over(pages, &["name=Larch", "url=/Larch", "price=12.50"], expected);
    assert!(
        query.starts_with("items `css(\"li.tree\")` [{\n") && query.contains("css(\".price\")"),
        "{query}"
    );
    let expected = r#"{* <li class="tree">
  <a href="{{ [].url }}">{{ [].name }}</a>
  <span class="price">{{ [].price }}</span>
</li> *}
"#;
    assert_eq!(sketch, expected);
}

#[test]
fn the_rows_of_a_grid_are_one_list() {
    let row = |trees| page("<div class=row>*</div>", "<div class=col><h3>NAME</h3><b>PRICE</b></div>", trees);
    let grid = |trees: Trees<'static>| String::from_iter(trees.chunks(2).map(row));
    carries_over([grid(FIRST), grid(SECOND)], &LARCH, records(SECOND));
}

#[test]
fn one_field_gives_its_column() {
    let page = |trees| page("<table>*</table>", "<tr><td>1 m<td>NAME<td>PRICE</tr>", trees);
    carries_over(
        [page(FIRST), page(SECOND)],
        &["name=Yew"],
        json!([{"name": "Elm"}, {"name": "Scots pine"}, {"name": "Fir"}]),
    );
}

#[test]
fn a_record_that_lacks_a_field_or_has_another_state_is_kept() {
    let site = site(&["<div class='tree first'><h2>Larch</h2><b class='sale price'>12.50</b></div>
        <div class='tree sold-out'><h2>Oak</h2><b>Gone</b></div><div class=tree><h2>Yew</h2><b class=price>3</b></div>"]);
    for (pattern, nothing) in BOTH.into_iter().zip([json!(""), Value::Null]) {
        let expected = json!([{"name": "Larch", "price": "12.50"}, {"name": "Oak", "price": nothing}, {"name": "Yew", "price": "3"}]);
        check(&site, pattern, "1", &LARCH, "1", &expected);
    }
}

#[test]
fn the_user_may_give_more_records_or_pages_or_settle_the_shape() {
    let page = |trees| page("<main>*</main>", "<p class=tree><b>NAME</b><i>PRICE</i></p>", trees);
    let site = site(&[page(FIRST), page(SECOND), page(&FIRST[1..2])]);
    for pattern in BOTH {
        check(
            &site,
            pattern,
            "1",
            &["name=Oak", "name=Larch", "price=9.00", "price=12.50"],
            "2",
            &records(SECOND),
        );
        check(
            &site,
            pattern,
            "1 2",
            &["name=Oak", "price=9.00", "name=Fir", "price=2.00"],
            "2",
            &records(SECOND),
        );
        check(&site, pattern, "3 --list", &LARCH, "2", &records(SECOND));
        check(&site, pattern, "1 --single", &["name=Oak", "price=9.00"], "2", &records(SECOND)[0]);
    }
}

#[test]
fn a_bare_list_is_told_from_the_menu() {
    let pages = [FIRST, &SECOND[..2]].map(|trees| page("<ul>*</ul>", "<li>NAME</li>", trees));
    carries_over(pages, &["name=Yew"], json!([{"name": "Elm"}, {"name": "Scots pine"}]));
}

#[test]
fn a_badge_on_some_records_moves_no_field() {
    let page = |trees| {
        let page = page("<ol>*</ol>", "<li><a>NAME</a><span>PRICE</span></li>", trees);
        ["<a>Oak", "<a>Fir"]
            .iter()
            .fold(page, |page, name| page.replace(name, &format!("<span>New</span>{name}")))
    };
    carries_over([page(FIRST), page(SECOND)], &LARCH, records(SECOND));
}

#[test]
fn replies_are_records_and_a_link_in_some_is_not_taken_for_their_time() {
    let comment =
        |who: &str, time: &str| format!("<li class=comment><cite><b>{who}</b> @ <a>{time}</a></cite></li>");
    let (ann, bo, cy) = (comment("Ann", "13:10"), comment("Bo", "14:00"), comment("Cy", "15:30"));
    let site = site(&[format!("<ol>{ann}<ul>{bo}</ul>{}</ol>", cy.replace("<b>", "<a>Site</a><b>"))]);
    let expected =
        [("Ann", "13:10"), ("Bo", "14:00"), ("Cy", "15:30")].map(|(who, at)| json!({"who": who, "at": at}));
    check(&site, "p.gq", "1", &["who=Ann", "at=13:10"], "1", &json!(expected));
}
