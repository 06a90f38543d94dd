"""Links written and read as docs/embedding.md describes them, with none of the product's code."""

import base64
import gzip
import json
import re


def link_of(state, version=1):
    content = state if isinstance(state, bytes) else json.dumps(state).encode()
    return f"{version}." + base64.urlsafe_b64encode(gzip.compress(content, mtime=0)).decode().rstrip("=")


def state_in(text):
    """Of the first link in an address or a snippet."""
    letters = re.search(r'chart="?1\.([\w-]+)', text)[1]
    return json.loads(gzip.decompress(base64.urlsafe_b64decode(letters + "==")))
