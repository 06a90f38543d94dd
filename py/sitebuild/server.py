"""A loopback server that answers as GitHub Pages does."""

import gzip
from functools import lru_cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

# Pages compresses these in transit. It sends all else as it is, with no Content-Encoding.
TEXT_TYPES = {
    ".css": "text/css; charset=utf-8",
    ".csv": "text/csv; charset=utf-8",
    ".html": "text/html; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".json": "application/json",
    ".mjs": "text/javascript; charset=utf-8",
    ".svg": "image/svg+xml",
    ".txt": "text/plain; charset=utf-8",
    ".wasm": "application/wasm",
    ".webmanifest": "application/manifest+json",
}
TYPES = TEXT_TYPES | {".png": "image/png"}


class SiteServer(ThreadingHTTPServer):
    """Serves `folder` under `prefix`. Port 0 takes any free port."""

    request_queue_size = 64

    def __init__(self, folder: Path, port: int = 0, prefix: str = "/") -> None:
        super().__init__(("127.0.0.1", port), SiteHandler)
        self.folder = folder
        self.prefix = prefix
        self.address = f"http://127.0.0.1:{self.server_port}{prefix}"

    def find(self, target: str) -> Path | None:
        path = unquote(urlsplit(target).path)
        if not path.startswith(self.prefix) or "\0" in path:
            return None
        name = path.removeprefix(self.prefix) + ("index.html" if path.endswith("/") else "")
        file = (self.folder / name).resolve()
        return file if file.is_relative_to(self.folder.resolve()) and file.is_file() else None


class SiteHandler(BaseHTTPRequestHandler):
    server: SiteServer
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self) -> None:
        file = self.server.find(self.path)
        body = file.read_bytes() if file else b"Not found"
        suffix = file.suffix if file else ".txt"
        self.send_response(200 if file else 404)
        self.send_header("Access-Control-Allow-Origin", "*")
        self.send_header("Content-Type", TYPES.get(suffix, "application/octet-stream"))
        # Pages allows ten minutes for every file. Here only hashed ones get them, so that rebuilds show.
        is_hashed = file is not None and file.parent.name == "assets"
        self.send_header("Cache-Control", "max-age=600" if is_hashed else "no-cache")
        if suffix in TEXT_TYPES and "gzip" in self.headers.get("Accept-Encoding", ""):
            body = _compressed(body)
            self.send_header("Content-Encoding", "gzip")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.send_body(body)

    def send_body(self, body: bytes) -> None:
        self.wfile.write(body)

    def handle(self) -> None:
        try:
            super().handle()
        except ConnectionError:
            self.close_connection = True  # A browser may hang up at any time.

    def log_message(self, format: str, *args: Any) -> None:
        pass


@lru_cache(maxsize=64)
def _compressed(body: bytes) -> bytes:
    return gzip.compress(body, 6)
