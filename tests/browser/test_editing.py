"""Points are dragged, added, flipped and deleted, by mouse, keys and finger."""

import numpy as np
import pytest
from driving import FIRST, Playground, assert_near, centre, swipe, type_in, with_point
from playwright.sync_api import expect

from cvxsvm import SVM
from cvxsvm.kernels import RBF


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


def test_a_finger_scrolls_a_phone_past_the_picture_unless_it_holds_a_point(tab, address):
    play = Playground(tab(address, 390, 700, has_touch=True, is_mobile=True))
    swipe(play, FIRST.X[7], [0.5, 3])
    assert play.page.evaluate("scrollY") == 0
    moved = play.exported()
    assert moved.X[7] == pytest.approx([0.5, 3], abs=0.06)
    swipe(play, [2, -4], [2, 4])
    play.page.wait_for_function("() => scrollY > 50")
    play.assert_shows(moved)
