"""The main chart on real Pyodide, against plain refits of the points that it shows."""

import numpy as np
import pytest
from charts import Chart, by_refitting, swipe
from playwright.sync_api import expect

PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}


def opened(page, site):
    page.goto(site)
    page.wait_for_selector("html[data-engine=ready]")
    return Chart(page.locator("[data-chart=main]"))


@pytest.fixture(scope="module")
def shared(new_module_page, site):
    return opened(new_module_page(), site)


@pytest.fixture
def chart(shared):
    shared.menu.select_option(index=0)
    shared.press("Reset")
    shared.settle()
    return shared


def assert_readouts_are_right(chart):
    chart.settle()
    for name, expected in by_refitting(*chart.points()).items():
        assert chart.readout(name) == pytest.approx(expected, rel=1e-7, abs=1e-9), name


def verdict(chart):
    return chart.root.locator(".verdict")


def test_a_mouse_drag_moves_the_point_and_every_readout_follows(chart):
    chart.drag_to(16, 40)
    assert chart.spot() == pytest.approx((16, 40), abs=0.2)
    assert_readouts_are_right(chart)


def test_the_lines_are_drawn_where_the_readouts_say(chart):
    chart.drag_to(15, 0)
    chart.settle()
    origin = chart.root.locator(".plot-area").bounding_box()
    for line, suffix in (("with", ""), ("without", "-without")):
        drawn = chart.root.locator(f"[data-line={line}]")
        x1, y1, x2, y2 = (float(drawn.get_attribute(name)) for name in ("x1", "y1", "x2", "y2"))
        for x in (2, 12):
            left, top = chart.pixel(
                x, chart.readout(f"intercept{suffix}") + chart.readout(f"slope{suffix}") * x
            )
            assert np.interp(left - origin["x"], [x1, x2], [y1, y2]) == pytest.approx(
                top - origin["y"], abs=0.5
            )


def test_an_outlier_at_the_mean_of_x_leaves_the_slope_and_the_same_height_at_the_edge_moves_it(chart):
    chart.type_spot(5.5, 50)
    assert chart.readout("slope") == pytest.approx(chart.readout("slope-without"), abs=1e-9)
    expect(verdict(chart)).to_contain_text("Outlier.")
    chart.drag_to(10, 50)
    assert_readouts_are_right(chart)
    assert chart.readout("slope") > chart.readout("slope-without") + 0.4
    expect(verdict(chart)).to_contain_text("Influential.")


def test_any_point_can_be_grabbed_without_a_jump_and_a_click_only_selects(chart):
    x, y, _ = chart.points()
    left, top = chart.pixel(x[0], y[0])
    chart.page.mouse.click(left - 12, top + 8)
    assert chart.points()[2] == 0
    assert chart.spot() == (x[0], y[0])
    chart.page.mouse.down()
    chart.page.mouse.move(left - 12, top - 92, steps=3)
    chart.page.mouse.up()
    assert chart.pixel(*chart.spot()) == pytest.approx((left, top - 100), abs=1)
    assert_readouts_are_right(chart)


def test_the_secondary_button_does_not_drag_and_escape_cancels(chart):
    start = chart.spot()
    chart.page.mouse.move(*chart.pixel(*start))
    chart.page.mouse.down(button="right")
    chart.page.mouse.move(*chart.pixel(3, 40))
    chart.page.mouse.up(button="right")
    assert chart.spot() == start
    chart.drag_to(3, 40, release=False)
    assert chart.spot() != start
    chart.page.keyboard.press("Escape")
    chart.page.mouse.move(*chart.pixel(4, 30))
    chart.page.mouse.up()
    assert chart.spot() == start


def test_the_keyboard_moves_selects_and_cancels(chart):
    x, y = chart.spot()
    chart.handle.focus()
    for key in ("ArrowUp", "Shift+ArrowUp", "ArrowLeft"):
        chart.page.keyboard.press(key)
    assert chart.spot() == pytest.approx((x - 0.2, y + 11))
    assert_readouts_are_right(chart)
    expect(chart.root.locator("[aria-live]")).to_contain_text(verdict(chart).inner_text())
    chart.page.keyboard.press("Escape")
    assert chart.spot() == (x, y)
    chart.page.keyboard.press("PageUp")
    assert chart.points()[2] == 23
    expect(chart.handle).to_be_focused()
    assert_readouts_are_right(chart)


