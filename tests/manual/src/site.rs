//! The site that stands in for the examples' hosts.

use std::fs;

use crate::pages::{ROOT, SHOP};
use crate::server::{Received, Server, reply};

pub fn start() -> Server {
    Server::start(answer)
}

fn answer(request: &Received) -> Vec<u8> {
    let path = request.target.split('?').next().unwrap_or_default();
    let file = match path {
        "/login" if request.body.contains("user=ada") => {
            return reply(200, &["Set-Cookie: user=ada"], "<h1>Ada</h1>");
        }
        "/orders" if request.header("cookie") != Some("user=ada") => return reply(403, &[], ""),
        "/orders" | "/trees/" => "examples/pages/nursery.html".into(),
        "/robots.txt" => return reply(200, &[], "Sitemap: /sitemap.xml"),
        "/sitemap.xml" => "tests/manual/files/sitemap.xml".into(),
        _ if path.starts_with("/guide/") => return reply(200, &[], r#"{"shows": [{"title": "News"}]}"#),
        _ => format!("examples/pages{path}"),
    };
    let site = format!("http://{}", request.header("host").unwrap_or_default());
    let kind = if file.ends_with(".xml") { "Content-Type: text/xml" } else { "Content-Type: text/html" };
    match fs::read_to_string(format!("{ROOT}/{file}")) {
        Ok(text) => reply(200, &[kind], text.replace(SHOP, &site)),
        Err(_) => reply(404, &[], ""),
    }
}
