use serde_json::json;

use crate::server::{Server, reply};
use crate::{Folder, gzip, page, plain_server, targets, titles_of, urls};

#[test]
fn a_line_is_the_source_and_its_data() {
    let server = plain_server();
    let outcome = Folder::new(&urls(&server, "/a")).crawl("");
    assert_eq!(outcome.lines, [json!({"source": server.url("/a"), "data": {"title": "/a", "links": []}})]);
    assert_eq!(targets(&server), ["/robots.txt", "/a"]);
    assert!(server.last().header("user-agent").unwrap().starts_with("scrapec/"));
}

#[test]
fn a_list_means_the_same_however_it_is_saved() {
    let server = plain_server();
    let (a, b) = (server.url("/a"), server.url("/b?x=1,2&y"));
    let utf16 = format!("\u{feff}{a}\r\n{b}\r\n").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let escaped = b.replace('&', "&amp;");
    let texts = [
        format!(
            "\u{feff}# shop\r\n\r\n  {a}  # first\r\n{b}\tsecond\r\n{a}#part\r\n{}",
            a.to_uppercase().replace("/A", "/a")
        ),
        format!("\"{a}\"\r<{b}>\r"),
        format!("URL\n{a}\n{b}\n"),
        format!("name;Link\r\n\"one;\r\ntwo\";{a}\r\n;\r\nthree;{b}\r\n"),
        format!("Shops of 2024,\r\n\r\nurl,name\n{a},one\n\"{b}\",two\n"),
        format!(
            "\n<?xml version='1.0'?><s:urlset xmlns:s='s'><s:url><s:loc><![CDATA[{a}]]></s:loc>\
             <i:image><i:loc>{a}.png</i:loc></i:image></s:url><s:url><s:loc>\n {escaped}\n</s:loc></s:url></s:urlset>"
        ),
    ];
    let folder = Folder::new(&[]);
    for saved in texts.map(String::into_bytes).into_iter().chain([utf16, gzip(format!("{a}\n{b}"))]) {
        folder.write("urls", saved);
        assert_eq!(folder.crawl("").expect(0, &["/a", "/b?x=1,2&y"]).line("/a")["source"], a);
    }
}

#[test]
fn a_tables_column_is_the_one_that_holds_urls() {
    let server = plain_server();
    let crawl = |name: &str, text: &str| {
        let folder = Folder::new(&[]);
        folder.write(name, text.replace('~', &server.url("")));
        folder.run(&format!("crawl page.gq --delay 0 --urls {name}"))
    };
    for (name, text) in [
        ("list", "Name,Address,Shop page\nNorth,4 Mill Lane,~/a\nEast,,\nSouth,\"1, Quay\",~/b\n"),
        ("list", "17,~/a\n18,~/b"),
        ("list", "sep=;\r\n#;Price;Page\r\n#1;1,50;~/a\r\n#2;2,50;~/b\r\n"),
        ("list", "Larch\t~/a\nYew\t~/b\n"),
        ("list", "Larch | ~/a\nYew | ~/b\n"),
        ("list", "~/a,Tall larch\n~/b,Old yew\n"),
        ("list", "Page,Stock\n~/a,1\n~/b,2\n"),
        ("list.csv", "~/a,1\n~/b,2\n"),
        ("list.csv", "~/a;1,5\n~/b;2,5\n"),
        ("list", "~/a,,\n~/b,,\n"),
        ("list", "Shops, 2024\n\nShop page\n~/a\n~/b\n"),
        ("list", "~/a.jpg,~/a\n~/b.jpg,~/b\n"),
        ("list", "Photo,Page\n~/1,~/a\n~/2,~/b\n"),
        ("list", "Referrer,URL\n~/1,~/a\n~/2,~/b\n~/3,\n"),
        ("list", "Colour,URL\n#ff0000,~/a\n# a note\n#00ff00,~/b\n"),
        ("list", "# once at,~/old\n~/a\n~/b\n"),
    ] {
        let outcome = crawl(name, text);
        assert_eq!(
            (outcome.status, titles_of(&outcome.lines)),
            (0, vec!["/a", "/b"]),
            "{text}: {}",
            outcome.errors
        );
        assert!(!outcome.errors.contains("warning"), "{text}: {}", outcome.errors);
    }
    crawl("list", "~/a?at=1,2\n~/b?at=3,4").expect(0, &["/a?at=1,2", "/b?at=3,4"]);
    crawl("list.csv", "url\n~/a?at=1,2\n~/b?at=3,4").expect(0, &["/a?at=1,2", "/b?at=3,4"]);
    crawl("list", "Trees, shrubs\n~/a?at=1,2\n~/b?at=3,4").expect(0, &["/a?at=1,2", "/b?at=3,4"]);
    for row in ["\"Yew,~/b\nFir,~/c", "Yew,,~/b"] {
        crawl("list", &format!("Name,URL\nOak,~/a\n{row}"))
            .expect(1, &["/a"])
            .says("row 3: its URL is not in column 2");
    }
    crawl("list.csv", "POST\t~/a\tx=1,2").expect(0, &["/a"]);
    crawl("list", "Old,New\n~/a,~/b").expect(0, &["/a"]).says("column 1 is crawled");
    crawl("list", "1,shop.test/a\n2,~/b").expect(1, &["/b"]).says("row 1: not a URL");
}

