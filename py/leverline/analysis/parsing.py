"""From JSON to an `Analysis`. Nothing is guessed: an unknown key could be a decision that would be lost."""

import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import fields
from typing import Any

from leverline import words
from leverline.analysis.document import (
    ACTIONS,
    EDITS,
    FORMAT,
    VERSION,
    Analysis,
    AnalysisError,
    Decision,
    Identity,
    RecordKey,
    SourceFile,
)
from leverline.diagnostics.thresholds import settings_with
from leverline.errors import ModelError
from leverline.models.catalogue import choose_model
from leverline.models.covariances import choose_covariance
from leverline.tables.limits import ROWS, Limit
from leverline.tables.options import check_options

SIZE = Limit("the size of an analysis", 50_000_000, "Is this the data file instead?", is_bytes=True)
DECISIONS = Limit("decisions", 2_000, "Decide on several rows at once, or by a rule.")
LISTED_ROWS = Limit("listed rows", 500_000, "Decide by a rule instead.")
TEXT = Limit("characters in a text", 10_000, "Shorten it.")

_FINGERPRINT = re.compile(r"[0-9a-f]{16}(:[1-9][0-9]{0,7}/[1-9][0-9]{0,7})?")
_SURROGATE = re.compile("[\ud800-\udfff]")
_SAVE_AGAIN = "Choose the JSON file that Leverline exported."


def parse_analysis(source: str | bytes | Mapping[str, Any]) -> Analysis:
    """`source` is JSON, as text or already decoded. Only format, version and formula must be given."""
    document = source if isinstance(source, Mapping) else _decode(source)
    if not isinstance(document, Mapping) or document.get("format") != FORMAT:
        raise AnalysisError(f"This is not a Leverline analysis. {_SAVE_AGAIN}")
    version = document.get("version")
    if type(version) is not int or version < 1:
        raise _wrong("version", version, "a whole number from 1")
    if version > VERSION:
        raise AnalysisError(
            f"This analysis has format version {_shown(version)}, and this Leverline reads up to version "
            f"{VERSION}. Open it with a newer Leverline."
        )
    given = _entries(document, "top level", _names(Analysis))
    named = ("weights", "id_column", "coefficient", "filter", "family", "link", "errors")
    texts: dict[str, Any] = {name: _text(given[name], name) for name in named if name in given}
    cluster = given.get("cluster")
    ways = (
        [_text(way, "cluster") for way in (cluster if isinstance(cluster, list | tuple) else [cluster])]
        if cluster is not None
        else []
    )
    try:
        choose_model(family=texts.get("family", "gaussian"), link=texts.get("link"))
        choose_covariance(texts.get("errors", "classical"), ways=len(ways))
    except ModelError as error:
        raise AnalysisError(f"In the analysis: {error}") from None
    return Analysis(
        formula=_text(given.get("formula"), "formula"),
        file=_file(given.get("file", {})),
        reading=_reading(given.get("reading", {})),
        reference={
            name: _text(level, f"reference for {name}")
            for name, level in _entries(given.get("reference", {}), "reference").items()
        },
        cluster=tuple(ways) if ways[1:] else next(iter(ways), None),
        thresholds=_thresholds(given.get("thresholds", {})),
        decisions=_decisions(given.get("decisions", []), "decision"),
        unplaced=_decisions(given.get("unplaced", []), "unplaced decision"),
        version=version,
        **texts,
    )


