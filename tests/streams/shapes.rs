//! The patterns that people write for listings, feeds and dumps stream in flat memory.

use fastrand::Rng;
use scrapec::Context;
use scrapec::compiler::explain;

use crate::documents::{array, atom, dump, feed, listing, sitemap};
use crate::subject::{Subject, cuts};
use crate::{extracted, planned, stream};

const ROW: &str = r#"<li class="item"><a href="{{ [items].url|abs }}">{{ [items].name }}</a></li>"#;

fn assert_streams(document: fn(usize) -> String, patterns: &[&str]) {
    let (long, short) = (document(400), document(3));
    for pattern in patterns.iter().map(|pattern| pattern.replace("ROW", ROW)) {
        let outcome = stream(&pattern, long.as_bytes(), 2000);
        assert_eq!(outcome.error, None, "{pattern}");
        assert!(
            outcome.records.len() > 100 && outcome.records == extracted(&pattern, long.as_bytes()),
            "{pattern}"
        );
        assert!(
            (1..9000).contains(&outcome.longest_window),
            "a window of {} bytes for {pattern}",
            outcome.longest_window
        );
        let (plan, ways) = (planned(&pattern), cuts(short.len(), 3, &mut Rng::with_seed(1)));
        assert!(explain(&plan).contains(" streams"), "{pattern}");
        let errors = Subject { text: &pattern, plan: &plan, compiled: None }.check(
            short.as_bytes(),
            &ways,
            &Context::new(),
        );
        assert_eq!(errors, [], "{pattern}");
    }
}

#[test]
fn a_listing_with_scrapemark() {
    assert_streams(
        listing,
        &[
            "{* ROW *}",
            "<ul>{* ROW *}</ul>",
            "<title>{{ title }}</title>{* ROW *}",
            r#"<html><body><h1>{{ title }}</h1><div id="main"><ul class="products">{* ROW *}</ul></div></body></html>"#,
            r#"<ul>{* ROW *}</ul><p class="total">{{ total }}</p>"#,
            r#"<div class="box">{* ROW *}</div> That is <footer>{{ end }}</footer>"#,
            r#"<div id="main">{* ROW *}<p class="to{{ word }}l"></p></div>"#,
            "<body>All seeds {* ROW *} That is all</body>",
            "{* <li>{{ [] }}</li> *}",
            "{* <a>{{ [rows].name }}</a><span>{{ [rows].price|float }}</span> *}",
            "{* <li><a>{{ [rows].name }}</a>{* <b>{{ [rows].sale }}</b> *}{* <span>{{ [rows].[notes] }}</span> *}</li> *}",
            "{* Packet {{ [numbers] }} Sow *}",
            "<ul>{* {{ [texts] }} moist *}</ul>",
        ],
    );
}

#[test]
fn a_listing_with_graphquery() {
    assert_streams(
        listing,
        &[
            r#"items `css("li")` [{ name `css("a")` url `css("a");attr("href");absolute()` id `attr("data-id")` }]"#,
            r#"{ title `css("title")` items `css("div#main ul.products > li.item")` [{ price `css(".price");number()` }] end `css("footer")` }"#,
            r#"{ items `css(".item:has(a):not(.sold)")` [{ first `css("span:nth-child(2)")` note `css("li > a ~ span");eq("-1")` }] }"#,
            r#"{ box `css("div.box")` { items `css("li a")` [ url `attr("href")` ] } }"#,
            r#"{ title `css("h1");eq("0")` lang `css("ul");attr("class")` items `css("li")` [{ in `link("title")` kind `link("lang")` }] }"#,
            r#"items `css("div");eq("1");css("li")` [ markup `string()` ]"#,
            r#"items `xpath("//li")` [{ name `xpath("a")` url `xpath(".//a/@href")` price `xpath("//span[1]/text()")` in `xpath("../@class")` }]"#,
            r#"items `xpath("//ul[@class='products']/li[contains(@class, 'item')][span > 10]")` [{ name `xpath("normalize-space(a)")` }]"#,
            r#"items `xpath("/html/body/div[1]/div[@class]/ul/li")` [{ name `css("a")` }]"#,
            r#"urls `xpath("//li/a/@href")` [ url `text()` ]"#,
            r#"names `xpath("//a/text() | //span[@class='price']")` [ name `text()` ]"#,
        ],
    );
}

