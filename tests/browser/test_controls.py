"""The slider, the kernels, the editor of A, your own line and the steps of SMO."""

import numpy as np
import pytest
from driving import FIRST, centre, numbers, open_points, type_in
from playwright.sync_api import expect

from cvxsvm import full_path, optimum, smo
from cvxsvm.app.play.scene import presets
from cvxsvm.kernels import RBF, Polynomial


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
