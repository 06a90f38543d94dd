"""What goes into which pack, on a small made-up package and the real Pyodide."""

import pytest

from sitebuild.imports import ImportGraph
from sitebuild.project import BuildError
from sitebuild.trimming import split_into_packs

PACKAGE = {
    "leverline/__init__.py": b"TYPE_CHECKING = False\nif TYPE_CHECKING:\n    from leverline.big import fit",
    "leverline/big.py": b"import numpy as np\ndef fit(x):\n    import difflib\n    return np.unique(x)",
    "leverline/small.py": b"import numpy as np\ndef total(x):\n    import colorsys\n    return np.sum(x)",
    "leverline/unused.py": b"import smtplib",
    "leverline/data/__init__.py": b"def read():\n    import chardet",
    "leverline/data/rows.csv": b"x,y",
    "leverline/browser/__init__.py": b"",
    "leverline/browser/dispatch.py": b"",
    "leverline/browser/scene.py": b"from leverline import small",
    "leverline/browser/bench.py": b"from leverline import fit",
    "leverline/browser/paste.py": b"from leverline.data import read",
}


@pytest.fixture(scope="module")
def packing():
    return split_into_packs(PACKAGE)


def home(packing, *paths):
    return [name for name, files in packing.packs.items() for path in paths if path in files]


def test_a_lazy_export_counts_only_for_those_who_use_it():
    graph = ImportGraph(PACKAGE | {"leverline/all.py": b"import leverline as ll"})
    assert "leverline.big" not in graph.dependencies("leverline.browser.scene").modules
    assert "leverline.big" in graph.dependencies("leverline.browser.bench").modules
    assert "leverline.big" in graph.dependencies("leverline.all").modules


def test_imports_inside_functions_ship_with_their_module(packing):
    assert home(packing, "leverline/small.pyc") == ["chart"]
    assert home(packing, "colorsys.pyc") == ["numpy"]
    assert home(packing, "leverline/big.pyc", "difflib.pyc", "leverline/data/rows.csv") == ["package"] * 3


def test_what_numpy_imports_on_call_ships_too(packing):
    assert home(packing, "numpy/ma/core.pyc") == ["package"]


def test_the_rest_waits_for_the_examples(packing):
    assert home(packing, "leverline/unused.pyc") == []
    assert home(packing, "statistics.py", "numpy/random/__init__.py", "logging/config.py") == ["rest"] * 3
    assert home(packing, "smtplib.py", "multiprocessing/pool.py") == []
    assert [packing.needs[name] for name in ("scene", "bench", "paste")] == [
        [],
        ["package"],
        ["package", "chardet"],
    ]


def test_an_import_that_the_browser_lacks_stops_the_build(capfd):
    with pytest.raises(BuildError):
        split_into_packs(PACKAGE | {"leverline/small.py": b"def total():\n    import scipy"})
    assert "No module named 'scipy'" in capfd.readouterr().err
