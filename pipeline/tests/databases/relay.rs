//! Stands between a test and its server, and cuts the connection.

use std::io::{Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;

use crate::database::Database;

#[derive(Clone, Copy)]
pub enum Cut {
    /// The server never gets the request that holds this text.
    Request(&'static str),
    /// The server carries that request out, but its answer is lost.
    Answer(&'static str),
    /// The server's first so many bytes get through.
    AfterBytes(usize),
}

/// A URL that reaches the database through a relay, for one unencrypted connection.
pub fn url(database: &Database, cut: Cut) -> String {
    let (listener, mut url) = (TcpListener::bind("127.0.0.1:0").unwrap(), database.parsed_url());
    let server = TcpStream::connect((url.host_str().unwrap(), url.port().unwrap())).unwrap();
    url.set_port(Some(listener.local_addr().unwrap().port())).unwrap();
    thread::spawn(move || {
        let (client, _) = listener.accept().unwrap();
        let (is_doomed, mut answered) = (AtomicBool::new(false), 0);
        thread::scope(|scope| {
            scope.spawn(|| {
                copy(&client, &server, |request| {
                    let holds = |text: &str| memchr::memmem::find(request, text.as_bytes()).is_some();
                    is_doomed.fetch_or(matches!(cut, Cut::Answer(text) if holds(text)), Ordering::SeqCst);
                    !matches!(cut, Cut::Request(text) if holds(text))
                });
            });
            copy(&server, &client, |answer| {
                answered += answer.len();
                !is_doomed.load(Ordering::SeqCst)
                    && !matches!(cut, Cut::AfterBytes(limit) if answered > limit)
            });
        });
    });
    format!("jdbc:{url}&sslMode=disable")
}

fn copy(mut from: &TcpStream, mut to: &TcpStream, mut lets_through: impl FnMut(&[u8]) -> bool) {
    let mut buffer = [0; 16 << 10];
    while let Ok(length @ 1..) = from.read(&mut buffer) {
        if !lets_through(&buffer[..length]) || to.write_all(&buffer[..length]).is_err() {
            break;
        }
    }
    let _ = (from.shutdown(Shutdown::Both), to.shutdown(Shutdown::Both));
}
