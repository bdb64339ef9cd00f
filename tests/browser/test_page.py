"""``cvxsvm play``, used as an instructor would use it."""

import json
import re
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from driving import Playground, numbers
from matplotlib.image import imread
from playwright.sync_api import expect

from cvxsvm import SVM, full_path, optimum, smo
from cvxsvm.app.cli import main
from cvxsvm.app.play.scene import presets
from cvxsvm.kernels import RBF, Polynomial

FIRST = next(iter(presets().values())).svm()
PLAY = ["cvxsvm", "play", "--no-browser"]


@pytest.fixture(scope="module")
def address(serve, tmp_path_factory):
    with serve(tmp_path_factory.mktemp("page"), *PLAY) as (_, found):
        yield found


@pytest.fixture
def play(tab, address):
    return Playground(tab(address))


def with_point(svm, row, x):
    X = svm.X.copy()
    X[row] = x
    return svm.replace(X=X)


def assert_near(play, svm):
    """It shows the optimum of this SVM, but for where a pixel put each point."""
    found = play.exported()
    np.testing.assert_allclose(found.X, svm.X, atol=0.03)
    play.assert_shows(svm.replace(X=found.X))


def centre(locator):
    box = locator.bounding_box()
    return np.array([box["x"] + box["width"] / 2, box["y"] + box["height"] / 2])


def swipe(play, start, end):
    screen = play.page.context.new_cdp_session(play.page)
    first, *rest = ([{"x": x, "y": y}] for x, y in np.linspace(play.at(start), play.at(end), 6))
    for kind, touches in [("Start", first), *(("Move", one) for one in rest), ("End", [])]:
        screen.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": touches})


def open_points(play, folder, X, names=("no", "yes"), y=FIRST.y):
    rows = [f"{u!r},{v!r},{names[int(k > 0)]}" for (u, v), k in zip(X.tolist(), y, strict=True)]
    (folder / "points.csv").write_text("\n".join(["first,second,label", *rows]))
    play["#file"].set_input_files(folder / "points.csv")
    expect(play["#picture"]).to_contain_text("second")


def asks_for(C):
    return lambda request: f'"C":{C},' in (request.post_data or "")


def type_in(play, selector, text):
    play.page.evaluate("new Promise(requestAnimationFrame)")  # which draws the last entry
    play[selector].fill(text)
    play[selector].press("Enter")


@pytest.mark.parametrize(("width", "height"), [(1280, 720), (1920, 1080)])
def test_each_preset_shows_its_optimum_and_fits_the_screen(tab, address, width, height):
    play = Playground(tab(address, width, height))
    for title, scene in presets().items():
        play["#presets"].select_option(label=title)
        if title != "No line separates them":
            play.assert_shows(scene.svm())
        size = "[document.documentElement.scrollWidth, document.documentElement.scrollHeight]"
        assert play.settle().page.evaluate(size) == [width, height]


def test_the_mouse_drags_adds_flips_and_deletes_and_each_is_undone(play):
    play.drag(FIRST.X[7], [-2, 1])
    dragged = with_point(FIRST, 7, [-2, 1])
    assert_near(play, dragged)
    play.page.mouse.click(*play.at([1, -2.5]))
    added = SVM([*dragged.X, [1, -2.5]], [*FIRST.y, 1])
    assert_near(play, added)
    play.page.mouse.dblclick(*play.at([1, -2.5]))
    flipped = added.replace(y=[*FIRST.y, -1])
    assert_near(play, flipped)
    play.page.mouse.click(*play.at(FIRST.X[2]))
    play["#delete"].click()
    assert_near(play, SVM(np.delete(flipped.X, 2, 0), np.delete(flipped.y, 2)))
    for before in (flipped, added, dragged, FIRST):
        play["#undo"].click()
        assert_near(play, before)
    play["#redo"].click()
    assert_near(play, dragged)


