"""Where a chart's points come from."""

from leverline.browser.dispatch import Upload
from leverline.chart import data
from leverline.errors import DataError
from leverline.formula.tokens import quote_name
from leverline.tables.read import read_table
from leverline.tables.table import Table


def catalogue() -> list[data.SceneData]:
    """Every built-in scene, the opening one first."""
    return [data.built_in(name) for name in data.BUILT_IN]


def pasted(
    text: str, formula: str | None = None, family: data.Family | None = "gaussian", credit: str = ""
) -> data.SceneData:
    return data.credited(
        data.scene_of(_read(text.encode("utf-8-sig", "replace")), formula, family=family), credit
    )


def pasted_columns(text: str, x: str, y: str) -> data.SceneData:
    return pasted(text, f"{quote_name(y)} ~ {quote_name(x)}", None)


def from_file(
    source: Upload, formula: str | None, family: data.Family = "gaussian", credit: str = ""
) -> data.SceneData:
    return data.credited(data.scene_of(_read(source), formula, family=family), credit)


def _read(source: str | bytes) -> Table:
    try:
        table = read_table(source)
        table.load(table.names)
    except DataError as error:
        if "workbench" in str(error):
            raise
        raise DataError(f"{error} The workbench has more options for reading data.") from error
    return table
