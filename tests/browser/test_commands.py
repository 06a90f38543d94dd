"""The commands that the README and the performance page give."""

import subprocess
import sys
from urllib.request import urlopen

from support import ROOT


def test_serve_builds_the_site_and_serves_it_on_loopback(dist, tmp_path):
    """`dist` has filled the build's cache by now."""
    command = [
        sys.executable,
        ROOT / "build.py",
        "serve",
        "--port",
        "0",
        "--out",
        tmp_path,
        "--only",
        "index",
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = next(line for line in server.stdout if line.startswith("Serving")).split()[1]
            assert address.startswith("http://127.0.0.1:")
            with urlopen(address) as page:
                assert b'data-chart="main"' in page.read()
        finally:
            server.terminate()


def test_the_benchmark_loads_all_its_parts():
    usage = subprocess.run([sys.executable, ROOT / "bench/run.py", "--help"], capture_output=True, text=True)
    assert "startup,dragging,workbench,command,library,models,features,limits,growth" in usage.stdout, (
        usage.stderr
    )
