"""solve --test, solve --save and predict, against scikit-learn."""

import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import dump_svmlight_file
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, MinMaxScaler, StandardScaler
from sklearn.svm import SVC

import cvxsvm

RANDOM = np.random.default_rng(0)
NAMES, A = ["a", "b", "c"], np.array([[1, 0.5, 0], [0, 1, -1]])


def rows(n):
    y = np.arange(n) % 2
    X = (RANDOM.normal(size=(n, 3)) + 0.8 * y[:, None]) * [1, 2, 0.5] + [0, 1, -1]
    return pd.DataFrame(X, columns=NAMES).assign(kind=np.array(["no", "yes"])[y])


TRAIN, NEW = rows(40), rows(30)
LINEAR = SVC(kernel="linear", tol=1e-9).fit(TRAIN[NAMES], TRAIN.kind)


def close(scores):
    return pytest.approx(scores, abs=1e-4)  # SVC keeps its kernel in float32


@pytest.mark.parametrize(
    ("flags", "steps", "kernel"),
    [
        ("", [], {"kernel": "linear"}),
        ("--standardize --features A", [StandardScaler(), "A"], {"kernel": "linear"}),
        ("--scale --kernel rbf", [MinMaxScaler((-1, 1))], {"gamma": 1 / 3}),
        ("--features A --kernel rbf --gamma 0.2", ["A"], {"gamma": 0.2}),
        (
            "--standardize --features A --kernel poly --degree 2",
            [StandardScaler(), "A"],
            {"kernel": "poly", "degree": 2, "gamma": 1, "coef0": 1},
        ),
    ],
)
def test_a_saved_model_scores_new_rows_as_a_pipeline_does(answer, flags, steps, kernel):
    TRAIN.to_csv("train.csv", index=False)
    NEW.to_csv("new.csv", index=False)
    np.savetxt("A", A)
    steps = [FunctionTransformer(lambda X: X @ A.T) if step == "A" else step for step in steps]
    peer = make_pipeline(*steps, SVC(tol=1e-9, **kernel)).fit(TRAIN[NAMES].values, TRAIN.kind)
    scores, labels = peer.decision_function(NEW[NAMES].values), peer.predict(NEW[NAMES].values)

    solved = answer("solve", "train.csv", *flags.split(), "--test", "new.csv", "--save", "model")
    assert (solved["test_samples"], solved["test_errors"]) == (30, sum(labels != NEW.kind))
    Path("A").unlink()
    predicted = answer("predict", "model", "new.csv")
    assert (predicted["labels"], predicted["scores"]) == (labels.tolist(), close(scores))
    assert cvxsvm.load_model("model").decision_function(NEW).tolist() == predicted["scores"]


@pytest.fixture
def trained(answer):
    """Save a model of a file with an id first and the label second."""

    def trained(header):
        TRAIN[["kind", *NAMES]].rename_axis("id").to_csv("train.csv", header=header)
        answer("solve", "train.csv", "--drop", "1", "--label", "2", "--save", "model")

    return trained


WHOLE = NEW.assign(id=range(30), note="n/a")


@pytest.mark.parametrize(
    ("named", "columns", "header", "flags"),
    [
        (True, "c note a kind b", True, ""),
        (True, "b c a", True, ""),
        (True, "a b c", False, ""),
        (True, "id kind a b c", False, ""),
        (False, "id kind a b c", False, ""),
        (False, "id kind a b c", True, ""),
        (False, "a b c", True, ""),
        (False, "id a b c", False, "--drop 1"),
        (False, "a b c kind", False, "--label 4"),
    ],
)
def test_columns_are_matched_by_name_or_else_by_place(
    answer, trained, named, columns, header, flags
):
    trained(named)
    WHOLE[columns.split()].to_csv("new.csv", header=header, index=False)
    found = answer("predict", "model", "new.csv", *flags.split())
    assert found["scores"] == close(LINEAR.decision_function(NEW[NAMES]))


@pytest.mark.parametrize(
    ("named", "columns", "header", "part"),
    [
        (True, "a b id", True, "no single column called 'c'"),
        (False, "id a b c", False, "--drop"),
        (False, "a b", False, "has 2 columns"),
        (False, "kind a b c id", False, "not laid out like"),
    ],
)
def test_columns_that_cannot_be_matched_are_refused(refusal, trained, named, columns, header, part):
    trained(named)
    WHOLE[columns.split()].to_csv("new.csv", header=header, index=False)
    assert part in refusal("predict", "model", "new.csv")


def test_ids_are_not_taken_for_labels_that_are_numbers(answer, refusal):
    TRAIN.assign(kind=TRAIN.index % 2)[["kind", *NAMES]].to_csv("a", header=False, index=False)
    answer("solve", "a", "--label", "1", "--save", "model")
    NEW[NAMES].assign(id=range(30))[["a", "b", "c", "id"]].to_csv("b", header=False, index=False)
    assert "not laid out like" in refusal("predict", "model", "b")


