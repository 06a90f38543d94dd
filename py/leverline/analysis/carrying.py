"""Moves an analysis to another version or reading of its file, and says what became of each decision."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from leverline import words
from leverline.analysis.applying import apply_decisions
from leverline.analysis.corrections import respelled
from leverline.analysis.document import VERSION, Analysis, Decision, SourceFile
from leverline.analysis.identity import encoding_of, for_saving, hash_of, identified
from leverline.analysis.locating import Locations, locate
from leverline.display import printable
from leverline.errors import LeverlineError
from leverline.formula.tokens import quote_name, quote_text, tokenise
from leverline.tables.table import Table


@dataclass(frozen=True, repr=False)
class Match:
    """What became of decision `number`, counted from 1. `moved` pairs old row numbers with new ones.

    `changed` does so for those of the `lost` rows whose id is there with other values. `problem` says why
    the decision cannot be carried out at all.
    """

    number: int
    decision: Decision
    same: tuple[int, ...]
    moved: tuple[tuple[int, int], ...]
    lost: tuple[int, ...]
    changed: tuple[tuple[int, int], ...] = ()
    problem: str = ""

    @property
    def text(self) -> str:
        opening = f"Decision {self.number} ({self.decision.text})"
        if self.problem:
            return f"{opening} is kept unplaced. {self.problem}"
        parts = [] if self.decision.rule is None else ["the rule will be applied afresh"]
        if self.same:
            parts.append(f"{words.count(len(self.same), 'row')} unchanged")
        if self.moved:
            parts.append(words.listing([f"row {old} is now row {new}" for old, new in self.moved], 3))
        if self.lost:
            gone = set(self.lost)
            lost = self.decision.only([at for at, row in enumerate(self.decision.rows) if row in gone])
            ids = f" ({words.listing(lost.ids, 3)})" if lost.ids else ""
            parts.append(f"no certain match for {lost.target}{ids}, kept unplaced")
        parts += [f"row {new} has the id of row {old}, but other values" for old, new in self.changed[:3]]
        return f"{opening}: {'; '.join(parts)}."

    def __repr__(self) -> str:
        return f"<{printable(self.text)}>"


@dataclass(frozen=True)
class CarriedOver:
    """`analysis` is for the new data. Decisions whose rows were not found there are among its `unplaced`."""

    analysis: Analysis
    matches: tuple[Match, ...] = ()
    reading_changes: tuple[str, ...] = ()


def carry_over(analysis: Analysis, table: Table, name: str | None = None) -> CarriedOver:
    """Looks for each decided record, and each unplaced one, in a file that is now called `name`."""
    decisions = (*analysis.decisions, *analysis.unplaced)
    sha256 = hash_of(table)
    is_same_file = analysis.file.sha256 in (None, sha256)
    locations = locate(decisions, table, analysis.reading.get("encoding"), is_same_file=is_same_file)
    file = SourceFile(name or ("" if analysis.file.is_frame else analysis.file.name), sha256)
    id_column = analysis.id_column if analysis.id_column in table else None
    carried = replace(analysis, file=file, id_column=id_column, decisions=(), unplaced=(), version=VERSION)
    placed: list[Decision] = []
    unplaced, matches = [], []
    for index, decision in enumerate(decisions):
        match, found, lost = _split(index, decision, locations)
        if found and found.value and found.means and found.column in table and not is_same_file:
            column = table[str(found.column)]
            found = replace(found, value=respelled(column, found.value, found.means, analysis.reading))
        if found and (problem := _problem(found, placed, carried, table)):
            match, found, lost = (
                Match(index + 1, decision, (), (), decision.rows, problem=problem),
                None,
                decision,
            )
        if found:
            placed.append(identified(found, carried, table))
        if lost:
            unplaced.append(lost)
        matches.append(match)
    return CarriedOver(replace(carried, decisions=tuple(placed), unplaced=tuple(unplaced)), tuple(matches))


def reread(analysis: Analysis, before: Table, reading: Mapping[str, Any], after: Table) -> CarriedOver:
    """The analysis of a file that was read as `before`, once other options for `reading` it give `after`."""
    analysis = for_saving(analysis, before)
    spellings = _new_spellings(before, after)

    def word(text: str | None) -> Any:
        return spellings.get(text or "", text)

    def code(text: str | None) -> Any:
        for token in tokenise(text or "")[::-1]:
            if text and token.text in spellings:
                quoted = (quote_text if token.kind == "text" else quote_name)(spellings[token.text])
                text = text[: token.start] + quoted + text[token.end :]
        return text

    renamed = replace(
        analysis,
        reading=reading,
        formula=code(analysis.formula),
        filter=code(analysis.filter),
        reference={code(label): word(level) for label, level in analysis.reference.items()},
        decisions=tuple(
            replace(one, rule=code(one.rule), column=word(one.column), value=word(one.value))
            for one in analysis.decisions
        ),
        cluster=tuple(map(word, analysis.cluster))
        if isinstance(analysis.cluster, tuple)
        else word(analysis.cluster),
        **{name: word(getattr(analysis, name)) for name in ("weights", "id_column", "coefficient")},
    )
    return carry_over(renamed, after)


def _new_spellings(before: Table, after: Table) -> dict[str, str]:
    """What another encoding makes of each name and cell."""
    spellings: dict[str, str] = {}
    shapes = [(table.n_rows, len(table.names)) for table in (before, after)]
    if encoding_of(before) != encoding_of(after) and shapes[0] == shapes[1]:
        cells = (
            (cell for batch in table.iter_records() for one in batch for cell in one)
            for table in (before, after)
        )
        spellings = {old.strip(): new.strip() for old, new in zip(*cells, strict=True) if old != new}
        spellings |= {old: new for old, new in zip(before.names, after.names, strict=True) if old != new}
    return spellings


def _split(
    index: int, decision: Decision, locations: Locations
) -> tuple[Match, Decision | None, Decision | None]:
    """A decision's account, the part that was found, with its new rows, and the part that was not."""
    if decision.rule is not None:
        return Match(index + 1, decision, (), (), ()), decision, None
    places: dict[int, int] = {}
    lost = []
    for at in range(len(decision.rows)):
        row = locations.found.get((index, at))
        if row is None or places.setdefault(row, at) != at:
            lost.append(at)
    pairs = [(decision.rows[at], row) for row, at in places.items()]
    match = Match(
        number=index + 1,
        decision=decision,
        same=tuple(old for old, new in pairs if old == new),
        moved=tuple((old, new) for old, new in pairs if old != new),
        lost=tuple(decision.rows[at] for at in lost),
        changed=tuple((decision.rows[at], row) for at in lost if (row := locations.changed.get((index, at)))),
    )
    return (
        match,
        replace(decision, rows=tuple(places)) if places else None,
        decision.only(lost) if lost else None,
    )


def _problem(decision: Decision, earlier: list[Decision], analysis: Analysis, table: Table) -> str:
    """Why a decision cannot be carried out on this table, as when its rule names a level that is gone."""
    # Only a correction can add a level that a later rule names.
    corrections = [one for one in earlier if one.value is not None] if decision.rule is not None else []
    try:
        apply_decisions(replace(analysis, decisions=(*corrections, decision)), table)
    except LeverlineError as error:
        return str(error.__cause__).partition("\n")[0]
    return ""
