"""Files as people saved them. The right values are from R 4.2."""

import json

import numpy as np
import pytest

import leverline as ll
from leverline.tables.read import read_table
from support import outside

SPECTRUM = (
    "comma_in_quotes empty empty_crlf escaped_quotes json newlines newlines_crlf quotes_and_newlines "
    "simple simple_crlf utf8"
)


@pytest.mark.parametrize("name", SPECTRUM.split())
def test_csv_spectrum(name):
    table = read_table(outside(f"csv-spectrum/csvs/{name}.csv"))
    records = [dict(zip(table.names, one, strict=True)) for one in table.records(range(table.n_rows))]
    assert records == json.loads(outside(f"csv-spectrum/json/{name}.json").read_bytes())


MARGIN = "`2017-2018 Dem Margin Improvement Over Partisan Lean` ~ `Median Household Income`"


@pytest.mark.parametrize(
    ("file", "formula", "n", "slope", "row", "cook"),
    [
        ("Auto.csv", "mpg ~ horsepower", 392, -0.1578447, 117, 0.10045),
        ("ToyotaCorolla.csv", "Price ~ Age_08_04 + KM + CC", 1436, -151.4315, 81, 101.7),
        ("GLB.Ts+dSST.csv", "`J-D` ~ Year", 143, 0.007751157, 137, 0.078674),
        ("special-elections.csv", MARGIN, 198, -0.0001487382, 63, 0.078222),
        ("laptop_price.csv", "Price_euros ~ Ram + Weight + Inches + TypeName", 1303, 86.2623, 1067, 0.41272),
        ("vehicles_sample.csv", "price ~ odometer", 8000, 0.05283361, 5506, 0.88297),
    ],
)
def test_the_cells_give_the_fit_that_r_gives(file, formula, n, slope, row, cook):
    table = read_table(outside(f"files/{file}"))
    fit = ll.fit(formula, table)
    influence = fit.influence()
    cooks = influence.cooks_distance
    assert fit.n == n
    assert list(fit.coefficients.values())[1] == pytest.approx(slope, rel=1e-6)
    assert (influence.row[cooks.argmax()], cooks.max()) == (row, pytest.approx(cook, rel=1e-3))
    assert not [note for note in table.notes if note.needs_attention]


def test_beer_in_thousands_is_put_to_the_user_who_can_change_it():
    path, litres = outside("files/Consumo_cerveja.csv"), "Consumo de cerveja (litros)"
    table = read_table(path)
    assert table["Temperatura Media (C)"].values[0] == 27.3
    as_decimals = table[litres].values
    note = table.notes[0]
    assert (note.needs_attention, note.column, note.option) == (True, litres, "decimal")
    assert "could be 25.461 or 25461" in note.text
    changed = read_table(path, decimal={litres: ","})[litres].values
    assert (as_decimals[0], changed[0]) == (25.461, 25461)
    np.testing.assert_allclose(changed, as_decimals * 1000)