def test_the_keyboard_does_the_same(play):
    play["#fit"].press("Tab")
    expect(play["#hint"]).to_contain_text("Arrows")
    step = 10 / (play.at([1, 0])[0] - play.at([0, 0])[0])
    for key in ["p", "ArrowRight", "ArrowRight", "ArrowUp", "n", "f", "n", "Delete"]:
        play.page.keyboard.press(key)
    X = with_point(FIRST, -1, FIRST.X[-1] + [2 * step, step]).X
    assert_near(play, SVM(np.delete(X, 1, 0), [1, *FIRST.y[2:]]))
    play["#picture"].press("a")
    assert len(play.table()["y"]) == len(X)
    for _ in range(6):
        play.page.keyboard.press("Control+z")
    play.assert_shows(FIRST)
    play.page.keyboard.press("Tab")
    expect(play["#C-number"]).to_be_focused()


def test_a_finger_does_the_same(tab, address):
    play = Playground(tab(address, has_touch=True))
    swipe(play, FIRST.X[7], [-2, 1])
    play["#adding [value='-1']"].tap()
    play.page.touchscreen.tap(*play.at([1, -2.5]))
    expect(play["#hint"]).to_contain_text("Point 18")
    svm = SVM([*with_point(FIRST, 7, [-2, 1]).X, [1, -2.5]], [*FIRST.y, -1])
    assert_near(play, svm)
    play["#flip"].tap()
    assert_near(play, svm.replace(y=[*FIRST.y, 1]))


def test_the_slider_marks_the_breakpoints_and_ends_at_the_hard_margin(play):
    bends = full_path(FIRST, max_C=1000).breakpoints
    expect(play["#bends"]).to_have_text(f"{len(bends)} breakpoints")
    marks = [numbers(line.get_attribute("x1"))[0] for line in play["#C-marks line"].all()]
    one, ten = (
        numbers(play[f"#C-marks text:text-is('{C}')"].get_attribute("x"))[0] for C in (1, 10)
    )
    assert 10 ** ((np.array(marks) - one) / (ten - one)) == pytest.approx(bends)
    play["#earlier"].click()
    before = play.exported().C
    assert before == pytest.approx(bends[bends < 1].max())

    play["#C-slider"].press("End")
    assert "both hulls" in play.text("#verdict")
    assert not play[".boundary"].count()
    rows, _, shares = (np.array(numbers(" ".join(cells))) for cells in play.table().values())
    star, rows = play.curve(".common").mean(axis=0), rows.astype(int) - 1
    for sign in (-1, 1):
        assert (shares * (FIRST.y[rows] == sign)) @ FIRST.X[rows] == pytest.approx(star, abs=0.01)
    play["#C-slider"].press("ArrowLeft")
    play.assert_shows(FIRST.replace(C=1000))
    type_in(play, "#C-number", "-3")
    expect(play["#sentence"]).to_contain_text("positive")
    type_in(play, "#C-number", "0.05")
    play.assert_shows(FIRST.replace(C=0.05))


def test_kernels_their_parameters_and_the_bias(play):
    play["#kernel"].select_option("rbf")
    play["#gamma [type=range]"].fill("0")
    play.assert_shows(FIRST.replace(kernel=RBF(1)))
    play["#kernel"].select_option("poly")
    for name, value in [("gamma", "-1"), ("degree", "2"), ("coef0", "0.5")]:
        play[f"#{name} [type=range]"].fill(value)
    play["#bias"].uncheck()
    play.assert_shows(FIRST.replace(kernel=Polynomial(2, 0.1, 0.5), bias=False))


def test_a_bias_interval_is_stated_and_drawn(play):
    play["#presets"].select_option(label="A bias that is not unique")
    best = optimum(presets()["A bias that is not unique"].svm())
    assert numbers(play.text("#weights :has-text('any b')")) == pytest.approx(
        best.b_interval, rel=1e-3
    )
    biases = -play.curve(".biases") @ best.w
    assert [biases.min(), biases.max()] == pytest.approx(best.b_interval, abs=1e-3)


