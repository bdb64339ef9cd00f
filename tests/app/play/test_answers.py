"""What the playground is given to show, against the library and against NumPy by hand."""

import math
import warnings

import numpy as np
import pytest
from playing import PROBLEMS, SIGNS, WORDS, A, X, answer, ask, opened, view_of

from cvxsvm import SVM, NotSeparableError, full_path, optimum, smo
from cvxsvm.app.play.scene import presets
from cvxsvm.homework import answer_key
from cvxsvm.kernels import RBF, Polynomial

approx = pytest.approx
LINE = [[0, -1], [1, 1], [2, 0]]  # f = (2x₁ − x₂ − 1)/3


@pytest.mark.parametrize("name", PROBLEMS)
def test_the_numbers_and_the_curves_are_the_optimums(name):
    svm, best = PROBLEMS[name], optimum(PROBLEMS[name])
    found = answer(svm)["optimum"]
    numbers, (drawing,) = found["numbers"], found["drawings"]
    assert [numbers["primal"], numbers["dual"]] == approx([best.objective] * 2)
    assert numbers["halfNorm"] + (numbers["loss"] or 0) == approx(best.objective)
    assert numbers["alpha"] == approx(best._alpha, rel=1e-6)
    assert numbers["kinds"] == best.kinds.tolist()
    assert numbers["bInterval"] == approx(best.b_interval)
    assert numbers["yf"] == approx(svm.y * best.decision_function(svm.X))
    near = 1e-5 if svm.kernel is None else 0.1  # a curve is straight within a cell of the grid
    assert best.decision_function(np.vstack(drawing["boundary"])) == approx(0, abs=near)
    assert abs(best.decision_function(np.vstack(drawing["margins"]))) == approx(1, abs=near)


def test_the_table_is_the_answer_keys():
    numbers = answer(PROBLEMS["weights"])["optimum"]["numbers"]
    key = answer_key(PROBLEMS["weights"]).to_frame()
    for ours, theirs in [("yf", "yf"), ("xi", "ξ"), ("mu", "μ")]:
        assert numbers[ours] == approx(key[theirs].astype(float).tolist())


def test_a_slack_runs_to_its_own_margin_and_a_ball_touches_the_boundary():
    svm, best = PROBLEMS["A"], optimum(PROBLEMS["A"])
    (drawing,) = answer(svm)["optimum"]["drawings"]
    starts, ends = np.transpose(drawing["slacks"], (1, 0, 2))
    rows = [X.tolist().index(start) for start in starts.tolist()]
    xi = 1 - SIGNS * best.decision_function(X)
    assert sorted(rows) == np.flatnonzero(xi > 1e-6).tolist()
    assert best.decision_function(ends) == approx(SIGNS[rows])
    assert np.linalg.norm((ends - starts) @ A.T, axis=1) == approx(xi[rows] * best.margin)
    assert np.linalg.norm(drawing["ball"] @ A.T, axis=1) == approx(best.margin)


@pytest.mark.parametrize("name", ["plain", "A", "wide A", "tall A"])
def test_the_features_keep_their_distances_and_their_scores(name):
    svm = PROBLEMS[name]
    found, features = answer(svm, features=1.5), X if svm.A is None else X @ svm.A.T
    pane, numbers = found["panes"][1], found["optimum"]["numbers"]
    points, (low, high) = np.array(pane["points"]), np.array(pane["view"])
    assert points @ points.T == approx(features @ features.T)
    assert ((low < points) & (points < high)).all()
    assert (high - low)[0] == approx(1.5 * (high - low)[1])
    (start, *_, end), = found["optimum"]["drawings"][1]["boundary"]  # fmt: skip
    normal = np.subtract(end, start) @ [[0, 1], [-1, 0]] / math.dist(start, end)
    assert abs((points - start) @ normal) == approx(np.abs(numbers["yf"]) * numbers["margin"])
    assert found["rank"] == (1 if name == "wide A" else 2)


@pytest.mark.parametrize("tall", [[[1, 0], [0, 2], [1, 1]], [[0.1, 0.7], [0.7, -0.1], [0, 0]]])
def test_the_features_of_a_tall_map_are_in_the_axes_of_its_cholesky_factor(tall):
    found = answer(SVM(X, WORDS, A=tall), features=1)
    R = np.linalg.cholesky((np.transpose(tall) @ tall).round(12)).T
    assert found["basis"] @ R == approx(np.array(tall))
    assert found["panes"][1]["points"] == approx(X @ R.T)


