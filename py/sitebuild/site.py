"""Puts the whole site together."""

from collections.abc import Collection
from pathlib import Path

from sitebuild.pages import FOLDERS, build_embed_script, build_page
from sitebuild.prerender import prerender
from sitebuild.project import SITE, Files, write_atomically
from sitebuild.runtime import build_runtime, package_files


def build_site(out: Path, *, only: Collection[str] | None = None, public_address: str = "") -> None:
    runtime = build_runtime(package_files())
    names = [name for name in only or FOLDERS if (FOLDERS[name] / "prerender.tsx").exists()]
    pages = {name: prerender(FOLDERS[name] / "prerender.tsx") for name in names}
    parts = [
        build_page(name, FOLDERS[name] / "main.tsx", pages[name], runtime, public_address) for name in names
    ]
    if "embed" in (only or FOLDERS) and (element := FOLDERS["embed"] / "element.tsx").exists():
        parts.append(build_embed_script(element, runtime))

    files = runtime.files | {path.name: path.read_bytes() for path in (SITE / "public").iterdir()}
    for part in parts:
        files |= part.files
    write_site(out, files)


def write_site(out: Path, files: Files) -> None:
    for name, content in files.items():
        write_atomically(out / name, content)