def test_dragging_the_ellipse_reshapes_a_down_to_rank_one(play):
    play["#modes [value=map]"].check()
    handles, origin = play.settle()["#A-editor .handle"], centre(play["#A-editor"])
    unit = (centre(handles.first) - origin)[0]
    play.drag_on_screen(centre(handles.first), origin + unit * np.array([1.2, -0.5]))
    svm = FIRST.replace(A=[[1.2, 0.5], [0, 1]])
    play.assert_shows(svm)
    best = optimum(svm)
    assert play.curve(".boundary", 1) @ best.w + best.b == pytest.approx(0, abs=0.01)
    play.drag_on_screen(centre(handles.last), origin + 1)
    play.assert_shows(FIRST.replace(A=[[1.2, 0.5], [0, 0]]))
    assert "confined to a line" in play.text("#rank")
    type_in(play, "#matrix input:last-child", "2")
    play.assert_shows(FIRST.replace(A=[[1.2, 0.5], [0, 2]]))


def test_a_drag_of_one_handle_leaves_the_other_row_alone(play):
    play["#modes [value=map]"].check()
    handles, origin = play.settle()["#A-editor .handle"], centre(play["#A-editor"])
    play.drag_on_screen(centre(handles.first), origin + 1.3 * (centre(handles.last) - origin) + 1)
    assert play.exported().A[1].tolist() == [0, 1]
    assert "Rank 1" in play.text("#rank")
    play["#identity"].click()
    type_in(play, "#matrix input:last-child", "0.0000667")
    expect(play["#matrix input:last-child"]).to_have_value("6.67e−5")
    start = centre(play.settle()["#A-editor .handle"].first)
    play.drag_on_screen(start, start + [6, 0])
    (stretched, _), untouched = play.exported().A.tolist()
    assert stretched > 1
    assert untouched == [0, 6.67e-5]


@pytest.mark.parametrize("field", ["#C-number", "#matrix input:last-child"])
def test_undo_in_a_field_keeps_it_true_to_the_scene(play, field):
    play["#modes [value=map]"].check()
    for keys in ("100", "0.01", "7"):
        play.settle()[field].select_text()
        play[field].press_sequentially(keys + "\n" * (keys != "7"))
    for keys, value in [("Control+z", 0.01), ("Control+z", 100), ("Control+Shift+z", 0.01)]:
        play[field].press(keys)
        expect(play[field]).to_have_value(str(value))
        terms = {"C": value} if field == "#C-number" else {"A": np.diag([1, value])}
        play.assert_shows(FIRST.replace(**terms))


def test_far_from_zero_the_numbers_still_give_the_point_and_the_line(play, tmp_path):
    scene = presets()["A bias that is not unique"]
    X = scene.X + [1.7e9, 5e6]
    open_points(play, tmp_path, X, y=scene.y)
    type_in(play, "#C-number", "0.2")
    play.page.mouse.click(*play.at(X[4]))
    assert numbers(play.text("#hint")) == pytest.approx([5, *X[4]], abs=1e-3, rel=0)
    *w, low, high, _ = numbers(play.text("#weights"))
    biases = -play.curve(".biases") @ w
    assert [biases.min(), biases.max()] == pytest.approx([low, high], abs=0.01, rel=0)


def test_tiny_data_say_why_no_boundary_is_drawn_and_long_names_differ(play, tmp_path):
    open_points(play, tmp_path, FIRST.X * 1e-7, [f"malignant tumour type {k}" for k in "AB"])
    assert "No boundary is in view" in play.text("#sentence")
    assert re.search("type A.*type B", play.text("#adding"), re.DOTALL)
    assert play.table()["point"][0] == "1"
    assert "malignant tumour type A" in play.saved("svg", tmp_path).read_text("utf-8")


def test_the_legend_leaves_out_margins_that_the_points_hide(play):
    play["#presets"].select_option(label="Two moons, with an RBF kernel")
    expect(play.settle()["#picture"]).to_contain_text("f = ±1")
    play["#gamma [type=range]"].fill("1")
    expect(play.settle()["#picture"]).not_to_contain_text("f = ±1")


