"""The Python that the browser gets from others: the standard library and the wheels, compiled."""

import json
import sys
import zipfile
from collections.abc import Mapping
from functools import cache
from io import BytesIO
from pathlib import Path

from sitebuild.bundler import run_node_step
from sitebuild.packs import pack, unpack
from sitebuild.project import CACHE, PYODIDE, STEPS, Files, cached, digest, run, scratch, write_atomically

UNUSABLE = (
    # Tests and tools.
    *("site-packages/", "__phello__/"),
    *("numpy/f2py/", "numpy/_pyinstaller/", "numpy/_core/include/", "numpy/_core/lib/", "numpy/conftest"),
    *("numpy/random/_examples/", "numpy/random/lib/", "chardet/models/training_metadata"),
    # What needs a terminal, a second process, an event loop or a network.
    *("_pyrepl/", "multiprocessing/", "pyodide/webloop.py", "pyodide/console.py", "pyodide/http/"),
    *("wsgiref/", "xmlrpc/", "http/server.py", "socketserver.py"),
    *("ftplib.py", "imaplib.py", "poplib.py", "smtplib.py"),
    # Second copies of what the interpreter or NumPy has compiled in.
    *("_pyio.py", "_pydatetime.py", "os.py", "posixpath.py", "ntpath.py", "codecs.py", "site.py"),
    *("zipimport.py", "_collections_abc.py", "importlib/_bootstrap", "numpy/linalg/lapack_lite"),
)
UNUSABLE_PARTS = ("/tests/", ".dist-info/", "_tests.cpython", "_simd.cpython")
PAGER = ("_pyrepl/__init__.py", "_pyrepl/pager.py")  # help() prints through it.
PARQUET_LOCK = STEPS / "parquet-wheels.lock"
USABLE_SUFFIXES = (".py", ".so", ".bin")


def wheels(lock: Path = STEPS / "wheels.lock") -> list[Path]:
    """The hash-pinned wheels, downloaded on first use."""
    folder = CACHE / f"wheels-{digest(lock)}"

    def download() -> bytes:
        print("Downloading the browser's wheels")
        info = json.loads((PYODIDE / "pyodide-lock.json").read_bytes())["info"]
        target = (
            f"--platform=pyemscripten_{info['abi_version']}_wasm32",
            f"--python-version={info['python']}",
        )
        with scratch() as partial:
            pip = (sys.executable, "-m", "pip", "download", "--quiet", "--no-deps", "--only-binary=:all:")
            run(*pip, *target, "--require-hashes", "--requirement", lock, "--dest", partial)
            for wheel in Path(partial).iterdir():
                write_atomically(folder / wheel.name, wheel.read_bytes())
        return b""

    cached(f"{folder.name}/complete", download)
    return sorted(folder.glob("*.whl"))


@cache
def library_sources() -> Files:
    own = {"sitecustomize.py": (STEPS / "pyodide" / "sitecustomize.py").read_bytes()}
    return own | usable_files(PYODIDE / "python_stdlib.zip", *wheels())


def usable_files(*archives: Path) -> Files:
    files: Files = {}
    for archive in archives:
        with zipfile.ZipFile(archive) as members:
            files |= {path: members.read(path) for path in members.namelist() if _is_usable(path)}
    return files


@cache
def compiled_library() -> Path:
    """A pack of the whole library, with bytecode in place of source."""

    def make() -> bytes:
        print("Compiling the standard library and NumPy (once)")
        return pack(_with_bytecode(library_sources(), _compile(library_sources())))

    scripts = (STEPS / "pyodide" / "compile.py", STEPS / "node" / "in-pyodide.ts")
    return cached(f"library-{digest(*library_sources(), *library_sources().values(), *scripts)}.pack", make)


def library_files() -> Files:
    return unpack(compiled_library().read_bytes())


def compile_package(sources: Files) -> Files:
    """`sources` with bytecode in place of each module. Only changed modules are compiled."""
    library = compiled_library()
    modules = (path for path in sources if path.endswith(".py"))
    places = {path: CACHE / "bytecode" / digest(library.name, path, sources[path]) for path in modules}
    changed = {path: sources[path] for path, place in places.items() if not place.exists()}
    if changed:
        for path, bytecode in _compile(changed, library).items():
            write_atomically(places[path], bytecode)
    return _with_bytecode(sources, {path: place.read_bytes() for path, place in places.items()})


def trace(stages: Mapping[str, list[str]]) -> dict[str, list[str]]:
    """The files that Pyodide has loaded at boot ("python") and after using each stage's names in turn."""
    library, script, request = compiled_library(), STEPS / "pyodide" / "trace.py", json.dumps(stages)

    def make() -> bytes:
        with scratch() as job:
            Path(job, "stages.json").write_text(request)
            run_node_step("in-pyodide", script, job, library)
            return Path(job, "loaded.json").read_bytes()

    path = cached(f"traces/{digest(library.name, script, request)}.json", make)
    loaded: dict[str, list[str]] = json.loads(path.read_bytes())
    return loaded


def _is_usable(path: str) -> bool:
    is_unusable = path.startswith(UNUSABLE) or any(part in path for part in UNUSABLE_PARTS)
    return path in PAGER or (path.endswith(USABLE_SUFFIXES) and not is_unusable)


def _with_bytecode(sources: Files, bytecode: Files) -> Files:
    return {f"{path}c" if path in bytecode else path: bytecode.get(path, sources[path]) for path in sources}


def _compile(sources: Files, *library: Path) -> Files:
    with scratch() as job:
        with zipfile.ZipFile(Path(job, "in.zip"), "w") as archive:
            for path, text in sources.items():
                if path.endswith(".py"):
                    archive.writestr(path, text)
        run_node_step("in-pyodide", STEPS / "pyodide" / "compile.py", job, *library)
        with zipfile.ZipFile(BytesIO(Path(job, "out.zip").read_bytes())) as archive:
            return {path: archive.read(path) for path in archive.namelist()}
