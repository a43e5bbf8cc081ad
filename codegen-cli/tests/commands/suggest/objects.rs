//! Pages about one thing.

use serde_json::json;

use super::{BOTH, carries_over, check, site, suggest};

fn product(name: &str, price: &str, extra: &str) -> String {
    format!(
        "<title>{name} | Nursery</title><nav><ul><li><a>Oak</a><li><a>Larch</a><li><a>Yew</a></ul></nav>{extra}
        <main><h1>\n  {name}\n</h1><p class='css-1x9k2f price'>Price: ${price}</p></main>
        <aside><div class=card><h3>Larch</h3><b>12.50</b></div><div class=card><h3>Ash</h3><b>3.00</b></div></aside>"
    )
}

#[test]
fn a_product_gets_the_pattern_that_a_person_would_write() {
    let pages = [product("Larch", "12.50", ""), product("Oak", "1,300", "<p>Sale: 5 days</p>")];
    let [query, sketch] =
        carries_over(pages, &["title=Larch", "price=12.50"], json!({"title": "Oak", "price": "1,300"}));
    let expected = r#"{
    title `css("h1");eq("0");text();trim()`
    price `css(".price");eq("0");text();trim();regex("\d+(?:[.,]\d+)*");eq("0")`
}
"#;
    assert_eq!(query, expected);
    assert_eq!(sketch, "<h1>{{ title }}</h1>\n<p class=\"price\">Price: ${{ price }}</p>\n");
}

#[test]
fn without_an_output_the_query_is_printed_and_its_result_reported() {
    let (status, query, report) = suggest(&site(&["<h1>Larch</h1>"]), "1", &["title=Larch"]);
    assert_eq!((status, report.as_str()), (0, "1: title=\"Larch\"\n"));
    assert!(query.starts_with("{\n    title `css(\"h1\")"), "{query}");
}

#[test]
fn linked_data_is_preferred_and_the_published_date_to_the_modified() {
    let page = |kind: &str, title: &str, changed: &str, day: &str| {
        format!(
            r#"<script type="application/ld+json">{{"@graph": [{{"@type": "WebSite", "name": "News"}}, {{"@type": "{kind}",
            "headline": "{title}", "dateModified": "{changed}T09:00", "datePublished": "{day}T08:00"}}]}}</script><h1>{title}</h1>"#
        )
    };
    let site = site(&[
        page("NewsArticle", "Tide", "2024-05-03", "2024-05-03"),
        page("Article", "Ebb", "2025-01-01", "2024-06-07"),
    ]);
    let (fields, expected) =
        (["title=Tide", "date=2024-05-03"], json!({"title": "Ebb", "date": "2024-06-07"}));
    assert_eq!(check(&site, "p.gq", "1", &fields, "2", &expected).matches("jsonld(").count(), 2);
    check(&site, "p.smark", "1", &fields, "2", &expected);
}

#[test]
fn names_that_last_are_preferred_to_generated_ones_and_positions() {
    let first =
        "<div id=post-1041><span class='sc-bdVaJa' itemprop=sku>A1</span><i class='Card_maker__3xK9a'>Ann</i>
        <i>x</i><span class='in-stock stock'>In stock</span></div><meta property='og:image' content=/a.png>";
    let second = "<div id=post-77><span>New</span><span class='sc-kEYyzF' itemprop=sku>B2</span><i>y</i>
        <i class='Card_maker__9zzQ1'>Bo</i><span class='gone stock'>Gone</span></div><meta property='og:image' content=/b.png>";
    let fields = ["code=A1", "by=Ann", "state=In stock", "image=/a.png"];
    carries_over(
        [first, second],
        &fields,
        json!({"code": "B2", "by": "Bo", "state": "Gone", "image": "/b.png"}),
    );
}

#[test]
fn labelled_values_are_found_by_their_labels_and_are_no_list() {
    let rows = [
        "<tr><th>@</th><td>#</td></tr>",
        "<tr><td>@</td><td>#</td></tr>",
        "<dt>@</dt><dd>#</dd>",
        "<li><b>@:</b> #</li>",
        "<li>@: #</li>",
        "<b>@:</b> #<br>",
        "@: #<br>",
    ];
    for row in rows {
        let page = |pairs: &[(&str, &str)]| {
            let rows = String::from_iter(
                pairs.iter().map(|(label, value)| row.replace('@', label).replace('#', value)),
            );
            if row.starts_with("<tr") {
                format!("<table>{rows}</table>")
            } else {
                format!("<div>{rows}</div>")
            }
        };
        let first = page(&[("Soil", "Clay"), ("Height", "30 m"), ("Spread", "8 m")]);
        let second = page(&[("Spread", "2 m"), ("Light", "Sun"), ("Soil", "Wet sand"), ("Height", "4.5 m")]);
        carries_over([&first, &second], &["height=30 m"], json!({"height": "4.5 m"}));
        carries_over(
            [&first, &second],
            &["soil=Clay", "spread=8 m"],
            json!({"soil": "Wet sand", "spread": "2 m"}),
        );
    }
}