#[test]
fn a_bad_line_costs_only_itself() {
    let server = plain_server();
    let folder = Folder::new(&["shop.test/a".into(), server.url("/a"), "ftp://ada:secret@shop.test/".into()]);
    let outcome = folder.crawl("");
    outcome.expect(1, &["/a"]).says("urls: line 1: not a URL").says("line 3: not an http or https URL");
    assert!(!outcome.errors.contains("secret"));
    for (list, message) in
        [("\n", "has no URLs"), ("<html>", "not a <urlset>"), ("<urlset><url>", "cut short")]
    {
        folder.write("urls", list);
        folder.crawl("").expect(2, &[]).says(message);
    }
    folder.crawl("-o urls").expect(2, &[]).says("would overwrite");
}

#[test]
fn an_index_leads_to_gzipped_sitemaps_whose_hosts_are_not_named() {
    let server = Server::start(|request| {
        let host = request.header("host").unwrap();
        let list = |root: &str, item: &str, urls: &[String]| {
            let items: String =
                urls.iter().map(|url| format!("<{item}><loc>http://{url}</loc></{item}>")).collect();
            format!("<{root}>{items}</{root}>")
        };
        let on_host =
            |paths: &str| -> Vec<_> { paths.split(' ').map(|path| format!("{host}{path}")).collect() };
        let private = host.replace("127.0.0.1", "localhost") + "/private";
        match &*request.target {
            "/index.xml" => {
                reply(200, &[], list("sitemapindex", "sitemap", &on_host("/1.xml.gz /2.xml /index.xml")))
            }
            "/1.xml.gz" => reply(200, &[], gzip(list("urlset", "url", &on_host("/a /b")))),
            "/2.xml" => reply(200, &[], list("urlset", "url", &[format!("{host}/b"), private])),
            "/bomb.gz" => reply(200, &[], gzip(vec![b'\n'; 1 << 20])),
            _ => page(request, &[]),
        }
    });
    let crawl = |path| {
        Folder::new(&[]).run(&format!("crawl page.gq --delay 0 --max-body 99K --urls {}", server.url(path)))
    };
    crawl("/index.xml").expect(1, &["/a", "/b"]).says("/private: refused: localhost is not a public host");
    assert_eq!(server.requests().len(), 6);
    crawl("/bomb.gz").expect(1, &[]).says("over the limit of 101376 bytes");
}

#[test]
fn shards_split_the_hosts() {
    // As a proxy, one server stands for any number of hosts.
    let proxy = plain_server();
    let list: Vec<_> = (0..40).map(|n| format!("http://host{}.test/{n}", n % 20)).collect();
    let (folder, mut all) = (Folder::new(&list), Vec::new());
    for shard in 0..3 {
        let outcome = folder.crawl(&format!("--proxy {} --shard {shard}/3", proxy.url("")));
        assert!(outcome.status == 0 && (2..38).contains(&outcome.lines.len()), "{}", outcome.errors);
        all.extend(outcome.lines);
    }
    let mut expected: Vec<_> = list.iter().map(String::as_str).collect();
    expected.sort_unstable();
    assert_eq!(titles_of(&all), expected);
    assert_eq!(targets(&proxy).iter().filter(|target| target.ends_with("/robots.txt")).count(), 20);
}

#[test]
fn links_to_other_shards_are_listed_and_can_be_passed_on() {
    let links: Vec<_> = (0..8).map(|n| format!("http://host{n}.test/linked")).collect();
    let hrefs = links.clone();
    let proxy = crate::Server::start(move |request| {
        crate::page(request, &hrefs.iter().map(String::as_str).collect::<Vec<_>>())
    });
    let folder = Folder::new(&["http://start.test/".to_owned()]);
    let allowed: String = (0..8).map(|n| format!(" --allow-host host{n}.test")).collect();
    let crawl = |shard, more: &str| {
        let more = format!("{more}{allowed}");
        folder.crawl(&format!("--proxy {} --shard {shard}/2 --follow links --scope * {more}", proxy.url("")))
    };
    let first = (0..2).find(|&shard| !crawl(shard, "--depth 0").lines.is_empty()).unwrap();
    crawl(first, "").says("for another shard: http://host");
    let mut lines = crawl(first, "--state state").says("other-shards.txt").lines.clone();
    lines.extend(crawl(1 - first, "--urls state/other-shards.txt").lines);
    assert_eq!(titles_of(&lines)[..8], links);
    assert_eq!(lines.len(), 9);
}
