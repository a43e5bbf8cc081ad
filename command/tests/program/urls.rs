use crate::sandbox::{Outcome, Sandbox};
use crate::server::{Server, reply};

crate::tests! {
    logging_in_and_scraping_take_two_commands,
    url_inputs_go_in_order,
    a_malformed_jar_is_left_alone,
    credentials_need_one_origin,
    sources_and_messages_hold_no_secrets,
    limits_reach_the_session,
    the_environment_names_the_proxy,
}

fn shop() -> Server {
    Server::start(|request| match (request.body.as_str(), request.header("cookie")) {
        ("user=ada&password=p%3Dw", _) => reply(303, &["Set-Cookie: id=7; HttpOnly", "Location: /"], ""),
        (_, Some("id=7")) => reply(200, &[], &request.target),
        _ => reply(403, &[], ""),
    })
}

fn logging_in_and_scraping_take_two_commands() {
    let (shop, sandbox) = (shop(), Sandbox::new(&[]));
    let (login, orders) = (shop.url("/login"), shop.url("/orders"));
    let scrape = format!("{orders} --cookie-jar jar --query page=2");
    sandbox.run(&scrape).expect(1, "", &format!("error: {orders}: the server answered 403"));
    sandbox
        .run(&format!("{login} --form user=ada --form password=p=w --cookie-jar jar"))
        .expect(0, "\"/\"\n", "");
    sandbox.run(&scrape).expect(0, "\"/orders?page=2\"\n", "");
}

fn url_inputs_go_in_order() {
    let server = Server::start(|request| {
        reply(
            200,
            &[&format!("Set-Cookie: after={}", request.target)],
            request.header("cookie").unwrap_or(""),
        )
    });
    let urls = ["/1", "/2", "/3"].map(|path| server.url(path)).join(" ");
    Sandbox::new(&[]).run(&format!("{urls} -j 4")).expect(0, "\"\"\n\"after=/1\"\n\"after=/2\"\n", "");
}

fn a_malformed_jar_is_left_alone() {
    let (shop, sandbox) = (shop(), Sandbox::new(&[("jar", "[{}]")]));
    sandbox.run(&format!("{} --cookie-jar jar", shop.url("/"))).expect(2, "", "jar:1: not a Netscape");
    assert_eq!(sandbox.read("jar"), "[{}]");
    assert!(shop.requests().is_empty());
}

fn credentials_need_one_origin() {
    let (home, other, sandbox) = (Server::redirecting(), Server::redirecting(), Sandbox::new(&[]));
    let (home_url, other_url) = (home.url("/"), other.url("/"));
    sandbox.run(&format!("{home_url} --base-url {other_url} --header X-Key:k")).expect(2, "", "--origin");
    let words = format!("{home_url} {other_url} --header X-Key:k --form a=b");
    sandbox.run(&words).expect(2, "", "--origin");
    sandbox.run(&format!("{words} --origin {home_url}")).expect(0, "\"ok\"\n\"ok\"\n", "");
    assert_eq!((home.last().header("x-key"), home.last().body.as_str()), (Some("k"), "a=b"));
    assert_eq!((other.last().header("x-key"), other.last().method.as_str()), (None, "GET"));
}

fn sources_and_messages_hold_no_secrets() {
    let (open, locked) = (Server::redirecting(), shop());
    let [good, bad] = [&open, &locked].map(|server| server.url_as("ada:secret@127.0.0.1", "/"));
    let ftp = bad.replace("http", "ftp");
    let outcome = Sandbox::new(&[]).run(&format!("{good} {bad} {ftp} --with-source --query key=secret"));
    outcome.expect(1, &format!("{{\"source\":\"{}\",\"data\":\"ok\"}}\n", open.url("/")), "not an http");
    assert!(!outcome.stderr.contains("secret"), "{}", outcome.stderr);
}

fn limits_reach_the_session() {
    let sandbox = Sandbox::new(&[]);
    let busy = Server::start(|_| reply(503, &[], [0; 1025]));
    sandbox.run(&format!("{} --retries 0 --user-agent tester", busy.url("/"))).expect(1, "", "503");
    assert_eq!((busy.requests().len(), busy.last().header("user-agent")), (1, Some("tester")));
    let large = Server::start(|_| reply(200, &[], [0; 1025]));
    sandbox.run(&format!("{} --max-body 1k", large.url("/"))).expect(1, "", "limit of 1024 bytes");
    let stalled = Server::with_stream(|_, stream| drop(stream.peek(&mut [0])));
    sandbox.run(&format!("{} --timeout 0.1 --retries 0", stalled.url("/"))).expect(1, "", "timed out");
}

fn the_environment_names_the_proxy() {
    let (proxy, site) = (Server::start(|_| reply(200, &[], "proxied")), Server::redirecting());
    let sandbox = Sandbox::new(&[]);
    let command = || {
        let mut command = sandbox.command(&site.url("/"));
        command.env("http_proxy", proxy.url(""));
        command
    };
    Outcome::of(&mut command()).expect(0, "\"proxied\"\n", "");
    Outcome::of(command().env("NO_PROXY", "127.0.0.1")).expect(0, "\"ok\"\n", "");
    Outcome::of(command().arg("--proxy=")).expect(0, "\"ok\"\n", "");
}
