use std::io::{self, Read, Write};
use std::net::TcpListener;
use std::thread;

use scrapec_runtime::Fetcher;

use crate::builder;
use crate::server::{Received, Server, reply};

#[test]
fn a_private_proxy_is_used_but_is_no_way_round_the_rule() {
    let (proxy, site) = (Server::start(|_| reply(200, &[], "proxied")), Server::redirecting());
    let session = builder().proxy(proxy.url_as("ada:pw@proxy.test", "")).build().unwrap();
    for url in [site.url("/"), site.url_as("inner.test", "/"), proxy.url_as("proxy.test", "/")] {
        assert!(session.fetch(&url).unwrap_err().reason.contains("not a public host"), "{url}");
    }
    assert!(proxy.requests().is_empty());

    let url = site.url_as("named.test", "/page");
    assert_eq!(session.get(&url).unwrap().body, b"proxied");
    assert_eq!(proxy.last().target, url);
    assert_eq!(proxy.last().header("proxy-authorization"), Some("Basic YWRhOnB3"));
    assert!(site.requests().is_empty());
}

#[test]
fn a_name_that_cannot_be_checked_stays_away_from_the_proxy() {
    let proxy = Server::start(|_| reply(200, &[], ""));
    let no_names = |_: &str| Err(io::Error::other("no such name"));
    let session = builder().resolver(no_names).proxy(proxy.url("")).build().unwrap();
    let url = proxy.url_as("unknown.test", "/");
    assert!(session.fetch(&url).unwrap_err().reason.contains("no such name"));
    assert!(proxy.requests().is_empty());
    assert_eq!(session.get(&url).unwrap().status, 200);
}

#[test]
fn a_tunnel_gets_no_site_credentials_and_its_failure_shows_no_password() {
    let proxy = Server::start(|_| reply(403, &[], ""));
    let site = format!("https://named.test:{}/", proxy.port);
    let session = builder().proxy(proxy.url_as("ada:secret@proxy.test", "")).header(&site, "X-Key", "k");
    let error = session.build().unwrap().get(&site).unwrap_err();
    assert!(!error.to_string().contains("secret"), "{error}");
    assert_eq!((proxy.last().method.as_str(), proxy.last().header("x-key")), ("CONNECT", None));
}

#[test]
fn a_socks_proxy_is_given_the_name() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port();
    let proxy = thread::spawn(move || {
        let mut stream = listener.accept().unwrap().0;
        let (mut greeting, mut connect) = ([0; 3], [0; 7 + "named.test".len()]);
        stream.read_exact(&mut greeting).unwrap();
        stream.write_all(&[5, 0]).unwrap();
        stream.read_exact(&mut connect).unwrap();
        stream.write_all(&[5, 0, 0, 1, 127, 0, 0, 1, 0, 0]).unwrap();
        Received::read(&stream).unwrap();
        stream.write_all(&reply(200, &[], &connect[5..connect.len() - 2])).unwrap();
    });
    let session = builder().proxy(format!("socks5h://proxy.test:{port}")).build().unwrap();
    assert_eq!(session.get(&format!("http://named.test:{port}/")).unwrap().body, b"named.test");
    proxy.join().unwrap();
}
