use std::io::{Read, Write};
use std::sync::{Mutex, mpsc};
use std::thread;
use std::time::Duration;

use scrapec_pipeline::Request;

use crate::server::{Server, reply};
use crate::{builder, session};

#[test]
fn an_endless_body_is_read_past_the_cap_until_the_reader_hangs_up() {
    let (sender, hung_up) = mpsc::channel();
    let sender = Mutex::new(sender);
    let server = Server::with_stream(move |request, stream| {
        if request.target == "/" {
            return stream.write_all(&reply(302, &["Location: /feed"], "")).unwrap();
        }
        stream.write_all(b"HTTP/1.1 200 OK\r\nContent-Type: text/xml\r\n\r\n").unwrap();
        while stream.write_all(&[b'a'; 4096]).is_ok() {}
        sender.lock().unwrap().send(()).unwrap();
    });
    let session = builder().max_body(10).build().unwrap();
    let mut download = session.open(Request::get(server.url("/"))).unwrap();
    assert_eq!((download.status, &download.url), (200, &server.url("/feed")));
    assert_eq!((download.content_type.as_deref(), download.length), (Some("text/xml"), None));
    let mut start = vec![0; 1 << 20];
    download.read_exact(&mut start).unwrap();
    assert!(start.iter().all(|&byte| byte == b'a'));
    drop(download);
    hung_up.recv_timeout(Duration::from_secs(20)).unwrap();
}

#[test]
fn only_a_stall_times_out() {
    let server = Server::with_stream(|_, stream| {
        stream.write_all(b"HTTP/1.1 200 OK\r\n\r\n").unwrap();
        for _ in 0..40 {
            thread::sleep(Duration::from_millis(20));
            stream.write_all(b"a").unwrap();
        }
        let _ = stream.read(&mut [0]);
    });
    let session = builder().timeout(Duration::from_millis(600)).build().unwrap();
    let (mut download, mut body) = (session.open(Request::get(server.url("/"))).unwrap(), Vec::new());
    assert_eq!(download.read_to_end(&mut body).unwrap_err().to_string(), "timed out after 600ms");
    assert_eq!(body, [b'a'; 40]);
}

#[test]
fn a_body_cut_short_never_reads_as_ended() {
    let server = Server::start(|_| b"HTTP/1.1 200 OK\r\nContent-Length: 10\r\n\r\nabc".to_vec());
    let session = session();
    let mut download = session.open(Request::get(server.url("/"))).unwrap();
    assert_eq!(download.length, Some(10));
    for _ in 0..2 {
        let error = download.read_to_end(&mut Vec::new()).unwrap_err();
        assert!(error.to_string().contains("cannot read the response"), "{error}");
    }
}

#[test]
fn every_member_of_a_compressed_body_is_read() {
    let gzip = |text: &[u8]| {
        let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
        encoder.write_all(text).and_then(|()| encoder.finish()).unwrap()
    };
    let zstd = |text: &[u8]| zstd::encode_all(text, 1).unwrap();
    let members = [gzip(b"one "), gzip(b""), gzip(b"two")].concat();
    for (coding, body, expected) in [
        ("gzip", members.clone(), Some("one two")),
        ("X-Gzip", members.clone(), Some("one two")),
        ("zstd", [zstd(b"one "), zstd(b"two")].concat(), Some("one two")),
        ("gzip", [&members[..], b"\n<!-- cached -->\0"].concat(), Some("one two")),
        ("gzip", Vec::new(), Some("")),
        ("gzip", members[..members.len() - 3].to_vec(), Some("one two")),
        ("gzip", members[..members.len() - 9].to_vec(), None),
        ("gzip", [&members[..], b"?", &members[1..]].concat(), None),
        ("gzip", b"not compressed at all".to_vec(), Some("not compressed at all")),
        ("identity, GZIP,zstd", zstd(&members), Some("one two")),
        ("utf-8", "\u{1}é".into(), Some("\u{1}é")),
    ] {
        let server = Server::start(move |_| reply(200, &[&format!("Content-Encoding: {coding}")], &body));
        let (session, url) = (builder().retries(0).build().unwrap(), server.url("/"));
        let streamed = std::io::read_to_string(session.open(Request::get(&url)).unwrap()).ok();
        let whole = session.get(&url).ok().map(|response| String::from_utf8(response.body).unwrap());
        assert_eq!((streamed.as_deref(), whole.as_deref()), (expected, expected), "{coding}");
        assert!(server.last().header("accept-encoding").unwrap().contains("gzip"));
    }
}
