"""Each kind of file with each model, every decision and every export, against statsmodels on cleaned data."""

import io
import json

import numpy as np
import pandas as pd
import polars as pl
import pyreadstat
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf

import leverline as ll
from leverline.cli import main
from scripts import MATCH, run_python, run_r


def simulated():
    rng = np.random.default_rng(3)
    z, noise = rng.normal(size=(2, 90))
    frame = pd.DataFrame({"id": np.arange(500, 590), "firm": np.repeat([*"abcdefgh", "Öl, AG"], 10), "z": z})
    frame["day"] = pd.date_range("2020-01-01", periods=90)
    frame["x"], frame["w"] = z + rng.normal(size=90), rng.integers(1, 5, 90)
    frame["y"], frame["claims"] = frame.x + noise, rng.poisson(frame.w * np.exp(frame.x / 3))
    frame["sold"] = frame.y > 0
    frame.loc[4, "x"] = np.nan
    return frame


FRAME = simulated()
SAVE = {
    "a.csv": lambda path: FRAME.to_csv(path, index=False, na_rep="NA"),
    "a.csv.gz": lambda path: FRAME.to_csv(path, index=False, sep=";", decimal=",", encoding="cp1252"),
    "a.zip": FRAME.to_csv,
    "a.xlsx": lambda path: FRAME.to_excel(path, index=False, startrow=2),
    "a.dta": lambda path: FRAME.to_stata(path, write_index=False, version=118),
    "a.sav": lambda path: pyreadstat.write_sav(FRAME.astype({"sold": int}), path),
    "a.parquet": FRAME.to_parquet,
}
FRAMES = {"pandas": FRAME, "nullable": FRAME.convert_dtypes(), "polars": pl.from_pandas(FRAME)}
KINDS = [*SAVE, *FRAMES]


def cleaned():
    frame = FRAME.astype({"sold": int})
    frame.loc[2, "x"] = 1.234
    frame.loc[frame.z > 2, "x"] = np.nan
    return (
        frame[~((frame.firm == "Öl, AG") & (frame.day > "2020-03-25")) | (frame.id == 589)].drop(10).dropna()
    )


CLEAN = cleaned()
MODELS = {
    "plain": ("y ~ x + day", {}, smf.ols("y ~ x + id", CLEAN)),
    "weighted": ("y ~ x", {"weights": "w", "errors": "hc3"}, smf.wls("y ~ x", CLEAN, weights=CLEAN.w)),
    "logistic": (
        "sold ~ x",
        {"family": "binomial"},
        smf.glm("sold ~ x", CLEAN, family=sm.families.Binomial()),
    ),
    "poisson": (
        "claims ~ x + offset(log(w))",
        {"family": "poisson"},
        smf.glm("claims ~ x", CLEAN, family=sm.families.Poisson(), exposure=CLEAN.w),
    ),
    "absorbed": ("y ~ x | firm", {"cluster": "firm"}, smf.ols("y ~ x + firm", CLEAN)),
    "instrumented": (
        "y ~ 1 | x ~ z",
        {"errors": "hc1"},
        smf.ols("y ~ x", CLEAN.assign(x=smf.ols("x ~ z", CLEAN).fit().fittedvalues)),
    ),
}


@pytest.fixture(scope="module")
def sources(tmp_path_factory):
    folder = tmp_path_factory.mktemp("kinds")
    for name, save in SAVE.items():
        save(folder / name)
    return {name: folder / name for name in SAVE} | FRAMES


def decided(source, model):
    formula, settings, _ = MODELS[model]
    return (
        ll.analyse(source, formula, **settings)
        .decide("correct", rows=[3], column="x", value=1.234, reason="A slip.")
        .decide("missing", rule="z > 2", column="x", reason="Off the scale.")
        .decide("set_aside", rule='firm == "Öl, AG" and day > 2020-03-25', reason="After the merger.")
        .decide("keep", rows=[90], reason="Checked.")
        .decide("exclude", rows=[11], reason="A test record.")
    )


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("kind", KINDS)
def test_the_decided_fit_its_rows_and_its_python_script(kind, model, sources, tmp_path, monkeypatch):
    outcome = decided(sources[kind], model)
    assert outcome.after.coefficients["x"] == pytest.approx(MODELS[model][2].fit().params["x"], rel=1e-7)
    outcome.write_annotated(file := io.StringIO(newline=""))
    rows = pd.read_csv(io.StringIO(file.getvalue()))
    assert rows.id[rows.status == "used"].tolist() == CLEAN.id.tolist()
    folder = tmp_path if kind in FRAMES else sources[kind].parent
    outcome.write_data(folder / "leverline-data.csv")
    assert len(run_python(outcome.python_code(), folder, monkeypatch)["y"]) == len(CLEAN)


