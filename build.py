#!/usr/bin/env python3
"""Build the site into dist/, serve it, or run every check. Installs the locked dependencies first."""

import argparse
import contextlib
import os
import subprocess
import sys
from pathlib import Path

if sys.version_info < (3, 11):  # noqa: UP036
    sys.exit("Leverline needs Python 3.11 or later.")
sys.path.insert(0, str(Path(__file__).resolve().parent / "py"))

from sitebuild.checks import run_checks
from sitebuild.install import install_dependencies
from sitebuild.project import ROOT, VENV, VENV_PYTHON, BuildError
from sitebuild.server import SiteServer


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", nargs="?", choices=["build", "serve", "test"], default="build")
    parser.add_argument("--out", type=Path, default=ROOT / "dist", help="the folder to build into")
    parser.add_argument("--port", type=int, default=8000, help="the port to serve on; 0 takes a free one")
    parser.add_argument("--url", default="", help="the site's public address, for social previews")
    parser.add_argument(
        "--only", nargs="+", choices=["index", "workbench", "embed"], help="build just these pages"
    )
    return parser.parse_args()


def serve(folder: Path, port: int) -> None:
    try:
        server = SiteServer(folder, port)
    except OSError as error:
        raise BuildError(f"Cannot serve on port {port}: {error.strerror}. Choose one with --port.") from None
    print(f"Serving {server.address} (Ctrl+C stops)", flush=True)
    with server, contextlib.suppress(KeyboardInterrupt):
        server.serve_forever()


def main() -> None:
    arguments = parse_arguments()
    if Path(sys.prefix).resolve() != VENV.resolve():
        install_dependencies()
        command = [str(VENV_PYTHON), __file__, *sys.argv[1:]]
        sys.stdout.flush()
        if os.name == "nt":  # There, exec would hand the prompt back at once.
            sys.exit(subprocess.call(command))
        os.execv(VENV_PYTHON, command)

    install_dependencies()
    if arguments.command == "test":
        run_checks()
        return

    from sitebuild.site import build_site

    build_site(arguments.out, only=arguments.only, public_address=arguments.url)
    print(f"Built {arguments.out}")
    if arguments.command == "serve":
        serve(arguments.out, arguments.port)


if __name__ == "__main__":
    try:
        main()
    except BuildError as error:
        sys.exit(str(error))
