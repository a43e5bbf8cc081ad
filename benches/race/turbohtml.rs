//! turbohtml's Markdown as a peer. It runs in a Python process, which is sent each page's text only once.

use std::cell::RefCell;
use std::collections::HashSet;
use std::io::{Read, Write};
use std::process::{Command, Stdio};

use scrapec_bench_harness::Entrant;

const SERVER: &str = "
import os, sys, turbohtml
pages = {}
for line in sys.stdin.buffer:
    key, length = line.split()
    if key not in pages:
        pages[key] = sys.stdin.buffer.read(int(length)).decode()
    turbohtml.parse(pages[key]).to_markdown()
    os.write(1, b'.')
";

/// There is none unless the `python3` on the path has the package.
pub fn peer() -> Option<Entrant> {
    let python = |program: &str| {
        let mut command = Command::new("python3");
        command.args(["-c", program]).stdin(Stdio::piped()).stdout(Stdio::piped());
        command
    };
    python("import turbohtml").output().ok().filter(|output| output.status.success())?;
    let state = RefCell::new((python(SERVER).spawn().unwrap(), HashSet::new()));
    Some(Entrant::unchecked("turbohtml", move |page| {
        let ((server, sent), text) = (&mut *state.borrow_mut(), page.bytes());
        let mut request = format!("{:p} {}\n", text.as_ptr(), text.len()).into_bytes();
        if sent.insert(text.as_ptr()) {
            request.extend(text);
        }
        server.stdin.as_mut().unwrap().write_all(&request).unwrap();
        server.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    }))
}
