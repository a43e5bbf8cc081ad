use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Barrier, Mutex, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use crate::server::{Received, Server, reply};
use crate::{Folder, page, redirect, targets, urls};

/// Also gives the shortest time between two requests so far. A busy machine can only lengthen it.
fn timed(handler: impl Fn(&Received) -> Vec<u8> + Send + Sync + 'static) -> (Server, impl Fn() -> Duration) {
    let times = Arc::new(Mutex::new(Vec::new()));
    let log = times.clone();
    let server = Server::start(move |request| {
        log.lock().unwrap().push(Instant::now());
        handler(request)
    });
    (server, move || times.lock().unwrap().windows(2).map(|pair| pair[1] - pair[0]).min().unwrap())
}

fn with_robots(robots: impl Fn(&str) -> Vec<u8> + Send + Sync + 'static) -> Server {
    Server::start(move |request| match &*request.target {
        target if target.starts_with("/robots") => robots(target),
        _ => page(request, &[]),
    })
}

#[test]
fn robots_txt_decides_by_its_status() {
    let rules = "User-agent: *\nDisallow: /b\n";
    let oversized = format!("{rules}{}\nDisallow: /a\n", "#".repeat(600 << 10));
    for (answer, status, titles, message) in [
        (reply(200, &[], rules), 0, &["/a"][..], "/b: disallowed by robots.txt"),
        (reply(200, &[], oversized), 0, &["/a"], "disallowed by robots.txt (1)"),
        (reply(404, &[], rules), 0, &["/a", "/b"], ""),
        (reply(403, &[], ""), 0, &["/a", "/b"], ""),
        (redirect("/robots.txt"), 0, &["/a", "/b"], ""),
        (reply(500, &[], ""), 1, &[], "robots.txt is unreachable: the server answered 500"),
        (Vec::new(), 1, &[], "robots.txt unreachable (2)"),
    ] {
        let server = with_robots(move |_| answer.clone());
        Folder::new(&urls(&server, "/a /b")).crawl("--retries 0").expect(status, titles).says(message);
        assert_eq!(targets(&server).iter().filter(|&target| target != "/robots.txt").count(), titles.len());
    }
}

#[test]
fn robots_txt_may_be_five_redirects_away_and_is_read_for_the_user_agent() {
    let server = with_robots(|target| match target.matches('+').count() {
        5 => reply(200, &[], "User-agent: scrapec\nDisallow: /a\nUser-agent: Owl\nDisallow: /b"),
        _ => redirect(&format!("{target}+")),
    });
    let folder = Folder::new(&urls(&server, "/a /b"));
    folder.crawl("").expect(0, &["/b"]);
    folder.crawl("--user-agent owl/2").expect(0, &["/a"]);
    folder.crawl("--ignore-robots").expect(0, &["/a", "/b"]);
}

#[test]
fn redirects_and_followed_links_obey_the_host_that_they_lead_to() {
    let (other, shortest_gap) = timed(|request| match &*request.target {
        "/robots.txt" => reply(200, &[], "User-agent: *\nCrawl-delay: 0.1\nDisallow: /hidden"),
        _ => page(request, &[]),
    });
    let base = other.url("");
    let server = Server::start(move |request| match request.target.split_once('?') {
        Some(("/redirect", path)) => redirect(&format!("{base}{path}")),
        Some((_, path)) => reply(200, &[], format!("<a href='{base}{path}'></a>")),
        None => reply(404, &[], ""),
    });
    let folder = Folder::new(&urls(&server, "/redirect?/a /redirect?/b /redirect?/hidden"));
    folder.crawl("--per-host 1").expect(0, &["/a", "/b"]).says("disallowed by robots.txt (1)");
    assert!(shortest_gap() >= Duration::from_millis(100));
    thread::sleep(Duration::from_millis(100));

    folder.write("urls", urls(&server, "/link?/c /link?/d /link?/hidden").join("\n"));
    folder.write("link.smark", "<a href='{@ <h1>{{ title }}</h1> @}'></a>");
    let outcome = folder.run("crawl link.smark --urls urls --delay 0 --per-host 1 -j 1");
    outcome.expect(1, &["/c", "/d"]).says("/hidden: disallowed by robots.txt");
    assert!(shortest_gap() >= Duration::from_millis(100));
    assert!(!targets(&other).contains(&"/hidden".to_owned()));
}

#[test]
fn the_default_is_a_pause_between_requests() {
    let (server, shortest_gap) = timed(|request| page(request, &[]));
    Folder::new(&urls(&server, "/a")).run("crawl page.gq --urls urls").expect(0, &["/a"]);
    assert!(shortest_gap() >= Duration::from_millis(500));
}

#[test]
fn a_host_has_exactly_its_share_of_requests_at_once() {
    let (now, most, three) = (AtomicUsize::new(0), Arc::new(AtomicUsize::new(0)), Barrier::new(3));
    let seen = most.clone();
    let server = Server::start(move |request| {
        seen.fetch_max(now.fetch_add(1, SeqCst) + 1, SeqCst);
        three.wait();
        thread::sleep(Duration::from_millis(20));
        now.fetch_sub(1, SeqCst);
        page(request, &[])
    });
    let outcome =
        Folder::new(&urls(&server, "/1 /2 /3 /4 /5 /6 /7 /8 /9")).crawl("--per-host 3 --ignore-robots");
    assert_eq!((outcome.lines.len(), most.load(SeqCst)), (9, 3));
}

#[test]
fn retry_after_pauses_the_whole_host() {
    let start = Mutex::new(None);
    let server = Server::start(move |request| match start.lock().unwrap().replace(Instant::now()) {
        None => reply(429, &["Retry-After: 1"], ""),
        Some(last) if request.target == "/b" && last.elapsed() < Duration::from_secs(1) => {
            reply(403, &[], "")
        }
        Some(_) => page(request, &[]),
    });
    let options = "--per-host 1 --ignore-robots";
    Folder::new(&urls(&server, "/a /b")).crawl(options).expect(0, &["/a", "/b"]);
    assert_eq!(targets(&server), ["/a", "/b", "/a"]);

    let closed = Server::start(|_| reply(503, &["Retry-After: 86400"], ""));
    Folder::new(&urls(&closed, "/a /b")).crawl(options).expect(1, &[]).says("a pause of 86400 seconds");
    assert_eq!(targets(&closed), ["/a"]);
}

#[test]
fn a_slow_host_holds_up_no_other() {
    let (sender, receiver) = mpsc::channel::<()>();
    let (sender, receiver, served) = (Mutex::new(Some(sender)), Mutex::new(receiver), AtomicUsize::new(0));
    // It answers only once the other host has served all of its pages.
    let slow = Server::start(move |request| {
        _ = receiver.lock().unwrap().recv();
        page(request, &[])
    });
    let fast = Server::start(move |request| {
        if served.fetch_add(1, SeqCst) == 29 {
            sender.lock().unwrap().take();
        }
        page(request, &[])
    });
    let list = [&slow, &fast].map(|server| (0..30).map(|n| server.url(&format!("/{n}"))).collect::<Vec<_>>());
    let outcome = Folder::new(&list.concat()).crawl("--ignore-robots --connections 3 -j 1 --retries 0");
    assert_eq!((outcome.status, outcome.lines.len()), (0, 60), "{}", outcome.errors);
}