def test_a_hard_margin_says_what_is_not_feasible(play):
    play["#presets"].select_option(label="The widest margin")
    play["#modes [value=smo]"].check()
    play.settle()["#step"].press("End")
    assert "misses the margin by" in play.text("#verdict")
    assert "∞" not in play.text("#verdict")
    play["#presets"].select_option(label="No line separates them")
    play["#modes [value=line]"].check()
    assert "Your line is not feasible" in play.text("#verdict")
    assert len(play.curve(".boundary")) == 2


def test_your_line_has_the_objective_of_what_is_drawn(play):
    play["#modes [value=line]"].check()
    box = play.settle()["#picture .handle"].first.bounding_box()
    play.drag_on_screen([box["x"] + 8, box["y"] + 8], play.at([1.5, -2]))
    line, margins = play.curve(".boundary"), play.curve(".margins")
    assert np.ptp(line[:, 0]) > 1
    *z, b = np.linalg.solve(np.column_stack([[*line, margins[-1]], [1, 1, 1]]), [0, 0, 1])
    yours = np.dot(z, z) / 2 + np.maximum(0, 1 - FIRST.y * (FIRST.X @ z + b)).sum()
    expected = [yours, optimum(FIRST).objective]
    assert numbers(play.text("#verdict b")) == pytest.approx(expected, rel=3e-3)
    assert "Certified" not in play.text("#verdict")


def test_smo_is_stepped_through(play):
    run = smo(FIRST)
    play["#modes [value=smo]"].check()
    for alpha, dual in zip(run.iterates[:3], run.history, strict=False):
        play.settle()["#forward"].click()
        assert numbers(" ".join(play.table()["α"])) == pytest.approx(alpha, rel=6e-3)
        assert numbers(play.text("#verdict b"))[1] == pytest.approx(dual, rel=1e-4)
    play["#step"].press("End")
    assert f"Step {len(run.history)} of {len(run.history)}" in play.text("#verdict")


def test_the_data_and_the_picture_are_saved_and_the_data_open_again(play, tmp_path):
    play.drag(FIRST.X[7], [-2, 1])
    svm = play.exported()
    for kind in ("csv", "svg", "png"):
        play.saved(kind, tmp_path)
    assert play["#picture .selected"].count() == 1
    assert "selected" not in (tmp_path / "saved.svg").read_text("utf-8")
    drawn = ElementTree.parse(tmp_path / "saved.svg").findall(
        ".//*[@class='points']/*[@class='point positive']"
    )
    assert [path.get("fill") for path in drawn] == ["rgb(213, 94, 0)"] * (svm.y > 0).sum()
    pixels = (255 * imread(tmp_path / "saved.png")).round()
    assert (pixels == [213, 94, 0, 255]).all(axis=2).sum() > 1000
    play["#clear"].click()
    play["#file"].set_input_files(tmp_path / "saved.csv")
    expect(play["#verdict"]).to_contain_text("Certified")
    play.assert_shows(svm)


def test_one_class_or_none_is_a_sentence_and_a_reload_loses_nothing(play, tab, address):
    play["#clear"].click()
    assert "no points" in play.text("#sentence")
    play.page.mouse.click(*play.at([1, 1]))
    play.page.reload()
    assert "class -1" in play.text("#sentence")
    assert not play[".boundary"].count()
    play["#adding [value='-1']"].check()
    play.page.mouse.click(*play.at([-0.5, 0]))
    play.page.reload()
    assert_near(play, SVM([[1, 1], [-0.5, 0]], [1, -1]))
    Playground(tab(address)).assert_shows(FIRST)


