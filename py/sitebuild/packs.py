"""The format that site/engine/worker/packs.ts reads. Unlike a zip, it compresses as a whole."""

import json

from sitebuild.project import Files

# Where the files land in Pyodide's file system.
LIBRARY = "/lib/python/"


def pack(files: Files) -> bytes:
    paths = sorted(files)
    index = json.dumps([[LIBRARY + path, len(files[path])] for path in paths]).encode()
    return b"".join([len(index).to_bytes(4, "little"), index, *(files[path] for path in paths)])


def unpack(content: bytes) -> Files:
    offset = 4 + int.from_bytes(content[:4], "little")
    files = {}
    for path, size in json.loads(content[4:offset]):
        files[path.removeprefix(LIBRARY)] = content[offset : offset + size]
        offset += size
    return files
