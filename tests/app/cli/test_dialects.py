"""A file is read as it was meant, and advice that is followed gives the right model."""

import re
import shlex
import unicodedata
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from common import ROOT
from sklearn.svm import SVC

import cvxsvm
from cvxsvm.app.files import training
from cvxsvm.app.files.table import Reading

X, Y = [[1.5, 30], [2.25, 41], [4.5, 28], [5.75, 44]], ["no", "no", "yes", "yes"]
ROWS = "1.5,30,no\n2.25,41,no\n4.5,28,yes\n5.75,44,yes\n"
CLEAN = "dose,age,y\n" + ROWS
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")
ARFF = "@relation r\n@attribute dose real\n@attribute age real\n@attribute y {no,yes}\n@data\n"


def objective(X, y):
    return pytest.approx(cvxsvm.optimum(cvxsvm.SVM(X, y)).objective, rel=1e-9)


def advice(message):
    return [shlex.split(flags) for flags in re.findall(r"^  To .*, pass (.*)", message, re.M)]


def saved(text, name="a.csv"):
    Path(name).write_text(text, "utf-8")
    return name


def prefixed(header, starts, rows=ROWS):
    return header + "".join(map(str.__add__, starts, rows.splitlines(keepends=True)))


SAME = {
    "id": [prefixed("id,dose,age,y\n", ["7,", "3,", "9,", "4,"])],
    "text id": [prefixed("Patient ID,dose,age,y\n", ["A7,", "B3,", "C9,", "D4,"])],
    "id last": ["dose,age,y,id\n" + ROWS.replace("\n", ",{}\n").format(7, 3, 9, 4)],
    "unnamed index": [prefixed(",dose,age,y\n", ["0,", "1,", "2,", "3,"])],
    "readr's index": [prefixed("...1,dose,age,y\n", ["1,", "2,", "3,", "4,"])],
    "serial numbers": [prefixed("S.No,dose,age,y\n", ["1,", "2,", "3,", "4,"])],
    "saved twice": [prefixed(",Unnamed: 0,dose,age,y\n", ["0,0,", "1,1,", "2,2,", "3,3,"])],
    "decimal commas": [EUROPEAN],
    "decimal commas and tabs": [EUROPEAN.replace(";", "\t")],
    "quoted decimal commas": [re.sub(r"(\d)\.(\d+)", r'"\1,\2"', CLEAN)],
    "decimal commas and spaces": [EUROPEAN.replace(";", " ")],
    "the same, with the flag": [EUROPEAN.replace(";", " ").split("\n", 1)[1], "--decimal", ","],
    "R": [prefixed('"dose" "age" "y"\n', ['"1" ', '"2" ', '"5" ', '"9" '], ROWS.replace(",", " "))],
    "R, unquoted": [prefixed("dose,age,y\n", ["Audi,", "BMW,", "Fiat,", "Kia,"])],
    "R, with rows drawn twice": [
        prefixed('"dose" "age" "y"\n', ['"1" ', '"1.1" ', '"5" ', '"9" '], ROWS.replace(",", " "))
    ],
    "pandas' to_string": [
        prefixed("dose age y\n", ["0 ", "1 ", "2 ", "3 "], ROWS.replace(",", " "))
    ],
    "pandas with no names": [prefixed(",0,1,2\n", ["0,", "1,", "2,", "3,"])],
    "pandas with one name": ["0,1,target\n" + ROWS.replace("no", "0").replace("yes", "1")],
    "reset_index": [prefixed(",index,dose,age,y\n", ["0,7,", "1,3,", "2,9,", "3,4,"])],
    "an index of times": [prefixed(",dose,age,y\n", ["0.1,", "0.2,", "0.3,", "0.4,"])],
    "an empty column that pandas named": [CLEAN.replace("\n", ",\n").replace("y,", "y,Unnamed: 3")],
    "ids that one float holds": [
        prefixed("uuid,dose,age,y\n", [f"{10**19 + i}," for i in range(4)])
    ],
    "missing ids": [prefixed("ID#,dose,age,y\n", ["7,", "NA,", "NA,", "4,"])],
    "totals": [prefixed("id,dose,age,y\n", ["7,", "3,", "9,", "4,"]) + "Total,14,143,\n"],
    "a tab before the last": [re.sub(r",(?=[ny])", "\t", CLEAN).replace(",", " ")],
    "both forms of é": [
        CLEAN.replace("yes", "sé", 1).replace("yes", unicodedata.normalize("NFD", "sé"))
    ],
    "units": ["dose,age,y\nmg,years,\n" + ROWS],
    "a padded header": ["dose;age;y;;,,\n" + ROWS.replace(",", ";"), "--label", "y"],
    "a header with its own separator": ["dose;age;y;;,,\n" + ROWS, "--label", "y"],
    "Excel's hint": ["sep=;\n" + EUROPEAN],
    "double quotes.arff": [ARFF.replace("dose", '"sepal length"') + ROWS],
    "escapes.arff": [(ARFF + ROWS).replace("yes", r"'Crohn\'s, or UC'")],
    "letter case.arff": [(ARFF + ROWS).replace("no", "AA").replace("yes", "Aa")],
}


