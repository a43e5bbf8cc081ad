#!/usr/bin/env python3
"""Writes the sample states with a given scrapec: make_states.py PROGRAM."""

import http.server
import os
import shutil
import subprocess
import sys
import threading
import time

program = os.path.abspath(sys.argv[1])
os.chdir(os.path.dirname(os.path.abspath(__file__)))
stalled = threading.Event()


class Site(http.server.BaseHTTPRequestHandler):
    """As a proxy it stands for shop.test, so no port gets into the states. Page N links to page N + 1, up to 4."""

    stalls: str | None = None

    def do_GET(self) -> None:
        name = self.path.rsplit("/", 1)[1]
        if name == Site.stalls:
            stalled.set()
            time.sleep(60)
            return
        link = f"<a href=/{int(name) + 1}></a>" if name in ("1", "2", "3") else ""
        self.send_response(200 if name.isdigit() else 404)
        self.send_header("Set-Cookie", "visit=first")
        self.end_headers()
        self.wfile.write(f"<h1>old {name}</h1>{link}".encode())


server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), Site)
threading.Thread(target=server.serve_forever, daemon=True).start()


def start(state: str, words: str) -> subprocess.Popen[bytes]:
    shutil.rmtree(state, ignore_errors=True)
    proxy = f"http://127.0.0.1:{server.server_port}"
    return subprocess.Popen([program, *words.split(), "--state", state, "--proxy", proxy])


crawl = "crawl page.gq --urls urls.txt --follow links --depth 9 --delay 0"
start("finished", crawl).wait()
start("run", "run page.gq http://shop.test/1 http://shop.test/gone").wait()
Site.stalls = "3"
process = start("interrupted", crawl)
stalled.wait()
time.sleep(1)
process.kill()
process.wait()
# SQLite makes this index anew.
os.remove("interrupted/state.sqlite-shm")
