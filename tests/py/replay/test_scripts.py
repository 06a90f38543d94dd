"""The exported scripts are run, on the file as it was saved. Each ends by checking its own results."""

import datetime
import gzip
import io
import shutil
import zipfile

import openpyxl
import pytest

import leverline as ll
from scripts import MATCH, run_python, run_r
from support import ROOT, outside

Y = [round(3 + 0.7 * i + (i * 37 % 11) / 3, 2) for i in range(24)]
HOSTILE = 'a"b\\ `c` \'); stop("x") # {0} %s </pre>'


def lines(header, row, end="\n"):
    return end.join([header, *(row(i, y) for i, y in enumerate(Y))]) + end


def cycle(i, *cells):
    return cells[i % len(cells)]


PLAIN = lines(
    "x,z,g,h,w,flag,y",
    lambda i, y: (
        f"{i},{i * 7 % 10},{cycle(i, 'b', 'a', 'c')},{cycle(i // 2, 'u', 'v')},{i % 4},"
        f"{cycle(i * i % 7, 'TRUE', 'false', '')},{y}"
    ),
)
EUROPEAN = (
    lines(
        'sep=;\r\nBericht 2024\r\n\r\nGröße;Stadt;"Preis\r\n(€)"',
        lambda i, y: (
            ";;\r\n"
            * (i == 5)
            + f"{'k.A.' if i == 3 else f'{i},5 m'};{cycle(i, 'Köln', ' köln', 'Zürich', 'Bad  Tölz', 'n/a')};"
            f"{'offen' if i == 7 else f'{int(y)}.{i:03},50 €'}"
        ),
        "\r\n",
    )
    + "\r\nQuelle: simuliert\r\n"
)
MONEY = lines(
    "size,profit,share,y",
    lambda i, y: ",".join(
        [
            "1TB" if i == 9 else f"{i + 1}GB",
            cycle(i, f'"${i + 1},200.50"', f"(${i * i})", f"−${i}.5"),
            cycle(i, f"{i}%", f"-.{i}%", "1.5e1%"),
            "inf" if i == 4 else str(y),
        ]
    ),
)


def workbook():
    book = openpyxl.Workbook()
    book.active.append(["Notes only"])
    sheet = book.create_sheet('Da"ta')
    sheet["B2"] = "Title\non two lines"
    rows = [["g", "when", "x", "ok", "y"]]
    for i, y in enumerate(Y):
        when = datetime.datetime(2024, 1 + i % 12, 1 + i, i % 3)
        rows.append([{0: "n", 12: "s"}.get(i), when, "n/a" if i == 2 else i * i / 7, i % 3 == 0, y])
    for line, row in enumerate(rows, 4):
        for place, cell in enumerate(row, 2):
            sheet.cell(line, place, cell)
    sheet.merge_cells("B5:B16")
    sheet.merge_cells("B17:B28")
    book.save(file := io.BytesIO())
    return file.getvalue()


def zipped(members):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return file.getvalue()


def open_document():
    def text(cell):
        return f'<table:table-cell office:value-type="string"><text:p>{cell}</text:p></table:table-cell>'

    def value(kind, key, cell):
        stored = f'office:value-type="{kind}" office:{key}="{cell}"'
        return f"<table:table-cell {stored}><text:p>rounded</text:p></table:table-cell>"

    rows = [text("g") + text("when") + text("y")] + [
        text(cycle(i, "a", "b"))
        + value("date", "date-value", f"2024-02-{i + 1:02}{'T00:00:00' if i % 2 else ''}")
        + value("float", "value", y)
        for i, y in enumerate(Y)
    ]
    margin = '<table:table-cell table:number-columns-repeated="2"/>'
    body = f'<table:table-row table:number-rows-repeated="2">{margin}</table:table-row>'
    body += "".join(f"<table:table-row>{margin}{row}</table:table-row>" for row in rows)
    spaces = " ".join(
        f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("office", "table", "text")
    )
    content = (
        f'<office:document-content {spaces}><office:body><office:spreadsheet><table:table table:name="S">'
        f"{body}</table:table></office:spreadsheet></office:body></office:document-content>"
    )
    kind = "application/vnd.oasis.opendocument.spreadsheet"
    return zipped({"mimetype": kind, "META-INF/manifest.xml": "<manifest/>", "content.xml": content})


