"""The two ways to work without a network: the single file, and the site's service worker."""

import base64
import hashlib
import json
from collections.abc import Mapping

from sitebuild.bundler import bundle
from sitebuild.document import document, policy
from sitebuild.pages import FOLDERS, favicon, inline_script
from sitebuild.prerender import Prerendered
from sitebuild.project import SITE, Files, digest
from sitebuild.runtime import PARQUET_PACK, Runtime

OFFLINE_FILE = "leverline-offline.html"
NOT_FOR_OFFLINE_USE = (OFFLINE_FILE, "social.png", ".nojekyll", f"assets/{PARQUET_PACK}-")


def offline_file(pages: Mapping[str, Prerendered], runtime: Runtime, notices: bytes) -> bytes:
    """The first page stands as plain HTML; site/offline/loader.ts puts another in its place when asked."""
    constants = {"RUNTIME": runtime.manifest, "IS_OFFLINE_FILE": True}
    banner = SITE / "network/banner.css"
    guard = inline_script(is_offline_file=True)
    code = {
        name: bundle(name, banner, FOLDERS[name] / "main.tsx", constants=constants, deferred=page.deferred)
        for name, page in pages.items()
    }
    flags = ("--format=iife", "--define:import.meta.url=location.href")
    loader = bundle("loader", SITE / "offline/loader.ts", flags=flags, constants=constants).text
    first = next(iter(pages))

    # As JSON with no "<", nothing in a script can end its element early.
    contents = {
        FOLDERS[name].name: {"script": code[name].text}
        | ({} if name == first else {"title": page.title, "body": page.body, "styles": code[name].styles})
        for name, page in pages.items()
    }
    stored = json.dumps(contents).replace("<", "\\u003c")
    carried = {
        path.removeprefix("assets/"): data for path, data in runtime.files.items() if path.endswith(".gzip")
    }
    body = [
        pages[first].body,
        f'<script type="application/json" id="offline-pages">{stored}</script>',
        f"<script>{loader}</script>",
        *(
            f'<script type="text/plain" data-asset="{name}">{base64.b64encode(data).decode()}</script>'
            for name, data in (carried | {"licenses.txt": notices}).items()
        ),
    ]
    head = [
        '<meta name="opens-on" content="">',
        favicon(),
        f"<style>{code[first].styles}</style>",
        f"<script>{guard}</script>",
    ]
    scripts = [guard, loader, *(part.text for part in code.values())]
    rules = policy(styles=[part.styles for part in code.values()], scripts=scripts, own_files=False)
    return document(pages[first], rules, head, "".join(body)).encode()


def service_worker(site: Files) -> bytes:
    """It lists every file with its hash, so any change to the site makes it a new service worker."""
    files = {
        path: "sha256-" + base64.b64encode(hashlib.sha256(content).digest()).decode()
        for path, content in sorted(site.items())
        if not path.startswith(NOT_FOR_OFFLINE_USE)
    }
    constants = {"RELEASE": {"name": digest(json.dumps(files)), "files": files}, "IS_OFFLINE_FILE": False}
    source = SITE / "offline/service-worker.ts"
    return bundle("service-worker", source, flags=("--format=iife",), constants=constants).text.encode()