def test_a_late_answer_never_overwrites_a_newer_one_nor_looks_current(play):
    held = []

    def hold_back(route):
        message = json.loads(route.request.post_data)
        if message["ask"] == "solve" and message["scene"]["C"] == 0.01:
            held.append(route)
        else:
            route.continue_()

    play.page.route("**/ask", hold_back)
    # What is newer may need an answer of its own, or be what was shown before.
    for newer in (50, 50):
        with play.page.expect_request(asks_for(0.01)):
            type_in(play, "#C-number", "0.01")
        expect(play["#verdict"]).to_contain_text("out of date")
        expect(play["#picture .answer"]).to_have_css("opacity", "0.25")
        type_in(play, "#C-number", str(newer))
        play.assert_shows(FIRST.replace(C=newer))
        watch = """verdict => {
            window.seen = [];
            const note = () => seen.push(verdict.textContent);
            new MutationObserver(note).observe(verdict, {subtree: true, characterData: true});
        }"""
        play["#verdict"].evaluate(watch)
        with play.page.expect_request_finished(asks_for(0.01)):
            held.pop().continue_()
        play.page.evaluate("fetch('page.html').then(() => new Promise(requestAnimationFrame))")
        play.assert_shows(FIRST.replace(C=newer))
        assert play.page.evaluate("seen") == []


def test_a_file_far_from_zero_keeps_its_labels_as_text_and_outlives_python(serve, tab, tmp_path):
    markup = "<img src=x>"
    X, y = FIRST.X * [1, 500] + [1.7e9, 0], np.where(FIRST.y > 0, "b", markup)
    rows = [f"{label},{u!r},{v!r}" for label, (u, v) in zip(y, X.tolist(), strict=True)]
    (tmp_path / "data.csv").write_text("\n".join([f"kind,{markup},pay", *rows]))
    with serve(tmp_path, *PLAY, "data.csv", "--label", "kind", "--C", "3") as (process, address):
        page, asked = tab("about:blank"), []
        page.on("request", lambda request: asked.append(request.url))
        page.goto(address)
        play = Playground(page)
        play.assert_shows(SVM(X, y, C=3))
        assert markup in play.text("#adding")
        assert play["#picture"].text_content().count(markup) == 2
        assert not play["img"].count()
        assert all(url.startswith(address) for url in asked)
        process.terminate()
        process.wait()
        expect(play["#sentence"]).to_contain_text("does not answer")  # before anything is touched
        assert "Certified" not in play.text("#verdict")
        play.drag(X[7], X[7] + [1, 0])
        assert "does not answer" in play.text("#sentence")
        assert not re.search("Certified|primal", play.text("#verdict"))
        assert play["[data-view] .point"].count() == len(y)
        saved = pd.read_csv(play.saved("csv", tmp_path))
        assert saved["label"].tolist() == y.tolist()
        assert saved[markup][7] == pytest.approx(X[7, 0] + 1, abs=0.03, rel=0)


def test_the_theme_follows_the_system_until_it_is_switched_and_survives_a_reload(tab, address):
    play = Playground(tab(address, color_scheme="dark"))
    for is_dark in (True, False):
        colour = play["#root"].evaluate("root => getComputedStyle(root).backgroundColor")
        assert (sum(numbers(colour)) < 128) == is_dark
        play["#theme"].click()
        play.page.reload()
        play.settle()


def test_a_server_that_falls_silent_is_said_to_be_lost(play):
    play.page.route("**/page.html", lambda _: None)  # as after Ctrl-Z
    expect(play["#sentence"]).to_contain_text("does not answer")


def test_a_connection_that_comes_back_is_used_again(play):
    play.page.route("**/ask", lambda route: route.abort())
    with play.page.expect_event("requestfailed", asks_for(3)):
        type_in(play, "#C-number", "3")
    play.page.unroute("**/ask")
    expect(play["#verdict"]).to_contain_text(f"{optimum(FIRST.replace(C=3)).objective:.6g}")
    play.assert_shows(FIRST.replace(C=3))


