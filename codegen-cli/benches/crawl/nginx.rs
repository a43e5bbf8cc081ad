//! An nginx that serves the corpus on loopback, uncompressed.

use std::fs;
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::path::Path;
use std::process::{Child, Command};
use std::thread;
use std::time::Duration;

pub struct Nginx {
    pub address: SocketAddr,
    process: Child,
}

impl Nginx {
    /// A request for any host or proxy target gets the page of that name in `pages`.
    pub fn start(pages: &Path, folder: &Path) -> Nginx {
        let address = TcpListener::bind("127.0.0.1:0").and_then(|free| free.local_addr()).unwrap();
        let temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
            .map(|kind| format!("{kind}_temp_path {kind};"));
        let (temporary, pages) = (temporary.concat(), pages.display());
        let settings = format!(
            "daemon off; master_process off; pid nginx.pid; events {{ worker_connections 1024; }}
            http {{
                {temporary} access_log off; log_not_found off; sendfile on; default_type text/html;
                server {{ listen {address}; root \"{pages}\"; }}
            }}"
        );
        fs::write(folder.join("nginx.conf"), settings).unwrap();
        let process =
            Command::new("nginx").args(["-e", "stderr", "-c", "nginx.conf", "-p"]).arg(folder).spawn();
        let mut nginx = Nginx { address, process: process.expect("nginx is on the PATH") };
        while TcpStream::connect(address).is_err() {
            assert!(nginx.process.try_wait().unwrap().is_none(), "nginx has stopped");
            thread::sleep(Duration::from_millis(10));
        }
        nginx
    }
}

impl Drop for Nginx {
    fn drop(&mut self) {
        _ = self.process.kill().and_then(|()| self.process.wait());
    }
}
