"""``cvxsvm play``: what the page shows, and how it bears a slow or lost server."""

import json
import re

import pytest
from driving import FIRST, Playground, asks_for, assert_near, numbers, open_points, type_in
from playwright.sync_api import expect

from cvxsvm import SVM, optimum
from cvxsvm.app.play.scene import presets


@pytest.mark.parametrize(("width", "height"), [(1280, 720), (1920, 1080)])
def test_each_preset_shows_its_optimum_and_fits_the_screen(tab, address, width, height):
    play = Playground(tab(address, width, height))
    for title, scene in presets().items():
        play["#presets"].select_option(label=title)
        if title != "No line separates them":
            play.assert_shows(scene.svm())
        size = "[document.documentElement.scrollWidth, document.documentElement.scrollHeight]"
        assert play.settle().page.evaluate(size) == [width, height]


def test_a_bias_interval_is_stated_and_drawn(play):
    play["#presets"].select_option(label="A bias that is not unique")
    best = optimum(presets()["A bias that is not unique"].svm())
    assert numbers(play.text("#weights :has-text('any b')")) == pytest.approx(
        best.b_interval, rel=1e-3
    )
    biases = -play.curve(".biases") @ best.w
    assert [biases.min(), biases.max()] == pytest.approx(best.b_interval, abs=1e-3)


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
