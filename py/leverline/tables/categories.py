"""Labels as levels: spellings that differ only in case or padding are one level."""

import re
import unicodedata
from dataclasses import replace
from typing import Any

import numpy as np

from leverline import words
from leverline.arrays import Integers, NDArray
from leverline.tables import limits
from leverline.tables.cells import Cells
from leverline.tables.column import CODE, LONG_INTEGER, TEXT, Column, category, spells
from leverline.tables.notes import MOST_ROWS_NAMED, Choice, Note
from leverline.tables.spellings import is_missing, is_missing_label, normal_form

_NA_CHOICES = (Choice(False, "Missing"), Choice(True, "A level of its own"))
_CASE_CHOICES = (Choice(False, "Ignore upper and lower case"), Choice(True, "Keep them apart"))
_DITTO = ('"', "''", "〃", "”", "ditto")
_PLAIN_NUMBER = re.compile(r"-?[0-9]+(\.[0-9]+)?")


def read_category(name: str, cells: Cells, *, keep_na: bool | None, keep_case: bool | None) -> Column:
    codes, examples = cells.distinct
    limits.LEVELS.check(len(examples), f"The column '{name}'")
    texts = [_tidy(text) for text in cells.texts(examples)]
    counts: dict[str, int] = {}
    for text, count in zip(texts, np.bincount(codes).tolist(), strict=True):
        counts[text] = counts.get(text, 0) + count
    # R puts quotes round every label, and none round its NA.
    is_bare_na = "NA" in counts and all(
        is_quoted != (text == "NA")
        for text, is_quoted in zip(texts, cells.are_quoted(examples), strict=True)
        if text
    )
    missing, notes = _missing_labels(name, counts, False if keep_na is None and is_bare_na else keep_na)
    spellings: dict[str, list[str]] = {}
    for text in counts:
        if text not in missing:
            spellings.setdefault(_folded(text), []).append(text)
    alike = [sorted(group) for group in spellings.values() if len(group) > 1]
    # petrol, Petrol and PETROL are one label. Two irregular spellings, a1KxAb and a1KxaB, are ids.
    are_ids = keep_case is None and any(
        sum(map(_has_mixed_case, group)) > 1 or _are_genotypes(group) for group in alike
    )
    is_kept = bool(keep_case or are_ids)
    groups = {
        group[0] if len(group) == 1 else min(group, key=lambda text: (-counts[text], text)): group
        for group in ([[text] for text in counts if text not in missing] if is_kept else spellings.values())
    }
    levels = sort_levels(list(groups))
    code_of = {text: code for code, level in enumerate(levels) for text in groups[level]}
    if alike or is_kept:
        shown = words.listing(
            [(" ≠ " if is_kept else " = ").join(map("'{}'".format, one)) for one in alike], 3
        )
        text = f"In {name}, case {'keeps labels apart' if is_kept else 'was ignored'}"
        # The units S and s, or the ids x7Kq and x7kq.
        may_differ = any(len(one) <= 2 or CODE.fullmatch(one) for one, *_ in alike)
        is_doubtful = keep_case is None and (are_ids or may_differ)
        text += f": {shown}." if alike else "."
        notes.append(Note("case", text, is_doubtful, name, (), "keep_case", is_kept, _CASE_CHOICES))
    vague = [one for one in levels[:1000] if one in _DITTO or (is_missing(one) and not is_missing_label(one))]
    if vague:
        text = (
            f"In {name}, '{vague[0]}' was read as a level of its own. If it stands for "
            f"{'the label above, fill that in' if vague[0] in _DITTO else 'no value, treat it as missing'}."
        )
        is_plausible = vague[0].lower() in ("none", "unknown", "na", "nd", "nat") or vague[0][0] == "*"
        notes.append(Note("level", text, not is_plausible, name))
    garbled = [code for code, text in enumerate(texts) if "\ufffd" in text]
    if garbled:
        rows = tuple((np.flatnonzero(np.isin(codes, garbled))[:MOST_ROWS_NAMED] + 1).tolist())
        text = (
            f"Row {rows[0]}, {name}: '{texts[codes[rows[0] - 1]][:60]}' holds bytes that are not text in "
            "the file's encoding."
        )
        notes.append(
            Note("garbled", text, True, name, rows).advising("Save it as UTF-8, or choose another encoding.")
        )
    recode = np.array([code_of.get(text, -1) for text in texts], np.int32)
    column = category(name, recode.take(codes), levels, tuple(notes))
    if alike and keep_case is None and not are_ids:
        return replace(column, spellings=np.array(texts, TEXT).take(codes))
    return column


