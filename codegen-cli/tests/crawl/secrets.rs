use std::fs;

use crate::server::{Server, reply};
use crate::{Folder, page, plain_server, redirect, urls};

/// Its pages need the cookie that a POST to `/login` sets.
fn members_server() -> Server {
    Server::start(|request| match (&*request.method, request.header("cookie")) {
        ("POST", _) if request.body.contains("password=hush-form") => {
            std::thread::sleep(std::time::Duration::from_millis(50));
            reply(303, &["Set-Cookie: id=hush-cookie", "X-Token: hush-token", "Location: /home"], "")
        }
        ("GET", Some("id=hush-cookie")) => {
            reply(200, &[], format!("<h1>{}</h1>", request.target.split('?').next().unwrap()))
        }
        _ => reply(403, &[], ""),
    })
}

#[test]
fn a_login_comes_first_and_leaves_no_secret_behind() {
    let server = members_server();
    let login = format!("POST {} user=ada&password=hush-form", server.url("/login"));
    let folder = Folder::new(&[login, server.url_as("ada:hush-basic@127.0.0.1", "/a"), server.url("/b")]);
    let outcome = folder
        .crawl("--state state --save-warc saved.warc --header X-Key:hush-header --query key=hush-query");
    outcome.expect(0, &["/a", "/b", "/home"]);
    let sent = server.last();
    assert!(sent.target.ends_with("?key=hush-query") && sent.header("authorization").is_some());
    assert_eq!(sent.header("x-key"), Some("hush-header"));

    let state = fs::read_dir(folder.path("state")).unwrap().map(|entry| entry.unwrap().path());
    for path in state.chain([folder.path("saved.warc")]) {
        assert!(!String::from_utf8_lossy(&fs::read(&path).unwrap()).contains("hush"), "{}", path.display());
    }
    assert!(!format!("{:?} {}", outcome.lines, outcome.errors).contains("hush"));
}

#[test]
fn a_resumed_crawl_is_still_logged_in() {
    for (first_jar, jar) in [("", ""), ("--cookie-jar jar", "--cookie-jar jar"), ("", "--cookie-jar jar")] {
        let server = members_server();
        let folder =
            Folder::new(&[format!("POST {} password=hush-form", server.url("/login")), server.url("/a")]);
        folder.crawl(&format!("--state state {first_jar} --max-pages 1")).expect(0, &["/home"]);
        (0..2).for_each(|_| _ = folder.crawl(&format!("--state state {jar}")).expect(0, &["/a", "/home"]));
        assert_eq!(server.requests().iter().filter(|request| request.method == "POST").count(), 1);
        assert!(!folder.path("state/cookies.jar").exists());
        folder
            .write("urls", format!("POST {} password=hush-form\n{}", server.url("/login"), server.url("/b")));
        folder.crawl("--state state").expect(2, &[]).says("--cookie-jar");
    }
}

#[test]
fn posts_differ_by_their_forms_and_credentials_keep_to_their_origin() {
    let other = plain_server();
    let away = other.url("/away");
    let server = Server::start(move |request| match &*request.target {
        "/leave" => redirect(&away),
        _ => reply(200, &[], format!("<h1>{}</h1>", request.body.replace('&', " "))),
    });
    let search = |form| format!("POST {} {form}", server.url("/search"));
    let folder = Folder::new(&[
        search("q=oak"),
        search("q=elm"),
        search("q=oak"),
        server.url_as("ada:pw@127.0.0.1", "/leave"),
    ]);
    folder.crawl("--form n=9 --header X-Key:k").expect(0, &["/away", "q=elm n=9", "q=oak n=9"]);
    for sent in other.requests() {
        assert_eq!((&*sent.method, sent.header("x-key"), sent.header("authorization")), ("GET", None, None));
    }
}

#[test]
fn a_saved_archive_gives_the_same_results_without_the_network() {
    let server = Server::start(|request| match &*request.target {
        "/moved" => redirect("/refresh"),
        "/refresh" => {
            reply(200, &["Content-Type: text/html"], "<meta http-equiv=refresh content='0;url=/sub/a'>")
        }
        "/sub/a" => reply(
            200,
            &["Content-Type: text/plain", "Content-Encoding: gzip"],
            crate::gzip("<a href=old></a>"),
        ),
        "/sub/old" => redirect("/sub/detail"),
        "/sub/detail" => reply(200, &["Content-Type: text/html; charset=koi8-r"], b"<h1>\xc4\xd5\xc2</h1>"),
        "/b" => page(request, &["/c"]),
        _ => page(request, &[]),
    });
    let folder = Folder::new(&urls(&server, "/moved /b"));
    folder.write("link.smark", "<a href='{@ <h1>{{ title }}</h1> @}'></a>");
    for archive in ["saved.warc", "saved.warc.gz", "saved.warc.zst"] {
        folder
            .run(&format!("crawl link.smark --urls urls --delay 0 --save-warc {archive}"))
            .expect(0, &["/c", "дуб"]);
        let requests = server.requests().len();
        folder.run(&format!("run link.smark {archive} --with-source")).expect(0, &["/c", "дуб"]);
        assert_eq!(server.requests().len(), requests);
    }
}

#[test]
fn cookies_from_any_answer_outlast_a_stop() {
    let server = Server::start(|request| match (&*request.target, request.header("cookie")) {
        ("/enter", _) => reply(200, &["Set-Cookie: id=1"], "<p>No title"),
        ("/theme", _) => reply(200, &["Set-Cookie: theme=2"], "<h1>theme</h1>"),
        (_, cookies) => reply(200, &[], format!("<h1>{}</h1>", cookies.unwrap_or("logged out"))),
    });
    let folder =
        Folder::new(&[server.url("/enter"), format!("POST {} a=b", server.url("/theme")), server.url("/a")]);
    let crawl = |more| folder.crawl(&format!("--state state --require title {more}"));
    crawl("--max-errors 0").expect(1, &[]);
    crawl("--max-pages 2").expect(1, &["theme"]);
    crawl("").expect(1, &["id=1; theme=2", "theme"]);
    #[cfg(unix)]
    {
        use std::os::unix::fs::MetadataExt;
        assert_eq!(fs::metadata(folder.path("state/cookies.jar")).unwrap().mode() & 0o777, 0o600);
    }
}

#[test]
fn a_query_that_a_redirect_repeats_is_not_saved() {
    let server = Server::start(|request| match request.target.starts_with("/n") {
        true => redirect("/login?next=%2Fn%3Fkey%3Dhush"),
        false => reply(200, &[], "<h1>in</h1>"),
    });
    let folder = Folder::new(&urls(&server, "/n"));
    folder.crawl("--query key=hush --save-warc saved.warc").expect(0, &["in"]);
    let saved = fs::read_to_string(folder.path("saved.warc")).unwrap();
    assert!(saved.contains("/login?next=%2Fn") && !saved.contains("hush"), "{saved}");
}
