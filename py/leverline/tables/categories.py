"""Labels as levels: spellings that differ only in case or padding are one level."""

import re
import unicodedata

import numpy as np

from leverline import words
from leverline.tables import limits
from leverline.tables.cells import Cells
from leverline.tables.column import Column, category
from leverline.tables.notes import MOST_ROWS_NAMED, Choice, Note
from leverline.tables.spellings import MISSING_LABELS, normal_form

_NA_CHOICES = (Choice(False, "Missing"), Choice(True, "A level of its own"))
_CASE_CHOICES = (Choice(False, "Ignore upper and lower case"), Choice(True, "Keep them apart"))
_PLAIN_NUMBER = re.compile(r"-?[0-9]+(\.[0-9]+)?")


def read_category(name: str, cells: Cells, *, keep_na: bool | None, keep_case: bool) -> Column:
    codes, examples = cells.distinct
    limits.LEVELS.check(len(examples), f"The column '{name}'")
    texts = [_tidy(text) for text in cells.texts(examples)]
    counts: dict[str, int] = {}
    for text, count in zip(texts, np.bincount(codes).tolist(), strict=True):
        counts[text] = counts.get(text, 0) + count
    missing, notes = _missing_labels(name, counts, keep_na)
    spellings: dict[str, list[str]] = {}
    for text in counts:
        if text not in missing:
            spellings.setdefault(text if keep_case else _folded(text), []).append(text)
    groups = {
        group[0] if len(group) == 1 else min(group, key=lambda text: (-counts[text], text)): group
        for group in spellings.values()
    }
    levels = sort_levels(list(groups))
    code_of = {text: code for code, level in enumerate(levels) for text in groups[level]}
    merged = [sorted(groups[level]) for level in levels if len(groups[level]) > 1]
    if merged or keep_case:
        shown = words.listing([" = ".join(f"'{text}'" for text in group) for group in merged], 3)
        text = f"In {name}, case " + (f"was ignored: {shown}." if merged else "keeps labels apart.")
        may_matter = any(len(group[0]) <= 2 for group in merged)  # The genotypes AA, Aa and aa.
        notes.append(Note("case", text, may_matter, name, (), "keep_case", keep_case, _CASE_CHOICES))
    garbled = [code for code, text in enumerate(texts) if "\ufffd" in text]
    if garbled:
        rows = tuple((np.flatnonzero(np.isin(codes, garbled))[:MOST_ROWS_NAMED] + 1).tolist())
        text = (
            f"Row {rows[0]}, {name}: '{texts[codes[rows[0] - 1]][:60]}' holds bytes that are not text in "
            "the file's encoding. Choose another encoding, or save the file as UTF-8."
        )
        notes.append(Note("garbled", text, True, name, rows))
    recode = np.array([code_of.get(text, -1) for text in texts], np.int32)
    return category(name, recode.take(codes), levels, tuple(notes))


def sort_levels(levels: list[str]) -> list[str]:
    """As R's `factor` in an English locale: numbers by value, and words whatever their case or accents."""
    if all(map(_PLAIN_NUMBER.fullmatch, levels)):
        return sorted(levels, key=lambda level: (float(level), level))
    return sorted(levels, key=lambda level: (_unaccented(level).casefold(), level.swapcase()))


def _unaccented(text: str) -> str:
    if text.isascii():
        return text
    return "".join(char for char in normal_form("NFKD", text) if not unicodedata.combining(char))


def _tidy(text: str) -> str:
    return " ".join(normal_form("NFC", text).split())


def _folded(text: str) -> str:
    folded = normal_form("NFKC", text).casefold()
    return folded[:-1] if folded[-1:] == "." and folded[-2:-1].isalpha() else folded


def _missing_labels(name: str, counts: dict[str, int], keep_na: bool | None) -> tuple[set[str], list[Note]]:
    found = sorted(counts.keys() & MISSING_LABELS - {""})
    if "+" in counts:
        found = [text for text in found if text not in ("-", "--")]
    if not found:
        return {""}, []
    is_doubtful = False
    if keep_na is None:
        # Beside EU or DE, NA is North America or Namibia.
        others = [text for text in counts if text not in MISSING_LABELS]
        are_codes = all(len(text) <= 5 and text.isalpha() and text.isupper() for text in others)
        is_code = are_codes and any(len(text) == 2 or text in ("EMEA", "APAC") for text in others)
        keep_na = is_doubtful = "NA" in found and is_code
        if is_doubtful:
            found.remove("NA")
    shown = "'NA'" if is_doubtful else words.listing([f"'{text}'" for text in found])
    text = f"In {name}, {shown} was read as {'a label' if keep_na else 'missing'}."
    if is_doubtful:
        text += " It looks like the other codes there; if it means missing, say so."
    note = Note("missing", text, is_doubtful, name, (), "keep_na", keep_na, _NA_CHOICES)
    return {"", *(found if is_doubtful or not keep_na else ())}, [note]
