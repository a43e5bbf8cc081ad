"""Remakes the sample archives with wget and warcio, from a server of its own on loopback."""

import gzip
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from warcio.capture_http import capture_http  # type: ignore

# warcio has to patch http.client before anything else uses it.
import requests  # isort: skip

HTML = ("Content-Type", "text/html")
PAGES: dict[str, tuple[int, list[tuple[str, str]], bytes]] = {
    "/plain": (200, [HTML], b"<p>plain"),
    "/chunked": (200, [HTML, ("Transfer-Encoding", "chunked")], b"<p>chunked"),
    "/both": (
        200,
        [HTML, ("Transfer-Encoding", "chunked"), ("Content-Encoding", "gzip")],
        gzip.compress(b"<p>both"),
    ),
    "/latin": (200, [("Content-Type", "text/html; charset=koi8-r")], "<p>чай".encode("koi8-r")),
    "/moved": (301, [HTML, ("Location", "/json")], b"<p>moved"),
    "/json": (200, [("Content-Type", "application/json")], b"[1]"),
    "/picture": (200, [("Content-Type", "image/png")], b"\x89PNG"),
    "/gone": (404, [HTML], b"<p>gone"),
}


class Site(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_GET(self) -> None:
        status, headers, body = PAGES[self.path]
        if "Transfer-Encoding" in dict(headers):
            body = b"".join(b"%x\r\n%s\r\n" % (len(part), part) for part in (body[:4], body[4:], b""))
        else:
            headers = [*headers, ("Content-Length", str(len(body)))]
        self.send_response(status)
        for name, value in headers:
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)


def main() -> None:
    folder = Path(__file__).parent
    server = ThreadingHTTPServer(("127.0.0.1", 0), Site)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    urls = [f"http://127.0.0.1:{server.server_port}{path}" for path in PAGES if path != "/json"]
    # The 404 makes wget's status an error.
    subprocess.run(["wget", "-q", "--no-proxy", "-O", "/dev/null", "--warc-file=wget", *urls], cwd=folder, check=False)
    (folder / "warcio.warc.gz").unlink(missing_ok=True)
    with capture_http(str(folder / "warcio.warc.gz")), requests.Session() as session:
        session.trust_env = False
        for url in urls:
            session.get(url)


if __name__ == "__main__":
    main()
