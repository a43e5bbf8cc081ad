//! The base URL and the fetcher that the program hands to a pattern.

#[path = "../support/server.rs"]
mod server;

use clap::{Args, Command, FromArgMatches};

use super::*;
use server::Server;

fn network(words: &[&str]) -> Network {
    let command = RunOptions::augment_args(Command::new("run"));
    let matches = command.get_matches_from(["run", "--proxy="].iter().chain(words));
    let options = RunOptions::from_arg_matches(&matches).unwrap();
    Network::new(&options, &Source::from_arguments(&options.inputs).unwrap(), None).unwrap()
}

#[test]
fn the_base_url_is_as_written_less_its_userinfo() {
    let base = |url| network(&["--base-url", url]).base_url.unwrap();
    for url in ["HTTPS://Shop.Test", "https://shop.test/@ada/../thé#x", "file:///home/a@b/page"] {
        assert_eq!(base(url), url);
    }
    assert_eq!(base("https://ada:secret@shop.test/list?a=1"), "https://shop.test/list?a=1");
}

#[test]
fn links_may_lead_to_any_host_that_the_user_named() {
    let server = Server::redirecting();
    let url = server.url("/");
    assert!(network(&[]).fetch(&url).unwrap_err().reason.contains("--allow-host 127.0.0.1"));
    for words in [&[&*url][..], &["--base-url", &url], &["--origin", &url], &["--allow-host", "127.0.0.1"]] {
        assert_eq!(network(words).fetch(&url).unwrap().body, b"ok");
    }
}

#[test]
fn links_get_the_origins_headers_and_login_but_no_form_or_query() {
    let server = Server::redirecting();
    let (input, base) = (server.url("/"), server.url_as("ada:pw@127.0.0.1", "/"));
    let network = network(&[&input, "--base-url", &base, "--header=X-Key: k", "--form=a=b", "--query=c=d"]);
    network.fetch(&server.url("/link")).unwrap();
    let sent = server.last();
    assert_eq!((sent.header("x-key"), sent.header("authorization")), (Some("k"), Some("Basic YWRhOnB3")));
    assert_eq!([sent.method, sent.target], ["GET", "/link"]);

    network.stop();
    assert!(network.fetch(&input).is_err());
    assert_eq!(server.requests().len(), 1);
}