#[test]
fn typed_fields() {
    assert_streams(
        listing,
        &[
            r#"urls: [url] `css("li a")`"#,
            r#"{ title: text! `css("h1")` items `css("li")` [{ id: int! `attr("data-id")` price: number `css("del") || css("span")` }] }"#,
            r#"items `css("li")` [{ body: markdown `remove(".price")` rest: [text] `remove("a");remove(".note");css("span")` }]"#,
        ],
    );
    assert_streams(
        |count| format!("<!DOCTYPE html><h1>Seeds</h1>{}", "<p>Sow thinly in spring</p>".repeat(count)),
        &[r#"{ title: text! `css("h1")` notes: [text] `css("p")` }"#],
    );
    assert_streams(
        dump,
        &[r##"ids: [int] `json("data.items.#.id")`"##, r#"items: [json] `json("data.items")`"#],
    );
}

#[test]
fn an_object_is_one_item_of_a_typed_list() {
    let document = format!(r#"{{"rows": {}, "more": {}}}"#, dump(400), array(400));
    let outcome = stream(r#"rows: [json] `json("rows")`"#, document.as_bytes(), 2000);
    assert_eq!((outcome.error, outcome.records), (None, vec![dump(400).parse().unwrap()]));
}

#[test]
fn feeds_and_sitemaps() {
    assert_streams(
        feed,
        &[
            "{* <item><title>{{ [items].title }}</title><description>{{ [items].text }}</description></item> *}",
            "<rss><channel><title>{{ title }}</title>{* <item><guid>{{ [ids]|int }}</guid></item> *}<ttl>{{ ttl }}</ttl></channel></rss>",
            r#"{ title `css("title")` items `css("item")` [{ title `css("title")` bold `css("description");text();css("b")` }] }"#,
            r#"{ title `xpath("/rss/channel/title")` items `xpath("/rss/channel/item")` [{ url `xpath("link")` }] ttl `xpath("//ttl")` }"#,
            r#"{"data": {"init-path": [{"tag": "rss"}, {"tag": "channel"}], "key-path": [{"tag": "item"}], "values": [[{"tag": "title"}]]}}"#,
            r#"{"data": {"key-path": [{"tag": "rss", "attr": "version", "link": 1}, {"tag": "channel"}, {"tag": "item"}, {"tag": "guid", "type": "int"}],
                "values": [[{"path": "parent"}, {"tag": "link"}]]}, "values": {"id": {"varid": 0}, "url": {"varid": 1}}}"#,
            r#"{"data": {"init-path": [{"tag": "rss"}, {"tag": "channel", "index": 0}], "key-path": [{"tag": "item", "node": 1}, {"tag": "guid"}],
                "values": [[{"path": 1}, {"tag": "title"}]]}}"#,
        ],
    );
    assert_streams(
        atom,
        &[
            r#"<feed>{* <entry><link href="{{ [entries].url }}"/><name>{{ [entries].by }}</name></entry> *}</feed>"#,
            r#"entries `css("feed > entry")` [{ url `css("link");attr("href")` by `css("author name")` }]"#,
            r#"{"data": {"key-path": [{"tag": "feed"}, {"tag": "entry"}], "values": [[{"tag": "link", "attr": "href"}]]}}"#,
        ],
    );
    assert_streams(
        sitemap,
        &[
            "{* <loc>{{ [] }}</loc> *}",
            r#"urls `xpath("//url/loc/text()")` [ url `text()` ]"#,
            r#"{"data": {"init-path": [{"tag": "urlset"}], "key-path": [{"tag": "url"}, {"tag": "loc"}]}}"#,
        ],
    );
}

#[test]
fn json_arrays() {
    assert_streams(
        array,
        &[
            r#"items `json("@this")` [{ id `json("id")` tags `json("tags")` [ tag `text()` ] }]"#,
            r##"names `json("#.name")` [ name `text()` ]"##,
            r#"{"data-format": "json", "data": {"key-path": [{"path": "all"}, {"key": "id"}], "values": [[{"key": "name"}]]}}"#,
            r#"{"data": {"key-path": [{"path": "all"}, {"path": "all"}]}}"#,
        ],
    );
    assert_streams(
        dump,
        &[
            r#"{ source `json("source")` items `json("data.items")` [{ name `json("name")` from `link("source")` }] total `json("total")` }"#,
            r#"{ data `json("data")` { more `json("more")` items `json("items.#(price>10)#.{id,url}")` [{ id `json("id")` }] } }"#,
            r#"{ count `json("data.items.#")` tags `json("data.items.#.tags|@flatten")` [ tag `text()` ] }"#,
            r#"{"data": {"init-path": [{"key": "data"}, {"key": "items"}], "key-path": [{"path": "all", "childkeys": {"price": {"not": 1.5}}}, {"key": "id"}],
                "values": [[{"key": "tags"}, {"path": "all"}], [{"path": "root"}, {"key": "source"}], [{"path": "parent"}, {"path": "parent"}, {"key": "page"}]]}}"#,
            r#"{"data": {"key-path": [{"keys": ["data"]}, {"key": "items"}, {"path": "all"}, {"key": "id"}], "values": [[{"key": "url"}]]}}"#,
        ],
    );
    assert_streams(
        |count| {
            format!(
                r#"[{}, {{"groups": [{{"name": "a", "rows": {0}}}, {{"name": "b", "rows": []}}]}}]"#,
                array(count)
            )
        },
        &[
            r#"rows `json("1.groups.0.rows")` [ id `json("id")` ]"#,
            r#"{"data": {"key-path": [{"index": 1}, {"key": "groups"}, {"path": "all", "node": 1}, {"key": "rows"}, {"path": "all"}, {"key": "id"}],
                "values": [[{"path": 1}, {"key": "name"}]]}}"#,
        ],
    );
}

