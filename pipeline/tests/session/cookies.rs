use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::{fs, thread};

use memchr::memmem;
use scrapec_pipeline::Session;

use crate::server::{Server, reply};
use crate::{builder, session};

/// Sets the cookie that is in the query, on a redirect.
fn server() -> Server {
    Server::start(|request| match request.target.split_once('?') {
        Some((_, cookie)) => reply(302, &[&format!("Set-Cookie: {cookie}"), "Location: /"], ""),
        None => reply(200, &[], request.header("cookie").unwrap_or("")),
    })
}

fn cookies(session: &Session, url: String) -> String {
    String::from_utf8(session.get(&url).unwrap().body).unwrap()
}

#[test]
fn a_cookie_reaches_no_further_than_its_site() {
    let server = server();
    for (setter, domain, reader, arrives) in [
        ("www.shop.test", "shop.test", "api.shop.test", true),
        ("www.shop.test", "", "api.shop.test", false),
        ("www.shop.test", "bank.test", "bank.test", false),
        ("www.shop.test", "test", "www.shop.test", false),
        ("shop.co.uk", "co.uk", "shop.co.uk", false),
        ("shop.co.uk", ".CO.UK", "bank.co.uk", false),
        ("co.uk", "co.uk", "bank.co.uk", false),
        ("a.github.io", "github.io", "b.github.io", false),
        ("intranet", "intranet", "intranet", true),
        ("127.0.0.1", "127.0.0.1", "127.0.0.1", true),
    ] {
        let session = session();
        cookies(&session, server.url_as(setter, &format!("/?a=1;Domain={domain}")));
        assert_eq!(cookies(&session, server.url_as(reader, "/")) == "a=1", arrives, "{setter} {domain}");
    }
}

#[test]
fn paths_expiry_and_secure_are_obeyed_after_the_users_own_cookie() {
    let server = server();
    let url = |path: &str| server.url_as("shop.test", path);
    let session = builder().header(&url(""), "Cookie", "own=0").build().unwrap();
    for cookie in ["a=1", "b=2;Path=/deep", "c=3;Secure", "d=4", "d=;Max-Age=0"] {
        cookies(&session, url(&format!("/?{cookie}")));
    }
    assert_eq!(cookies(&session, url("/")), "own=0; a=1");
    assert_eq!(cookies(&session, url("/deep/er")), "own=0; b=2; a=1");
}

#[test]
fn a_jar_from_another_tool_is_read_and_written_back() {
    let (server, folder) = (server(), tempfile::tempdir().unwrap());
    let jar = folder.path().join("jar");
    let lines = [
        "\u{feff}# Netscape HTTP Cookie File",
        "",
        "#HttpOnly_.shop.test\tTRUE\t/\tFALSE\t0\tsession\t\"x y\"",
        "www.shop.test\tFALSE\t/\tFALSE\t4102444800.5\tempty",
        "www.shop.test\tFALSE\t/\tTRUE\t99999999999999999\tsecure\t1",
        "www.shop.test\tFALSE\t/\tFALSE\t1\texpired\t1",
        "::1\tFALSE\t/\tFALSE\t\tsix\t6",
    ];
    fs::write(&jar, lines.join("\r\n")).unwrap();
    let session = builder().cookie_jar(&jar).build().unwrap();
    assert_eq!(
        cookies(&session, server.url_as("www.shop.test", "/?new=1")),
        "empty=; new=1; session=\"x y\""
    );
    assert_eq!(cookies(&session, server.url_as("api.shop.test", "/")), "session=\"x y\"");

    session.save_cookies().unwrap();
    let saved = [
        "# Netscape HTTP Cookie File",
        lines[2],
        "::1\tFALSE\t/\tFALSE\t0\tsix\t6",
        "www.shop.test\tFALSE\t/\tFALSE\t0\tnew\t1",
        "www.shop.test\tFALSE\t/\tFALSE\t4102444800\tempty\t",
        "www.shop.test\tFALSE\t/\tTRUE\t253402300799\tsecure\t1",
    ];
    assert_eq!(fs::read_to_string(&jar).unwrap().lines().collect::<Vec<_>>(), saved);
    #[cfg(unix)]
    assert_eq!(std::os::unix::fs::MetadataExt::mode(&fs::metadata(&jar).unwrap()) & 0o777, 0o600);
}

