"""Bytes to text."""

import codecs
from collections.abc import Iterator
from dataclasses import replace

from leverline.errors import DataError
from leverline.tables.column import Column
from leverline.tables.notes import Choice, Note
from leverline.tables.stored import Stored, spool

_CHOICES = (
    Choice("utf-8", "UTF-8"),
    Choice("cp1252", "Western European"),
    Choice("cp1250", "Central European"),
    Choice("cp1251", "Cyrillic"),
    Choice("cp1254", "Turkish"),
    Choice("cp1257", "Baltic"),
    Choice("mac-roman", "Old Macintosh"),
    Choice("cp850", "MS-DOS"),
    Choice("utf-16", "UTF-16"),
    Choice("cp932", "Japanese"),
    Choice("gb18030", "Simplified Chinese"),
    Choice("big5", "Traditional Chinese"),
    Choice("cp949", "Korean"),
)
_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be")
_WINDOWS = (*(f"cp{page}" for page in range(1250, 1258)), "cp874", "cp932", "cp949", "gb18030", "big5hkscs")
_OLDER = (
    "euc_jis_2004", "koi8-r", "mac-roman", "mac-latin2", "mac-cyrillic", "mac-greek", "mac-turkish",
    "cp850", "cp852", "cp857", "cp866", "cp737",
)  # fmt: skip
# Most files that are not Unicode are Windows-1252, and chardet has no prior. See docs/files.md.
_PRIOR = {**dict.fromkeys(_WINDOWS, 0.003), "cp1252": 0.025}
_TO_SHAPES = bytes.maketrans(b',;"123456789' + bytes(range(1, 32)), b"\n" * 3 + b"0" * 9 + b"\n" * 31)
_PRINTABLE = "".join(map(chr, range(32, 127)))


def detect(sample: bytes) -> tuple[str, bool]:
    """The encoding, and whether it rests on little evidence."""
    import chardet

    ranking = chardet.detect_all(
        _evidence(sample),
        ignore_threshold=True,
        include_encodings=("ascii", *_UNICODE, *_WINDOWS, *_OLDER),
        empty_input_encoding="ascii",
        max_bytes=len(sample),
        compat_names=False,
    )
    found = max(ranking, key=lambda one: one["confidence"] + _PRIOR.get(one["encoding"] or "", 0))
    if found["encoding"] is None:
        raise DataError("The file is binary, not a table. Save the data as CSV, xlsx or ods.")
    return found["encoding"], found["confidence"] < 0.2


def _evidence(sample: bytes) -> bytes:
    """Once each, the cells on which encodings differ: chardet's models are of prose, not of tables."""
    if b"\0" in sample:  # UTF-16 cannot be split by bytes.
        return sample
    # The sample may end in the middle of a character. Such a line is met again when the rows are read.
    lines = b"".join(line for line in sample.splitlines(True) if not line.isascii() and line[-1] in b"\r\n")
    cells = dict.fromkeys(lines.translate(_TO_SHAPES).split(b"\n"))
    return b"".join(cell + b"\n" for cell in cells if not cell.isascii())


class Text:
    """A file whose separators and digits are ASCII bytes, and the way to decode its cells."""

    def __init__(self, stored: Stored, head: bytes, encoding: str | None) -> None:
        self._is_guess = encoding is None
        encoding, self._is_unsure = (encoding, False) if encoding else detect(head)
        self._encoding = self._codec = _codec_name(encoding)
        self.stored = stored
        self.start = len(codecs.BOM_UTF8) if head.startswith(codecs.BOM_UTF8) else 0
        if self._codec.startswith("utf-8"):
            self._codec = "utf-8"
        elif not _is_single_byte(self._codec):
            self.stored, self._codec, self.start = spool(_as_utf8(stored, self._codec)), "utf-8", 0

    def update_encoding(self, block: bytes, size: int) -> None:
        """If the file was ASCII so far, detects the encoding from its first other bytes."""
        if self._is_guess and self._codec == "ascii" and size and not block.isascii():
            encoding, self._is_unsure = detect(block[:size])
            self._encoding = self._codec = _codec_name(encoding)

    @property
    def is_utf8(self) -> bool:
        return self._codec == "utf-8"

    def decode(self, raw: bytes) -> str:
        return raw.decode(self._codec, "replace")

    def note(self) -> Note:
        name = "utf-8" if self._encoding in ("ascii", "utf-8-sig") else self._encoding
        return Note("encoding", f"Text was read as {name}.", option="encoding", value=name, choices=_CHOICES)

    def doubts(self, column: Column) -> tuple[Note, ...]:
        """Shows the user a cell that depends on an unsure guess: £5 may have become Ł5."""
        if not self._is_unsure:
            return ()
        cells = (cell for cell in (*column.levels, *column.unreadable.values()) if not cell.isascii())
        if (cell := next(cells, None)) is None:
            return ()
        note = replace(
            self.note(), text=f"{column.name} holds '{cell[:60]}' if the file's encoding is {self._encoding}."
        )
        return (note.advising("That is a guess: if it looks wrong, choose another encoding."),)


def _codec_name(encoding: str) -> str:
    try:
        b"a".decode(encoding, "replace")
        if (name := codecs.lookup(encoding).name).endswith("-escape"):  # For Python's source, not for files.
            raise LookupError(name)
        return name
    except (LookupError, ValueError) as error:
        raise DataError(f"The encoding '{encoding}' is not known. Try utf-8, cp1252 or utf-16.") from error


def _is_single_byte(codec: str) -> bool:
    """Whether every byte stands alone, so that no character can hide a separator or a digit."""
    decoder = codecs.getincrementaldecoder(codec)
    keeps_ascii = _PRINTABLE.encode().decode(codec, "replace") == _PRINTABLE
    return keeps_ascii and all(decoder("replace").decode(bytes([byte])) for byte in range(256))


def _as_utf8(stored: Stored, codec: str) -> Iterator[bytes]:
    try:
        for index, text in enumerate(codecs.iterdecode(stored.blocks(), codec, "replace")):
            yield (text if index else text.removeprefix("\ufeff")).encode(errors="replace")
    except UnicodeError as error:
        raise DataError(f"The file is not {codec} text. Choose another encoding.") from error
