"""Runs the example on Spark's local cluster, and kills one of its two executors midway.

SCRAPEC names the scrapec program, if it is not on the PATH.
"""

import gzip
import os
import subprocess
import sys
import threading
from collections.abc import Iterator
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import psutil
import pyarrow.parquet as pq
import pytest

HERE = Path(__file__).parent
ARCHIVES, PAGES = 6, 50
# It is the second archive of its task, which has given rows by then.
FATAL_PATH = "/1"


def record(archive: int, page: int) -> bytes:
    body = f'<title>Page {page}</title><a href="/{archive}">back</a>'
    block = f"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n{body}"
    head = (
        f"WARC/1.1\r\nWARC-Type: response\r\nWARC-Target-URI: https://shop.example/{archive}/{page}\r\n"
        f"WARC-Date: 2024-03-13T10:00:00Z\r\nContent-Length: {len(block)}\r\n"
    )
    return gzip.compress(f"{head}\r\n{block}\r\n\r\n".encode())


def kill_executor_reading(url: str) -> None:
    """Looks only among the processes that this test started."""
    for process in psutil.Process().children(recursive=True):
        if process.name() == "java" and any("CoarseGrainedExecutorBackend" in word for word in process.cmdline()):
            family = [process, *process.children(recursive=True)]
            if any(member.name() == "pages" and url in member.cmdline() for member in family):
                for member in family:
                    member.kill()
                return


class Archives(ThreadingHTTPServer):
    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), Download)
        self.origin = f"http://127.0.0.1:{self.server_port}"
        self.requests: list[str] = []


class Download(BaseHTTPRequestHandler):
    server: Archives

    def do_GET(self) -> None:
        self.server.requests.append(self.path)
        archive = b"".join(record(int(self.path[1:]), page) for page in range(PAGES))
        self.send_response(200)
        self.send_header("Content-Length", str(len(archive)))
        self.end_headers()
        if self.path == FATAL_PATH and self.server.requests.count(FATAL_PATH) == 1:
            self.wfile.write(archive[: len(archive) // 2])
            kill_executor_reading(self.server.origin + self.path)
        else:
            self.wfile.write(archive)


@pytest.fixture
def server() -> Iterator[Archives]:
    with Archives() as archives:
        threading.Thread(target=archives.serve_forever, daemon=True).start()
        yield archives
        archives.shutdown()


def test_a_lost_executor_loses_and_repeats_no_row(server: Archives, tmp_path: Path) -> None:
    scrapec, pattern = os.environ.get("SCRAPEC", "scrapec"), HERE / "pages.gq"
    subprocess.run([scrapec, "build", pattern, "--with", "parquet", "--debug", "-o", tmp_path / "pages"], check=True)
    schema = subprocess.check_output([scrapec, "explain", pattern, "--schema", "--with-source"])
    (tmp_path / "schema.json").write_bytes(schema)
    (tmp_path / "archives.txt").write_text("".join(f"{server.origin}/{number}\n" for number in range(ARCHIVES)))

    programs = Path(sys.executable).parent
    environment = os.environ | {"SPARK_LOCAL_IP": "127.0.0.1", "PYSPARK_PYTHON": sys.executable}
    cluster = ["--master", "local-cluster[2,1,1024]", "--conf", "spark.ui.enabled=false"]
    files = ["--program=pages", "--schema=schema.json", "--archives=archives.txt", "--output=out"]
    options = ["--archives-per-task=2", "--with-source", "--proxy="]
    command = [str(programs / "spark-submit"), *cluster, str(HERE / "extract.py"), *files, *options]
    job = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True, check=False)

    log = job.stdout + job.stderr
    assert job.returncode == 0, log
    assert "Lost executor" in log
    assert server.requests.count(FATAL_PATH) == 2
    rows = pq.read_table(tmp_path / "out").to_pylist()
    assert sorted((row["source"], row["title"], row["links"], row["status"]) for row in rows) == sorted(
        (f"https://shop.example/{archive}/{page}", f"Page {page}", [{"url": f"/{archive}", "text": "back"}], 200)
        for archive in range(ARCHIVES)
        for page in range(PAGES)
    )
