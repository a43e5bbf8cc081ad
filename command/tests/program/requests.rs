use std::io::{self, Write};

use flate2::write::GzEncoder;

use crate::sandbox::{Outcome, Sandbox};
use crate::server::{Server, reply};

crate::tests! {
    url_prints_the_request_and_sends_nothing,
    a_request_needs_a_pattern_with_one_and_no_input,
    the_url_is_encoded_and_the_answer_decompressed,
    data_is_posted_as_its_content_type_says,
    options_amend_the_request,
    headers_stay_on_their_origin,
    messages_hold_no_variables,
}

fn fetch(url: &str, words: &str) -> Outcome {
    Sandbox::new(&[]).listing(&format!("run --fetch --var url={url} {words}"))
}

fn url_prints_the_request_and_sends_nothing() {
    let (server, sandbox) = (Server::redirecting(), Sandbox::new(&[]));
    let words = format!("url --pattern listing --var url={} --var X-Key=k --var day=3", server.url("/a␣b"));
    let line = format!(r#"{{"url":"{}","headers":{{"X-Key":"k"}},"data":{{"day":3}}}}"#, server.url("/a b"));
    sandbox.listing(&words).expect(0, &(line + "\n"), "");
    assert!(server.requests().is_empty());

    let (_, closed_pipe) = io::pipe().unwrap();
    Outcome::of(sandbox.program("listing", &words).stdout(closed_pipe)).expect(0, "", "");
}

fn a_request_needs_a_pattern_with_one_and_no_input() {
    let sandbox = Sandbox::new(&[]);
    sandbox.run("--fetch").expect(2, "", "has no request");
    Outcome::of(&mut sandbox.program("one", "url")).expect(2, "", "has no request");
    fetch("u", "page").expect(2, "", "cannot be used with");
    fetch("file:///page", "").expect(2, "", "the pattern's URL is not an http");
}

fn the_url_is_encoded_and_the_answer_decompressed() {
    let server = Server::start(|_| {
        let mut encoder = GzEncoder::new(Vec::new(), Default::default());
        encoder.write_all(b"page").unwrap();
        reply(200, &["Content-Encoding: gzip"], encoder.finish().unwrap())
    });
    let words = "--var Accept-Encoding=gzip --var User-Agent=grabber --var Content-Length=9";
    fetch(&server.url("/thé␣vert?q=a␣b%26"), words).expect(0, "\"page\"\n", "");
    let sent = server.last();
    assert_eq!([&sent.method, &sent.target], ["GET", "/th%C3%A9%20vert?q=a%20b%26"]);
    let headers = ["accept-encoding", "user-agent", "content-length"].map(|name| sent.header(name));
    assert_eq!(headers, [Some("gzip"), Some("grabber"), None]);
    fetch(&server.url("/"), "--value length").expect(0, "4\n", "");
}

fn data_is_posted_as_its_content_type_says() {
    let server = Server::redirecting();
    let (form, json) = ("application/x-www-form-urlencoded", "application/json;charset=utf-8");
    for (words, content_type, body) in [
        (String::new(), form, "day=3&name=a%26b"),
        (format!("--var Content-Type={form}"), form, "day=3&name=a%26b"),
        (format!("--var Content-Type={json}"), json, r#"{"day":3,"name":"a&b"}"#),
        (format!("--header content-type:{json} --form name=c"), json, r#"{"day":3,"name":"c"}"#),
    ] {
        fetch(&server.url("/"), &format!("--var day=3 --var name=a&b {words}")).expect(0, "\"ok\"\n", "");
        let sent = server.last();
        assert_eq!(
            (&*sent.method, sent.header("content-type"), &*sent.body),
            ("POST", Some(content_type), body)
        );
    }
}

fn options_amend_the_request() {
    let server = Server::start(|_| reply(200, &["Set-Cookie: id=7"], "ok"));
    let sandbox = Sandbox::new(&[]);
    let words = format!(
        "run --fetch --var url={} --var X-Key=theirs --var User-Agent=theirs --var day=1 --var name=n \
         --header x-key:mine --user-agent mine --form day=2 --query b=2 --cookie-jar jar --with-source",
        server.url("/?a=1")
    );
    let line = format!("{{\"source\":\"{}\",\"data\":\"ok\"}}\n", server.url("/?a=1"));
    sandbox.listing(&words).expect(0, &line, "");
    sandbox.listing(&words).expect(0, &line, "");
    let sent = server.last();
    assert_eq!([&sent.target, &sent.body], ["/?a=1&b=2", "name=n&day=2"]);
    let headers = ["x-key", "user-agent", "cookie"].map(|name| sent.header(name));
    assert_eq!(headers, [Some("mine"), Some("mine"), Some("id=7")]);
}

fn headers_stay_on_their_origin() {
    let (home, other) = (Server::redirecting(), Server::redirecting());
    let words = format!("--var X-Key=k --header X-Key:other --origin {}", other.url("/"));
    let url = home.url(&format!("/302?{}", other.url("/")));
    fetch(&url, "--var X-Key=k").expect(0, "\"ok\"\n", "");
    assert_eq!((home.last().header("x-key"), other.last().header("x-key")), (Some("k"), None));
    fetch(&url, &words).expect(0, "\"ok\"\n", "");
    assert_eq!((home.last().header("x-key"), other.last().header("x-key")), (Some("k"), Some("other")));
}

fn messages_hold_no_variables() {
    let server = Server::start(|_| reply(403, &[], ""));
    let url = server.url_as("ada:secret@127.0.0.1", "/secret?key=secret");
    let refused = format!("error: {}: the server answered 403", server.url(""));
    for (url, words, status, message) in [
        (&*url, "--var X-Key=secret --var name=secret", 1, &*refused),
        (&url, r#"--var X-Key="secret\nB:c""#, 2, "x-key has a control character"),
        ("secret", "", 2, "not a valid URL"),
    ] {
        let outcome = fetch(url, words);
        assert!(!outcome.expect(status, "", message).stderr.contains("secret"), "{}", outcome.stderr);
    }
}