@pytest.mark.parametrize("field", ["#C-number", "#gamma [type=text]", "#matrix input:last-child"])
def test_a_typed_number_is_the_one_meant_or_is_refused(play, field):
    play["#modes [value=map]"].check()
    play["#kernel"].select_option("rbf")
    type_in(play, "#gamma [type=text]", "1")
    for text, shown in [("0,5", "0.5"), ("2,5e−1", "0.25"), ("0,125", "0.125"), (" 3 / 4", "0.75")]:
        type_in(play, field, text)
        expect(play[field]).to_have_value(shown)
    for text in ["1,000", "1 1/2", "1½", "1/0", "1/2/3", "0x10", "", "info", "1.2.3"]:
        type_in(play, field, text)
        expect(play["#sentence"]).to_contain_text(f"“{text}” was not taken")
        expect(play[field]).to_have_value("0.75")
    type_in(play, field, "−4/3" if "matrix" in field else "4/3")
    terms = {
        "#C": {"C": 4 / 3},
        "#g": {"kernel": RBF(4 / 3)},
        "#m": {"A": np.diag([1, -4 / 3])},
    }[field[:2]]
    svm, found = FIRST.replace(**{"kernel": RBF(1)} | terms), play.exported()
    assert (found.C, found.kernel) == (svm.C, svm.kernel)
    assert np.array_equal(found.A, svm.A)
    play.assert_shows(svm)


def drawn_score(play):
    """The f of the line on the screen."""
    *_, first, second, b, _margin = numbers(play.text("#weights"))  # z follows w, if they differ
    return lambda x: np.dot(x, [first, second]) + b


@pytest.mark.parametrize("kind", ["plain", "rank 1", "no bias"])
def test_the_drawn_line_and_its_margins_are_dragged_and_add_no_point(play, kind):
    if kind == "rank 1":
        play["#presets"].select_option(label="A map of rank 1")
    play["#bias"].set_checked(kind != "no bias")
    X = play.exported().X
    play["#modes [value=line]"].check()
    for level, height, shift in [(0, -2.95, 0.9), (1, -2.7, 0.5), (-1, -2.8, -0.4)]:
        f = drawn_score(play)
        start = np.array([(level - f([0, height])) / (f([1, 0]) - f([0, 0])), height])
        play.page.mouse.click(*play.at(start))
        play.drag(start, start + [shift, 0])
        assert drawn_score(play)(start + [shift, 0]) == pytest.approx(level, abs=0.03)
    assert play.exported().X.tolist() == X.tolist()
    expect(play["#undo"]).to_have_attribute("aria-disabled", str(kind == "plain").lower())


def test_only_a_click_on_an_empty_place_adds_a_point(play):
    play.drag([-4, -2.5], [-3, -2.8])
    type_in(play, "#C-number", "no")
    expect(play["#sentence"]).to_be_visible()
    play.page.mouse.dblclick(*centre(play["#sentence"]))
    expect(play["#sentence"]).to_be_hidden()
    play["#python"].click()
    play["#program button:text('Close')"].dblclick()
    square = play["[data-view] .bound"].first
    side = square.evaluate("s => s.getBBox().width + parseFloat(getComputedStyle(s).strokeWidth)")
    play.page.mouse.click(*centre(square) - side / 2)  # its outermost corner
    play["#picture"].press("Shift+Enter")
    play.assert_shows(FIRST)
    play.page.mouse.dblclick(*play.at([1, -2.5]))
    assert_near(play, SVM([*FIRST.X, [1, -2.5]], [*FIRST.y, 1]))


def test_keys_act_on_the_row_that_is_selected_in_the_table(play):
    step = 10 / (play.at([1, 0])[0] - play.at([0, 0])[0])
    for row, key in [(6, "f"), (9, "ArrowRight"), (11, "Delete")]:
        play.settle()[f"tr[data-row='{row}']"].click()
        play.page.keyboard.press(key)
    X, y = with_point(FIRST, 9, FIRST.X[9] + [step, 0]).X, np.where(np.arange(17) == 6, 1, FIRST.y)
    assert_near(play, SVM(np.delete(X, 11, 0), np.delete(y, 11)))


