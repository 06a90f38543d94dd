"""Emscripten's JavaScript for Pyodide, without the parts that a worker would only parse and never use."""

import re
from collections import Counter
from pathlib import Path

from sitebuild.project import PYODIDE, cached, digest

# Each of the interpreter's 4,900 C symbols gets a JavaScript name. Compiled libraries link without them.
_BINDING = re.compile(r'(?<=[;{])(\w+)=Module\["\1"\]=wasmExports\["\w+"\](?:\.value>>>0)?;')


def glue_flags() -> tuple[str, ...]:
    """For esbuild, which outside node_modules would warn about a CommonJS branch that never runs."""
    return f"--alias:pyodide/pyodide.asm.mjs={_trimmed()}", "--log-override:commonjs-variable-in-esm=silent"


def _trimmed() -> Path:
    glue = (PYODIDE / "pyodide.asm.mjs").read_text(encoding="utf-8")
    mentions = Counter(
        re.findall(r"\w+", _BINDING.sub("", glue) + (PYODIDE / "pyodide.mjs").read_text("utf-8"))
    )
    # One mention is the declaration.
    glue = _BINDING.sub(lambda binding: binding[0] if mentions[binding[1]] > 1 else "", glue)
    # The pages forbid eval, and a direct call to it keeps the bundler from shortening or dropping any name.
    glue = re.sub(r"(?<![\w.])eval\(", "globalThis.eval(", glue)
    return cached(f"glue/{digest(glue)}.mjs", glue.encode)
