"""What the reader guessed or noticed, in a form that a page can show and change."""

from dataclasses import dataclass

MOST_ROWS_NAMED = 100


@dataclass(frozen=True)
class Choice:
    """One way to read the file. `value` is what to pass for the note's option."""

    value: str | int | bool
    label: str


@dataclass(frozen=True)
class Note:
    """One guess or finding. `needs_attention` marks those that could change a result.

    A note with an `option` is changed by passing that keyword to `read_table`: as
    `option=value`, or as `option={column: value}` when the note has a `column`.
    """

    topic: str
    text: str
    needs_attention: bool = False
    column: str | None = None
    rows: tuple[int, ...] = ()
    option: str | None = None
    value: str | int | bool | None = None
    choices: tuple[Choice, ...] = ()

    def __str__(self) -> str:
        return self.text