@pytest.mark.parametrize("name", SAME)
def test_a_dialect_gives_the_clean_result(answer, name):
    text, *flags = SAME[name]
    found = answer("solve", saved(text, name), *flags, "--save", "model")
    assert (found["n_samples"], found["n_features"]) == (4, 2)
    assert found["objective"] == objective(X, Y)
    scores = cvxsvm.optimum(cvxsvm.SVM(X, Y)).decision_function(X)
    assert np.abs(answer("predict", "model", name, *flags)["scores"]) == pytest.approx(abs(scores))


def test_an_id_is_said_to_be_left_out_and_can_be_kept(answer):
    name = saved(SAME["id"][0])
    assert "Left out id, which is an id. To use it, pass --keep 1" in answer("solve", name)["said"]
    kept = answer("solve", name, "--keep", "id", "--test", name, "--save", "model")
    assert kept["objective"] == objective(np.column_stack([[7, 3, 9, 4], X]), Y)
    rows = np.column_stack([[7, 3, 9, 4], X])
    scores = answer("predict", "model", name)["scores"]
    assert scores == pytest.approx(rows @ kept["w"] + kept["b"])


@pytest.mark.parametrize(
    ("name", "values"),
    [("id", [7, 7, 9, 4]), ("index", [1.33, 1.5, 1.52, 2.4]), ("day", [1, 2, 3, 4])],
)
def test_what_is_not_surely_an_id_stays(answer, name, values):
    text = prefixed(f"{name},dose,age,y\n", [f"{value}," for value in values])
    assert answer("solve", saved(text))["columns"] == [name, "dose", "age"]


def test_measurements_with_no_names_are_no_index(answer):
    assert answer("solve", saved(",,y\n1.5,7,a\n2.5,7,b\n"))["n_features"] == 2


def test_row_names_are_found_with_no_labels_to_go_by(answer):
    name = saved('"dose" "age"\n"1" 1.5 30\n"2" 2.5 35\n"3" 3 31\n')
    assert answer("solve", name, "--model", "one-class")["columns"] == ["dose", "age"]


def test_a_target_called_index_stays_the_target(answer):
    found = answer("solve", saved("a,b,index\n1,2,10\n2,1,30\n4,4,20\n"), "--model", "svr")
    assert found["columns"] == ["a", "b"]


@pytest.mark.parametrize(
    ("text", "readings"),
    [
        ("39;61.500;a\n45;48.250;b\n", {"--decimal .": 61.5, "--thousands .": 61500}),
        ("39\t61,500\ta\n45\t48,250\tb\n", {"--decimal ,": 61.5, "--thousands ,": 61500}),
        ('39,"1,200",a\n45,950,b\n', {"--decimal ,": 1.2, "--thousands ,": 1200}),
        ('39.5,"1,200",a\n45,950,b\n', {"--thousands ,": 1200}),
        ("39,5;61.500;a\n45;48.250;b\n", {"--thousands .": 61500}),
        ("39\t1\u00a0200\ta\n45\t950\tb\n", {"--thousands ' '": 1200}),
        ("39;1 200;a\n45;1,500;b\n", {"--thousands ' '": 1.5}),
        ("39;7;a\n" * 300 + "39;61.500;b\n", {"--decimal .": 61.5, "--thousands .": 61500}),
    ],
    ids=range(8),
)
def test_a_doubtful_mark_is_refused_with_each_reading(refusal, text, readings):
    offered = advice(refusal("solve", saved(text)))
    assert list(map(shlex.join, offered)) == list(readings)
    for (flag, mark), value in zip(offered, readings.values(), strict=True):
        assert value in training.read(Path("a.csv"), Reading(**{flag[2:]: mark})).X[:, 1]


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("1.234,5;a\n61.500;b\n", [1234.5, 61500]),
        ('"1,234.5",a\n"1,200",b\n', [1234.5, 1200]),
        ("1'234.5;a\n950;b\n", [1234.5, 950]),
        ("1'234;a\n950;b\n", [1234, 950]),
        ("1\u00a0200;a\n9,5;b\n", [1200, 9.5]),
        ("0.125;a\n61.500;b\n", [0.125, 61.5]),
        ("1.125,a\n61.500,b\n", [1.125, 61.5]),
        ("1.125 a\n61.500 b\n", [1.125, 61.5]),
    ],
)
def test_a_mark_that_the_file_explains_needs_no_flag(tmp_path, text, values):
    assert training.read(saved(text, tmp_path / "a"), Reading()).X[:, 0].tolist() == values