@pytest.mark.parametrize(("kind", "model"), list(zip(list(SAVE)[:-1], MODELS, strict=True)))
def test_the_command_writes_a_report_and_an_r_script(kind, model, sources, monkeypatch, capsys):
    outcome, folder = decided(sources[kind], model), sources[kind].parent
    monkeypatch.chdir(folder)
    (folder / "saved.json").write_text(outcome.to_json(), encoding="utf-8")
    assert main(["report", kind, "saved.json", "-o", "out.html", "--r", "out.R", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["n"] == len(CLEAN)
    assert "After the merger." in (folder / "out.html").read_text(encoding="utf-8")
    assert MATCH in run_r((folder / "out.R").read_text(encoding="utf-8"), folder).stdout


@pytest.mark.parametrize("kind", KINDS)
def test_decisions_follow_their_records_into_every_other_kind(kind, sources):
    saved = decided(sources[kind], "plain").to_json()
    for source in sources.values():
        fit = ll.replay(source, saved, carry_over=True).after
        assert (fit.row.tolist(), fit.table["x"].values[2]) == ((CLEAN.index + 1).tolist(), 1.234)


def test_a_correction_keeps_its_meaning_in_a_file_with_other_conventions():
    english = b"x,day,y\n1.5,01/20/2024,1\n2.5,01/21/2024,3\n9.5,01/22/2024,2\n4.5,01/25/2024,5\n"
    german = b"x;day;y\n1,5;20.01.2024;1\n2,5;21.01.2024;3\n9,5;22.01.2024;2\n4,5;25.01.2024;5\n"
    outcome = ll.analyse(english, "y ~ x").decide("correct", rule="y == 2", column="x", value="1,250")
    outcome = outcome.decide("correct", rule="y == 2", column="day", value="02/03/2024")
    table = ll.replay(german, outcome.to_json(), carry_over=True).after.table
    assert (table["x"].values[2], table["day"].text(2)) == (1250, "2024-02-03")


def test_an_analysis_of_a_model_with_weights_of_its_own_replays_on_that_model():
    fit = ll.from_model(smf.wls("y ~ x", CLEAN, weights=1 / CLEAN.w).fit())
    saved = ll.analyse(fit).decide("exclude", rows=[1]).to_json()
    expected = smf.wls("y ~ x", CLEAN[1:], weights=1 / CLEAN.w[1:]).fit().params["x"]
    assert ll.replay(fit, saved).after.coefficients["x"] == pytest.approx(expected)


@pytest.mark.parametrize(
    "formula",
    ["y ~ factor(log1p(w))", "y ~ i(exp(w / 3)) | firm", "y ~ I(abs(x)^sold)", "y ~ x + offset(log(9))"],
)
def test_scripts_agree_where_the_languages_compute_differently(formula, sources, monkeypatch):
    outcome, folder = ll.analyse(sources["a.csv"], formula), sources["a.csv"].parent
    assert MATCH in run_r(outcome.r_code(), folder).stdout
    assert len(run_python(outcome.python_code(), folder, monkeypatch)["y"]) == outcome.after.n


@pytest.mark.parametrize(
    "rule",
    [
        "x.isna()",
        "x.notna() & (z > 0)",
        "firm.isin(['a', 'c'])",
        "w.isin([2])",
        "z.abs() > 1",
        "w.between(2, 3)",
    ],
)
def test_rules_take_the_methods_of_a_pandas_column(rule):
    assert ll.fit("y ~ z", FRAME, exclude=rule).n == len(FRAME) - len(FRAME.query(rule, engine="python"))


@pytest.mark.parametrize("formula", ["y ~ x + factor(family)", "y ~ x | family"])
def test_an_id_with_a_letter_among_numbered_ones_is_a_level(formula, tmp_path, monkeypatch):
    frame = CLEAN.assign(family=(CLEAN.id // 5).astype(str).replace("103", "102A"))
    frame.to_csv(path := tmp_path / "families.csv", index=False)
    outcome = ll.analyse(path, formula)
    assert outcome.after.coefficients["x"] == pytest.approx(
        smf.ols("y ~ x + family", frame).fit().params["x"]
    )
    assert "unreadable" not in [group.reason for group in outcome.after.left_out]
    assert MATCH in run_r(outcome.r_code(), tmp_path).stdout
    assert len(run_python(outcome.python_code(), tmp_path, monkeypatch)["y"]) == outcome.after.n


@pytest.mark.parametrize("form", ["%m/%d/%Y", "%d.%m.%Y"])
def test_decisions_survive_a_spreadsheet_that_writes_the_dates_its_own_way(form, sources):
    saved = decided(sources["a.csv"], "plain").to_json()
    resaved = FRAME[::-1].to_csv(index=False, date_format=form).encode()
    fit = ll.replay(resaved, saved, carry_over=True).after
    assert fit.table["id"].values[fit.row - 1].tolist() == CLEAN.id.tolist()[::-1]