def dated(spell):
    moments = [datetime.datetime(2023, 1 + i % 12, 28 - i, i, i) for i in range(24)]
    return lines("when;y", lambda i, y: f"{spell(moments[i], i)};{y}")


def quoted(text):
    return '"' + text.replace('"', '""') + '"'


def name_of(text):
    return "`" + text.replace("\\", "\\\\").replace("`", "\\`") + "`"


def on_every_kind(rule_column):
    return [
        {"action": "exclude", "rule": f"{rule_column} > 20"},
        {"action": "set_aside", "rows": [2, 3]},
        {"action": "correct", "rows": [3], "column": rule_column, "value": "25"},
        {"action": "missing", "rule": f"9 < {rule_column} <= 11", "column": "y"},
        {"action": "keep", "rows": [11, 24]},
    ]


# name: (content, formula, settings, decisions)
OWN = {
    "kinds.csv": (PLAIN, "y ~ x + g", {"reference": {"g": "c"}, "weights": "w"}, on_every_kind("x")),
    "spared.csv": (
        PLAIN,
        "y ~ x",
        {},
        [
            {"action": "correct", "rows": [2], "column": "y", "value": "5"},
            {"action": "exclude", "rows": [4, 9]},
            {"action": "keep", "rows": [2, 3, 4], "overrides": False},
            {"action": "exclude", "rule": "0 < x < 6 and x != 1", "overrides": False},
            {"action": "correct", "rows": [9], "column": "y", "value": "1", "overrides": False},
            {"action": "missing", "rule": "x < 2", "column": "y", "overrides": False},
        ],
    ),
    "bom.csv": ("\ufeff" + PLAIN.partition("\n")[2], "column_7 ~ column_1", {}, []),
    "transforms.csv": (PLAIN, "log(y) ~ log(x) + I(1/z) + I(-z^2) + I((x > 9) + (z > 4)) + flag", {}, []),
    "interactions.csv": (PLAIN, "y ~ h:g + g + h + x:h", {"errors": "hc3"}, []),
    "no intercept.csv": (PLAIN, "y ~ 0 + g + C(w) + I(x > 5)", {"reference": {"w": "2"}, "cluster": "z"}, []),
    "aliased.csv": (PLAIN, "y ~ x + I(2 * x) + h + z:h + z", {"filter": 'h == "U"'}, []),
    "one level.csv": (PLAIN, "y ~ 0 + flag + g", {"filter": "flag"}, []),
    "mean.csv": (PLAIN, "y ~ 1", {"filter": "not (flag == TRUE and log(z) > 1) or x in (3, -1)"}, []),
    "levels.csv": (
        PLAIN,
        "y ~ x + g",
        {},
        [
            {"action": "correct", "rows": [1, 2, 9], "column": "g", "value": "New"},
            {"action": "correct", "rule": 'g == "a" and flag is not missing', "column": "g", "value": "B"},
            {"action": "correct", "rows": [4], "column": "flag", "value": "no"},
            {"action": "exclude", "rule": 'flag not in (TRUE) and g != h and g in ("c", "new")'},
            {"action": "keep", "rule": "1 > 2"},
        ],
    ),
    "powers.csv": (
        lines("year,y", lambda i, y: f"{2000 + i},{y}"),
        "y ~ year + I(year^2) + I(year^3)",
        {},
        [],
    ),
    "european.csv": (
        EUROPEAN.encode("cp1252"),
        "`Preis (€)` ~ Größe + Stadt",
        {"reference": {"Stadt": "Zürich"}, "reading": {"encoding": "cp1252"}},
        [{"action": "correct", "rows": [8], "column": "Preis (€)", "value": "9.100,25"}],
    ),
    "money.csv": (MONEY, "y ~ size + profit + share", {}, [{"action": "exclude", "rule": "profit < -400"}]),
    "wide.txt": (PLAIN.replace(",", "\t").replace("b", "ü").encode("utf-16"), "y ~ x + g", {}, []),
    "japanese.csv": (
        PLAIN.replace("b", "表").encode("cp932"),
        "y ~ g",
        {"reading": {"encoding": "cp932"}},
        [],
    ),
    "old mac.csv": (PLAIN.replace("\n", "\r"), "y ~ x", {}, on_every_kind("x")),
    "spaces.dat": (
        lines(" x  g\ty", lambda i, y: f" {i:3}  {quoted(cycle(i, 'a b', 'c'))}\t{y} "),
        "y ~ x + g",
        {},
        [],
    ),
    "packed.csv.gz": (gzip.compress(PLAIN.encode()), "y ~ x", {}, on_every_kind("x")),
    "archive.zip": (zipped({"readme.txt": "hi", "in/data.csv": PLAIN}), "y ~ x", {}, on_every_kind("x")),
    "book.xlsx": (workbook(), "y ~ g + when + x + ok", {}, on_every_kind("x")),
    "book.ods": (open_document(), "y ~ g + when", {}, [{"action": "exclude", "rows": [5]}]),
    "inches.csv": (
        lines("x,note,g,y", lambda i, y: f'{i},{quoted("a," + chr(10) * 2 + "b")},{13 + i % 3}" wide,{y}'),
        "y ~ x + g",
        {},
        on_every_kind("x"),
    ),
    "ragged.csv": (
        lines("x,z,y", lambda i, y: {4: f"{i},1,2,{y}", 8: f"{i},1"}.get(i, f"{i},{i % 5},{y}")),
        "z ~ x",
        {},
        [{"action": "exclude", "rows": [12]}],
    ),
    "thousands.csv": (
        lines("x,y", lambda i, y: f'"{i},5",{25 + (i * 250 + 1 - i % 2) / 1000:g}'),
        "y ~ x",
        {"reading": {"decimal": {"y": ","}}},
        [],
    ),
    "births.csv": (lines("born,y", lambda i, y: f"1/15/{50 + i},{y}"), "y ~ born", {}, []),
    "escaped.csv": (
        lines("g,x,y", lambda i, y: cycle(i, r'"15\", wide"', r'"a \"b\""', r'"c\\"') + f",{i},{y}"),
        "y ~ x + g",
        {},
        [],
    ),
    "escaped.txt": (
        lines('"g" "y"', lambda i, y: cycle(i, r'"15\" wide"', r'"a \"b c\""') + f" {y}"),
        "y ~ g",
        {},
        [],
    ),
    "typed.csv": (
        lines(
            "g,fee,n,y",
            lambda i, y: (
                cycle(i, "a", '"', '"') + f",{cycle(i, ' $-  ', f'${i}')},{cycle(i // 3, '１２', 5)},{y}"
            ),
        )
        + "Mean,1,1,9\nSD,1,1,1\n",
        "y ~ g + fee + n",
        {},
        [],
    ),
    "codes.csv": (lines("zip,y", lambda i, y: f"0{cycle(i, 11, 12, 99)},{y}"), "y ~ zip", {}, []),
    "days.csv": (
        dated(lambda moment, i: "soon" if i == 3 else f"{moment.day}/{moment.month}/{moment:%y}"),
        "y ~ when",
        {"filter": 'when >= 2023-02-01 and when != "2023-03-26"'},
        [{"action": "correct", "rows": [4], "column": "when", "value": "5/4/23"}],
    ),
    "moments.csv": (
        dated(
            lambda moment, i: moment.strftime(
                cycle(i, "%b %d, %Y %I:%M %p", "%Y-%m-%dT%H:%M:%S.25+02:00", "%B %Y", "%d-%b-%y", "%FT%TZ")
            )
        ),
        "y ~ when",
        {},
        [],
    ),
    "it's $(x) `y`.csv": (
        lines(
            f"{quoted(HOSTILE)},data,...,if,y",
            lambda i, y: f"{quoted(cycle(i, HOSTILE, 'é😀', 'x'))},{i},{i * i % 7},{i % 5},{y}",
        ),
        f"y ~ {name_of(HOSTILE)} + data + `...` + `if`",
        {},
        [
            {"action": "exclude", "rows": [1], "reason": '\nstop("ran")\rraise SystemExit("ran")\u2028\\'},
            {"action": "correct", "rows": [2, 3], "column": HOSTILE, "value": HOSTILE + "2"},
        ],
    ),
}
REAL = {
    "Auto.csv": ("mpg ~ horsepower + factor(origin)", "horsepower"),
    "ToyotaCorolla.csv": ("Price ~ Age_08_04 + KM + CC + Fuel_Type", "CC"),
    "GLB.Ts+dSST.csv": ("`J-D` ~ Year + DJF", "DJF"),
    "special-elections.csv": (
        "`2017-2018 Dem Margin Improvement Over Partisan Lean` ~ `Median Household Income` + Date",
        "Median Household Income",
    ),
    "laptop_price.csv": ("Price_euros ~ Ram + Weight + Inches + TypeName", "Weight"),
    "vehicles_sample.csv": ("log(price) ~ odometer + year + fuel * drive + condition", "odometer"),
    "Consumo_cerveja.csv": (
        "`Consumo de cerveja (litros)` ~ `Temperatura Maxima (C)` + Data",
        "Temperatura Maxima (C)",
    ),
}


