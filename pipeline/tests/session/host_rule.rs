use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use scrapec_pipeline::is_public_address;
use scrapec_runtime::Fetcher;

use crate::server::Server;
use crate::{builder, loopback, session};

/// A pure function: nothing is sent to these addresses.
#[test]
fn addresses_are_classified() {
    let special = "0.0.0.0 0.1.2.3 10.255.255.255 100.64.0.0 100.127.255.255 127.8.9.1 169.254.1.1 172.16.0.0
        172.31.255.255 192.0.0.8 192.0.2.1 192.88.99.1 192.168.0.1 198.18.0.0 198.19.255.255 198.51.100.1
        203.0.113.1 224.0.0.1 240.0.0.1 255.255.255.255 :: ::1 ::11.0.0.1 ::ffff:10.0.0.1 ::ffff:0:a00:1
        64:ff9b::10.0.0.1 64:ff9b:1::1 100::1 2001::1 2001:1ff::1 2001:db8::1 2002:c0a8:101::1 3fff::1 5f00::1
        fc00::1 fdff::1 fe80::1 fec0::1 ff02::1";
    let public = "9.255.255.255 11.0.0.0 100.63.255.255 100.128.0.0 172.15.255.255 172.32.0.0 192.0.1.1
        198.17.255.255 198.20.0.0 223.255.255.255 ::ffff:11.0.0.1 64:ff9b::11.0.0.1 2002:b00:1::1 2001:200::1
        2a00::1";
    for (addresses, expected) in [(special, false), (public, true)] {
        for address in addresses.split_whitespace() {
            assert_eq!(is_public_address(address.parse().unwrap()), expected, "{address}");
        }
    }
}

#[test]
fn a_page_cannot_reach_loopback_in_any_spelling() {
    let (server, session) = (Server::redirecting(), session());
    let hosts = "127.0.0.1 127.1 2130706433 0x7f.0.0.1 0177.0.0.1 127.0.0.1. %31%32%37.0.0.1 １２７.0.0.1
        [::ffff:127.0.0.1] localhost inner.test named.test@inner.test";
    for host in hosts.split_whitespace() {
        let error = session.fetch(&server.url_as(host, "/")).unwrap_err();
        assert!(error.reason.contains("not a public host"), "{host}: {error}");
    }
    assert!(server.requests().is_empty());
}

#[test]
fn only_the_named_host_is_exempt() {
    let server = Server::redirecting();
    let session = builder().allow_host("Inner.TEST").build().unwrap();
    let allowed = |host| session.fetch(&server.url_as(host, "/")).is_ok();
    assert!(allowed("inner.test"));
    assert!(!allowed("sub.inner.test") && !allowed("127.0.0.1"));
    session.get(&server.url("/")).unwrap();
    assert!(allowed("127.0.0.1") && !allowed("other.test"));
}

#[test]
fn every_redirect_is_checked() {
    let (outer, inner) = (Server::redirecting(), Server::redirecting());
    let via = |target: &str| outer.url_as("named.test", &format!("/302?/307?{target}"));
    for target in [inner.url("/"), inner.url_as("inner.test", "/")] {
        assert!(session().get(&via(&target)).unwrap_err().reason.contains("not a public host"));
    }
    let other_scheme = via(&inner.url("/").replace("http", "ftp"));
    assert!(session().get(&other_scheme).unwrap_err().reason.contains("not an http"));
    assert!(inner.requests().is_empty());
}

#[test]
fn a_name_is_looked_up_once_to_check_and_connect() {
    let (server, look_ups) = (Server::redirecting(), Arc::new(AtomicUsize::new(0)));
    let counter = look_ups.clone();
    let resolver = move |host: &str| {
        counter.fetch_add(1, Ordering::SeqCst);
        loopback(host)
    };
    let session = builder().resolver(resolver).build().unwrap();
    session.fetch(&server.url_as("inner.test", "/")).unwrap_err();
    session.get(&server.url_as("named.test", "/")).unwrap();
    assert_eq!(look_ups.load(Ordering::SeqCst), 2);
}

#[test]
fn an_allowed_host_is_a_bare_host() {
    for host in ["", "a.test:80", "http://a.test", "*.test", "a.test,b.test"] {
        assert!(builder().allow_host(host).build().is_err(), "{host}");
    }
    assert!(builder().allow_host("::1").allow_host("[::1]").build().is_ok());
}
