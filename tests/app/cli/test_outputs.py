"""What the command writes harms nothing, and the values that it suggests can be used."""

import csv
import io
import re
from pathlib import Path

import pytest

import cvxsvm

TABLE = "x,label\n0,{0}\n1,{0}\n3,{1}\n4,{1}\n"


@pytest.mark.parametrize("label", ["=1+2", "@SUM(A1)", "+A1", "-A1"])
def test_a_predicted_label_is_no_formula(run, command, answer, label):
    run("solve", TABLE.format(label, "yes"), "--save", "model.json")
    _, out, _ = command("predict", "model.json", "data.csv")
    assert [row["label"] for row in csv.DictReader(io.StringIO(out))][1:3] == [f"'{label}", "yes"]
    assert answer("predict", "model.json", "data.csv")["labels"][0] == label


@pytest.mark.parametrize("labels", [("-1", "+1"), ("-", "+"), ("-1e-3", "2")])
def test_numbers_and_bare_signs_stay_as_they_are(run, command, labels):
    run("solve", TABLE.format(*labels), "--save", "model.json")
    _, out, _ = command("predict", "model.json", "data.csv")
    assert tuple(row["label"] for row in csv.DictReader(io.StringIO(out)))[1:3] == labels


@pytest.mark.parametrize(
    "line",
    [
        "solve data.csv --save other.csv",
        "solve data.csv --coq proof.v",
        *(f"solve data.csv --plot figure.{suffix}" for suffix in ("eps", "pdf", "svg")),
        "mark solver.py --csv roster.csv",
    ],
)
def test_an_output_replaces_its_own_kind_and_nobodys_file(command, line):
    Path("data.csv").write_text(TABLE.format("no", "yes"))
    Path("solver.py").write_text("def solve(X, y, C): return X[0], 0")
    arguments = line.split()
    path = Path(arguments[-1])
    path.write_text("name,mark\nAda,9\n")
    status, _, err = command(*arguments)
    assert (status, path.read_text()) == (2, "name,mark\nAda,9\n")
    assert "overwrite" in err
    path.unlink()
    for _ in range(2):
        assert command(*arguments)[0] != 2


@pytest.mark.parametrize(
    ("name", "start"),
    [("a.png", b"\x89PNG"), ("a.JPG", b"\xff\xd8"), ("a.tiff", b"II"), ("a.webp", b"RIFF")],
)
def test_a_raster_picture_is_replaced_by_a_plot_and_by_nothing_else(run, name, start):
    Path(name).write_bytes(b"earlier")
    assert run("solve", TABLE.format("no", "yes"), "--save", name)[0] == 2
    assert run("solve", TABLE.format("no", "yes"), "--plot", name)[0] == 0
    assert Path(name).read_bytes().startswith(start)


@pytest.mark.parametrize(("few", "many"), [(1, 9), (1, 2), (2, 5), (3, 14)])
def test_the_largest_nu_is_given_as_the_flag_takes_it(run, few, many):
    labels = ["rare"] * few + ["common"] * many
    table = "x,label\n" + "".join(f"{x},{label}\n" for x, label in enumerate(labels))
    _, _, err = run("solve", table, "--model", "nu", "--nu", "0.9")
    assert f"class 'rare' has {few} of {few + many}" in err
    decimal, fraction = re.findall(r"at most ([\d./]*\d)", err)
    for value in decimal, fraction:
        assert run("solve", table, "--model", "nu", "--nu", value, "--exact")[0] == 0
    rows = [[x] for x in range(few + many)]
    assert cvxsvm.NuSVM(rows, labels, nu=float(decimal)).nu == 2 * few / (few + many)


def test_the_hard_margin_is_suggested_as_the_flag_takes_it(run):
    table = TABLE.format("no", "yes")
    suggested = re.findall(r"1e150 or ([\w.]+)", run("solve", table, "--C", "0")[2])[0]
    assert "C=inf" in run("solve", table, "--C", suggested)[1]


@pytest.mark.parametrize("subcommand", ["solve", "compare"])
def test_classes_that_overlap_are_called_by_their_names(run, subcommand):
    _, _, err = run(subcommand, "x,label\n0,9\n1,10\n2,9\n", "--C", "inf")
    assert re.search(r"\[0, 2\] of class '9' .* \[1\] of class '10'", err)