def test_your_line_is_drawn_where_no_line_is_feasible():
    found = answer(SVM(X, WORDS, C=math.inf), line=LINE)
    assert found["witness"]
    assert found["rival"]["numbers"]["primal"] is None
    assert np.vstack(found["rival"]["drawings"][0]["boundary"]) @ [2, -1] == approx(1)
    assert "no slack" in found["remark"]


def test_smo_ends_on_a_hard_margin_with_a_feasible_bound():
    svm = presets()["The widest margin"].svm()
    numbers = answer(svm, step=10**6)["rival"]["numbers"]
    w = np.array(numbers["w"])
    least = (svm.y * (svm.X @ w + numbers["b"])).min()
    assert least < 1
    assert numbers["primal"] == approx(w @ w / 2 / least**2)
    assert 1 <= numbers["primal"] / optimum(svm).objective < 1.01


def test_a_constant_score_has_no_curves():
    svm = SVM([[-1, 0], [1, 0], [0, 0.0], [0, 1], [0, -1]], [1, 1, -1, 1, 1])
    found = answer(svm)["optimum"]
    assert found["drawings"][0]["boundary"] == found["drawings"][0]["margins"] == []
    assert found["drawings"][0]["positive"]


def test_data_that_cannot_be_separated_give_a_point_in_both_hulls():
    found = answer(SVM(X, WORDS, C=math.inf))
    assert "optimum" not in found
    assert (SIGNS * found["witness"]) @ X == approx(0)
    assert sum(found["witness"]) == approx(2)


def test_your_line_has_its_own_objective():
    z, b = np.array([2, -1]) / 3, -1 / 3
    w = np.linalg.solve(A.T, z)
    numbers = answer(SVM(X, WORDS, C=2, A=A), line=LINE)["rival"]["numbers"]
    assert numbers["primal"] == approx(w @ w / 2 + 2 * np.maximum(0, 1 - SIGNS * (X @ z + b)).sum())
    assert [*numbers["z"], numbers["b"]] == approx([*z, b])
    assert numbers["alpha"] is None


def test_your_line_is_held_to_the_problems_constraints():
    confined = answer(SVM(X, WORDS, A=[[1, 0]], bias=False), line=LINE)
    assert [*confined["rival"]["numbers"]["z"], confined["rival"]["numbers"]["b"]] == approx(
        [2 / 3, 0, 0]
    )
    assert "turned" in confined["remark"]
    assert "through 0" in confined["remark"]
    pair = SVM([[-1, 0], [1, 0.5]], [0, 1], C=math.inf)
    narrow, wide = (answer(pair, line=[[0, 0], [0, 1], [x, 0]]) for x in (0.5, 1.5))
    assert narrow["rival"]["numbers"]["primal"] == approx(2)
    assert wide["rival"]["numbers"]["primal"] is None
    assert "in a row" in answer(pair, line=[[0, 0], [0, 1], [0, 2]])["sentence"]
    assert "linear kernel" in answer(PROBLEMS["polynomial"], line=LINE)["sentence"]