#[test]
fn a_server_cannot_damage_the_jar() {
    let server = Server::start(|_| {
        reply(200, &["Set-Cookie: a=x\ty", "Set-Cookie: b=1; Path=/x\ty", "Set-Cookie: c=3"], "")
    });
    let folder = tempfile::tempdir().unwrap();
    for _ in 0..2 {
        let session = builder().cookie_jar(folder.path().join("jar")).build().unwrap();
        session.get(&server.url("/")).unwrap();
        session.save_cookies().unwrap();
    }
    assert_eq!(server.last().header("cookie"), Some("c=3"));
}

#[test]
fn a_malformed_jar_is_reported_by_line() {
    let folder = tempfile::tempdir().unwrap();
    let jar = folder.path().join("jar");
    for line in ["secret", "a.test\tMAYBE\t/\tFALSE\t0\ta\tsecret", "a.test\tTRUE\t/\tFALSE\tsoon\ta\tsecret"]
    {
        fs::write(&jar, format!("# comment\n{line}\n")).unwrap();
        let message = builder().cookie_jar(&jar).build().unwrap_err().to_string();
        assert!(message.contains("jar:2:") && !message.contains("secret"), "{message}");
    }
}

#[test]
fn an_unreadable_jar_has_the_systems_error_as_its_source() {
    let folder = tempfile::tempdir().unwrap();
    let error = builder().cookie_jar(folder.path()).build().unwrap_err();
    assert!(std::error::Error::source(&error).is_some_and(|source| source.is::<std::io::Error>()), "{error}");
}

#[test]
fn a_site_that_sets_a_cookie_for_each_page_keeps_its_login_and_a_bounded_number() {
    let server = Server::start(|request| {
        let cookies: Vec<_> =
            (0..80).map(|n| format!("Set-Cookie: c{}-{n}=1; Path=/page", &request.target[1..])).collect();
        let login = ["Set-Cookie: login=ada; Path=/"];
        reply(
            200,
            &if request.target == "/login" {
                login.into()
            } else {
                Vec::from_iter(cookies.iter().map(|line| &**line))
            },
            "",
        )
    });
    let session = session();
    for path in ["/login", "/1", "/2", "/3", "/4", "/5", "/6", "/7", "/8", "/page"] {
        session.get(&server.url(path)).unwrap();
    }
    let sent = server.last().header("cookie").unwrap().to_owned();
    assert!(sent.ends_with("login=ada") && sent.split("; ").count() == 501);
}

#[test]
fn a_cookies_bytes_go_back_as_they_came_and_outlast_the_jar() {
    // Read as Latin-1, the last two would be a control and a space.
    const COOKIE: &[u8] = b"tr\xE9e=L\xE4rche \xC3\xA4\x85\xA0";
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}/", listener.local_addr().unwrap());
    thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let lines = BufReader::new(&stream).split(b'\n').map(Result::unwrap);
            let head = lines.take_while(|line| line != b"\r").collect::<Vec<_>>().concat();
            let answer = [b"HTTP/1.0 200 OK\r\nSet-Cookie: ", COOKIE, b"\r\n\r\n", &head];
            stream.write_all(&answer.concat()).unwrap();
        }
    });
    let (folder, sent) = (tempfile::tempdir().unwrap(), [b"\rcookie: ", COOKIE, b"\r"].concat());
    let is_sent = |session: &Session| memmem::find(&session.get(&url).unwrap().body, &sent).is_some();
    let open = || builder().cookie_jar(folder.path().join("jar")).build().unwrap();
    let first = open();
    assert!(!is_sent(&first) && is_sent(&first));
    first.save_cookies().unwrap();
    assert!(
        fs::read(folder.path().join("jar")).unwrap().ends_with(b"\ttr\xE9e\tL\xE4rche \xC3\xA4\x85\xA0\n")
    );
    assert!(is_sent(&open()));
}
