use std::io::{self, Read, Write};

use crate::server::{Server, reply};
use crate::{Folder, gzip, page, redirect, urls};

#[test]
fn each_kind_of_trouble_costs_one_page_and_has_a_reason() {
    let bomb = reply(200, &["Content-Encoding: gzip"], gzip(vec![0; 8 << 20]));
    let server = Server::with_stream(move |request, stream| {
        let head = b"HTTP/1.1 200 OK\r\n\r\n<h1>";
        _ = match &*request.target {
            "/stall" => stream.read(&mut [0]).map(drop),
            "/stall-in-body" => stream.write_all(head).and_then(|()| stream.read(&mut [0]).map(drop)),
            "/hang-up" => Ok(()),
            "/cut" => stream.write_all(b"HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\n<h1>"),
            "/not-http" => stream.write_all(b"220 mail ready\r\n"),
            "/loop" => stream.write_all(&redirect("/loop")),
            "/endless" => io::copy(&mut head.chain(io::repeat(b' ')), stream).map(drop),
            "/bomb" => stream.write_all(&bomb),
            "/gone" => stream.write_all(&reply(404, &[], "")),
            _ => stream.write_all(&page(request, &[])),
        };
    });
    let list =
        urls(&server, "/a /stall /stall-in-body /hang-up /cut /not-http /loop /endless /bomb /gone /b");
    let outcome = Folder::new(&list).crawl("--per-host 8 --timeout 2 --retries 0 --max-body 1M");
    outcome.expect(1, &["/a", "/b"]);
    for message in [
        "/stall: timed out after 2s",
        "/stall-in-body: timed out after 2s",
        "/hang-up: cannot read the response",
        "/cut: cannot read the response",
        "/not-http: cannot read the response",
        "/loop: more than 20 redirects",
        "/endless: the body is over the limit of 1048576 bytes",
        "/bomb: the body is over the limit of 1048576 bytes",
        "/gone: the server answered 404",
        "HTTP 404 (1), connection (3), redirects (1), timeout (2), too large (2)",
    ] {
        outcome.says(message);
    }
}

#[test]
fn a_reset_connection_is_tried_again() {
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let folder = Folder::new(&[format!("http://{}/a", listener.local_addr().unwrap())]);
    let server = std::thread::spawn(move || {
        // Closing a socket that has unread bytes resets the connection.
        (0..2).for_each(|_| _ = listener.accept().unwrap().0.peek(&mut [0]));
        let (mut stream, _) = listener.accept().unwrap();
        stream.write_all(&page(&crate::Received::read(&stream).unwrap(), &[])).unwrap();
    });
    folder
        .crawl("--ignore-robots --retries 0")
        .expect(1, &[])
        .says("/a: cannot read the response")
        .says("reset");
    folder.crawl("--ignore-robots --retries 1").expect(0, &["/a"]);
    server.join().unwrap();
}