@pytest.mark.parametrize(
    "text", ["1,,3,1\n", ",2,3,0\n", "NA,NA,NA\n1,2,3\n", "1,2,3\n1,2,3,5\n1,2,3"]
)
def test_a_missing_or_extra_cell_never_shifts_the_columns_or_the_rows(answer, refusal, text):
    TRAIN.assign(kind=TRAIN.index % 2).to_csv("train.csv", header=False, index=False)
    answer("solve", "train.csv", "--save", "model")
    Path("new.csv").write_text(text)
    assert "column" in refusal("predict", "model", "new.csv")


def test_predictions_are_a_csv_with_the_rows_of_the_file(command, refusal, trained):
    trained(True)
    NEW.assign(b=NEW.b.where(NEW.index != 1)).head(3).to_csv("new.csv", index=False)
    assert "--drop-missing" in refusal("predict", "model", "new.csv")
    table = pd.read_csv(io.StringIO(command("predict", "model", "new.csv", "--drop-missing")[1]))
    kept = NEW[NAMES].iloc[[0, 2]]
    assert (table.row.tolist(), table.label.tolist()) == ([2, 4], LINEAR.predict(kept).tolist())
    assert table.score.tolist() == close(LINEAR.decision_function(kept))


def test_one_row_of_one_feature_can_be_predicted(answer):
    Path("train.csv").write_text("x,y\n0,a\n1,a\n3,b\n4,b\n")
    answer("solve", "train.csv", "--save", "model")
    for text in ["5\n", "x\n5\n"]:
        Path("new.csv").write_text(text)
        assert answer("predict", "model", "new.csv")["scores"] == pytest.approx([3])


def test_test_labels_are_the_training_classes(answer, refusal):
    TRAIN.to_csv("train.csv", index=False)
    solve = ["solve", "train.csv", "--test", "new.csv"]
    second = NEW[NEW.kind == "yes"]
    second.assign(kind="YES").to_csv("new.csv", index=False)  # alone, it must not become −1
    assert answer(*solve)["test_errors"] == sum(LINEAR.predict(second[NAMES]) != "yes")
    NEW.replace("no", "0").to_csv("new.csv", index=False)
    assert "row 2, column 4 ('kind'): '0' is neither" in refusal(*solve)
    assert answer(*solve, "--classes", "no", "yes")["test_samples"] == 15
    NEW[NAMES].to_csv("new.csv", index=False)
    assert "has no labels" in refusal(*solve)


@pytest.mark.parametrize("zero_based", [True, False])
@pytest.mark.parametrize(("in_train", "in_new"), [([1, 1, 0], [1, 1, 1]), ([1, 1, 1], [0, 1, 0])])
def test_an_index_that_one_libsvm_file_lacks_is_zero(answer, zero_based, in_train, in_new):
    X, Z, y = TRAIN[NAMES].values * in_train, NEW[NAMES].values * in_new, TRAIN.index % 2
    dump_svmlight_file(X, y, "train", zero_based=zero_based)
    dump_svmlight_file(Z, NEW.index % 2, "new", zero_based=zero_based)
    for kernel in ("linear", "rbf"):
        gamma = ["--gamma", "0.3"] if kernel == "rbf" else []
        answer("solve", "train", "--kernel", kernel, *gamma, "--save", "model")
        peer = SVC(kernel=kernel, gamma=0.3, tol=1e-9).fit(X, y)
        assert answer("predict", "model", "new")["scores"] == close(peer.decision_function(Z))


def test_libsvm_files_that_count_differently_are_refused(refusal):
    dump_svmlight_file(TRAIN[NAMES], TRAIN.index % 2, "train", zero_based=False)
    dump_svmlight_file(NEW[NAMES], NEW.index % 2, "new", zero_based=True)
    assert "index 0" in refusal("solve", "train", "--test", "new")


def test_a_model_from_python_is_applied_by_the_command(answer):
    cvxsvm.save_model(cvxsvm.optimum(cvxsvm.SVM(TRAIN[NAMES], TRAIN.index % 2)), "model")
    NEW[["c", "a", "b"]].to_csv("new.csv", index=False)
    np.savez("new.npz", X=NEW[NAMES], y=NEW.index % 2)
    for name in ("new.csv", "new.npz"):
        labels = answer("predict", "model", name)["labels"]
        assert labels == (LINEAR.predict(NEW[NAMES]) == "yes").tolist()


@pytest.mark.parametrize("target", ["train.csv", "absent/model", "."])
def test_save_refuses_a_bad_place_before_it_reads_or_solves(command, target):
    TRAIN.to_csv("train.csv", index=False)
    before = Path("train.csv").read_bytes()
    assert command("solve", "train.csv", "--save", target)[:2] == (2, "")
    assert Path("train.csv").read_bytes() == before


def test_the_files_in_the_wrong_order_are_refused(refusal, trained):
    trained(True)
    assert "no cvxsvm model" in refusal("predict", "train.csv", "model")
