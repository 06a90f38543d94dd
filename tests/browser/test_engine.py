"""Calls into a running Python."""

import openpyxl
import pytest
from playwright.sync_api import expect


@pytest.fixture(scope="module")
def shared(new_module_page, serve, harness_dist):
    page = new_module_page()
    page.goto(serve(harness_dist, "/deep/path/").address + "engine.html")
    page.evaluate("engine.start('probe')")
    expect(page.locator("html")).to_have_attribute("data-engine", "ready", timeout=60_000)
    page.evaluate("document.body.append(Object.assign(document.createElement('input'), { type: 'file' }))")
    return page


@pytest.fixture
def own(page, serve, harness_dist):
    page.goto(serve(harness_dist).address + "engine.html")
    page.evaluate("engine.start('probe')")
    expect(page.locator("html")).to_have_attribute("data-engine", "ready", timeout=60_000)
    return page


def run(page, code, **names):
    return page.evaluate("(args) => outcome(engine.call('probe.run', args))", {"code": code, **names})


def call_with_chosen_file(page, name, **args):
    return page.evaluate(
        """([name, args]) => {
          const source = document.querySelector("input").files[0];
          return outcome(engine.call(name, { ...args, source }));
        }""",
        [name, args],
    )


def test_results_arrive_as_strict_json(shared):
    code = "import numpy as np; result = {'a': np.array([x, np.nan, -np.inf]), 'text': text}"
    assert run(shared, code, x=0.1, text="é 𝛽 </") == {"a": [0.1, None, "-Inf"], "text": "é 𝛽 </"}


def test_a_formula_error_keeps_its_message_and_offsets(shared):
    error = run(shared, "import leverline as ll; ll.fit('y ~ x + nope', {'x': [1, 2, 3], 'y': [1, 2, 4]})")
    assert (error["kind"], error["details"]["type"]) == ("user", "FormulaError")
    assert "nope" in error["message"]
    assert (error["details"]["start"], error["details"]["end"]) == (8, 12)


def test_progress_arrives_before_the_answer(shared):
    code = (
        "from leverline.browser.dispatch import report_progress as r; r(None, 'a'); r(0.5, 'b'); result = 3"
    )
    heard = shared.evaluate(
        """async (code) => {
          const heard = [];
          heard.push(await engine.call("probe.run", { code }, { onProgress: (step) => heard.push(step) }));
          return heard;
        }""",
        code,
    )
    assert heard == [{"fraction": None, "message": "a"}, {"fraction": 0.5, "message": "b"}, 3]


def test_parts_of_a_file_arrive_as_one_blob(shared):
    found = shared.evaluate("""async () => {
      const code = "result = iter([bytes(range(200)) * 1000] * 100)";
      const whole = await engine.call("probe.run", { code });
      return [whole instanceof Blob, whole.size, new Uint8Array(await whole.arrayBuffer()).at(-1)];
    }""")
    assert found == [True, 20_000_000, 199]


def test_calls_leave_nothing_behind(shared):
    count = "import gc, sys; gc.collect(); result = sys.getallocatedblocks()"
    calls = """async () => {
      const code = "result = b'x' * i if i % 2 else {'a': [i]}";
      for (let i = 0; i < 500; i++) await engine.call("probe.run", { code, i });
    }"""
    shared.evaluate(calls)
    before = run(shared, count)
    shared.evaluate(calls)
    assert run(shared, count) - before < 100


def test_a_large_file_is_read_from_disk_and_cannot_be_written(shared, tmp_path):
    path = tmp_path / "große Datei.csv"
    with path.open("wb") as file:
        file.write(b"start")
        file.seek(1_400_000_000)
        file.write(b"end")
    shared.set_input_files("input", path)
    code = """
import os, pyodide_js
with open(source, "rb") as file:
    ends = [file.read(5).decode(), file.seek(-3, 2), file.read().decode()]
try:
    with open(source, "r+b") as file:
        file.write(b"x")
except OSError:
    result = [os.path.basename(source), *ends, pyodide_js._module.HEAP8.length < 400e6]
"""
    found = call_with_chosen_file(shared, "probe.run", code=code)
    assert found == [path.name, "start", 1_400_000_000, "end", True]