def prepare(name, folder):
    if name in OWN:
        content, formula, settings, decisions = OWN[name]
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    else:
        shutil.copy(outside(f"files/{name}"), folder / name)
        (formula, column), settings = REAL[name], {}
        largest = sorted(value for value in ll.read_table(folder / name)[column].values if value == value)[-9]
        decisions = [
            {"action": "correct", "rows": [81], "column": column, "value": "2"},
            {"action": "set_aside", "rule": f"{name_of(column)} > {largest}"},
            {"action": "exclude", "rows": [5, 117, 137]},
            {"action": "missing", "rows": [63], "column": column},
            {"action": "keep", "rows": [5]},
        ]
    outcome = ll.analyse(folder / name, formula, **settings)
    for decision in decisions:
        outcome = outcome.decide(**decision)
    return outcome


@pytest.mark.parametrize("name", [*OWN, *REAL])
def test_r_reaches_the_same_coefficients(name, tmp_path):
    done = run_r(prepare(name, tmp_path).r_code(), tmp_path)
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.endswith(MATCH + "\n")


@pytest.mark.filterwarnings("default::RuntimeWarning")
@pytest.mark.parametrize("name", [*OWN, *REAL])
def test_python_reaches_the_same_coefficients_and_errors(name, tmp_path, monkeypatch, capsys):
    outcome = prepare(name, tmp_path)
    script = run_python(outcome.python_code(), tmp_path, monkeypatch)
    assert capsys.readouterr().out.endswith(MATCH + "\n")
    assert (script["y"].index == outcome.after.row).all()
    assert dict(script["estimates"].estimate) == pytest.approx(dict(outcome.after.coefficients), rel=1e-6)
    assert dict(script["estimates"].std_error) == pytest.approx(dict(outcome.after.std_errors), rel=1e-5)


