"""The files that the engine downloads, and the manifest by which it finds them."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import deflate

from sitebuild.bundler import bundle, run_node_step
from sitebuild.glue import glue_flags
from sitebuild.library import PARQUET_LOCK, usable_files, wheels
from sitebuild.packs import LIBRARY, pack
from sitebuild.project import PYODIDE, ROOT, SITE, Files, cached, digest
from sitebuild.trimming import split_into_packs

PARQUET_PACK = "parquet"
COMPRESSIONS = ("brotli", "gzip")
# Brotli's best takes ten times as long as its next best, so only what every visitor waits for gets it.
BEST_BROTLI = ("interpreter", "worker", "python", "numpy", "_multiarray_umath", "_umath_linalg")


@dataclass(frozen=True)
class Runtime:
    files: Files
    # The Manifest of site/engine/protocol.ts.
    manifest: dict[str, Any]

    def with_parquet(self) -> "Runtime":
        """With the pack that browser/parquet.py imports. Only the workbench of the website knows of it."""
        files, assets = _served({PARQUET_PACK: pack(usable_files(*wheels(PARQUET_LOCK)))})
        needs = self.manifest["needs"] | {PARQUET_PACK: ["package", PARQUET_PACK]}
        manifest = self.manifest | {"assets": self.manifest["assets"] | assets, "needs": needs}
        return Runtime(self.files | files, manifest)


def package_files() -> Files:
    paths = sorted(path for path in (ROOT / "py" / "leverline").rglob("*") if path.is_file())
    shipped = (path for path in paths if "__pycache__" not in path.parts and path.name != "py.typed")
    return {path.relative_to(ROOT / "py").as_posix(): path.read_bytes() for path in shipped}


def build_runtime(package: Files) -> Runtime:
    packing = split_into_packs(package)
    flags = ("--external:node:*", "--external:ws", *glue_flags())
    worker = bundle("worker", SITE / "engine/worker/main.ts", flags=flags)
    contents = {
        "worker": worker.text.encode("ascii"),
        "interpreter": (PYODIDE / "pyodide.asm.wasm").read_bytes(),
    }

    # NumPy's libraries travel on their own, so that the browser compiles them as they arrive.
    libraries = {}
    for path in [path for path in packing.packs["numpy"] if path.endswith(".so")]:
        name = path.rpartition("/")[2].partition(".")[0]
        contents[name] = packing.packs["numpy"].pop(path)
        libraries[name] = LIBRARY + path
    contents |= {name: pack(files) for name, files in packing.packs.items()}
    files, assets = _served(contents)
    needs = {module: packs for module, packs in packing.needs.items() if module != PARQUET_PACK}
    return Runtime(files, {"assets": assets, "libraries": libraries, "needs": needs})


def _served(contents: Files) -> tuple[Files, dict[str, Any]]:
    """Each content in each compression, and the manifest's entries for them."""
    stems = {name: f"{name.lstrip('_')}-{digest(content)}" for name, content in contents.items()}
    with ThreadPoolExecutor(4) as pool:
        jobs = {
            f"{stems[name]}.{kind}": pool.submit(_compress, name, content, kind)
            for name, content in contents.items()
            for kind in COMPRESSIONS
        }
    files = {file: job.result() for file, job in jobs.items()}
    assets = {
        name: {"stem": stem, "size": {kind: len(files[f"{stem}.{kind}"]) for kind in COMPRESSIONS}}
        for name, stem in stems.items()
    }
    return {f"assets/{file}": content for file, content in files.items()}, assets


def _compress(name: str, content: bytes, kind: str) -> bytes:
    def make() -> bytes:
        if kind == "gzip":
            # libdeflate's best is 4% smaller than zlib's, and too slow for the largest pack.
            return bytes(deflate.gzip_compress(content, 9 if name == PARQUET_PACK else 12))
        if name == "interpreter":
            print("Compressing the runtime (once; about a minute)")
        return run_node_step("brotli", "11" if name in BEST_BROTLI else "9", stdin=content)

    return cached(f"packed/{digest(content)}.{kind}", make).read_bytes()