def test_a_date_does_not_explain_a_point(refusal):
    name = saved("31.12.2020;61.500;a\n30.12.2020;48.250;b\n")
    assert "'61.500' is ambiguous" in refusal("solve", name, "--drop", "1")


def test_totals_are_no_sample_of_a_regression(answer):
    found = answer("solve", saved("id,a,t\n1,2,5\n2,4,7\nTotal,6,12\n"), "--model", "svr")
    assert (found["n_samples"], "Row 4 was skipped as totals" in found["said"]) == (2, True)
    assert answer("solve", saved("total,1\npart,2\ntotal,3\n"), "--label", "1")["n_samples"] == 3


def test_advice_is_quoted_for_any_shell(refusal):
    name = saved("1,it's\n2,it's\n3,$a b\n4,$a b\n5,c\n")
    assert """--classes "it's" '$a b'""" in refusal("solve", name)


def test_advice_on_a_test_file_cuts_no_training_rows(refusal):
    test = saved("Made by,us,2026\n" + CLEAN + ROWS, "test.csv")
    assert "pass --skip-rows 1" in refusal("solve", test)
    assert "--skip-rows" not in refusal("solve", saved(ROWS), "--test", test)


def test_an_id_in_the_place_of_a_feature_is_noted(answer):
    answer("solve", saved(ROWS), "--save", "model")
    assert "id is named like an id" in answer("predict", "model", saved("id,x\n1,2\n2,5\n"))["said"]


def test_a_class_that_arff_declares_is_never_missing(refusal):
    name = saved(ARFF.replace("no,yes", "no,yes,none") + ROWS + "1,1,none\n", "a.arff")
    assert "'none' is a third class" in refusal("solve", name)


def test_thousands_must_stand_in_groups(refusal):
    message = refusal("solve", saved('"1,200",a\n"1,5",b\n'), "--thousands", ",")
    assert "row 2, column 1: '1,5'" in message
    assert "--thousands must" in refusal("solve", "a.csv", "--thousands", ",", "--decimal", ",")


LEVELS = "grade,level,pay\n" + "".join(f"g{i},{i},{{}}\n" for i in range(1, 11))
OCTAVE = "# name: D\n# type: matrix\n# rows: 3\n# columns: 3\n"
SVR = ["--model", "svr"]