def test_a_finger_drags_a_point_without_scrolling_and_scrolls_elsewhere(new_page, site):
    chart = opened(new_page(**PHONE), site)
    left, top = chart.pixel(*chart.spot())
    swipe(chart.page, (left + 15, top + 10), np.add(chart.pixel(15, 45), (15, 10)).tolist())
    assert chart.spot() == pytest.approx((15, 45), abs=0.6)
    assert chart.page.evaluate("scrollY") == 0
    assert_readouts_are_right(chart)
    x, y, _ = chart.points()
    swipe(chart.page, chart.pixel(x[0], y[0]), chart.pixel(2, 40))
    assert chart.spot() == pytest.approx((2, 40), abs=0.6)
    swipe(chart.page, chart.pixel(17, -18), chart.pixel(17, 20))
    assert chart.page.evaluate("scrollY") > 0


@pytest.mark.parametrize("screen", [PHONE, {"viewport": {"width": 1280, "height": 660}}])
def test_chart_and_readouts_are_on_the_first_screen_without_javascript(new_page, site, screen):
    page = new_page(java_script_enabled=False, **screen)
    page.goto(site)
    main = page.locator("[data-chart=main]")
    assert main.locator("[data-point]").count() == 25
    for part in (".plot", ".key-numbers", ".verdict"):
        box = main.locator(part).bounding_box()
        assert box["y"] + box["height"] <= screen["viewport"]["height"], part
    for name, expected in by_refitting(*Chart(main).points()).items():
        assert Chart(main).readout(name) == pytest.approx(expected)


def test_points_are_added_cloned_and_removed_and_each_step_undoes(chart):
    counts = []
    for button in ("Clone", "Add", "Remove", "Undo", "Undo", "Undo", "Redo", "Reset"):
        chart.press(button)
        assert_readouts_are_right(chart)
        counts.append(len(chart.points()[0]))
    assert counts == [26, 27, 26, 27, 26, 25, 26, 25]
    chart.page.mouse.dblclick(*chart.pixel(3, 45))
    assert chart.spot() == pytest.approx((3, 45), abs=0.2)
    chart.drag_to(8, -10)
    chart.page.keyboard.press("Control+z")
    assert chart.spot() == pytest.approx((3, 45), abs=0.2)


def test_zooming_out_reaches_extreme_leverage(chart):
    for _ in range(4):
        chart.press("Zoom out")
    chart.drag_to(150, 0)
    assert_readouts_are_right(chart)
    assert chart.readout("leverage") > 0.98


def test_palm_beach_has_a_cooks_distance_of_2_23(chart):
    chart.menu.select_option(label="Florida, 2000 election")
    assert_readouts_are_right(chart)
    expect(chart.root.locator("[data-readout=cooks-distance]")).to_have_text("2.23")
    expect(chart.root.locator(".plot")).to_contain_text("Palm Beach")
    expect(chart.root).to_contain_text("Adams and Fastnow")


def test_pasted_columns_are_plotted_and_their_text_stays_text(chart):
    chart.paste("just words")
    expect(chart.root.get_by_role("alert")).to_be_visible()
    chart.press("Close")
    chart.paste("<b>hours</b>\tscore\n1\t52,5\n2\t61\n3\t64\n4\t80\n9\t70\n")
    expect(chart.root.locator(".plot")).to_contain_text("<b>hours</b>")
    assert chart.points()[1].tolist() == [52.5, 61, 64, 80, 70]
    assert_readouts_are_right(chart)


def test_undefined_states_are_explained_and_never_show_nan(chart):
    def check(words):
        expect(verdict(chart)).to_contain_text(words)
        assert "NaN" not in chart.root.inner_html()

    chart.menu.select_option(label="Anscombe’s quartet, set 4")
    for switch in chart.switches():
        switch.check()
    check("Leverage 1.")
    chart.type_spot(8, 12)
    check("same x")
    chart.paste("1\t2\n2\t4\n3\t6\n")
    check("Perfect fit.")
    chart.press("Remove")
    check("Two points.")
    chart.press("Remove")
    check("One point")
    for switch in chart.switches()[2:]:
        switch.uncheck()


def test_layers_switch_and_resistant_fits_follow_a_drag(chart):
    for label, layer in (("Residuals", "residuals"), ("Squares", "squares"), ("Confidence band", "band")):
        expect(chart.root.locator(f"[data-layer={layer}]")).to_have_count(0)
        chart.switch(label).check()
        expect(chart.root.locator(f"[data-layer={layer}]")).to_be_visible()
    for label in ("Size by", "Huber", "MM", "Theil-Sen"):
        chart.switch(label).check()
    chart.type_spot(60, 5)
    assert float(chart.handle.get_attribute("r")) > 15
    assert chart.readout("slope-huber") < 0.3
    assert chart.readout("slope-mm") == pytest.approx(chart.readout("slope-without"), abs=0.1)
    x, y, _ = chart.points()
    first, second = np.triu_indices(len(x), 1)
    pairwise = (y[second] - y[first]) / (x[second] - x[first])
    assert chart.readout("slope-theil-sen") == pytest.approx(np.median(pairwise))


