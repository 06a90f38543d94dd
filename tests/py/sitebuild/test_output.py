"""The build's folder, and the server in front of it."""

import gzip
import threading
from http.client import HTTPConnection

import pytest

from sitebuild.server import SiteServer
from sitebuild.site import write_site


def test_a_build_replaces_the_last_one_and_nothing_else(tmp_path):
    write_site(tmp_path, {"index.html": b"1", "assets/old.js": b""})
    (tmp_path / "assets" / "photo.png").write_bytes(b"mine")
    write_site(tmp_path, {"index.html": b"2", "assets/new.js": b""})
    assert sorted(path.name for path in (tmp_path / "assets").iterdir()) == ["new.js", "photo.png"]
    assert (tmp_path / "index.html").read_bytes() == b"2"


@pytest.fixture
def get(tmp_path):
    write_site(tmp_path / "site", {"index.html": b"page", "assets/a.gzip": b"packed"})
    (tmp_path / "private.txt").write_text("private")
    with SiteServer(tmp_path / "site", prefix="/sub/") as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        connection = HTTPConnection("127.0.0.1", server.server_port)

        def request(path):
            connection.request("GET", path, headers={"Accept-Encoding": "gzip"})
            response = connection.getresponse()
            return response.status, response.headers, response.read()

        yield request
        connection.close()
        server.shutdown()


def test_text_is_compressed_in_transit_and_packs_are_not(get):
    _, headers, body = get("/sub/?page=1")
    assert (headers["Content-Encoding"], gzip.decompress(body)) == ("gzip", b"page")
    _, headers, body = get("/sub/assets/a.gzip")
    assert (headers["Content-Encoding"], headers["Access-Control-Allow-Origin"], body) == (
        None,
        "*",
        b"packed",
    )


@pytest.mark.parametrize(
    "path", ["/index.html", "/sub/assets/", "/sub/../private.txt", "/sub/%2e%2e/private.txt"]
)
def test_only_the_sites_files_are_served(get, path):
    assert get(path)[0] == 404