def test_scripts_stop_on_other_data(tmp_path, monkeypatch):
    outcome = prepare("kinds.csv", tmp_path)
    (tmp_path / "kinds.csv").write_text(PLAIN.replace(f",{Y[5]}\n", f",{Y[5] + 0.01}\n"))
    with pytest.raises(SystemExit, match="differ"):
        run_python(outcome.python_code(), tmp_path, monkeypatch)
    done = run_r(outcome.r_code(), tmp_path)
    assert done.returncode == 1
    assert "differ" in done.stderr


def test_the_stored_analysis_exports_working_r(tmp_path):
    shutil.copy(file := ROOT / "tests/stored/flats.csv", tmp_path)
    assert run_r(ll.replay(file, file.with_name("flats-v1.analysis.json")).r_code(), tmp_path).returncode == 0


def test_a_file_name_never_leads_out_of_the_folder():
    saved = {
        "format": "leverline-analysis",
        "version": 1,
        "formula": "y ~ x",
        "file": {"name": "ftp://a/b.csv"},
    }
    outcome = ll.replay(PLAIN.encode(), saved)
    assert 'path <- "./b.csv"' in outcome.r_code()
    assert 'path = "./b.csv"' in outcome.python_code()


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    ("rows", "formula", "settings"),
    [
        (["1,a,2"], "y ~ 1", {}),
        (["1,a,2", "2,b,5"], "y ~ x", {"cluster": "g"}),
        (["1,a,2", "2,a,5", "3,a,4", "4,b,9"], "y ~ g", {"errors": "hc3"}),
    ],
)
def test_scripts_reach_their_check_where_standard_errors_are_undefined(
    rows, formula, settings, tmp_path, monkeypatch, capsys
):
    (tmp_path / "few.csv").write_text("\n".join(["x,g,y", *rows]))
    outcome = ll.analyse(tmp_path / "few.csv", formula, **settings)
    run_python(outcome.python_code(), tmp_path, monkeypatch)
    assert capsys.readouterr().out.endswith("match Leverline's.\n")
    assert run_r(outcome.r_code(), tmp_path).stdout.endswith("match Leverline's.\n")