def test_the_map_shows_the_cooks_distance_that_a_drag_then_finds(chart):
    chart.switch("Influence map").check()
    expected_coats = []
    for spot in ((5.5, 17), (5.5, 45), (12, 45), (18, -15)):
        coats = chart.root.locator(".region-cook").evaluate_all(
            """(regions, [x, y]) => regions.filter(region => region.isPointInFill(
                new DOMPoint(x, y).matrixTransform(region.getScreenCTM().inverse()))).length""",
            chart.pixel(*spot),
        )
        chart.type_spot(*spot)
        distance = by_refitting(*chart.points())["cooks-distance"]
        expected_coats.append(sum(distance > level for level in (0.1, 0.25, 0.5, 1, 2, 4, 8, 16, 32)))
        assert coats == expected_coats[-1]
    assert len(set(expected_coats)) == 4


def test_a_line_is_guessed_and_then_revealed(chart):
    chart.press("Guess the line")
    expect(chart.root.locator("[data-line=with]")).to_have_count(0)
    expect(chart.root.locator("[data-readout=slope]")).to_have_text("–")
    box = chart.root.locator(".plot-area").bounding_box()
    chart.page.mouse.move(box["x"] + 0.25 * box["width"], box["y"] + 0.9 * box["height"])
    chart.page.mouse.down()
    chart.page.mouse.move(box["x"] + 0.75 * box["width"], box["y"] + 0.4 * box["height"], steps=3)
    chart.page.mouse.up()
    chart.press("Reveal")
    # Half of the view's 74 up, over half of its 20 across.
    expect(verdict(chart)).to_contain_text("Your slope is 3.7")
    expect(chart.root.locator("[data-line=with], [data-line=guess]")).to_have_count(2)


def test_a_figure_goes_full_screen_and_saves_as_svg_and_png(chart):
    chart.press("Full screen")
    expect(chart.root.locator("[data-presenting]")).to_be_visible()
    chart.press("Leave full screen")
    expect(chart.root.locator("[data-presenting]")).to_have_count(0)
    with chart.page.expect_download() as saved:
        chart.press("Save SVG")
    picture = saved.value.path().read_text(encoding="utf-8")
    assert "with this point" in picture
    assert picture.count("<circle") >= 25
    assert "var(" not in picture
    with chart.page.expect_download() as saved:
        chart.press("Save PNG")
    header = saved.value.path().read_bytes()[:24]
    assert header.startswith(b"\x89PNG")
    assert int.from_bytes(header[16:20]) >= 2000


def test_the_preview_is_within_a_pixel_and_python_takes_over_without_a_jump(new_page, site):
    page = new_page(viewport={"width": 1920, "height": 1080})
    held = []
    page.route("**/*.gzip", lambda route: held.append(route))
    page.route("**/*.brotli", lambda route: held.append(route))
    page.goto(site)
    chart = Chart(page.locator("[data-chart=main]"))
    page.wait_for_function("!document.querySelector('[data-handle]').getAttribute('cx').includes('%')")

    def drawn():
        line = chart.root.locator("[data-line=with]")
        return np.array([float(line.get_attribute(name)) for name in ("x1", "y1", "x2", "y2")])

    origin = chart.root.locator(".plot-area").bounding_box()
    for spot in np.random.default_rng(0).uniform((-0.9, -21), (18.9, 51), (12, 2)):
        chart.drag_to(*spot)
        expect(verdict(chart)).to_contain_text("Preview.")
        assert chart.root.locator("[data-readout=slope]").get_attribute("data-value") == ""
        line, ends = np.polyfit(*chart.points()[:2], 1), drawn()
        for x in (-1, 19):
            left, top = chart.pixel(x, np.polyval(line, x))
            previewed = np.polyval(np.polyfit(ends[::2], ends[1::2], 1), left - origin["x"])
            assert previewed == pytest.approx(top - origin["y"], abs=1)
    assert held
    for route in held:
        route.continue_()
    page.unroute_all()
    assert_readouts_are_right(chart)
    assert drawn() == pytest.approx(ends, abs=1)


def test_a_wider_table_asks_which_two_columns_to_plot(chart):
    chart.paste("age\tbody mass\theight\n30\t61\t160\n41\t75\t172\n52\t70\t181\n47\t90\t185")
    chart.root.get_by_label("Column for x").select_option("height")
    chart.root.get_by_label("Column for y").select_option("body mass")
    chart.press("Plot them")
    expect(chart.root.locator("[data-point]")).to_have_count(4)
    x, y, _ = chart.points()
    assert (list(x), list(y)) == ([160, 172, 181, 185], [61, 75, 70, 90])
