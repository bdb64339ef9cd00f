"""The command, and files as people save them."""

import json
from pathlib import Path

import pytest
from common import data_file

import cvxsvm
from cvxsvm.app.cli import main

# With C = 1 the optimum is w = (1, 0), b = −2 and ½.
CLEAN = "x,t,label\n0.5,1.5,no\n1,1.5,no\n3,1.5,yes\n4.5,1.5,yes\n"
ROWS = CLEAN.split("\n", 1)[1]
LIBSVM = "-1 1:0.5 2:1.5\n-1 1:1 2:1.5\n+1 1:3 2:1.5\n+1 1:4.5 2:1.5\n"


SAME = {
    "clean": (CLEAN,),
    "no header": (ROWS,),
    "semicolons": (CLEAN.replace(",", ";"),),
    "tabs": (CLEAN.replace(",", "\t"),),
    "bars": (CLEAN.replace(",", " | "),),
    "spaces": (" " + CLEAN.replace(",", "   "),),
    "byte-order mark, no header": ("\ufeff" + ROWS,),
    "crlf": (CLEAN.replace("\n", "\r\n"),),
    "empty rows": ("\n" + CLEAN.replace("\n", "\n,,\n  \n"),),
    "trailing separators": (CLEAN.replace("\n", ",\n"),),
    "letter case and spaces": (CLEAN.replace("no\n", " NO \n", 1).replace("yes", "Yes", 1),),
    "quoted": (CLEAN.replace("no", '"no, never"'),),
    "spellings of numbers": (
        CLEAN.replace("no", "0").replace("yes", "+1", 1).replace("yes", "1.0"),
    ),
    "numbers in order": (CLEAN.replace("no", "9").replace("yes", "10"),),
    "labels that look missing": (CLEAN.replace("no", "NA").replace("yes", "None"),),
    "title": ("Ripeness of fruit\n\n" + CLEAN,),
    "padded title": ("Ripeness,,\n" + ROWS,),
    "header that is a label": ("x,t,yes\n" + ROWS,),
    "pandas' column numbers": ("0,1,2\n" + ROWS.replace("1,", "1.0,").replace("3,", "3.0,"),),
    "numpy's header": ("# " + CLEAN.replace(",", " "),),
    "libsvm": (LIBSVM,),
    "libsvm from windows": ("\ufeff" + LIBSVM.replace("\n", "\r\n\r\n"),),
    "header on two lines": (CLEAN.replace("x,", '"x\n(cm)",'),),
    "a minus sign from a document": (CLEAN.replace("1.5", "−1.5"),),
    "--separator": (CLEAN.replace(",", "§"), "--separator", "§"),
    "--drop-missing": (CLEAN + "9,,no\n?,9,no\n9,NA,yes\n9,9,\n9,9,?\n9\n", "--drop-missing"),
    "--drop-missing, with NA a class": (CLEAN.replace("no", "NA") + "9,9,\n", "--drop-missing"),
    "--drop-missing, of what is used": (
        "id," + CLEAN.replace("\n", "\nNA,", 4),
        *["--drop", "1", "--drop-missing"],
    ),
    "--decimal": (CLEAN.replace(",", ";").replace(".", ","), "--decimal", ","),
    "--classes": (CLEAN + "9,9,maybe\n", "--classes", "YES", "no"),
    "--classes joined": (CLEAN + "9,?,maybe\n", "--classes", "no,yes"),
    "--drop": ("id," + CLEAN.replace("\n", "\nA7,", 4), "--drop", "ID"),
    "--drop the last": (CLEAN.replace("\n", ",note\n"), "--drop", "4"),
    "--label": ("y,x,t\nno,0.5,1\nno,1,1\nyes,3,1\nyes,4.5,1\n", "--label", "y"),
    "--skip-rows": ("Fruit, weighed, 2026\n" + CLEAN, "--skip-rows", "1"),
    "--header": ("2019,2020,2021\n" + ROWS, "--header"),
    "--encoding": (CLEAN.encode("utf-16"), "--encoding", "utf-16"),
}


@pytest.mark.parametrize("variant", SAME)
def test_a_file_as_people_save_it_gives_the_clean_result(run, variant):
    status, out, err = run("solve", *SAME[variant], "--json")
    answer = json.loads(out)
    assert (status, answer["n_samples"], answer["n_features"]) == (0, 4, 2)
    assert [answer["objective"], answer["b"], *answer["w"]] == pytest.approx([0.5, -2, 1, 0])
    assert "Read 4 rows and 2 features" in err


