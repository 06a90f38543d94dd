"""The raw cells of one column, packed into machine words so that no cell needs a Python object.

A cell's *shape* is its text with every digit turned into 0. A column of a million prices has a
handful of shapes, such as "$00,000.00". Each is parsed once, and tells where the digits of its cells lie.
"""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import TypeVar

import numpy as np

from leverline.arrays import Integers, NDArray
from leverline.tables import limits
from leverline.tables.tokens import Bytes, Decode, quote, unquote

Label = TypeVar("Label", str, str | None)
Words = NDArray[np.uint64]
_MOST_BYTES = 48  # A longer cell is kept once in a dict, and its key is packed in its place.
_FIRST_BYTES = np.array([(1 << 8 * size) - 1 for size in range(9)], np.uint64)
_MIXER = np.uint64(0x9E3779B97F4A7C15)
_DIGITS_TO_ZERO = bytes.maketrans(b"123456789", b"0" * 9)
_WIDE_VALUE = re.compile("[-+0.,/－＋．，／％]*+[０-９][-+0.,/０-９－＋．，／％]*")
_NARROW = str.maketrans("０１２３４５６７８９－＋．，／％", "0123456789-+.,/%")
_PADDING = "\0\x1a\ufeff\u200b\u200e\u200f"


class CellCollector:
    def __init__(self, name: str) -> None:
        self.name = name
        self._parts: list[Words] = []
        self._keys: dict[bytes, bytes] = {}
        self._long_bytes = 0

    def add(self, data: bytes, starts: Integers, lengths: Integers) -> None:
        """`data` must end in the tokeniser's padding."""
        long = np.flatnonzero(lengths > _MOST_BYTES)
        spans = zip(starts[long].tolist(), lengths[long].tolist(), strict=True)
        keys = [self._shortened(data[start : start + length]) for start, length in spans]
        if keys:
            lengths = lengths.copy()
            lengths[long] = [len(key) for key in keys]
        size = max((int(lengths.max(initial=0)) + 7) // 8, 1)
        words = np.empty((len(starts), size), np.uint64)
        at_every_byte = np.ndarray(len(data) - 7, np.uint64, data, strides=(1,))
        for word in range(size):
            wanted = _FIRST_BYTES.take(lengths - 8 * word, mode="clip")
            np.bitwise_and(at_every_byte[starts + 8 * word], wanted, out=words[:, word])
        if keys:
            words[long] = np.array(keys, f"S{8 * size}").view(np.uint64).reshape(-1, size)
        self._parts.append(words)

    def _shortened(self, cell: bytes) -> bytes:
        cell = cell.strip()
        if cell[:1] == cell[-1:] == b'"':
            cell = b'"' + cell[1:-1].strip() + b'"'
        if len(cell) <= _MOST_BYTES:
            return cell
        if cell not in self._keys:
            self._keys[cell] = b"\1long%011d" % len(self._keys)
            self._long_bytes += len(cell)
            limits.TEXT_SIZE.check(self._long_bytes, f"The column '{self.name}'")
        return self._keys[cell]

    def finish(self, n_rows: int, decode: Decode, *, quotes: bool) -> "Cells":
        size = max((part.shape[1] for part in self._parts), default=1)
        words = np.zeros((sum(map(len, self._parts)), size), np.uint64)
        end = len(words)
        while self._parts:
            part = self._parts.pop()
            words[end - len(part) : end, : part.shape[1]] = part
            end -= len(part)
        return Cells(words[:n_rows], {key: cell for cell, key in self._keys.items()}, decode, quotes)


class Cells:
    def __init__(self, words: Words, long: dict[bytes, bytes], decode: Decode, quotes: bool) -> None:
        self._words = words
        self._long = long
        self._decode = decode
        self._quotes = quotes
        self._digits: dict[int, Bytes] = {}

    @classmethod
    def from_texts(cls, texts: Sequence[str], codes: Integers, name: str) -> "Cells":
        """The column whose cell `i` is `texts[codes[i]]`."""
        raw = [quote(text).encode(errors="replace") for text in texts]
        lengths = np.array([len(cell) for cell in raw], np.intp)
        collector = CellCollector(name)
        collector.add(b"".join([*raw, bytes(_MOST_BYTES + 8)]), np.cumsum(lengths) - lengths, lengths)
        cells = collector.finish(len(raw), bytes.decode, quotes=True)
        cells._words = cells._words.take(codes, axis=0)
        return cells

    def with_plain_digits(self, name: str) -> "Cells":
        """These cells, with any values that an East Asian keyboard typed in full width put into ASCII."""
        if not any(_WIDE_VALUE.fullmatch(shape) for shape in self.shapes if not shape.isascii()):
            return self
        codes, examples = self.distinct
        return Cells.from_texts([text.translate(_NARROW) for text in self.texts(examples)], codes, name)

    def __len__(self) -> int:
        return len(self._words)

    def texts(self, positions: Integers | list[int]) -> list[str]:
        """Cells without their quotes and padding."""
        return [self._clean(self._long.get(raw, raw)) for raw in _as_bytes(self._words[positions])]

    def are_quoted(self, positions: Integers) -> list[bool]:
        return [self._long.get(raw, raw).startswith(b'"') for raw in _as_bytes(self._words[positions])]

    def _clean(self, raw: bytes) -> str:
        text = self._decode(raw)
        return (unquote(text) if self._quotes and '"' in text else text).strip().strip(_PADDING).strip()

    @cached_property
    def distinct(self) -> tuple[Integers, Integers]:
        """A code for each cell, and for each code the position of one cell that has it."""
        return _factorise(self._words)

    @cached_property
    def _shaped(self) -> tuple[Integers, list[bytes]]:
        masked = np.frombuffer(self._words.tobytes().translate(_DIGITS_TO_ZERO), np.uint64)
        masked = masked.reshape(self._words.shape)
        codes, examples = _factorise(masked)
        return codes, _as_bytes(masked[examples])

    @cached_property
    def shapes(self) -> list[str]:
        return [self._clean(raw) for raw in self._shaped[1]]

    @cached_property
    def counts(self) -> list[int]:
        """How many cells have each shape."""
        counts: list[int] = np.bincount(self._shaped[0]).tolist()
        return counts

    @cached_property
    def _by_shape(self) -> tuple[Integers, Integers]:
        codes = self._shaped[0].astype(np.min_scalar_type(len(self.counts)))  # Small types sort by radix.
        return codes.argsort(kind="stable"), np.cumsum([0, *self.counts])

    def positions(self, shape: int) -> Integers:
        order, bounds = self._by_shape
        return order[bounds[shape] : bounds[shape + 1]]

    def digits(self, shape: int) -> Bytes:
        """The digits, as ASCII, of the cells with this shape: a row for each place, left to right."""
        if shape not in self._digits:
            places = [place for place, byte in enumerate(self._shaped[1][shape]) if byte == ord("0")]
            self._digits[shape] = self._words.take(self.positions(shape), axis=0).view(np.uint8).T[places]
        return self._digits[shape]


def coded(texts: Sequence[Label]) -> tuple[list[Label], Integers]:
    """The different texts in the order in which they first occur, and each one's index into those."""
    code_of = {text: code for code, text in enumerate(dict.fromkeys(texts))}
    return list(code_of), np.fromiter(map(code_of.__getitem__, texts), np.int32, len(texts))


def whole_numbers(digits: Bytes) -> Integers:
    """The numbers that up to 17 rows of ASCII digits spell."""
    total = np.zeros(digits.shape[1], np.int64)
    for place in digits:
        total *= 10
        total += place
    total -= ord("0") * (10 ** len(digits) // 9)
    return total


def _as_bytes(words: Words) -> list[bytes]:
    cells: list[bytes] = words.view(f"S{8 * words.shape[1]}").ravel().tolist()
    return cells


def _factorise(words: Words) -> tuple[Integers, Integers]:
    """Groups equal rows by hashing. A row that collides with a different one is hashed again."""
    leader = np.empty(len(words), np.intp)
    pending, rest, salt = np.arange(len(words)), words, 0
    while len(pending):
        bits = len(pending).bit_length()
        mixed = np.full(len(pending), salt, np.uint64)
        for word in rest.T:
            mixed ^= word
            mixed *= _MIXER
            mixed ^= mixed >> np.uint64(29)
        mixed *= _MIXER
        slots = (mixed >> np.uint64(64 - bits)).astype(np.intp)
        owner = np.empty(1 << bits, np.intp)
        owner[slots] = pending
        leader[pending] = leaders = owner.take(slots)
        differs = np.zeros(len(pending), np.bool_)
        for own, theirs in zip(rest.T, words.take(leaders, axis=0).T, strict=True):
            differs |= own != theirs
        pending, rest, salt = pending[differs], rest[differs], salt + 1
    examples = np.flatnonzero(leader == np.arange(len(words)))
    code_of = np.empty(len(words), np.int32)
    code_of[examples] = np.arange(len(examples))
    return code_of.take(leader), examples