def test_reading_in_odd_pieces_gives_the_files_bytes(shared, tmp_path):
    path = tmp_path / "counted.bin"
    path.write_bytes(bytes(range(251)) * 40_000)
    shared.set_input_files("input", path)
    code = """
with open(source, "rb", buffering=0) as file:
    pieces = b"".join(iter(lambda: file.read(70_001), b""))
    file.seek(252)
    result = [pieces == bytes(range(251)) * 40_000, list(file.read(2))]
"""
    assert call_with_chosen_file(shared, "probe.run", code=code) == [True, [1, 2]]


def test_a_file_that_has_gone_is_an_error_that_python_survives(shared, tmp_path):
    path = tmp_path / "gone.csv"
    path.write_text("x,y\n1,2\n")
    shared.set_input_files("input", path)
    assert call_with_chosen_file(shared, "parity.read_file") == {"x": ["1"], "y": ["2"]}
    path.unlink()
    error = call_with_chosen_file(shared, "parity.read_file")
    assert error["kind"] == "user"
    assert shared.evaluate("resets") == []


def test_spreadsheets_and_old_encodings_open_without_the_last_pack(shared, tmp_path):
    rows = [["Größe", "Gemüse"], [1, "Möhren und Rüben"], [2, "Grünkohl für Käufer"]]
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(tmp_path / "a.xlsx")
    for encoding in ("cp1252", "utf-16"):
        (tmp_path / f"{encoding}.csv").write_text("".join(f"{a};{b}\n" for a, b in rows), encoding=encoding)
    for path in sorted(tmp_path.iterdir()):
        shared.set_input_files("input", path)
        found = call_with_chosen_file(shared, "parity.read_file")
        assert found == {"Größe": ["1", "2"], "Gemüse": [rows[1][1], rows[2][1]]}, path.name


def test_latest_sends_the_first_and_the_newest(shared):
    found = shared.evaluate("""async () => {
      const sent = [];
      const send = latest((n) => sent.push(n) && engine.call("probe.run", { code: "result = n * n", n }));
      const answers = await Promise.all([1, 2, 3, 4].map((n) => send(n)));
      return [sent.slice(), answers, await send(5)];
    }""")
    assert found == [[1, 4], [1, None, None, 16], 25]


def test_a_bug_is_told_apart_and_logged(own, faults):
    error = run(own, "1 / 0")
    assert (error["kind"], error["details"]["type"]) == ("bug", "ZeroDivisionError")
    assert "Traceback" in faults.pop()


def test_restart_ends_an_endless_call_and_downloads_nothing(own):
    run(own, "import sys; sys.kept = 1")
    requests = []
    own.on("request", lambda request: requests.append(request.url))
    kinds = own.evaluate("""async () => {
      const code = "import leverline.browser.dispatch as d\\nd.report_progress(0)\\nwhile True: pass";
      const endless = outcome(engine.call("probe.run", { code }, { onProgress: () => engine.restart() }));
      const behind = outcome(engine.call("probe.run", { code: "" }));
      return [(await endless).kind, (await behind).kind, resets];
    }""")
    assert kinds == ["cancelled", "cancelled", ["cancelled"]]
    assert run(own, "import sys; result = hasattr(sys, 'kept')") is False
    assert [url for url in requests if url.startswith("http")] == []


def test_python_comes_back_after_running_out_of_memory_and_after_dying(own, faults):
    assert run(own, "import numpy as np; [np.empty(2**27) for _ in range(9)]")["kind"] == "crashed"
    assert run(own, "import os; os.abort()")["kind"] == "crashed"
    assert own.evaluate("resets") == ["crashed", "crashed"]
    assert run(own, "result = 1") == 1
    faults.clear()  # Pyodide logs its own death.


def test_a_second_engine_has_its_own_python_and_the_whole_library(own):
    code = "import sys, statistics, fractions, decimal, pickle, numpy as np; sys.kept = 1\n"
    code += (
        "print(np.random.default_rng(1).integers(1000), np.ma.array([1, 2]).sum(), np.fft.fft([1, 1]).real)"
    )
    found = own.evaluate("(code) => new Engine().call('examples.run', { code })", code)
    assert found == {"output": "473 3 [2. 0.]\n", "error": ""}
    assert run(own, "import sys; result = hasattr(sys, 'kept')") is False