def _decode(source: str | bytes) -> Any:
    SIZE.check(len(source), "The analysis")
    try:
        text = source.removeprefix("\ufeff") if isinstance(source, str) else source
        return json.loads(text, object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise AnalysisError(f"The analysis is cut short or is not JSON, at {place}. {_SAVE_AGAIN}") from None
    except (ValueError, RecursionError):
        raise AnalysisError(f"The analysis cannot be read as JSON. {_SAVE_AGAIN}") from None


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    entries: dict[str, Any] = {}
    for key, value in pairs:
        if key in entries:
            raise AnalysisError(f"The analysis gives {_shown(key)} twice in one place. Remove one of them.")
        entries[key] = value
    return entries


def _file(value: Any) -> SourceFile:
    given = _entries(value, "file", _names(SourceFile))
    sha256 = given.get("sha256")
    if sha256 is not None and not re.fullmatch("[0-9a-f]{64}", _text(sha256, "file's sha256")):
        raise _wrong("file's sha256", sha256, "64 hexadecimal digits")
    return SourceFile(_text(given.get("name", ""), "file's name"), sha256)


def _reading(value: Any) -> dict[str, Any]:
    options = _entries(value, "reading")
    for name, option in options.items():
        if isinstance(option, Mapping):
            option = options[name] = _entries(option, f"reading option {name}")
        for item in option.values() if isinstance(option, dict) else [option]:
            if not isinstance(item, int) or abs(item) > ROWS.most:
                _text(item, f"reading option {name}")
    check_options(options)
    return options


def _thresholds(value: Any) -> dict[str, float]:
    given = _entries(value, "thresholds")
    for name, setting in given.items():
        if type(setting) not in (int, float) or not abs(setting) < 1e12:
            raise _wrong(f"threshold {name}", setting, "a number below a million million")
    settings_with(given)
    return {name: float(setting) for name, setting in given.items()}


def _decisions(value: Any, noun: str) -> tuple[Decision, ...]:
    items = _items(value, f"{noun}s")
    DECISIONS.check(len(items), "The analysis")
    decisions = tuple(parse_decision(item, f"{noun} {number}") for number, item in enumerate(items, 1))
    LISTED_ROWS.check(sum(len(decision.rows) for decision in decisions), "The analysis")
    for number, decision in enumerate(decisions, 1):
        if len(decision.fingerprints) != len(decision.rows):
            raise _wrong(f"fingerprints of {noun} {number}", decision.fingerprints, "one for each row")
    return decisions


def parse_decision(value: Any, place: str) -> Decision:
    """One decision, which need not have its fingerprints yet."""
    given = _entries(value, place, _names(Decision))
    action = next((known for known in ACTIONS if known == given.get("action")), None)
    if action is None:
        raise _wrong(f"action of {place}", given.get("action"), f"one of {words.listing(list(ACTIONS))}")
    rows = _items(given.get("rows", []), f"rows of {place}")
    LISTED_ROWS.check(len(rows), place.capitalize())
    for row in rows:
        if type(row) is not int or not 1 <= row <= ROWS.most:
            raise _wrong(f"row of {place}", row, "a row number, from 1")
    if len(set(rows)) < len(rows):
        raise AnalysisError(f"{place.capitalize()} lists a row twice. List each row once.")
    if bool(rows) == ("rule" in given):
        raise AnalysisError(f"{place.capitalize()} needs rows or a rule. Give one of the two.")
    for name, is_needed in (("column", action in EDITS), ("value", action == "correct")):
        if is_needed != (name in given):
            remedy = f"needs a {name}. Give one" if is_needed else f"takes no {name}. Remove it"
            raise AnalysisError(f"{place.capitalize()}: '{action}' {remedy}.")
    fingerprints = _items(given.get("fingerprints", []), f"fingerprints of {place}")
    for fingerprint in fingerprints:
        if not isinstance(fingerprint, str) or not _FINGERPRINT.fullmatch(fingerprint):
            raise _wrong(f"fingerprint of {place}", fingerprint, "as Leverline wrote it")
    overrides = given.get("overrides", True)
    if not isinstance(overrides, bool):
        raise _wrong(f"overrides of {place}", overrides, "true or false")
    texts = [name for name in ("rule", "column", "value", "reason", "means") if name in given]
    return Decision(
        action,
        rows,
        fingerprints=fingerprints,
        overrides=overrides,
        identity=_identity(given["identity"], len(rows), f"identity of {place}")
        if "identity" in given
        else None,
        **{name: _text(given[name], f"{name} of {place}") for name in texts},
    )


def _identity(value: Any, n_rows: int, place: str) -> Identity:
    given = _entries(value, place, _names(Identity))
    keys = [
        _entries(key, place, _names(RecordKey)) for key in _items(given.get("keys"), f"keys in the {place}")
    ]
    if len(keys) != n_rows:
        raise _wrong(f"keys in the {place}", keys, "one for each row")
    return Identity(
        encoding=_text(given.get("encoding"), f"encoding in the {place}"),
        id_column=_text(given["id_column"], place) if "id_column" in given else None,
        columns=tuple(_text(name, place) for name in _items(given.get("columns", []), place)),
        ignored=tuple(_text(name, place) for name in _items(given.get("ignored", []), place)),
        keys=tuple(RecordKey(*(_text(key.get(name), place) for name in _names(RecordKey))) for key in keys),
    )


def _names(record: type) -> list[str]:
    return [field.name for field in fields(record)]


def _entries(value: Any, place: str, allowed: Iterable[str] | None = None) -> dict[str, Any]:
    """An object's entries. A null counts as left out."""
    if not isinstance(value, Mapping):
        raise _wrong(place, value, "an object")
    for key in value:
        _text(key, f"key in {place}")
        if allowed is not None and key not in allowed:
            known = words.listing(list(allowed), 20)
            raise AnalysisError(f"The analysis has an unknown key {_shown(key)} ({place}). Use {known}.")
    return {key: item for key, item in value.items() if item is not None}


def _items(value: Any, place: str) -> tuple[Any, ...]:
    if not isinstance(value, list | tuple):
        raise _wrong(place, value, "a list")
    return tuple(value)


def _text(value: Any, place: str) -> str:
    if not isinstance(value, str) or _SURROGATE.search(value):
        raise _wrong(place, value, "text")
    TEXT.check(len(value), f"The {place}")
    return value


def _wrong(place: str, value: Any, wanted: str) -> AnalysisError:
    return AnalysisError(f"In the analysis, the {place} must be {wanted}, not {_shown(value)}. Correct it.")


def _shown(value: Any) -> str:
    import reprlib

    return "empty" if value is None else reprlib.repr(value)
