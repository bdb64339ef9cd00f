"""A playground as its user meets it. All that it reports is read off the screen."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect

from cvxsvm import optimum
from cvxsvm.app.play.scene import presets

FIRST = next(iter(presets().values())).svm()
PLAY = ["cvxsvm", "play", "--no-browser"]
NUMBER = r"[-−]?\d+\.?\d*(?:e[-−]?\d+)?"


def numbers(text):
    return [float(found.replace("−", "-")) for found in re.findall(NUMBER, text)]


class Playground:
    def __init__(self, page, index=0):
        self.page, self.shell = page, page.locator(".cvxsvm-playground").nth(index)
        self.settle()

    def __getitem__(self, selector):
        return self.shell.locator(selector)

    def settle(self):
        expect(self["#root"]).to_have_attribute("aria-busy", "false", timeout=90_000)
        return self

    def text(self, selector):
        return self.settle()[selector].inner_text()

    def _pane(self, index=0):
        """A pane's view, and the same two corners in the picture."""
        pane = self.settle()["[data-view]"].nth(index)
        left, top, width, height = numbers(pane.get_attribute("viewBox"))
        view = np.reshape(numbers(pane.get_attribute("data-view")), (2, 2))
        return view, np.array([[left, top + height], [left + width, top]])

    def at(self, x):
        """Where a point of the data is in the window."""
        (low, high), (start, end) = self._pane()
        box = self["#picture"].bounding_box()
        return (start + (x - low) / (high - low) * (end - start) + [box["x"], box["y"]]).tolist()

    def curve(self, look, index=0):
        """The vertices of what is drawn, as points of the data."""
        (low, high), (start, end) = self._pane(index)
        path = self["[data-view]"].nth(index).locator(look).first.get_attribute("d")
        return low + (np.reshape(numbers(path), (-1, 2)) - start) / (end - start) * (high - low)

    def drag(self, start, end):
        self.drag_on_screen(self.at(start), self.at(end))

    def drag_on_screen(self, start, end):
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*end, steps=5)
        self.page.mouse.up()

    def table(self):
        """The KKT table's columns by their headings, in the order of the points."""
        heads, *rows = (row.split("\t") for row in self.text("#table").strip().splitlines())
        return dict(
            zip(heads, zip(*sorted(rows, key=lambda row: int(row[0])), strict=True), strict=True)
        )

    def exported(self):
        """The SVM of the program that the Python button shows."""
        self["#python"].click()
        expect(self["#code"]).to_be_visible()
        names = {}
        exec(re.match("(?s).*?\nsvm = [^\n]*", self["#code"].input_value())[0], names)
        self["#program button:text('Close')"].click()
        return names["svm"]

    def saved(self, kind, folder):
        """The file that a button saves."""
        with self.page.expect_download() as download:
            self.settle()[f"#{kind}"].click()
        download.value.save_as(folder / f"saved.{kind}")
        return folder / f"saved.{kind}"

    def assert_shows(self, svm):
        """The value, the table, the marks and the curves are those of this SVM's optimum."""
        best, table = optimum(svm), self.table()
        assert "Certified" in self.text("#verdict")
        assert numbers(self.text("#verdict b")) == pytest.approx([best.objective] * 2, rel=1e-5)
        assert numbers(" ".join(table["α"])) == pytest.approx(best._alpha, rel=6e-3)
        yf = svm.y * best.decision_function(svm.X)
        assert numbers(" ".join(table["yf"])) == pytest.approx(yf, rel=6e-3, abs=6e-4)
        assert list(table["kind"]) == best.kinds.tolist()
        pane = self["[data-view]"].first
        assert pane.locator(".point").count() == len(svm.y)
        for kind in ("free", "bound"):
            assert pane.locator(f".{kind}").count() == (best.kinds == kind).sum()
        assert best.decision_function(self.curve(".boundary")) == pytest.approx(0, abs=0.03)
        assert abs(best.decision_function(self.curve(".margins"))) == pytest.approx(1, abs=0.03)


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