@pytest.mark.parametrize(
    ("arguments", "parts"),
    [
        ([CLEAN.replace(",", ";").replace(".", ","), "--decimal", "."], ["row 2", "--decimal ,"]),
        (["\n" + CLEAN.replace("3,1.5", "3,")], ["row 5, column 2 ('t')", "empty", "--drop 2"]),
        ([ROWS.replace("0.5", "n/a")], ["row 1, column 1", "'n/a'", "--drop 1"]),
        ([CLEAN.replace("4.5", "NaN")], ["row 5, column 1", "'NaN'"]),
        ([CLEAN + "9,9,maybe\n"], ["row 6, column 3", "'maybe'", "--classes"]),
        ([CLEAN + "9,9\n"], ["row 6, column 3", "label is empty"]),
        ([CLEAN.replace("4.5", "4,5")], ["row 5, column 4", "more cells"]),
        (["Fruit, weighed, 2026\n" + CLEAN], ["row 2", "--skip-rows"]),
        (["2019,2020,2021\n" + ROWS], ["row 1", "--header"]),
        (["0,1,0\n0.5,1.5,0\n3.0,1.5,1\n"], ["Row 1", "--header or --no-header"]),
        (["x,y\n0,5,a\n1,5,a\n3,25,b\n"], ["row 2, column 3", "more cells than the header"]),
        (["NA,?,no\n" + ROWS], ["row 1, column 1", "'NA'"]),
        ([CLEAN.replace("yes", "no")], ["one class"]),
        ([CLEAN.encode("utf-16")], ["--encoding"]),
        ([CLEAN.replace("4.5", "inf"), "--drop-missing"], ["row 5, column 1", "'inf'"]),
        ([CLEAN.replace("4.5", "4.5kg"), "--drop-missing"], ["row 5, column 1", "'4.5kg'"]),
        ([CLEAN.replace("1.5", ""), "--drop-missing"], ["no rows", "4 rows with missing"]),
        ([CLEAN.replace("1.5", "True")], ["row 2, column 2", "'True'"]),
        ([CLEAN.replace(",", ";").replace(".5", ",5", 3), "--decimal", ","], ["'1.5'"]),
        ([CLEAN.replace("x,", '"x\n(cm)",').replace("4.5", "?")], ["row 6, column 1"]),
        ([CLEAN + '"9,9,no\n'], ["quotation marks"]),
        ([CLEAN.replace("\n", ",note\n")], ["one class", "pass --label 3"]),
        ([CLEAN, "--kernel", "precomputed"], ["a column for each row"]),
        ([""], ["no rows"]),
        (["x,t,label\n"], ["two or more rows"]),
        ([LIBSVM + "+1 2:1 1:x\n"], ["LIBSVM"]),
        ([LIBSVM + "+1 999999999:1\n"], ["past the limit"]),
        ([CLEAN, "--label", "colour"], ["'colour'", "'label'"]),
        ([CLEAN, "--classes", "no", "perhaps"], ["--classes", "'yes'"]),
        ([CLEAN, "--C", "0"], ["C must be a positive"]),
        ([CLEAN, "--gamma", "2"], ["--kernel"]),
        ([CLEAN, "--features", "absent.csv"], ["absent.csv"]),
        ([CLEAN, "--exact", "--kernel", "rbf"], ["polynomial", "leave out --exact"]),
        ([CLEAN, "--model", "nu", "--coq", "a.v"], ["--exact"]),
    ],
)
def test_bad_input_exits_with_2_and_names_the_place_and_the_remedy(run, arguments, parts):
    status, out, err = run("solve", *arguments, "--json")
    assert (status, out) == (2, "")
    assert all(part in err for part in parts), err


def test_what_was_read_is_shown_so_that_an_id_is_noticed(run):
    text = "[b]id[/b],x,y\n" + "".join(f"{i},{i * i % 7},{i % 2}\n" for i in range(12))
    _, out, _ = run("solve", text)
    assert "Features: [b]id[/b], x" in out
    assert "like an id. Leave it out with --drop 1" in out


@pytest.mark.parametrize("matrix", ["2,0\n0,1\n0,0\n", "x;t\n2;0\n0;1\n0;0\n"])
def test_compare_with_features(run, matrix):
    Path("A.csv").write_text(matrix)
    status, out, _ = run("compare", CLEAN, "--features", "A.csv", "--json")
    answer = json.loads(out)
    assert (status, answer["agree"], answer["objective"]) == (0, True, pytest.approx(1 / 8))
    assert {row["formulation"] for row in answer["rows"]} == {
        f.__name__ for f in cvxsvm.FORMULATIONS
    }


