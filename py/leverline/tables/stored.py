"""Bytes that can be read again and again, wherever they came from and however they are packed."""

import io
import os
import stat
import sys
import weakref
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from functools import partial
from typing import IO, Any

from leverline.errors import DataError
from leverline.tables import limits

LARGE_BYTES = 8 << 20  # A larger file is not held in memory.
CHUNK_BYTES = 1 << 20  # Small enough for the processor's cache.
_BUFFER_BYTES = LARGE_BYTES if sys.platform == "emscripten" else 1 << 16  # Each read is slow in a browser.
Opener = Callable[[int], AbstractContextManager[IO[bytes]]]


@dataclass(frozen=True)
class Stored:
    """`open(buffer_size)` gives a file at its start. `size` is an estimate for gzip."""

    open: Opener
    size: int
    limit: limits.Limit = limits.FILE_SIZE
    path: str | None = None  # Of a large file that is not packed.

    def head(self, size: int) -> bytes:
        with self.open(size) as file:
            return file.read(size)

    def blocks(self, start: int = 0) -> Iterator[bytes]:
        with self.open(max(min(_BUFFER_BYTES, self.size), 2)) as file:
            file.seek(start)
            while block := file.read(CHUNK_BYTES):
                start += len(block)
                self.limit.check(start)
                yield block

    def sha256(self, start: int = 0) -> str:
        import hashlib

        digest = hashlib.sha256()
        for block in self.blocks(start):
            digest.update(block)
        return digest.hexdigest()


def store(source: Any) -> Stored:
    """A file object is copied, since it may not seek and its owner may close it."""
    if isinstance(source, bytes | bytearray | memoryview):
        return in_memory(bytes(source))
    if isinstance(source, str | os.PathLike):
        return _from_path(os.fsdecode(source))
    if hasattr(source, "read"):
        return spool(_drain(source))
    raise DataError(f"A table is read from a path, bytes or an open file, not from {type(source).__name__}.")


def in_memory(data: bytes) -> Stored:
    limits.FILE_SIZE.check(len(data))
    return Stored(partial(_open_bytes, data), len(data))


def _open_bytes(data: bytes, _buffer_size: int) -> IO[bytes]:
    """Not a lambda, so that a fit can be pickled."""
    return io.BytesIO(data)


def spool(blocks: Iterable[bytes]) -> Stored:
    import tempfile

    file = tempfile.SpooledTemporaryFile(4 * LARGE_BYTES)  # noqa: SIM115 (closed with its last user)

    def reopen(_: int) -> AbstractContextManager[IO[bytes]]:
        return nullcontext(io.BufferedReader(_Cursor(file)))

    weakref.finalize(reopen, file.close)
    for block in blocks:
        try:
            file.write(block)
            file.flush()
        except OSError as error:
            raise DataError(
                f"A temporary copy cannot be written in {tempfile.gettempdir()}: {error.strerror}. "
                "Free some space, or set TMPDIR."
            ) from error
        limits.FILE_SIZE.check(file.tell())
    return Stored(reopen, file.tell())


class _Cursor(io.RawIOBase):
    """A separate read position in a shared file."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._place = 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = 0) -> int:
        self._file.seek(self._place)
        self._place = self._file.seek(offset, whence)
        return self._place

    def readinto(self, buffer: Any) -> int:
        self._file.seek(self._place)
        data = self._file.read(len(buffer))
        buffer[: len(data)] = data
        self._place += len(data)
        return len(data)


def _drain(file: Any) -> Iterator[bytes]:
    try:
        while block := file.read(CHUNK_BYTES):
            yield block.encode(errors="replace") if isinstance(block, str) else block
    except (OSError, ValueError, EOFError) as error:
        raise DataError(f"The open file cannot be read ({error}). Pass its path instead.") from error


def _from_path(path: str) -> Stored:
    @contextmanager
    def opened(buffer_size: int) -> Iterator[IO[bytes]]:
        try:
            with open(path, "rb", buffering=buffer_size) as file:
                yield file
        except OSError as error:
            raise DataError(f"Cannot read '{path}': {error.strerror}. Check the path.") from error

    if "\n" in path or "\0" in path:
        raise DataError("That is text, not a path. Pass a table's contents as bytes: text.encode().")
    with opened(-1) as file:
        first = os.fstat(file.fileno())
        if not stat.S_ISREG(first.st_mode):
            return spool(_drain(file))
        limits.FILE_SIZE.check(first.st_size)
        if first.st_size <= LARGE_BYTES:
            return in_memory(file.read())
    path = os.path.abspath(path)

    @contextmanager
    def unchanged(buffer_size: int) -> Iterator[IO[bytes]]:
        with opened(buffer_size) as file:
            now = os.fstat(file.fileno())
            if (now.st_size, now.st_mtime_ns) != (first.st_size, first.st_mtime_ns):
                raise DataError(f"'{path}' has changed since it was opened. Open it again.")
            yield file

    return Stored(unchanged, first.st_size, path=path)
