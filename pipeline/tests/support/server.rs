//! An HTTP server on loopback that records what it is sent.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;

#[derive(Clone)]
pub struct Received {
    pub method: String,
    pub target: String,
    pub body: String,
    headers: Vec<(String, String)>,
}

impl Received {
    pub fn read(stream: &TcpStream) -> Option<Received> {
        let mut reader = BufReader::new(stream);
        let mut lines = reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty());
        let first = lines.next()?;
        let mut words = first.split(' ').map(str::to_owned);
        let headers = lines
            .filter_map(|line| line.split_once(": ").map(|(name, value)| (name.to_lowercase(), value.into())))
            .collect();
        let mut request =
            Received { method: words.next()?, target: words.next()?, body: String::new(), headers };
        let length = request.header("content-length").map_or(0, |length| length.parse().unwrap());
        reader.take(length).read_to_string(&mut request.body).ok()?;
        Some(request)
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.iter().find(|header| header.0 == name).map(|header| header.1.as_str())
    }
}

pub struct Server {
    pub port: u16,
    log: Arc<Mutex<Vec<Received>>>,
}

impl Server {
    /// Answers with the bytes that `handler` gives.
    pub fn start(handler: impl Fn(&Received) -> Vec<u8> + Send + Sync + 'static) -> Server {
        Server::with_stream(move |request, stream| drop(stream.write_all(&handler(request))))
    }

    /// Lets `handler` write at its own pace.
    pub fn with_stream(handler: impl Fn(&Received, &mut TcpStream) + Send + Sync + 'static) -> Server {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server = Server { port: listener.local_addr().unwrap().port(), log: Arc::default() };
        let (log, handler) = (server.log.clone(), Arc::new(handler));
        thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                let (log, handler) = (log.clone(), handler.clone());
                thread::spawn(move || {
                    if let Some(request) = Received::read(&stream) {
                        log.lock().unwrap().push(request.clone());
                        handler(&request, &mut stream);
                    }
                });
            }
        });
        server
    }

    /// Redirects `/STATUS?URL` to the URL, and answers `ok` to all else.
    pub fn redirecting() -> Server {
        Server::start(|request| match request.target[1..].split_once('?') {
            Some((status, to)) if status.starts_with('3') => {
                reply(status.parse().unwrap(), &[&format!("Location: {to}")], "")
            }
            _ => reply(200, &[], "ok"),
        })
    }

    pub fn url(&self, path: &str) -> String {
        self.url_as("127.0.0.1", path)
    }

    pub fn url_as(&self, host: &str, path: &str) -> String {
        format!("http://{host}:{}{path}", self.port)
    }

    pub fn requests(&self) -> Vec<Received> {
        self.log.lock().unwrap().clone()
    }

    pub fn last(&self) -> Received {
        self.requests().pop().expect("the server had a request")
    }
}

pub fn reply(status: u16, headers: &[&str], body: impl AsRef<[u8]>) -> Vec<u8> {
    let body = body.as_ref();
    let headers: String = headers.iter().map(|header| format!("{header}\r\n")).collect();
    let head = format!(
        "HTTP/1.1 {status} X\r\nConnection: close\r\nContent-Length: {}\r\n{headers}\r\n",
        body.len()
    );
    [head.as_bytes(), body].concat()
}
