use scrapec_pipeline::Request;
use scrapec_runtime::Fetcher;

use crate::server::Server;
use crate::{builder, session};

#[test]
fn headers_and_userinfo_stay_with_their_origin() {
    let (home, other) = (Server::redirecting(), Server::redirecting());
    let session = builder().header(&home.url("/any"), "X-Key", "k").allow_host("alias.test").build().unwrap();
    let away_and_back = format!("/302?{}", other.url(&format!("/302?{}", home.url("/end"))));
    let response = session.get(&home.url_as("ada:p%40w@127.0.0.1", &away_and_back)).unwrap();
    assert_eq!(response.url, home.url("/end"));
    session.fetch(&home.url("/link")).unwrap();
    for request in home.requests() {
        assert_eq!(request.header("x-key"), Some("k"));
        assert_eq!(request.header("authorization"), Some("Basic YWRhOnBAdw=="));
    }

    session.fetch(&other.url("/link")).unwrap();
    session.fetch(&home.url_as("alias.test", "/link")).unwrap();
    assert_eq!((home.requests().len(), other.requests().len()), (4, 2));
    for request in other.requests().into_iter().chain([home.last()]) {
        assert_eq!(["x-key", "authorization", "referer"].map(|name| request.header(name)), [None; 3]);
    }
}

#[test]
fn a_page_cannot_plant_a_login() {
    let server = Server::redirecting();
    let session = builder().allow_host("127.0.0.1").build().unwrap();
    session.fetch(&server.url_as("eve:x@127.0.0.1", "/")).unwrap();
    session.fetch(&server.url("/")).unwrap();
    assert_eq!(server.last().header("authorization"), None);
}

#[test]
fn only_307_and_308_keep_a_form_and_only_on_its_origin() {
    let (home, other) = (Server::redirecting(), Server::redirecting());
    let post = |status, to: &str| {
        session().send(Request::post(home.url(&format!("/{status}?{to}"))).form("password", "secret"))
    };
    for status in [301, 302, 303] {
        post(status, &other.url("/")).unwrap();
        let last = other.last();
        assert_eq!(
            (last.method.as_str(), last.body.as_str(), last.header("content-type")),
            ("GET", "", None)
        );
    }
    for status in [307, 308] {
        post(status, "/again").unwrap();
        let last = home.last();
        assert_eq!([last.method, last.target, last.body], ["POST", "/again", "password=secret"]);
        assert!(post(status, &other.url("/")).unwrap_err().reason.contains("another origin"));
    }
    assert_eq!(other.requests().len(), 3);
}

#[test]
fn messages_hold_no_secrets() {
    let silent = Server::start(|_| Vec::new());
    let url = silent.url_as("ada:secret@127.0.0.1", "/");
    let fetch_errors = [
        session().send(Request::post(&url).form("a", "secret").query("b", "secret")),
        session().fetch(&url),
        session().get(&url.replace("secret", "secret/secret")),
        session().get(&url.replace("http", "ftp")),
    ];
    let setup_errors = [
        builder().header(&url, "X-Key", "secret\n"),
        builder().header(&url, "Bearer secret", ""),
        builder().header("ada:secret@a.test", "X-Key", ""),
        builder().proxy(url.replace("http", "gopher")),
        builder().allow_host(&url),
    ];
    let messages = fetch_errors.map(|outcome| format!("{:?}", outcome.unwrap_err()));
    for message in messages.into_iter().chain(setup_errors.map(|b| b.build().unwrap_err().to_string())) {
        assert!(!message.contains("secret"), "{message}");
    }
}