def identities(column: Column) -> Column:
    """The column as a category in which two cells share a level only if they are the same id."""
    if column.kind == "category" and column.spellings is None:
        return column
    missing = column.missing
    present = np.flatnonzero(~missing) if missing.any() else slice(None)
    groups, examples = _groups(column.values[present])
    if column.spellings is not None:
        spelled = np.unique(column.spellings[present], return_inverse=True)[1]
        groups, examples = _groups(groups * np.int64(len(column)) + spelled)
    examples = examples if isinstance(present, slice) else present[examples]
    values = column.values[examples]
    if column.kind == "number" and column.spellings is None and _are_short_integers(values):
        labels = list(map(str, values.astype(np.int64).tolist()))
    else:
        labels = [_identity(column, position) for position in examples.tolist()]
    # A17 among numbered ids is no number, but it is an id.
    odd = {at: text for at, text in column.unreadable.items() if CODE.fullmatch(text)}
    levels, codes = list(dict.fromkeys([*labels, *odd.values()])), np.full(len(column), -1, np.int32)
    if levels == labels and not odd:
        codes[present] = groups
    else:
        code_of = {label: code for code, label in enumerate(levels)}
        codes[present] = np.array([code_of[label] for label in labels], np.int32).take(groups)
        codes[list(odd)] = [code_of[text] for text in odd.values()]
    unreadable = {at: text for at, text in column.unreadable.items() if at not in odd}
    return replace(category(column.name, codes, levels), unreadable=unreadable)


def _groups(keys: NDArray[Any]) -> tuple[Integers, Integers]:
    """Each key's rank among the different ones, and a position of each of those."""
    if len(keys) and _are_short_integers(keys) and np.ptp(keys) < 8 * len(keys):  # Counting beats sorting.
        shifted = keys.astype(np.int64)
        shifted -= shifted.min()
        examples = np.full(shifted.max() + 1, -1, np.int32)
        examples[shifted] = np.arange(len(keys), dtype=np.int32)
        return (np.cumsum(examples >= 0, dtype=np.int32) - 1)[shifted], examples[examples >= 0]
    groups = np.unique(keys, return_inverse=True)[1]
    examples = np.empty(groups.max(initial=-1) + 1, np.int32)
    examples[groups] = np.arange(len(keys))
    return groups, examples


def _are_short_integers(values: NDArray[Any]) -> bool:
    largest = max(values.max(initial=0), -values.min(initial=0))
    return bool(largest < LONG_INTEGER and (np.trunc(values) == values).all())


def _identity(column: Column, position: int) -> str:
    text = column.text(position)
    spelling = "" if column.spellings is None else str(column.spellings[position])
    if column.kind == "category":
        return spelling if _folded(spelling) == _folded(text) else text
    return spelling if spells(spelling, column.values[position]) else text


def _has_mixed_case(text: str) -> bool:
    return " " not in text and text not in (text.lower(), text.upper(), text.capitalize(), text.title())


def _are_genotypes(spellings: list[str]) -> bool:
    """As AA, Aa and aa are."""
    return any(len(text) == 2 and text[0] != text[1] == text[0].lower() for text in spellings)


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
    found = sorted(text for text in counts if 0 < len(text) < 16 and is_missing_label(text))
    if "+" in counts:
        found = [text for text in found if text not in ("-", "--")]
    if not found:
        return {""}, []
    is_doubtful = False
    if keep_na is None:
        # Beside EU or DE, NA is North America or Namibia.
        others = [text for text in counts if text and text not in found]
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
