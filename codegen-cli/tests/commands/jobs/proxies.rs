//! The proxy variables, for jobs, runs and crawls alike.

use std::process::Command;

use super::from_site;
use crate::server::{Server, reply};
use crate::{SCRAPEC, folder};

/// The exit status and the messages, with only these variables set. `URL` stands for the site's.
fn run_with(variables: &[(&str, &str)], arguments: &str, site: &Server) -> (i32, String) {
    let url = site.url("/");
    let folder =
        folder(&[("a.job", from_site(&url).as_bytes()), ("t.smark", b"<b/>"), ("urls", url.as_bytes())]);
    let mut command = Command::new(SCRAPEC);
    command.args(arguments.replace("URL", &url).split(' ')).env_clear().envs(variables.iter().copied());
    let output = command.current_dir(&folder).output().unwrap();
    (output.status.code().unwrap(), String::from_utf8(output.stderr).unwrap())
}

fn server() -> Server {
    Server::start(|_| reply(200, &[], "<b></b>"))
}

#[test]
fn an_unusable_variable_is_named_and_nothing_is_sent() {
    let site = server();
    for (name, value, command) in [
        ("http_proxy", "htp://ada:hunter2@127.0.0.1:1", "run t.smark URL"),
        ("HTTP_PROXY", "http://ada:hunter2@127.0.0.1:1x", "run a.job"),
        ("ALL_PROXY", "socks://ada:hunter2@127.0.0.1:1", "crawl t.smark --urls urls"),
        ("all_proxy", "http://127.0.0.1:1/hunter2@127.0.0.1:1", "run t.smark URL"),
        ("http_proxy", " ", "run t.smark URL"),
    ] {
        let (status, errors) = run_with(&[(name, value)], command, &site);
        assert!(status == 1 && errors.contains(name) && !errors.contains("hunter2"), "{value}: {errors}");
    }
    assert!(site.requests().is_empty());
}

#[test]
fn an_unusable_variable_stops_no_run_that_it_does_not_apply_to() {
    let (site, bad) = (server(), "htp://127.0.0.1:1");
    for (variables, command) in [
        (&[("ALL_PROXY", bad)][..], "run t.smark urls"),
        (&[("HTTPS_PROXY", bad)], "run t.smark URL"),
        (&[("http_proxy", bad), ("no_proxy", "127.0.0.1")], "run a.job"),
        (&[("http_proxy", bad)], "run t.smark URL --proxy="),
        (&[("HTTP_PROXY", bad), ("REQUEST_METHOD", "GET")], "run t.smark URL"),
    ] {
        let (status, errors) = run_with(variables, command, &site);
        assert_eq!(status, 0, "{variables:?}: {errors}");
    }
    assert_eq!(site.requests().len(), 4);
}

#[test]
fn no_other_variable_hides_a_usable_one() {
    let (site, proxy) = (server(), server());
    for other in [("HTTP_PROXY", ""), ("ALL_PROXY", "htp://127.0.0.1:1"), ("REQUEST_METHOD", "GET")] {
        assert_eq!(run_with(&[other, ("http_proxy", &proxy.url(""))], "run t.smark URL", &site).0, 0);
    }
    assert_eq!((site.requests().len(), proxy.requests().len()), (0, 3));
}