@pytest.mark.parametrize("name", ["plain", "hard", "no bias", "weights", "rbf on A"])
def test_the_steps_are_those_of_smo(name):
    svm = PROBLEMS[name]
    run, best = smo(svm), optimum(svm).objective
    alphas = [0 * svm.y, *run.iterates]
    for step in (0, 1, len(run.history) // 2, len(run.history)):
        found = answer(svm, step=step if step < len(run.history) else 10**6)
        numbers = found["rival"]["numbers"]
        assert found["run"]["step"] == step
        assert numbers["alpha"] == approx(alphas[step])
        assert numbers["dual"] == approx([0, *run.history][step], rel=1e-5)
        assert numbers["primal"] is None or numbers["primal"] >= best * (1 - 1e-9)
        assert len(found["run"]["pair"]) in ([0] if not step else [2] if svm.bias else [1, 2])


def test_a_step_of_smo_states_no_interval_of_biases():
    svm = presets()["Three kinds of point"].svm()
    assert np.ptp(smo(svm).solution.b_interval) > 0
    found = answer(svm, step=10**6)["rival"]
    assert np.ptp(found["numbers"]["bInterval"]) == 0
    assert found["drawings"][0]["biases"] == []


@pytest.mark.parametrize("kernel", [None, Polynomial(1, 0.5)])
def test_no_line_does_better_than_a_constant_on_xor(kernel):
    svm = presets()["XOR, with a polynomial kernel"].svm().replace(kernel=kernel)
    numbers = answer(svm)["optimum"]["numbers"]
    assert [numbers["primal"], *numbers["bInterval"]] == approx([16, -1, 1])
    assert numbers["margin"] is None


@pytest.mark.slow
@pytest.mark.parametrize("title", presets())
def test_each_example_is_solved_with_each_kernel_at_its_own_c_and_each_breakpoint(
    title, monkeypatch
):
    monkeypatch.setattr("cvxsvm.app.play.geometry._MEDIUM", 8)  # the curves are not judged here
    monkeypatch.setattr("cvxsvm.app.play.geometry._CELLS_TO_A_BUMP", 0)
    monkeypatch.setattr("cvxsvm.app.play.geometry._COARSE", 8)
    own = presets()[title].svm()
    # The menu's own γ, and the polynomial of the XOR example.
    A, size = np.eye(2) if own.A is None else own.A, 1.25 * np.ptp(own.X, axis=0)
    gamma = float(f"{50 / ((A * size) ** 2).sum():.1g}")
    terms = (0.5, 1) if type(own.kernel) is Polynomial else (gamma, 1)
    polynomials = [Polynomial(degree, *terms) for degree in range(1, 7)]
    for kernel in dict.fromkeys([own.kernel, None, RBF(gamma), *polynomials]):
        session, scene = opened(svm := own.replace(kernel=kernel))
        for C in [scene["C"], *ask(session, "path", scene=scene, most=1e4)["breakpoints"]]:
            found = ask(session, "solve", scene=scene | {"C": C}, view=view_of(svm.X))
            assert found.get("sentence", found.get("warning", "")) == "", (kernel, C)
            if "witness" in found:
                with pytest.raises(NotSeparableError):
                    optimum(svm.replace(C=C or math.inf))
                continue
            numbers, best = found["optimum"]["numbers"], optimum(svm.replace(C=C or math.inf))
            assert [numbers["primal"], numbers["dual"]] == approx([best.objective] * 2)
            assert numbers["yf"] == approx(svm.y * best.decision_function(svm.X), abs=1e-6)
            assert numbers["bInterval"] == approx(best.b_interval)
            assert numbers["kinds"] == best.kinds.tolist(), (kernel, C)


@pytest.mark.parametrize("name", ["rbf on A", "polynomial"])
def test_the_curves_among_the_points_stay_true_from_far_away(name):
    session, scene = opened(PROBLEMS[name])
    found = ask(session, "solve", scene=scene, view=[[-300, -200], [300, 200]])["optimum"]
    curve = np.vstack(found["drawings"][0]["boundary"])
    among = curve[((X.min(axis=0) < curve) & (curve < X.max(axis=0))).all(axis=1)]
    assert len(among) > 20
    assert optimum(PROBLEMS[name]).decision_function(among) == approx(0, abs=0.1)


def test_the_breakpoints_are_the_paths():
    session, scene = opened(PROBLEMS["A"])
    found = ask(session, "path", scene=scene, most=100)["breakpoints"]
    assert found == approx(full_path(PROBLEMS["A"], max_C=100).breakpoints)
    assert len(found) > 5


def test_what_is_not_certified_is_not_shown():
    close = np.array([[0, 0], [1e-6, 0], [2e-6, 0], [1, 1]])
    with warnings.catch_warnings(action="error"):
        found = answer(SVM(close, [0, 1, 0, 1], C=1e15, kernel=RBF(1)))
    assert "optimum" not in found
    assert "Lower C" in found["sentence"]


def test_scores_that_rounding_has_spoilt_are_not_shown():
    svm = SVM(X + 1e6, WORDS, C=1000, kernel=Polynomial(3))
    found = answer(svm)
    assert "optimum" not in found
    assert "rounding spoils its scores" in found["sentence"]


def test_one_class_or_no_points_get_a_sentence():
    session, scene = opened(PROBLEMS["plain"])
    for points, words in [([], "no points"), (scene["points"][::2], "class yes")]:
        found = ask(session, "solve", scene=scene | {"points": points}, view=view_of(X), features=1)
        assert words in found["sentence"]
        assert len(found["panes"][1]["points"]) == len(points)


def test_each_preset_shows_what_its_title_says():
    kinds, widest, outlier, bias, tangled, xor, moons, weighted, flat = (
        scene.svm() for scene in presets().values()
    )
    assert set(optimum(kinds).kinds) == {"none", "free", "bound"}
    assert set(optimum(widest).kinds) == {"none", "free"}
    assert optimum(outlier.replace(C=0.3)).margin > 3 * optimum(outlier).margin
    assert np.ptp(optimum(bias).b_interval) > 0.3
    assert "witness" in answer(tangled)
    for curved in (xor, moons):
        assert (optimum(curved).predict(curved.X) == curved.y).all()
        assert "witness" in answer(curved.replace(kernel=None, C=math.inf))
    assert optimum(weighted).z != approx(optimum(weighted.replace(A=None)).z, rel=0.1)
    assert np.linalg.matrix_rank(flat.A) == 1
