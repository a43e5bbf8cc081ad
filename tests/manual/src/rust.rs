//! Runs a page's Rust examples, in a process of their own whose current directory is the page's.

use std::error::Error;
use std::pin::pin;
use std::task::{Context, Poll, Waker};
use std::{env, fs, io};

use crate::pages::SHOP;

scrapec::scrape! { struct AnyPattern = file "files/links.gq"; }

pub fn run(page: &str) {
    match pin!(examples(page)).poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(outcome) => outcome.unwrap(),
        Poll::Pending => panic!("the examples' streams never wait"),
    }
}

/// Examples may use `html`, a page, and `body`, an async stream of a feed's bytes.
#[allow(unused, clippy::all, reason = "an example may end before it uses what it makes")]
async fn examples(page: &str) -> Result<(), Box<dyn Error>> {
    let (html, feed) = (fs::read_to_string("examples/pages/nursery.html")?, fs::read("feed.xml")?);
    let html = html.as_str();
    let body = futures_util::stream::iter(feed.chunks(100).map(io::Result::Ok));
    include!(concat!(env!("OUT_DIR"), "/examples.rs"));
    Ok(())
}

fn on_loopback(url: &str) -> &'static str {
    url.replace(SHOP, &env::var("SITE").unwrap()).leak()
}