@pytest.mark.parametrize(
    ("text", "flags", "expected"),
    [
        ("kind,a,b\nno,1,1\nno,2,2\nyes,4,3\nyes,5,4\n", [], ["--label 1"]),
        (LEVELS.format(*[0] * 5, *[1] * 5), [], ["--drop 1"]),
        (LEVELS.format(*range(40, 90, 5)), ["--model", "svr"], ["--drop 1"]),
        (LEVELS.format(*range(40, 90, 5)), [], ["--drop 1 --model svr"]),
        ("sex,x,y\n" + "f,1,a\nm,2,b\nf,3,c\n" * 2, [], ["--drop 1 --classes a b"]),
        ("Made by,us,2026\n" + CLEAN, [], ["--skip-rows 1"]),
        ("Date:,2024\nBy:,me\nx,t,y\n1,2,a\n3,4,b\n", [], ["--skip-rows 2"]),
        ("39 120.5\ta\n41 135.5\tb\n", [], ["--thousands ' '", "--separator ' '"]),
        ("2020-01-01 10:00\t1\ta\n2020-01-02 10:00\t3\tb\n", [], ["--drop 1"]),
        ("x,y\n1,a\n?,a\n3,b\n", [], ["--drop-missing"]),  # --drop 1 would leave no feature
        ("Rate,100,Hz\n" * 12 + CLEAN, [], ["--skip-rows 12"]),
        ("x,y\n1,-ve\n2,-ve\n3,+ve\n4,+ve\n5,no\n", [], ["--classes=-ve,+ve"]),
        ("1,5 t0 7 no\n2,5 t1 9 yes\n", [], ["--drop 2"]),  # the commas divide no cells
        ("x,name\n1,Ann\n2,Bo\n3,Cy\n4,Di\n", [], []),  # --classes would keep two rows
        ("0,1,?\n2,3,0\n4,5,1\n", [], ["--drop-missing"]),  # its first row is no header
        ("x,y\nred,a\nblue,a\ngreen,b\n", [], []),
        ("a,b\n1.5,2,0\n2.5,3,1\n", [], []),  # --drop 3 would lose the label
        (CLEAN.replace("4.5", '"4,5"'), [], []),  # --decimal , would spoil the other cells
        ("a,b,t\n1,2,3\n2,3,NA\n3,5,4\n", SVR, ["--drop-missing"]),  # --drop 3 would fit b
        ("a,b,t\n1,2,3\n2,3,<0.1\n3,5,4\n", SVR, []),
        ("a,b,t\n1,2,3\n3,5,4\nSource: a survey\n", SVR, ["--drop-missing"]),
        ("a,b,y,name\n1,5,0,Al\n2,6,0,Bo\n3,7,1,Cy\n4,8,1,Di\n", [], ["--label 3 --drop 4"]),
        (
            "kind,a,b\n" + "L,1,1\nB,2,2\nR,3,3\n" * 2,
            [],
            ["--drop 1 --classes 1 2", "--label 1 --classes L B"],
        ),
        (ROWS.replace(",", "\t\t", 1).replace(",", "\t"), [], ["--separator ' '"]),
        (OCTAVE + "1 2 0\n2 3 0\n4 5 1\n", [], ["--skip-rows 4"]),
    ],
    ids=range(25),
)
def test_only_advice_that_works_is_given(answer, refusal, text, flags, expected):
    offered = advice(refusal("solve", saved(text), *flags))
    assert list(map(shlex.join, offered)) == expected
    assert all(answer("solve", "a.csv", *flags, *more)["certified"] for more in offered)


def test_predict_never_advises_dropping_a_feature(answer, refusal):
    answer("solve", saved("1,2,0\n2,1,0\n4,4,1\n"), "--save", "model")
    assert advice(refusal("predict", "model", saved("1,2,0\n?,1,0\n"))) == [["--drop-missing"]]
    assert advice(refusal("predict", "model", saved("1,2\n2,1\n(2 rows)\n"))) == [
        ["--drop-missing"]
    ]
    assert advice(refusal("predict", "model", saved("1,2\nlow,1\n"))) == []


def test_the_classes_of_arff_are_case_sensitive(answer, refusal):
    name = saved(ARFF.replace("no,yes", "AA,Aa,bb") + "1,1,AA\n2,2,Aa\n3,3,bb\n", "a.arff")
    assert "of 3 classes" in refusal("solve", name)
    test = ["--test", saved("1,1,AA\n2,2,Aa\n")]
    found = answer("solve", name, "--classes", "AA", "Aa", *test)
    assert (found["classes"], found["test_errors"]) == (["AA", "Aa"], 0)


def test_untidy_libsvm_files(answer, refusal):
    good = "-1 1:1 2:1\n1 1:4 2:2\n"
    assert "a, line 3:" in refusal("solve", saved(good + "1 2:4 1:0.5\n" + good, "a"))
    assert "a, line 3:" in refusal("solve", saved(good + "1 2:4 1:0.5", "a"))
    b = answer("solve", saved(good), "--save", "model")["b"]
    assert answer("predict", "model", saved("1\n"))["scores"] == pytest.approx([b])
    gram = saved("-1 0:1 1:1 2:0\n1 0:2 1:0 2:1\n")
    answer("solve", gram, "--kernel", "precomputed", "--save", "model")
    assert answer("predict", "model", saved("1\t0:?\t1:0 2:3\n"))["scores"] == pytest.approx([3])


def test_a_foreign_format_is_named(refusal):
    Path("a.xls").write_bytes(b"\xd0\xcf\x11\xe0" + bytes(100))
    message = refusal("solve", "a.xls")
    assert "old .xls format" in message
    assert "UTF-8" not in message
    np.save("a.npy", X)
    assert "a.npy is a NumPy .npy file" in refusal("solve", "a.npy")
    message = refusal("predict", saved("svm_type c_svc\n", "model"), saved(CLEAN))
    assert "svm-train" in message
    assert "damaged" not in message


