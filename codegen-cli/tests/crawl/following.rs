use std::io::Write;
use std::sync::{Mutex, mpsc};

use serde_json::json;

use crate::server::{Server, reply};
use crate::{Folder, page, plain_server, redirect, targets, urls};

#[test]
fn links_are_followed_once_and_within_the_scope() {
    let other = plain_server();
    let away = other.url("/away");
    let server = Server::start(move |request| match &*request.target {
        "/" => page(request, &["a", "/a#part", "/", "", "mailto:ada@shop.test", &away, "/old"]),
        "/old" => redirect("/a"),
        "/a" => reply(200, &[], "<BASE href=/sub/><h1>/a</h1><a href=b></a>"),
        _ => page(request, &["/"]),
    });
    let folder = Folder::new(&urls(&server, "/"));
    let outcome = folder.crawl("--follow links");
    outcome.expect(0, &["/", "/a", "/sub/b"]).says("link out of scope (1)");
    assert_eq!(outcome.line("/sub/b")["parent"], server.url("/a"));
    assert_eq!(outcome.line("/").get("parent"), None);
    assert!(other.requests().is_empty());

    folder.crawl("--follow links --depth 1 --scope 127.0.0.1").expect(0, &["/", "/a", "/away"]);
    folder.crawl("--follow links --depth 0").expect(0, &["/"]);
    folder.crawl("--follow lnks").expect(2, &[]).says("there are: title, links");
}

#[test]
fn a_link_to_a_private_host_is_refused_whatever_the_scope() {
    let private = plain_server();
    let link = private.url_as("localhost", "/private");
    let server = Server::start(move |request| page(request, &[&link]));
    let folder = Folder::new(&urls(&server, "/"));
    folder.crawl("--follow links --scope *").expect(1, &["/"]).says("--allow-host localhost");
    assert!(private.requests().is_empty());
    folder.crawl("--follow links --scope * --allow-host localhost").expect(0, &["/", "/private"]);
}

#[test]
fn a_starts_redirect_brings_its_host_into_scope_and_nothing_more() {
    let home = Server::start(|request| page(request, &["/next"]));
    let (moved, early) = (home.url_as("localhost", "/home"), home.url_as("localhost", "/early"));
    let server = Server::start(move |request| match &*request.target {
        "/moved?key=hush" => redirect(&moved),
        _ => page(request, &[&early]),
    });
    let folder = Folder::new(&[server.url("/first"), server.url_as("ada:hush@127.0.0.1", "/moved")]);
    let options = "--follow links --depth 1 --query key=hush --header X-Key:hush --per-host 1";
    folder.crawl(options).expect(1, &["/first?key=hush"]).says("--allow-host localhost");
    assert!(home.requests().is_empty());

    let crawl = |more| folder.crawl(&format!("{options} --allow-host localhost --state state {more}"));
    crawl("--max-pages 1").expect(0, &["/first?key=hush"]);
    crawl("--max-pages 2").expect(0, &["/first?key=hush", "/home"]);
    crawl("").expect(0, &["/early", "/first?key=hush", "/home", "/next"]);
    assert!(
        home.requests().iter().all(|sent| sent.header("x-key").or(sent.header("authorization")).is_none())
    );
}

#[test]
fn what_is_no_page_is_skipped_without_its_body() {
    let server = Server::with_stream(|request, stream| {
        let head = "HTTP/1.1 200 OK\r\nContent-Type: application/pdf\r\nContent-Length: 9000000\r\n\r\n";
        _ = match request.target.ends_with(".pdf") {
            true => write!(stream, "{head}%PDF-1.7\n{}", "\0".repeat(9000))
                .and_then(|()| stream.peek(&mut [0]).map(drop)),
            false => stream.write_all(&page(request, &["/linked.pdf"])),
        };
    });
    let outcome = Folder::new(&urls(&server, "/ /listed.pdf")).crawl("--follow links --ignore-robots");
    outcome.expect(0, &["/"]).says("skipped: no page (2)").says("/listed.pdf: not a page, but");
    assert_eq!(server.requests().len(), 3);
}

#[test]
fn each_line_of_json_gives_a_result_and_links() {
    let server = Server::start(|request| {
        let lines = match &*request.target {
            "/" => "{\"title\":\"a\"}\n{\"title\":\"b\",\"next\":\"/more\"}\n",
            _ => "{\"title\":\"c\"}\n",
        };
        reply(200, &["Content-Type: application/x-ndjson"], lines)
    });
    let folder = Folder::new(&urls(&server, "/"));
    folder.write("page.gq", "{ title `json(\"title\")` next `json(\"next\")` }");
    folder.crawl("--follow next").expect(0, &["a", "b", "c"]);
}

#[test]
fn another_pattern_reads_the_links_of_a_field() {
    let server = Server::start(|request| match &*request.target {
        "/1" => reply(200, &[], "<li><a href=/oak></a></li><a id=next href=/2></a>"),
        "/2" => reply(200, &[], "<li><a href=/elm></a></li>"),
        _ => page(request, &[]),
    });
    let folder = Folder::new(&urls(&server, "/1"));
    folder.write(
        "list.gq",
        "{ items `css(\"li a\")` [{ url `attr(\"href\")` }] next `css(\"#next\");attr(\"href\")` }",
    );
    let command = "crawl list.gq --urls urls --delay 0 --follow next --follow url=page.gq";
    let outcome = folder.run(command);
    assert_eq!((outcome.status, outcome.lines.len()), (0, 4), "{}", outcome.errors);
    let data = json!({"title": "/elm", "links": []});
    assert_eq!(
        *outcome.line("/elm"),
        json!({"source": server.url("/elm"), "parent": server.url("/2"), "data": data})
    );

    assert_eq!(folder.run(&format!("{command} --records=items --require title -o out.csv")).status, 0);
    let table = std::fs::read_to_string(folder.path("out.csv")).unwrap();
    assert_eq!(table.lines().count(), 5, "{table}");
    assert!(["url", "title"].iter().all(|column| table.lines().next().unwrap().contains(column)), "{table}");
}

#[test]
fn max_pages_counts_across_runs() {
    let server = Server::start(|request| {
        page(request, &[&format!("{}a", request.target), &format!("{}b", request.target)])
    });
    let folder = Folder::new(&urls(&server, "/"));
    for pages in [5, 5, 9] {
        let outcome =
            folder.crawl(&format!("--follow links --state state --ignore-robots --max-pages {pages}"));
        assert_eq!((outcome.status, outcome.lines.len(), server.requests().len()), (0, pages, pages));
    }
}

#[test]
fn depth_is_that_of_the_shortest_path_however_slow_it_is() {
    let (sender, receiver) = mpsc::channel();
    let receiver = Mutex::new(receiver);
    let server = Server::start(move |request| match &*request.target {
        "/fast" => page(request, &["/detour"]),
        "/detour" => page(request, &["/meeting", "/signal"]),
        "/meeting" => page(request, &["/within"]),
        "/within" => page(request, &["/beyond"]),
        "/signal" => {
            sender.send(()).unwrap();
            page(request, &[])
        }
        "/slow" => {
            receiver.lock().unwrap().recv().unwrap();
            std::thread::sleep(std::time::Duration::from_millis(100));
            page(request, &["/meeting"])
        }
        _ => page(request, &[]),
    });
    let outcome = Folder::new(&urls(&server, "/slow /fast")).crawl("--follow links --depth 2");
    outcome.expect(0, &["/detour", "/fast", "/meeting", "/signal", "/slow", "/within"]);
    assert_eq!(targets(&server).len(), 7);
}
