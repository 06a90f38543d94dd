"""The pages. Each is a folder of site/ with a main.tsx for the browser and a prerender.tsx for the build."""

import json
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from sitebuild.bundler import bundle
from sitebuild.document import document, policy, social_tags
from sitebuild.prerender import Prerendered
from sitebuild.project import SITE, Files, digest
from sitebuild.runtime import Runtime

FOLDERS = {"index": SITE / "lesson", "workbench": SITE / "workbench", "embed": SITE / "embed"}
# The pages that register the service worker. An embed installs nothing in its readers' browsers.
INSTALLABLE = ("index", "workbench")


@dataclass(frozen=True)
class Built:
    files: Files
    # The npm packages whose code is in these files.
    packages: set[str]


def favicon() -> str:
    icon = (SITE / "public" / "icon.svg").read_text(encoding="utf-8")
    return f'<link rel="icon" href="data:image/svg+xml,{quote(" ".join(icon.split()), safe=" /=:,")}">'


def inline_script(*further: Path, is_offline_file: bool) -> str:
    """What runs in a page's head, before its body is drawn."""
    entries, constants = (SITE / "network/guard.ts", *further), {"IS_OFFLINE_FILE": is_offline_file}
    return bundle("inline", *entries, flags=("--format=iife",), constants=constants).text


def build_page(name: str, main: Path, page: Prerendered, runtime: Runtime, public_address: str = "") -> Built:
    is_installable = name in INSTALLABLE
    entries = [SITE / "network/chunks.ts", main, *([SITE / "offline/register.ts"] if is_installable else [])]
    inline = inline_script(
        *([SITE / "lesson/late-layout.ts"] if name == "index" else []), is_offline_file=False
    )
    # site/network/chunks.ts looks for the footer.
    flags = ("--splitting", "--footer:js=//end")
    code = bundle(name, *entries, flags=flags, constants=_constants(runtime), deferred=page.deferred)
    entry, *shared = code.first
    hashed = f"{name}-{digest(code.text)}.js"
    head = [
        *social_tags(page, public_address),
        favicon(),
        f"<script>{inline}</script>",
        f'<script type="module" src="assets/{hashed}"></script>',
        *(f'<link rel="modulepreload" href="assets/{file}">' for file in shared),
        f"<style>{code.styles}</style>",
    ]
    if is_installable:
        head += [
            '<link rel="manifest" href="site.webmanifest">',
            '<link rel="apple-touch-icon" href="icon-192.png">',
        ]
    files = {f"assets/{hashed if file == entry else file}": text for file, text in code.scripts.items()}
    files |= {path: text.encode() for path, text in page.files.items()}
    rules = policy(styles=[code.styles], scripts=[inline])
    html = document(page, rules, head, page.body, may_be_sandboxed=name == "embed")
    files[f"{name}.html"] = html.encode()
    return Built(files, code.packages)


def build_embed_script(element: Path, runtime: Runtime) -> Built:
    """embed.js: one classic script, which finds the site from its own address."""
    flags = ("--format=iife", "--define:import.meta.url=SCRIPT_ADDRESS")
    code = bundle("embed", element, flags=flags, constants=_constants(runtime))
    values = f'new URL("assets/", document.currentScript.src).href, {json.dumps(code.styles)}'
    script = f"((SCRIPT_ADDRESS, BUNDLED_STYLES) => {{{code.text}}})({values});\n"
    return Built({"embed.js": script.encode()}, code.packages)


def _constants(runtime: Runtime) -> dict[str, object]:
    return {"RUNTIME": runtime.manifest, "IS_OFFLINE_FILE": False}