@pytest.mark.parametrize(
    ("train", "new"),
    [
        ("0,5,-1\n1,5,-1\n3,5,1\n4,5,1\n", "0,9,-1\n3,9,1\n"),
        ("-1 1:0\n-1 1:1\n1 1:3\n1 1:4\n", "-1 2:9\n1 1:3 2:9\n"),
    ],
    ids=["constant", "unseen"],
)
def test_scale_ignores_a_feature_that_did_not_vary(answer, train, new):
    flags = ["--scale", "--kernel", "rbf", "--gamma", "1", "--save", "model"]
    assert answer("solve", saved(train), *flags, "--test", saved(new, "new"))["test_errors"] == 0
    peer = SVC(gamma=1, tol=1e-9).fit([[-1], [-0.5], [0.5], [1]], [-1, -1, 1, 1])
    expected = pytest.approx(peer.decision_function([[-1], [0.5]]), abs=1e-6)
    assert answer("predict", "model", "new")["scores"] == expected
    if ":" in train:  # the file of version 3 that is kept for good
        kept = ROOT / "tests" / "cases" / "models" / "3_scaled.json"
        assert answer("predict", kept, "new")["scores"] == expected


def in_a_dialect(random):
    """A table's X and y, its text in a random dialect, and the flags that state its marks."""

    def pick(*options):
        return options[random.integers(len(options))]

    n, places = 14, pick(0, 1, 3)
    X = random.uniform(1, 9, (n, 2)).round(places)
    X[:, 1] = (X[:, 1] * pick(1, 1000) + pick(0, 0.5)).round(pick(0, places))
    y = np.array(pick(["no", "yes"], ["0", "1"], ["-1", "+1"]))[random.permutation(n) % 2]
    separator, decimal = pick(",", ";", "\t", " ", "|"), pick(".", ",")
    thousands = pick("", "", "'", {".": ",", ",": "."}[decimal])
    if separator in ", " and thousands == ".":  # no program writes these
        thousands = ""
    marks = str.maketrans({",": thousands, ".": decimal})
    rows = [[f"{v:,.{places if v % 1 else 0}f}".translate(marks) for v in x] for x in X]
    label_first = y[0].isalpha() and pick(True, False)
    names = ["y", "a", "b"] if label_first else ["a", "b", "y"]
    rows = [[c, *row] if label_first else [*row, c] for row, c in zip(rows, y, strict=True)]
    if pick(True, False, False):  # a row with a missing value
        rows.insert(5, [rows[0][0], pick("NA", "?"), rows[0][2]])
    if pick(True, False, False):  # a column of text
        names.insert(1, "town")
        rows = [[row[0], f"t{i}", *row[1:]] for i, row in enumerate(rows)]
    top = pick([], [names], [names, ["cm", "kg", "s", "g"][: len(names)]])
    if len(top) == 1 and (id_name := pick(None, ["id"], [""], [])) is not None:
        top, rows = [id_name + names], [[str(i), *row] for i, row in enumerate(rows, 1)]
    quoted = [[f'"{c}"' if separator in c or not c else c for c in row] for row in top + rows]
    lines = pick([], ["Measurements", ""]) + list(map(separator.join, quoted))
    text = pick("", "\ufeff") + pick("\n", "\r\n").join(lines)
    return X, y, text, {("--decimal", decimal), ("--thousands", thousands)}


@pytest.mark.parametrize(
    "seeds", [range(15), pytest.param(range(15, 315), marks=pytest.mark.slow)], ids=["few", "many"]
)
def test_following_the_advice_ends_at_the_clean_objective(command, answer, seeds):
    for seed in seeds:
        X, y, text, marks = in_a_dialect(np.random.default_rng(seed))
        Path("a.csv").write_bytes(text.encode())
        status, _, message = command("solve", "a.csv")
        offered = advice(message) if status else [[]]
        if "is ambiguous" in message:  # its writer knows which reading was meant
            offered = [flags for flags in offered if marks & set(pairwise(flags))]
        assert offered, (seed, text, message)
        found = answer("solve", "a.csv", *offered[-1])
        assert (found["n_samples"], found["n_features"]) == X.shape, (seed, text, message)
        assert found["objective"] == objective(X, y), (seed, text, message)
