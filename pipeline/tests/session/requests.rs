use std::io::{self, Read, Write};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;
use std::time::Duration;

use flate2::Compression;
use flate2::read::{GzEncoder, ZlibEncoder};
use scrapec_pipeline::Request;
use scrapec_runtime::Fetcher;

use crate::server::{Server, reply};
use crate::{builder, loopback, session};

#[test]
fn queries_forms_and_links_are_encoded() {
    let server = Server::start(|_| reply(200, &["Content-Type: text/html; charset=koi8-r"], [0xff]));
    let session = session();
    let request = Request::get(server.url("/a?x=1#part")).query("q", "é &").form("u", "a=b").form("p", "+");
    let response = session.send(request).unwrap();
    assert_eq!(response.content_type.as_deref(), Some("text/html; charset=koi8-r"));
    assert_eq!(response.body, [0xff]);
    let sent = server.last();
    assert_eq!(sent.header("user-agent"), Some(concat!("scrapec/", env!("CARGO_PKG_VERSION"))));
    assert_eq!(sent.header("content-type"), Some("application/x-www-form-urlencoded"));
    assert_eq!([sent.method, sent.target, sent.body], ["POST", "/a?x=1&q=%C3%A9+%26", "u=a%3Db&p=%2B"]);

    session.fetch(&server.url("/thé vert")).unwrap();
    assert_eq!(server.last().target, "/th%C3%A9%20vert");
    session.send(Request::post(server.url("/"))).unwrap();
    assert_eq!(server.last().header("content-length"), Some("0"));
}

#[test]
fn bodies_are_decompressed_and_then_capped() {
    const SIZE: usize = 100_000;
    let server = Server::start(|request| {
        let (encoding, plain) = (&request.target[1..], io::repeat(b'a').take(SIZE as u64));
        let mut encoder: Box<dyn Read> = match encoding {
            "gzip" => Box::new(GzEncoder::new(plain, Compression::fast())),
            "deflate" => Box::new(ZlibEncoder::new(plain, Compression::fast())),
            "br" => Box::new(brotli::CompressorReader::new(plain, 4096, 1, 20)),
            "zstd" => Box::new(zstd::stream::read::Encoder::new(plain, 1).unwrap()),
            _ => Box::new(plain),
        };
        let mut body = Vec::new();
        encoder.read_to_end(&mut body).unwrap();
        reply(200, &[&format!("Content-Encoding: {encoding}")], body)
    });
    for path in ["/identity", "/gzip", "/deflate", "/br", "/zstd"] {
        let get = |cap| builder().max_body(cap).build().unwrap().get(&server.url(path));
        assert!(get(SIZE).unwrap().body == [b'a'; SIZE], "{path}");
        assert!(get(SIZE - 1).unwrap_err().reason.contains("over the limit"), "{path}");
    }
    assert_eq!(server.requests().len(), 10);
}

#[test]
fn a_dripping_body_times_out() {
    let server = Server::with_stream(|_, stream| {
        let mut next: &[u8] = b"HTTP/1.1 200 OK\r\n\r\n";
        while stream.write_all(next).is_ok() {
            thread::sleep(Duration::from_millis(5));
            next = b"a";
        }
    });
    let session = builder().timeout(Duration::from_millis(150)).retries(0).build().unwrap();
    assert_eq!(session.get(&server.url("/")).unwrap_err().reason, "timed out after 150ms");
}

#[test]
fn a_body_cut_short_is_an_error() {
    let server = Server::start(|_| b"HTTP/1.1 200 OK\r\nContent-Length: 10\r\n\r\nabc".to_vec());
    assert!(session().get(&server.url("/")).unwrap_err().reason.contains("cannot read the response"));
}

#[test]
fn only_passing_trouble_with_a_get_is_retried() {
    for (answer, get_attempts) in [
        (reply(500, &[], ""), 3),
        (reply(429, &["Retry-After: 0"], ""), 3),
        (reply(503, &["Retry-After: 3600"], ""), 1),
        (reply(404, &[], ""), 1),
        (reply(403, &[], ""), 1),
        (Vec::new(), 3),
    ] {
        let answers = !answer.is_empty();
        let server = Server::start(move |_| answer.clone());
        assert_eq!(session().get(&server.url("/")).is_ok(), answers);
        assert_eq!(server.requests().len(), get_attempts);
        assert_eq!(session().send(Request::post(server.url("/"))).is_ok(), answers);
        assert_eq!(server.requests().len(), get_attempts + 1);
    }
}

#[test]
fn a_post_reaches_the_server_once_whatever_fails_around_it() {
    let (visits, look_ups) = (AtomicUsize::new(0), AtomicUsize::new(0));
    let server = Server::start(move |_| match visits.fetch_add(1, Ordering::SeqCst) {
        0 => reply(303, &["Location: /home"], ""),
        1 => reply(502, &[], ""),
        _ => reply(200, &[], "home"),
    });
    let resolver = move |host: &str| match look_ups.fetch_add(1, Ordering::SeqCst) {
        0 => Err(io::Error::other("try again")),
        _ => loopback(host),
    };
    let session = builder().resolver(resolver).build().unwrap();
    assert_eq!(session.send(Request::post(server.url_as("shop.test", "/"))).unwrap().body, b"home");
    let methods: Vec<_> = server.requests().into_iter().map(|request| request.method).collect();
    assert_eq!(methods, ["POST", "GET", "GET"]);
}

#[test]
fn redirects_are_limited() {
    let server = Server::redirecting();
    let session = builder().max_redirects(2).build().unwrap();
    assert_eq!(session.get(&server.url("/301?/302?/end")).unwrap().url, server.url("/end"));
    assert_eq!(session.get(&server.url("/301?/302?/303?/end")).unwrap_err().reason, "more than 2 redirects");
}

#[test]
fn a_session_lives_and_ends_inside_a_runtime() {
    let server = Server::redirecting();
    let runtime = tokio::runtime::Builder::new_current_thread().build().unwrap();
    let body = runtime.block_on(async { session().get(&server.url_as("shop.test", "/")).unwrap().body });
    assert_eq!(body, b"ok");
}
