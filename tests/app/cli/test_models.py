"""--model, from the file to the saved model."""

import json
from pathlib import Path

import numpy as np
import pytest
from sklearn import svm as sk

import cvxsvm

X = np.round(np.random.default_rng(0).normal(size=(21, 2)) + 2, 2)
TARGETS = np.round(X @ [2, -1] + np.sin(7 * X[:, 0]), 2)
LABELS = np.where(np.median(TARGETS) < TARGETS, "high", "a low")


def write(name, last=None, head="u,v,t"):
    table = X.astype(str) if last is None else np.column_stack([X, last])
    Path(name).write_text("\n".join([*filter(None, [head]), *map(",".join, table.astype(str))]))
    return name


@pytest.mark.parametrize(
    ("flags", "last", "model"),
    [
        (["squared_hinge", "--C", 3], LABELS, cvxsvm.SquaredHingeSVM(X, LABELS, C=3)),
        (["NuSVM", "--nu", 0.6], LABELS, cvxsvm.NuSVM(X, LABELS, nu=0.6)),
        (["svr", "--epsilon", 0.3], TARGETS, cvxsvm.SVR(X, TARGETS, epsilon=0.3)),
        (["one-class", "--nu", 0.3, "--label", "t"], LABELS, cvxsvm.OneClass(X, nu=0.3)),
    ],
    ids=["squared", "nu", "svr", "one"],
)
def test_each_model_is_solved_compared_saved_and_applied(answer, flags, last, model):
    arguments, best = [write("data.csv", last), "--model", *flags], cvxsvm.optimum(model)
    found = answer("solve", *arguments, "--exact", "--save", "m.json", "--test", "data.csv")
    assert found["objective"] == pytest.approx(best.objective)
    assert found["exact"]["objective"] == str(cvxsvm.exact(model).objective)
    (measure,) = (name for name in found if name.startswith("training_"))
    assert found[measure.replace("training", "test")] == pytest.approx(found[measure])
    compared = answer("compare", *arguments)
    assert compared["agree"]
    assert {row["formulation"] for row in compared["rows"]} == {
        recipe.__name__ for recipe in model.FORMULATIONS
    }
    for new in ("data.csv", write("bare.csv", head=""), write("whole.csv", last, head="")):
        predicted = answer("predict", "m.json", new)
        assert predicted["scores"] == pytest.approx(best.decision_function(X), abs=1e-9)
        assert predicted["labels"] == pytest.approx(best.predict(X).tolist())
    version = json.loads(Path("m.json").read_text())["version"]
    assert version == (1 if hasattr(model, "classes") else 2)


def test_regression_reads_libsvm_files_and_reports_its_error(answer):
    rows = (f"{t} 1:{u} 2:{v}" for t, (u, v) in zip(TARGETS, X, strict=True))
    Path("data.txt").write_text("\n".join(rows))
    found = answer("solve", "data.txt", "--model", "svr", "--kernel", "rbf", "--test", "data.txt")
    misses = sk.SVR(gamma=0.5, tol=1e-9).fit(X, TARGETS).predict(X) - TARGETS
    assert found["test_rmse"] == pytest.approx(np.sqrt(np.mean(misses**2)), rel=1e-5)
    assert answer("solve", "data.txt", "--model", "one-class")["n_features"] == 2


def test_one_class_needs_no_labels_and_can_learn_from_one_label(answer):
    for head in ("u,v", ""):
        found = answer("solve", write("bare.csv", head=head), "--model", "one-class")
        assert (found["n_samples"], found["n_features"]) == (21, 2)
    coded = answer("solve", write("coded.csv", 1 * (LABELS == "high")), "--model", "one-class")
    assert "If t holds labels, pass --label 3" in coded["said"]
    flags = ["--model", "one-class", "--classes", "high", "--kernel", "rbf", "--test", "data.csv"]
    found = answer("solve", write("data.csv", LABELS), *flags)
    assert (found["n_samples"], found["test_samples"]) == (10, 21)
    assert found["test_outliers"] > found["training_outliers"]


def test_the_tube_is_drawn(answer):
    flags = ["--model", "svr", "--drop", "v", "--plot", "tube.png"]
    answer("solve", write("data.csv", TARGETS), *flags)
    assert Path("tube.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("last", "flags", "words"),
    [
        (LABELS, ["--nu", 0.3], "--model svm has no --nu. Leave that out, or pass --model nu"),
        (LABELS, ["--model", "nu", "--C", 2], "has no --C"),
        (LABELS, ["--model", "nu", "--nu", 1], "infeasible"),
        (LABELS, ["--model", "svr"], "row 2, column 3 ('t'): a regression fits numbers"),
        (LABELS, ["--model", "one-class"], "--label 3, and add --classes"),
        (TARGETS, [], "pass --model svr"),
        (TARGETS, ["--model", "svr", "--no-bias"], "has no --no-bias"),
        (TARGETS, ["--model", "svr", "--classes", 1, 2], "no classes"),
        (["", *TARGETS[1:]], ["--model", "svr"], "--drop-missing"),
    ],
)
def test_what_does_not_suit_the_model_is_refused(refusal, last, flags, words):
    assert words in refusal("solve", write("data.csv", last), *flags)


def test_show_and_suite_know_the_models(command):
    assert "0 ≤ μᵢ ≤ 2/(νn)" in command("show", "reduced-hulls")[1]
    assert command("show", "svr")[1].count("\ndef svr_") == 4
    assert "one-class: one_class_primal" in command("show", "nothing")[2]
    status, out, _ = command("suite", "--model", "one-class", "--solvers", "clarabel")
    assert (status, "smallest_ball" in out) == (0, True)
