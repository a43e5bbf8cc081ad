//! Long documents of the usual kinds, with about 190 bytes for each record.

fn document(start: &str, count: usize, record: impl Fn(usize) -> String, end: &str) -> String {
    [start.to_owned()].into_iter().chain((0..count).map(record)).chain([end.to_owned()]).collect()
}

/// Its items have no end tags.
pub fn listing(count: usize) -> String {
    let start = r#"<!DOCTYPE html><html lang="en"><head><meta charset="utf-8"><title>Seeds</title>
<base href="https://shop.test/"><script>if (a > b) document.write("<li>")</script></head>
<body><h1>All seeds</h1><div id="main"><div class="box"><ul class="products">
"#;
    let item = |n| {
        format!(
            "<li class=\"item\" data-id=\"{n}\"><a href=\"/seeds/{n}\">Packet {n}</a> <span class=\"price\">{}.50</span> \
             <span class=\"note\">Sow thinly in spring, and keep the café’s bed moist</span>\n",
            n % 90
        )
    };
    document(
        start,
        count,
        item,
        "</ul></div><p class=\"total\">That is all</p></div><footer>Bye</footer></body></html>\n",
    )
}

pub fn feed(count: usize) -> String {
    let start =
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<rss version=\"2.0\"><channel><title>Seeds</title>\n";
    let item = |n| {
        format!(
            "<item><title>Packet {n}</title><link>https://shop.test/seeds/{n}</link><guid>{n}</guid>\
             <description><![CDATA[Sow <b>thinly</b> in spring, and keep moist]]></description></item>\n"
        )
    };
    document(start, count, item, "<ttl>60</ttl></channel></rss>\n")
}

pub fn atom(count: usize) -> String {
    let entry = |n| {
        format!(
            "<entry><title>Packet {n}</title><link href=\"https://shop.test/seeds/{n}\"/><id>{n}</id>\
             <author><name>Zoë</name></author><summary>Sow thinly &amp; keep the bed moist</summary></entry>\n"
        )
    };
    document("<feed xmlns=\"http://www.w3.org/2005/Atom\"><title>Seeds</title>\n", count, entry, "</feed>")
}

pub fn sitemap(count: usize) -> String {
    let url = |n| {
        format!(
            "  <url>\n    <loc>https://shop.test/seeds/{n}?size=small&amp;sort=name</loc>\n    \
             <lastmod>2024-03-13</lastmod>\n    <changefreq>weekly</changefreq><priority>0.5</priority>\n  </url>\n"
        )
    };
    document("<?xml version=\"1.0\"?>\n<urlset>\n", count, url, "</urlset>\n")
}

pub fn array(count: usize) -> String {
    let item = |n| {
        format!(
            r#"{}{{"id":{n},"name":"Packet {n}","url":"https://shop.test/seeds/{n}","price":{}.5,"tags":["annual","hardy"],"note":"Sow \"thinly\" in spring [or autumn], and keep the bed moist"}}"#,
            if n == 0 { "\n" } else { ",\n" },
            n % 90
        )
    };
    document("[", count, item, "\n]")
}

/// The array is at `data.items`, among other members.
pub fn dump(count: usize) -> String {
    format!(
        r#"{{"source": "shop", "data": {{"page": 1, "items": {}, "more": false}}, "total": {count}}}"#,
        array(count)
    )
}
