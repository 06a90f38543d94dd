"""Runs in Pyodide, whose bytecode is not that of the build's Python: compiles /job/in.zip to /job/out.zip."""

import marshal
from importlib.util import MAGIC_NUMBER
from zipfile import ZipFile

with ZipFile("/job/in.zip") as sources, ZipFile("/job/out.zip", "w") as compiled:
    for path in sources.namelist():
        # Libraries lose their docstrings and assertions. Leverline itself runs exactly as it does elsewhere.
        optimize = 0 if path.startswith("leverline/") else 2
        code = compile(sources.read(path), path, "exec", dont_inherit=True, optimize=optimize)
        compiled.writestr(path, MAGIC_NUMBER + bytes(12) + marshal.dumps(code))
