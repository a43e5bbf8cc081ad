use std::fs::File;
use std::io::Write;

use crate::sandbox::{Outcome, Sandbox};
use crate::server::{Server, reply};
use crate::warcs::{DATE, PACKS, bodies, each, gzip, http, lines, page, record, response, stored, zstd};

crate::tests! {
    wget_and_warcio_are_read,
    every_packing_keeps_the_order_on_any_threads,
    archives_come_from_folders_pipes_and_urls,
    a_zstd_dictionary_is_used,
    an_archived_archive_is_one_record,
    filters_choose_the_responses,
    bodies_are_decoded,
    sources_say_where_and_when,
    bombs_cost_one_page,
    saved_links_need_no_network,
    a_compressed_document_is_no_archive,
    shards_split_the_files,
}

const HTML: &str = "200 OK|Content-Type: text/html";

fn wget_and_warcio_are_read() {
    for archive in [&include_bytes!("samples/wget.warc.gz")[..], include_bytes!("samples/warcio.warc.gz")] {
        let sandbox = Sandbox::holding("a", archive);
        let outcome = sandbox.json("a --with-source");
        let pages: Vec<serde_json::Value> =
            outcome.stdout.lines().map(|line| line.parse().unwrap()).collect();
        let texts: Vec<_> = pages.iter().map(|page| page["data"].to_string()).collect();
        assert_eq!(texts, [r#""<p>plain""#, r#""<p>chunked""#, r#""<p>both""#, r#""<p>чай""#, "[1]"]);
        for page in &pages {
            assert!(
                page["source"].as_str().unwrap().starts_with("http://127.0.0.1:")
                    && page["truncated"] == false
            );
            assert!(archive[page["offset"].as_u64().unwrap() as usize..].starts_with(b"\x1f\x8b"));
        }
        assert!(
            outcome.stderr.contains("other status (2), other type (1), request (8)"),
            "{}",
            outcome.stderr
        );
    }
}

fn every_packing_keeps_the_order_on_any_threads() {
    let mut bodies = bodies(400, 6000);
    bodies[200] = "large ".repeat(300_000);
    let records: Vec<_> = bodies.iter().map(|body| page(body)).collect();
    let (whole, expected) = (records.concat(), lines(&bodies));
    let blocks: Vec<_> = whole.chunks(50_000).map(<[u8]>::to_vec).collect();
    for pack in PACKS {
        for archive in [each(pack, &records).concat(), pack(&whole), each(pack, &blocks).concat()] {
            let sandbox = Sandbox::holding("a", archive);
            for threads in [1, 3] {
                sandbox.run(&format!("a -j {threads}")).expect(0, &expected, "400 pages");
            }
        }
    }
}

fn archives_come_from_folders_pipes_and_urls() {
    let sandbox = Sandbox::new(&[("d/2.warc", "<p>a page"), ("d/4.warc", "")]);
    let archive = [gzip(&page("A")), gzip(&page("B"))].concat();
    sandbox.write("d/1.html", &archive);
    sandbox.write("d/3", page("C"));
    sandbox.run("d -q").expect(0, &lines(["A", "B", "<p>a page", "C"]), "");
    let piped = Outcome::of(sandbox.command("-q").stdin(File::open(sandbox.path("d/1.html")).unwrap()));
    piped.expect(0, &lines(["A", "B"]), "");
    let server = Server::start(move |request| {
        let whole = reply(200, &[], &archive);
        whole[..whole.len() - if request.target == "/cut" { 30 } else { 0 }].to_vec()
    });
    sandbox.run(&format!("{} --max-body 100 -q", server.url("/"))).expect(0, &lines(["A", "B"]), "");
    sandbox.run(&server.url("/cut")).expect(1, &lines(["A"]), "cannot read the response");
}

fn a_zstd_dictionary_is_used() {
    let (bodies, dictionary) = (bodies(200, 4000), page("a dictionary"));
    let mut compressor = zstd::bulk::Compressor::with_dictionary(3, &dictionary).unwrap();
    let frames: Vec<_> = bodies.iter().flat_map(|body| compressor.compress(&page(body)).unwrap()).collect();
    for kept in [zstd(&dictionary), dictionary] {
        let archive = [b"\x5d\x2a\x4d\x18", &(kept.len() as u32).to_le_bytes()[..], &kept, &frames].concat();
        Sandbox::holding("a", archive).run("a -q -j 2").expect(0, &lines(&bodies), "");
    }
}

/// Its members look like places where another thread can start.
fn an_archived_archive_is_one_record() {
    let inner: Vec<_> = bodies(400, 4000).iter().map(|body| page(body)).collect();
    for (outer, pack) in [PACKS[0], stored, zstd].into_iter().zip(PACKS) {
        let download = response("", "200 OK|Content-Type: application/warc", each(pack, &inner).concat());
        let sandbox = Sandbox::holding("a", each(outer, &[page("A"), download, page("B")]).concat());
        sandbox.run("a -j 3").expect(0, &lines(["A", "B"]), "other type (1)");
    }
}

fn filters_choose_the_responses() {
    let records = [
        record("request", "http://shop.test/", "", b"GET / HTTP/1.1\r\n\r\n"),
        record("response", "dns:shop.test", "", b"shop.test. 60 IN A 192.0.2.1"),
        record("revisit", "http://shop.test/", "", &http(HTML, "")),
        response("a", "200 OK|content-type: TEXT/HTML;charset=utf-8", "html"),
        response("b", "203|Content-Type: application/rss+xml", "feed"),
        response("c", "200 OK|Content-Type: text/plain", "text"),
        response("d", "404 Gone|Content-Type: text/html", "gone"),
        response("e", "200 OK", "<p>untyped"),
        response("f", "200 OK", "GIF89a"),
    ];
    let sandbox = Sandbox::holding("a", records.concat());
    let skipped = "skipped: not HTTP (1), other status (1), other type (2), request (1), revisit (1)";
    sandbox.run("a").expect(0, &lines(["html", "feed", "<p>untyped"]), skipped);
    for (options, expected) in [
        ("--url-match /[bd]$", &["feed"][..]),
        ("--status 404,201-299", &["feed", "gone"]),
        ("--status 4xx", &["gone"]),
        ("--mime text/plain", &["text"]),
        ("--mime text/* --status any", &["html", "text", "gone", "<p>untyped"]),
    ] {
        sandbox.run(&format!("a -q {options}")).expect(0, &lines(expected), "");
    }
    for options in ["--status 2", "--status 300-200", "--mime html", "--url-match ("] {
        sandbox.run(&format!("a {options}")).expect(2, "", "invalid value");
    }
}

fn bodies_are_decoded() {
    let text = bodies(1, 3000).remove(0);
    let (plain, level) = (text.as_bytes(), flate2::Compression::fast());
    let mut brotli = brotli::CompressorWriter::new(Vec::new(), 4096, 3, 20);
    let mut zlib = flate2::write::ZlibEncoder::new(Vec::new(), level);
    brotli.write_all(plain).and(zlib.write_all(plain)).unwrap();
    let (brotli, zlib) = (brotli.into_inner(), zlib.finish().unwrap());
    let chunked = [format!("{:X};x=y\r\n", plain.len()).as_bytes(), plain, b"\r\n0\r\n\r\n"].concat();
    let cases = [
        ("Content-Encoding: br", brotli),
        ("Content-Encoding: deflate", zlib[2..zlib.len() - 4].to_vec()),
        ("Content-Encoding: deflate", zlib),
        ("Content-Encoding: zstd", zstd(plain)),
        ("Content-Encoding: zstd, GZIP", gzip(&zstd(plain))),
        ("Content-Encoding: gzip", [gzip(&plain[..9]), gzip(&plain[9..])].concat()),
        ("Transfer-Encoding: chunked", chunked),
    ];
    let run = |header, body: &[u8]| {
        Sandbox::holding("a", response("", &format!("{HTML}|{header}"), body)).run("a -q --with-source")
    };
    for (header, body) in cases {
        for whole in [&body, plain] {
            assert!(
                run(header, whole).stdout.ends_with(&format!("false,\"data\":\"{text}\"}}\n")),
                "{header}"
            );
        }
        assert!(run(header, &body[..body.len() * 3 / 4]).stdout.contains("\"truncated\":true"), "{header}");
    }
    run("Content-Encoding: gzip", &[0; 40]).expect(1, "", "cannot decode the gzip body");
}

fn sources_say_where_and_when() {
    let records = [
        record("response", "<http://shop.test/a>", "WARC-Truncated: length\r\n", &http(HTML, "A")),
        response("b", &format!("100 Continue||HTTP/1.1 {HTML}|Content-Length: 9"), "B"),
    ];
    let line = |path: &str, offset| {
        format!(
            r#"{{"source":"http://shop.test/{path}","date":"{DATE}","status":200,"archive":"a","offset":{offset},"truncated":true,"data":"{}"}}"#,
            path.to_uppercase()
        ) + "\n"
    };
    for pack in PACKS {
        let members = each(pack, &records);
        let run = |archive| Sandbox::holding("a", archive).run("a -q --with-source");
        run(members.concat()).expect(0, &(line("a", 0) + &line("b", members[0].len())), "");
        run(pack(&records.concat())).expect(0, &(line("a", 0) + &line("b", records[0].len())), "");
    }
}

fn bombs_cost_one_page() {
    let zeros = vec![b'0'; 3 << 20];
    let records = [
        response("body", &format!("{HTML}|Content-Encoding: gzip"), gzip(&zeros)),
        response("record", HTML, &zeros),
        response("video", &format!("200 OK|Content-Type: video/mp4|Content-Length: {}", zeros.len()), &zeros),
        page("A"),
    ];
    for pack in PACKS {
        let outcome = Sandbox::holding("a", each(pack, &records).concat()).run("a --max-body 10K");
        outcome.expect(1, &lines(["A"]), "failed: too large (2)");
    }
}

/// The host rule would refuse these links.
fn saved_links_need_no_network() {
    let link = |number| {
        let roles =
            format!("Scrapec-Role: followed\r\nScrapec-Requested-URI: http://127.0.0.1:1/{number}\r\n");
        record(
            "response",
            "http://shop.test/link",
            &roles,
            &http(HTML, format!("{number}{}", " ".repeat(99_000))),
        )
    };
    let page = |number| {
        record(
            "response",
            "http://shop.test/",
            "Scrapec-Role: page\r\n",
            &http("200 OK", format!("http://127.0.0.1:1/{number}")),
        )
    };
    let archive: Vec<_> =
        (0..20).flat_map(|number| [link(number), link(99), page(number)].concat()).collect();
    Sandbox::holding("a", archive).run("a -q").expect(
        0,
        &lines((0..20).map(|number| format!("http://127.0.0.1:1/{number}"))),
        "",
    );
}

fn a_compressed_document_is_no_archive() {
    for pack in [gzip, zstd] {
        let sandbox = Sandbox::holding("a", pack(b"<p>a page"));
        sandbox.run("a").expect(0, &lines(["<p>a page"]), "");
        sandbox.run("a --max-body 5").expect(1, "", "over the limit of 5 bytes");
    }
}

fn shards_split_the_files() {
    let sandbox = Sandbox::new(&[("d/1", "1"), ("d/2", "2"), ("d/3", "3"), ("4", "4")]);
    for (shard, expected) in
        [("0/3", &["1", "4"][..]), ("1/3", &["2"]), ("2/3", &["3"]), ("3/3", &["1", "4"]), ("5/9", &[])]
    {
        sandbox.run(&format!("d 4 --shard {shard} -o out")).expect(0, "", "");
        assert_eq!(sandbox.read("out"), lines(expected));
    }
    sandbox.run("d --shard 4/3").expect(2, "", "I/N");
}