def test_the_zoom_changes_no_number(play):
    def shown():
        expect(play["#bends"]).to_have_text("28 breakpoints")
        texts = [play.text("#weights"), play["#C-marks"].text_content()]
        play["#kernel"].select_option("rbf")
        texts += [play.text("#verdict b"), play["#gamma [type=text]"].input_value()]
        play["#undo"].click()
        play["#modes [value=line]"].check()
        play["#restart"].click()
        texts.append(play.text("#weights"))
        play["#modes [value=optimum]"].check()
        return texts

    before = shown()
    play["#wider"].click(click_count=3)
    assert shown() == before
    type_in(play, "#C-number", "70")
    expect(play.settle()["#later"]).to_have_attribute("aria-disabled", "false")
    play["#later"].click()
    assert pytest.approx(full_path(FIRST).breakpoints[-1]) == play.exported().C


def test_your_line_stays_until_the_data_are_others(play, tmp_path):
    play["#modes [value=line]"].check()
    first = play.text("#weights")
    play["#wider"].click(click_count=3)
    play.drag([0.1, -5], [9, 5])
    moved = play.text("#weights")
    assert moved != first
    play["#fit"].click()
    play["#bias"].uncheck()
    play["#undo"].click()
    assert play.text("#weights") == moved
    open_points(play, tmp_path, FIRST.X + 1000)
    play["#modes [value=line]"].check()
    play["#undo"].click()
    assert play.text("#weights") == first


def test_a_jitter_leaves_a_alone_and_flattening_it_is_continuous_and_one_step(play):
    play["#presets"].select_option(label="A weighted margin")
    A, origin = presets()["A weighted margin"].A, centre(play.settle()["#A-editor"])
    play.drag_on_screen(origin + 30, origin + 32)
    assert play.exported().A.tolist() == A.tolist()
    U, S, V = np.linalg.svd(A)
    unit = (centre(play["#A-editor .handle"].first) - origin)[0]
    play.drag_on_screen(origin + unit * S[1] * V[1] * [1, -1], origin)
    assert "Rank 1" in play.text("#rank")
    assert pytest.approx(S[0] * np.outer(U[:, 0], V[0]), abs=0.1) == play.exported().A
    play["#undo"].click()
    for _ in range(2):
        play.settle()["#flatten"].click()
    assert "Rank 1" in play.text("#rank")
    assert pytest.approx(S[0] * np.outer(U[:, 0], V[0])) == play.exported().A
    play["#undo"].click()
    assert play.exported().A.tolist() == A.tolist()


def test_a_tall_map_is_shown_whole_and_the_csv_keeps_labels_and_weights(serve, tab, tmp_path):
    A, names = np.array([[1, 0], [1, 1], [0, 2]]), np.array(["=1+1", 'é, "b"'])
    code = f"""if True:
        from cvxsvm import SVM
        from cvxsvm.app.play import server, session
        svm = SVM({FIRST.X.tolist()}, {names[(FIRST.y > 0) * 1].tolist()!a}, A={A.tolist()},
                  sample_weight=[2] + [1] * 16)
        with server.Server() as page:
            page.reply = session.Session.of(svm).reply
            print(page.address, flush=True)
            page.serve_forever()
    """
    (tmp_path / "weighted.py").write_text(code)
    with serve(tmp_path, "weighted") as (_, address):
        play = Playground(tab(address))
        shown = [float(field.input_value()) for field in play["#matrix input"].all()]
        assert shown == A.ravel().tolist()
        found = numbers(play.text("#weights"))
        assert A.T @ found[:3] == pytest.approx(found[3:5], abs=1e-3)
        type_in(play, "#matrix input:last-child", "3")
        assert play.exported().A.tolist() == [[1, 0], [1, 1], [0, 3]]
        saved = pd.read_csv(play.saved("csv", tmp_path))
    assert saved.columns.tolist() == ["x₁", "x₂", "weight", "label"]
    assert saved["weight"].tolist() == [2] + [1] * 16
    assert saved["label"].unique().tolist() == ["'=1+1", names[1]]