#[test]
fn parts_of_texts_and_attributes_are_cut_out() {
    let page = |who: &str, day: &str, stamp: &str, name: &str, badge: &str| {
        format!(
            "<h1>{name} <small>{badge}</small></h1><p class=meta>By {who} | {day} | 3 comments</p><time datetime='{stamp}T10:00'></time>"
        )
    };
    let pages = [
        page("Ann Lee", "Nov. 19, 2019", "2019-11-19", "Larch", "new"),
        page("Bo", "May 3, 2020", "2020-05-03", "Red oak", "rare"),
    ];
    let fields = ["who=Ann Lee", "day=Nov. 19, 2019", "stamp=2019-11-19", "name=Larch"];
    carries_over(
        pages,
        &fields,
        json!({"who": "Bo", "day": "May 3, 2020", "stamp": "2020-05-03", "name": "Red oak"}),
    );
}

#[test]
fn spaces_references_and_other_scripts_give_the_value_as_typed() {
    let pages = [
        "<h1>Fish\n   &amp; <i>chips</i></h1><p class=цена>价格：12元</p>",
        "<h1>Tea\n &lt;3</h1><p class=цена>价格：7元</p>",
    ];
    carries_over(pages, &["title=Fish & chips", "price=12"], json!({"title": "Tea <3", "price": "7"}));
    for page in
        ["<h1>Red&nbsp;oak</h1>", "<h1>Red<br>oak</h1>", "<h1>Red o&shy;ak</h1>", "<img alt='Red\n oak'>"]
    {
        check(&site(&[page]), "p.gq", "1", &["t=Red oak"], "1", &json!({"t": "Red oak"}));
    }
}

#[test]
fn the_text_of_a_page_stays_text_in_the_pattern() {
    for mark in ["\"", "\\", "`", "{$t}", "{{ x }}", "{@ a @}", "*}", "')", "&lt;b&gt;", "&amp;amp;", "(["] {
        let page = |value: &str| {
            format!("<dl><dt>A</dt><dd>-</dd><dt>Size {mark}</dt><dd>{mark}{value}{mark}</dd></dl>")
        };
        carries_over([page("wide"), page("very tall")], &["t=wide"], json!({"t": "very tall"}));
    }
}

#[test]
fn a_headline_among_other_headlines_is_no_listing() {
    let page = |title: &str, day: &str, heading: &str| {
        let recent = ["Tide turns", "Ebb", "Flood"]
            .map(|title| format!("<li class=post><a>{title}</a><time>3 May</time></li>"));
        format!(
            "<title>{title} - News</title><{heading} class=title>{title}</{heading}><p class=date>{day}</p><ul>{}</ul>",
            recent.concat()
        )
    };
    for heading in ["h1", "h2"] {
        let pages = [page("Tide turns", "3 May", heading), page("Gale", "9 June", heading)];
        carries_over(pages, &["title=Tide turns", "date=3 May"], json!({"title": "Gale", "date": "9 June"}));
    }
}

#[test]
fn further_pages_rule_out_what_fits_only_the_first() {
    let page = |top: &str, cost: &str| {
        format!("<b class=price>{top}</b><div class=buy><i class=now>{cost}</i></div>")
    };
    let site = site(&[page("5", "5"), page("", "6"), page("1", "7")]);
    for pattern in BOTH {
        check(&site, pattern, "1 2", &["price=5"], "3", &json!({"price": "7"}));
        check(&site, pattern, "2 1", &["price=5"], "3", &json!({"price": "7"}));
        check(&site, pattern, "1 3", &["price=5", "price=7"], "2", &json!({"price": "6"}));
    }
}

#[test]
fn pages_of_two_layouts_get_a_fallback_and_a_field_may_be_lacking() {
    let site = site(&[
        "<h1>A</h1><b class=price>5</b>",
        "<h1>B</h1><i class=offer>6</i>",
        "<h1>C</h1>",
        "<h1>D</h1><i class=offer>8</i>",
    ]);
    let fields = ["name=A", "price=5", "price=6", "price="];
    for pattern in BOTH {
        check(&site, pattern, "1 2 3", &fields, "4", &json!({"name": "D", "price": "8"}));
    }
}