#[test]
fn a_record_comes_with_the_byte_that_completes_it() {
    for (pattern, document, ends) in [
        ("{* <li>{{ [] }}</li> *}", "<ul><li>a<li>b</li><li>c</ul> ", [13, 19, 29]),
        (r#"a `css("li")` [ b `text()` ]"#, "<ul><li>a<li>b</li><li>c</ul> ", [13, 19, 29]),
        (r#"a `json("rows")` [ b `string()` ]"#, r#"{"rows": [{}, "b", 12], "z": 1}"#, [12, 18, 22]),
    ] {
        assert_eq!(stream(pattern, document.as_bytes(), 1).arrivals, ends, "{pattern}");
    }
}

#[test]
fn a_repeat_stops_at_an_open_element_that_may_be_its_anchor() {
    let outcome = stream("{* <b>{{ [] }}</b> *}<li>end</li>", b"<b>1</b><b>2</b><li><b>3</b> end</li>", 1);
    assert_eq!((outcome.records, outcome.error), (vec!["1".into(), "2".into()], None));
}

#[test]
fn a_window_may_end_inside_any_token_before_the_anchor_has_come() {
    for (start, token) in [
        ("<rss>", "<![CDATA[a>b]]>"),
        ("<rss>", "<?p a>b?>"),
        ("<body>", "<!-- a>b -->"),
        ("<body>", "<script>a>b</script>"),
        ("<body>", "<br title='a>b'>"),
    ] {
        // Every chunk ends inside the token.
        let item = format!("<item><b>t</b>{token}</item>");
        let chunk = item.len();
        let padding = " ".repeat(chunk - (start.len() + item.find("a>b").unwrap() + 2) % chunk);
        let document = format!("{start}{padding}{}<ttl>1</ttl></{}", item.repeat(20), &start[1..]);
        let outcome =
            stream("{* <item><b>{{ [i] }}</b></item> *}<ttl>{{ x }}</ttl>", document.as_bytes(), chunk);
        assert_eq!((outcome.records.len(), outcome.error), (20, None), "{token}");
        assert!(outcome.arrivals[0] <= 3 * chunk && outcome.longest_window < 500, "{token}");
    }
}

#[test]
fn explain_says_what_a_stream_holds() {
    for (pattern, held) in [
        ("{* <ul>{* <li>{{ [] }}</li> *}</ul> *}", "only in groups, because its repeat is inside another"),
        (r##"a `json("results.#.rows|@flatten")` [ b `text()` ]"##, "only in groups, because `@flatten`"),
        (
            r#"{"data": {"key-path": [{"tag": "rss"}, {"tag": "item", "select": "tail"}]}}"#,
            "only in groups, because it depends on the position",
        ),
        (r#"a `xpath("//ul[h2]/li")` [ b `text()` ]"#, "content decides what matches is held"),
    ] {
        let explained = explain(&planned(pattern));
        assert!(explained.contains(held), "{explained}");
    }
}

#[test]
fn a_record_waits_for_a_value_that_comes_after_the_list() {
    let (pattern, document) =
        (r#"{ total `json("total")` items `json("data.items")` [ of `link("total")` ] }"#, dump(500));
    let outcome = crate::stream_with(pattern, document.as_bytes(), 2000, |feed| feed.limit(1000));
    assert_eq!((outcome.error, outcome.records), (None, vec!["500".into(); 500]));
}

#[test]
fn explain_names_what_makes_a_pattern_buffer() {
    for (pattern, reason) in [
        (
            r#"{"data": {"sort": [{"path": [], "childkeys": ["id"]}], "key-path": [{"path": "all"}, {"key": "id"}]}}"#,
            "`sort`",
        ),
        (r#"{"text_replace": [["a", "b"]], "data": {"key-path": [{"tag": "a"}]}}"#, "`text_replace`"),
        (r#"{ items `css("li")` [{ last `link("end")` }] end `css("footer")` }"#, "later markup can add"),
        (r#"items `css("li:last-child")` [ a `text()` ]"#, "position"),
        (r#"items `regex("\d+")` [ a `text()` ]"#, "text is read as a whole"),
        ("{* <dt>{{ [a].b }}</dt>{{ [a].c }} *}", "last capture"),
        ("<div>{* <li>{{ [] }}</li> *}<hr></div>", "tag around it"),
        ("{* <a href='{@ {{ [] }} @}'></a> *}", "follows links"),
    ] {
        let explained = explain(&planned(pattern));
        let line = explained.lines().find(|line| line.contains("does not stream, because"));
        assert!(line.is_some_and(|line| line.contains(reason)), "{explained}");
    }
}