def test_a_saved_csv_gives_the_same_answer_here_and_to_the_command(play, tmp_path, capsys):
    play["#presets"].select_option(label="Two moons, with an RBF kernel")
    svm, path = presets()["Two moons, with an RBF kernel"].svm(), play.saved("csv", tmp_path)
    play["#file"].set_input_files(path)
    expect(play["#sentence"]).to_contain_text("the kernel and the bias are as they were")
    play.assert_shows(svm)
    play["#open"].press("Escape")
    expect(play["#sentence"]).to_be_hidden()
    assert main(["solve", str(path), "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["w"] == pytest.approx(optimum(SVM(svm.X, svm.y)).w)


def test_a_refused_file_offers_its_remedy_and_a_wide_one_its_columns(play, tmp_path):
    rows = ["town,age,dose,pay,y", "a,1,2,3,no", "a,,3,4,no", "c,4,1,1,yes", "c,5,5,0,yes"]
    (tmp_path / "wide.csv").write_text("\n".join(rows))
    play["#file"].set_input_files(tmp_path / "wide.csv")
    play["#needs"].click()
    assert len(play.text("#needs").splitlines()) > 2
    play.page.keyboard.press("Escape")
    expect(play["#needs"]).to_be_hidden()
    play.assert_shows(FIRST)
    play["#file"].set_input_files(tmp_path / "wide.csv")
    play["#remedies button"].click()
    play["[aria-label=Across]"].select_option("pay")
    play["#retry"].click()
    expect(play["#picture"]).to_contain_text("pay")
    assert play.exported().X.tolist() == [[3, 2], [1, 1], [0, 5]]
    assert "missing" in play.text("#sentence")


def test_an_ambiguous_file_is_read_as_the_user_chooses(play, tmp_path):
    (tmp_path / "pay.csv").write_text("age;pay;y\n39;61.500;no\n45;71.250;yes")
    play["#file"].set_input_files(tmp_path / "pay.csv")
    play["#remedies button:has-text('--thousands')"].click()
    expect(play["#needs"]).to_be_hidden()
    assert play.exported().X[:, 1].tolist() == [61500, 71250]
    play["#file"].set_input_files(tmp_path / "pay.csv")
    expect(play["#needs"]).to_be_visible()
    type_in(play, "#flags input", "--decimal .")
    expect(play["#needs"]).to_be_hidden()
    assert play.exported().X[:, 1].tolist() == [61.5, 71.25]


def test_small_and_long_numbers_are_legible(play):
    play["#presets"].select_option(label="A weighted margin")
    play["#kernel"].select_option("poly")
    for field, text, shown in [
        ("#C-number", "12345.6", "12345.6"),
        ("#C-number", "1.234e-7", "1.234e−7"),
        ("#gamma [type=text]", "1.234e-5", "1.234e−5"),
        ("#coef0 [type=text]", "1/3", "0.333"),
        ("#matrix input:last-child", "-1.234e-7", "−1.2e−7"),
    ]:
        type_in(play, field, text)
        expect(play[field]).to_have_value(shown)
    overflows = "all => all.some((one) => one.scrollWidth > one.clientWidth)"
    assert not play.settle()["[type=text], td"].evaluate_all(overflows)


def test_no_advice_misleads(play):
    type_in(play, "#C-number", "1000")
    play["#modes [value=smo]"].check()
    play.settle()["#step"].press("End")
    assert "Lower C" in play.text("#verdict")
    play["#presets"].select_option(label="XOR, with a polynomial kernel")
    type_in(play, "#degree [type=text]", "1")
    assert "w = 0 at every C" in play.text("#sentence")
    assert numbers(play.text("#verdict b")) == [16, 16]
    assert "any b in [−1, 1]" in play.text("#weights")


def test_a_finger_scrolls_a_phone_past_the_picture_unless_it_holds_a_point(tab, address):
    play = Playground(tab(address, 390, 700, has_touch=True, is_mobile=True))
    swipe(play, FIRST.X[7], [0.5, 3])
    assert play.page.evaluate("scrollY") == 0
    moved = play.exported()
    assert moved.X[7] == pytest.approx([0.5, 3], abs=0.06)
    swipe(play, [2, -4], [2, 4])
    play.page.wait_for_function("() => scrollY > 50")
    play.assert_shows(moved)
