"""`leverline embed`. The browser tests open what it prints."""

import csv
import math
from html.parser import HTMLParser

import pytest

from leverline.cli import main
from leverline.seeded import Stream
from links import state_in
from support import DATASETS

HILLS = str(DATASETS / "hills.csv")


@pytest.fixture
def embed(capsys):
    def run(*arguments, status=0):
        assert main(["embed", *map(str, arguments)]) == status
        return capsys.readouterr()

    return run


def tags(html):
    found = []
    parser = HTMLParser()
    parser.handle_starttag = lambda name, attributes: found.append((name, dict(attributes)))
    parser.feed(html)
    return found


def test_the_snippet_holds_the_points_exactly_and_selects_the_most_influential(embed):
    with open(HILLS, encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    state = state_in(embed(HILLS, "time ~ dist", "--id", "race", "--credit", "Atkinson").out)
    assert state["x"] == [float(row["dist"]) for row in rows]
    assert state["y"] == [float(row["time"]) for row in rows]
    assert state["names"] == [row["race"] for row in rows]
    assert state["names"][state["selected"]] == "Lairig Ghru"
    assert (state["x_label"], state["y_label"], state["credit"]) == ("dist", "time", "Atkinson")


def test_no_other_column_is_published_and_left_out_rows_are_reported(embed, tmp_path):
    file = tmp_path / "secret-study.csv"
    file.write_text("patient,dose,gain,secret\nAda,1,2,1\nBo,2,,2\nCy,4,5,3\nDi,8,9,4\nEd,9,7,secret\n")
    printed = embed(file, "gain ~ log(dose)")
    state = state_in(printed.out)
    assert state["x"] == pytest.approx([math.log(dose) for dose in (1, 4, 8, 9)])
    assert state["names"] == ["Row 1", "Row 3", "Row 4", "Row 5"]
    assert "gain" in state["credit"] and state["credit"] in printed.err
    assert not any(word in f"{state}{printed.out}" for word in ("Ada", "patient", "secret"))
    assert "contains the data of 4 points" in printed.err


def test_without_a_site_the_snippet_is_relative_and_says_so(embed):
    printed = embed(HILLS, "time ~ dist")
    assert tags(printed.out)[0][1]["src"].startswith("embed.html#chart=1.")
    assert "No --site" in printed.err


@pytest.mark.parametrize(
    ("given", "folder"),
    [
        ("https://example.org", "https://example.org/"),
        ("https://example.org/lever", "https://example.org/lever/"),
        ("https://example.org/lever/index.html?a=1#step", "https://example.org/lever/"),
        ("example.org/lever", "https://example.org/lever/"),
        ("/leverline", "/leverline/"),
        ("../leverline/", "../leverline/"),
        ("leverline", "leverline/"),
        ("embed.html", "./"),
    ],
)
def test_the_site_may_be_given_as_any_of_its_pages(embed, given, folder):
    printed = embed(HILLS, "time ~ dist", "--site", given, "--as", "script", "--theme", "dark")
    (_, script), (name, element), _, (_, fallback), _ = tags(printed.out)
    assert fallback["href"].startswith(f"{folder}embed.html#chart=1.")
    assert (script["src"], name, element["theme"]) == (f"{folder}embed.js", "leverline-chart", "dark")
    assert "No --site" not in printed.err


def test_text_stays_text_in_html_and_in_a_blogs_templates(embed):
    title = '"><img src=x onerror=alert(1)> {{ site.key }} {% raw %} [gallery] `r 1` &amp;\n\nnext'
    printed = embed(HILLS, "time ~ dist", "--title", title).out
    ((name, attributes),) = tags(printed)
    assert (name, attributes["title"]) == ("iframe", f"Interactive chart: {title}")
    assert not set("{}[]`\n") & set(printed.strip())


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["time ~ dist + climb"], "one predictor"),
        (["time ~ dist - 1"], "an intercept"),
        (["time ~ dits"], "dist"),
        (["time ~ dist", "--id", "nmae"], "nmae"),
        (["time ~ dist", "--site", "javascript:alert(1)"], "not a site's address"),
        (["time ~ dist", "--site", "https://["], "not a site's address"),
    ],
)
def test_a_mistake_is_named_and_nothing_is_printed(embed, arguments, message):
    printed = embed(HILLS, *arguments, status=2)
    assert message in printed.err and not printed.out


def test_the_largest_chart_fits_in_a_link_and_what_the_page_would_refuse_is_refused(embed, tmp_path):
    file = tmp_path / "many.csv"
    x, y = Stream(1).normal(5000).tolist(), Stream(2).normal(5000).tolist()
    lines = [f"{a!r},{b!r},point {a!r},{'long' * 110}\n" for a, b in zip(x, y, strict=True)]
    file.write_text("x,y,name,story\n" + "".join(lines))
    assert state_in(embed(file, "y ~ x", "--id", "name").out)["y"] == y
    assert "too large for a link" in embed(file, "y ~ x", "--id", "story", status=2).err
    file.write_text("x,y,name,story\n" + "".join(lines) + lines[0])
    assert "5,001 rows" in embed(file, "y ~ x", status=2).err


def test_a_yes_no_outcome_is_embedded_as_zeros_and_ones(embed, tmp_path):
    file = tmp_path / "trial.csv"
    file.write_text("dose,cured\n1,no\n2,yes\n3,no\n4,yes\n")
    state = state_in(embed(file, "cured ~ dose", "--family", "binomial").out)
    assert (state["family"], state["y"]) == ("binomial", [0, 1, 0, 1])
    assert "neither 0 nor 1" in embed(HILLS, "time ~ dist", "--family", "binomial", status=2).err


def test_the_credit_ends_before_the_rows_left_out_begin(embed, tmp_path):
    (tmp_path / "gaps.csv").write_text("x,y\n1,2\n2,\n3,5\n4,4\n")
    state = state_in(embed(tmp_path / "gaps.csv", "y ~ x", "--credit", "Survey of 1979").out)
    assert state["credit"].startswith("Survey of 1979. 1 row left out")
