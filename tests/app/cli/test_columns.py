"""Ids are noted, and one message names every bad column with the flags that mend them."""

import re
import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from common import data_file

RANDOM = np.random.default_rng(0)
PLAIN = pd.DataFrame({"x": RANDOM.normal(size=200), "y": np.arange(200) % 2})


def noted(found):
    return [int(column) for column in re.findall(r"like an id.*--drop (\d+)", found["said"])]


def named_flags(message):
    return shlex.split(re.findall(r"pass (--.*?)$", message, re.M)[-1])


@pytest.mark.parametrize("name", ["ID", "id", "patient_id", "PassengerId", "Unnamed: 0", "index"])
def test_a_column_named_as_an_id_is_noted(answer, name):
    Path("a.csv").write_text(f"x,{name},y\n0.5,7,a\n1,2,a\n3,7,b\n")
    assert noted(answer("solve", "a.csv")) == [2]


@pytest.mark.parametrize("share", [1, 0.5])
def test_a_shuffled_pandas_index_is_noted(answer, share):
    PLAIN.sample(frac=share, random_state=0).to_csv("a.csv", header=False)
    assert noted(answer("solve", "a.csv")) == [1]


def test_long_ids_that_neither_rise_nor_differ_are_noted(answer):
    PLAIN.set_axis(RANDOM.choice(RANDOM.integers(10**5, 10**6, 2000), 200)).to_csv(
        "a", header=False
    )
    assert noted(answer("solve", "a", "--standardize")) == [1]


def test_measurements_are_not_noted(answer):
    whole = {
        "age": RANDOM.integers(18, 90, 200),
        "acid": RANDOM.integers(0, 2, 200),
        "body mass index": RANDOM.integers(15, 40, 200),
        "salary": RANDOM.integers(20_000, 900_000, 200),
    }
    pd.DataFrame(whole).join(PLAIN).to_csv("a.csv", index=False)
    assert noted(answer("solve", "a.csv", "--standardize")) == []


def test_one_message_names_every_bad_column_and_its_flags_are_enough(answer, refusal):
    untidy = PLAIN.assign(
        town="Oslo", gaps=PLAIN.x.where(PLAIN.index > 4), rare=PLAIN.x.where(PLAIN.index < 4)
    )
    untidy[["town", "x", "gaps", "rare", "y"]].to_csv("a.csv", na_rep="NA")
    message = refusal("solve", "a.csv")
    assert all(f"('{name}')" in message for name in ["town", "gaps", "rare"])
    assert named_flags(message) == ["--drop", "2", "5", "--drop-missing"]
    found = answer("solve", "a.csv", *named_flags(message))
    assert (found["n_samples"], found["columns"]) == (195, ["x", "gaps"])
    assert "leaving out 5 rows with missing values" in found["said"]


def test_labels_in_another_column_are_offered_and_not_called_a_fault(answer, refusal):
    PLAIN.assign(y=PLAIN.y.map({0: "B", 1: "M"}))[["y", "x"]].to_csv("a.csv", header=False)
    flags = named_flags(refusal("solve", "a.csv"))
    assert flags == ["--label", "2"]
    assert answer("solve", "a.csv", *flags)["classes"] == ["B", "M"]


@pytest.mark.parametrize(
    ("name", "shape", "objective"),
    [
        ("heart_scale", (270, 13), 92.4734),
        ("ex6data1.mat", (51, 2), 7.7314653),
        ("diabetes.arff", (758, 8), 393.72186),
        ("a1a", (1605, 119), None),
        ("banknote_authentication.csv", (1372, 4), None),
        ("esl_mixture.csv", (200, 2), None),
    ],
)
def test_a_real_file_is_read_with_no_flag_and_no_note(answer, name, shape, objective):
    found = answer("solve", data_file(name))
    assert ((found["n_samples"], found["n_features"]), noted(found)) == (shape, [])
    assert objective is None or found["objective"] == pytest.approx(objective, rel=1e-6)


@pytest.mark.parametrize(
    ("name", "parts", "shape", "objective"),
    [
        ("breast-cancer-wisconsin.data", ["'?'", "like an id"], (683, 9), 44.082692),
        ("Heart.csv", ["'ChestPain'", "'Ca'", "'Thal'"], (299, 11), None),
        ("SAheart.csv", ["'famhist'"], (462, 8), None),
        ("features.train", ["Column 1 holds only"], (2199, 2), None),
        ("features.test", ["Column 1 holds only"], (623, 2), None),
    ],
)
def test_a_real_file_needs_one_round_of_flags(answer, refusal, name, parts, shape, objective):
    message = refusal("solve", data_file(name))
    assert all(part in message for part in parts), message
    found = answer("solve", data_file(name), *named_flags(message))
    assert (found["n_samples"], found["n_features"]) == shape
    assert objective is None or found["objective"] == pytest.approx(objective, rel=1e-7)


def test_published_results_on_real_files(answer):
    heart = answer("solve", data_file("heart_scale"), "--kernel", "rbf")
    assert (heart["objective"], heart["b"]) == pytest.approx((100.87729, -0.4245), abs=5e-5)
    assert (len(heart["support"]), heart["alpha"].count(1)) == (132, 107)

    runs = [["--C", "1e4"], ["--C", "0.01"], ["--kernel", "rbf", "--gamma", "1"]]
    mixtures = [answer("solve", data_file("esl_mixture.csv"), *flags) for flags in runs]
    assert [found["training_errors"] for found in mixtures] == [54, 52, 32]

    test = ["--test", data_file("svmguide1.t")]
    guide = answer("solve", data_file("svmguide1"), "--scale", "--kernel", "rbf", *test)
    assert guide["objective"] == pytest.approx(507.30699, abs=1e-5)
    assert (guide["test_samples"], guide["test_errors"]) == (4000, 4000 - 3845)
