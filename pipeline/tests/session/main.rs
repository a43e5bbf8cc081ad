//! The HTTP session, against servers on loopback and a stand-in resolver.

mod certificates;
mod cookies;
mod credentials;
mod downloads;
mod headers;
mod host_rule;
mod proxies;
mod requests;
#[path = "../support/server.rs"]
mod server;

use std::io;
use std::net::{IpAddr, Ipv4Addr};
use std::time::Duration;

use scrapec_pipeline::{Session, SessionBuilder};

/// Every name is the test servers' address.
fn loopback(_: &str) -> io::Result<Vec<IpAddr>> {
    Ok(vec![Ipv4Addr::LOCALHOST.into()])
}

fn builder() -> SessionBuilder {
    Session::builder().no_proxy().resolver(loopback).retry_pause(Duration::from_millis(1))
}

fn session() -> Session {
    builder().build().unwrap()
}