def test_column_numbers_are_not_taken_for_a_row_of_A(run):
    Path("A.csv").write_text("0,1\n1.0,2.0\n3.0,5.0\n")
    status, _, err = run("solve", CLEAN, "--features", "A.csv")
    assert status == 2
    assert "column numbers" in err


def test_A_must_be_full_whatever_the_flags(run):
    Path("A.csv").write_text("2,0\n0,\n1,1\n")
    status, _, err = run("solve", CLEAN, "--features", "A.csv", "--drop-missing")
    assert (status, "row 2, column 2: the cell is empty" in err, "pass" in err) == (2, True, False)


def test_the_flags_state_the_problem(run):
    flags = "--kernel poly --degree 2 --gamma 0.5 --coef0 3 --C 0.1 --no-bias --standardize --json"
    x = [[(value - 2.25) / 2.5625**0.5] for value in (0.5, 1, 3, 4.5)]
    svm = cvxsvm.SVM(
        x, [0, 0, 1, 1], C=0.1, bias=False, kernel=cvxsvm.kernels.Polynomial(2, 0.5, 3)
    )
    _, out, _ = run("solve", CLEAN, *flags.split())
    assert json.loads(out)["objective"] == pytest.approx(cvxsvm.dual(svm).solve().objective)


def test_the_answer_key(run):
    status, out, _ = run("solve", "0,a\n1,a\n3,b\n4,b\n", "--exact", "--C", "0.02")
    assert status == 0
    assert all(part in out for part in ["is 91/1250", "w = (3/25)", "[-1, 13/25]", "4   1  1/50"])


def test_a_hard_margin_that_does_not_exist_exits_with_1(run):
    status, _, err = run("solve", "0,a\n1,b\n2,a\n", "--C", "inf")
    assert status == 1
    assert "not separable" in err


def test_plot(run):
    assert run("solve", CLEAN.replace("x,", "$x^$,"), "--plot", "out.png")[0] == 0
    assert Path("out.png").read_bytes().startswith(b"\x89PNG")
    status, _, err = run("solve", "1,2,3,a\n3,2,1,b\n", "--plot", "more.png")
    assert (status, Path("more.png").exists()) == (2, False)
    assert "3" in err


@pytest.mark.parametrize("name", ["o.pgf", "o.xyz", "o", "absent/o.png"])
def test_a_picture_that_cannot_be_made_is_refused_and_leaves_no_file(run, monkeypatch, name):
    monkeypatch.setenv("PATH", "")  # so that there is no LaTeX
    status, _, err = run("solve", CLEAN, "--plot", name)
    assert (status, [path.name for path in Path().iterdir()]) == (2, ["data.csv"])
    assert f"cvxsvm: {name} " in err


def test_control_characters_in_a_file_do_not_reach_the_terminal(run):
    _, out, _ = run("solve", CLEAN.replace("x,", "\x1b[2Jx,"))
    _, _, err = run("solve", LIBSVM + "+1 1:\x1b[2J\n")
    assert "\x1b" not in out + err
    assert "\\x1b[2Jx" in out


def test_show(capsys):
    assert main(["show", "subspace"]) == 0
    out = capsys.readouterr().out
    assert "\n\ndef subspace(\n    X" in out
    assert main(["show", "sub"]) == 2


def test_the_bare_command_prints_a_table_for_each_case(capsys, monkeypatch):
    monkeypatch.setattr(
        "cvxsvm.equivalence.solvers.COMPARED", ["CLARABEL"]
    )  # the rest are tested apart
    assert main([]) == 0
    out = capsys.readouterr().out
    assert out.count("The formulations agree") == 4
    assert all(word in out for word in ["tall", "wide", "rank-deficient", "separable"])


@pytest.mark.parametrize(
    ("name", "rows", "objective"),
    [
        ("heart_scale", 270, 92.4734),
        ("sonar.csv", 208, 102.32967),
        ("ionosphere.csv", 351, 78.20959),
    ],
)
def test_compare_agrees_on_real_files(capsys, name, rows, objective):
    assert main(["compare", str(data_file(name)), "--json"]) == 0
    answer = json.loads(capsys.readouterr().out)
    assert (answer["n_samples"], answer["objective"]) == (rows, pytest.approx(objective, rel=1e-6))