#[test]
fn a_link_is_made_absolute_if_the_value_is() {
    let site = site(&["<a class=next href='../b?x=1&amp;y=2'>Next</a>"]);
    let (base, link) = ("1 --base-url https://example.com/a/", "https://example.com/b?x=1&y=2");
    for pattern in BOTH {
        check(&site, pattern, base, &[&format!("next={link}")], base, &json!({"next": link}));
    }
}

#[test]
fn a_page_may_be_a_url() {
    let url = format!("http://127.0.0.1:{}/", crate::serve_shop());
    let (status, query, errors) =
        suggest(&site(&[""]), &format!("{url} --single"), &[&format!("link={url}shop/gone")]);
    assert!(status == 0 && query.contains("absolute()"), "{query}{errors}");
}

#[test]
fn a_part_is_not_found_by_the_data_beside_it() {
    for (first, value, second, expected) in [
        ("By Ann Lee on 3 May", "Ann Lee", "By Simon Ong on 4 June", "Simon Ong"),
        ("3.5.2020 10:15", "3.5.2020", "14.10.2021 9:00", "14.10.2021"),
        ("Ann | News | Trees | Free", "Trees", "Bo | Views | Wild flowers | Paid", "Wild flowers"),
        ("Was $15.00, now $12.50", "12.50", "Was $1,500, now $999", "999"),
    ] {
        let pages = [first, second].map(|text| format!("<p class=meta>{text}</p>"));
        carries_over(pages, &[&format!("t={value}")], json!({"t": expected}));
    }
    let (status, _, errors) =
        suggest(&site(&["<p>May 3, 2020 10:15</p>"]), "1 -o p.smark", &["t=May 3, 2020"]);
    assert!(status == 0 && errors.contains("warning: `t` is found by a figure"), "{errors}");
}

#[test]
fn wrappers_and_copies_of_an_article_are_no_listing() {
    for layout in [
        "<div class=row><div class=row>*</div></div><div class=row>Ad</div>",
        "<div class=post>*</div><div class=post>*</div>",
    ] {
        let page =
            |title: &str, day: &str| layout.replace('*', &format!("<h1>{title}</h1><time>{day}</time>"));
        let pages = [page("Tide", "3 May"), page("Gale", "9 June")];
        carries_over(pages, &["title=Tide", "date=3 May"], json!({"title": "Gale", "date": "9 June"}));
    }
}

#[test]
fn breadcrumbs_keys_and_former_prices_are_passed_over() {
    let page = |trail: &str, name: &str, key: u32, former: &str, price: &str| {
        format!(
            "<ul class=breadcrumb>{trail}<li>{name}</ul><div class=head><div class=item-{key}>{name}</div></div>
            {former}<b class='price price-now'>{price}</b>"
        )
    };
    let pages = [
        page("<li>Home<li>Trees", "Larch", 17, "", "5"),
        page("<li>Home", "Oak", 4, "<b class=price>9</b>", "6"),
    ];
    carries_over([&pages[0], &pages[1]], &["title=Larch"], json!({"title": "Oak"}));
    carries_over(pages, &["price=5"], json!({"price": "6"}));
}

#[test]
fn a_json_string_with_references_is_decoded() {
    let page = |name: &str| format!(r#"<script type="application/json">{{"name": "{name}"}}</script>"#);
    let site = site(&[page("Oak &amp; ash"), page("Yew &amp; box")]);
    check(&site, BOTH[0], "1", &["name=Oak & ash"], "2", &json!({"name": "Yew & box"}));
}

#[test]
fn a_link_is_resolved_in_the_charset_of_its_page() {
    let site = site(&[""; 0]);
    for (name, query) in [("1", &b"cr\xE8me"[..]), ("2", b"th\xE9")] {
        let page = [b"<meta charset=latin1><a class=next href='?q=", query, b"'>More</a>"].concat();
        std::fs::write(site.path().join(name), page).unwrap();
    }
    let [examples, next] = ["1", "2"].map(|page| format!("{page} --base-url http://site.test/"));
    let expected = json!({"next": "http://site.test/?q=th%E9"});
    check(&site, BOTH[0], &examples, &["next=http://site.test/?q=cr%E8me"], &next, &expected);
}
