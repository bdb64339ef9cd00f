"""Files that the page opens and saves."""

import json
import re
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from driving import FIRST, PLAY, Playground, numbers, type_in
from matplotlib.image import imread
from playwright.sync_api import expect

from cvxsvm import SVM, optimum
from cvxsvm.app.cli import main
from cvxsvm.app.play.scene import presets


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
    expect(play["#sentence"]).to_contain_text("no points")
    play["#file"].set_input_files(tmp_path / "saved.csv")
    expect(play["[data-view]"].first.locator(".point")).to_have_count(len(svm.y))
    play.assert_shows(svm)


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
