"""Each format gives the result of the same table as CSV, or a message that names the cause."""

import bz2
import gzip
import io
import tracemalloc
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
from scipy import sparse
from scipy.io import savemat
from sklearn.svm import SVC

from cvxsvm._base import limits
from cvxsvm.app.files import training
from cvxsvm.app.files.table import Reading

# With C = 1 the optimum is w = (1, 0), b = −2 and ½.
X, Y = np.array([[0.5, 1.5], [1, 1.5], [3, 1.5], [4.5, 1.5]]), np.array([0, 0, 1, 1])
WORDS = np.array(["no", "no", "sí", "sí"])
ROWS = [[*row, word] for row, word in zip(X.tolist(), WORDS.tolist(), strict=True)]
CSV = "x,t,label\n" + "".join("{},{},{}\n".format(*row) for row in ROWS)
ARFF = (
    "% fruit\n@RELATION fruit\n@attribute 'x cm' real\n@attribute t numeric\n"
    "@attribute label {no, sí}\n\n@DATA\n" + CSV.split("\n", 1)[1]
)
LIBSVM = "-1 1:0.5 2:1.5\n-1 1:1 2:1.5\n+1 1:3 2:1.5\n+1 1:4.5 2:1.5\n"


def written(write):
    stream = io.BytesIO()
    write(stream)
    return stream.getvalue()


def mat(options=None, **arrays):
    return written(lambda stream: savemat(stream, arrays, **options or {"do_compression": True}))


def npz(*unnamed, **arrays):
    return written(lambda stream: np.savez_compressed(stream, *unnamed, **arrays))


def xlsx(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return written(book.save)


SAME = {
    "a.csv.gz": [gzip.compress(CSV.encode())],
    "A.CSV.GZ": [gzip.compress(CSV.encode("utf-16")), "--encoding", "utf-16"],
    "libsvm.bz2": [bz2.compress(LIBSVM.encode())],
    "a.arff": [ARFF.encode()],
    "windows.arff.gz": [gzip.compress(ARFF.replace("\n", "\r\n").encode("utf-8-sig"))],
    "missing.arff": [(ARFF + "?,1,no\n% a remark\n1,1,?\n").encode(), "--drop-missing"],
    "quoted later.arff": [ARFF.replace("sí", "'yes, very'").replace("no\n", " no % ok\n").encode()],
    "as a table.arff": [ARFF.replace("numeric", "string").encode(), "--skip-rows", "7"],
    "a.mat": [mat(X=X, y=Y)],
    "version 4.mat": [mat({"format": "4"}, X=X, y=Y[:, None])],
    "more arrays.mat": [mat(Xval=-X, yval=Y, x=X, Y=Y)],
    "sparse.mat": [mat(X=sparse.csc_array(X), y=Y)],
    "cells.mat": [mat(species=WORDS.astype(object), meas=X)],
    "chosen.mat": [mat(X=-X, y=Y, Xval=X, yval=Y), "--arrays", "Xval", "yval"],
    "a.npz": [npz(X=X.astype(np.float32), y=WORDS)],
    "with a pickle beside.npz": [npz(X=X, y=Y, notes={"by": "me"})],
    "unnamed.npz": [npz(X, Y > 0)],
    "one table.npz": [npz(np.column_stack([X, Y]))],
    "missing.npz": [npz(X=[*X, [np.nan, 1], [1, 1]], y=[*Y, 1, np.nan]), "--drop-missing"],
    "a.xlsx": [xlsx(data=[["x", "t", "label"], *ROWS])],
    "untidy.xlsx": [
        xlsx(a=[["Fruit"], [], [None, "x\n(cm)", "t", "y"], *([None, *r] for r in ROWS)])
    ],
    "second.xlsx": [xlsx(notes=[["Read me"]], data=ROWS), "--sheet", "data"],
    "text.xlsx": [xlsx(data=[["0,5", 1.5, "no"], *ROWS[1:]]), "--decimal", ","],
}


@pytest.mark.parametrize("name", SAME)
def test_a_format_gives_the_clean_result(answer, name):
    data, *flags = SAME[name]
    Path(name).write_bytes(data)
    found = answer("solve", name, *flags)
    assert found["n_samples"] == 4
    assert [found["objective"], found["b"], *found["w"]] == pytest.approx([0.5, -2, 1, 0])


def test_arff_keeps_its_names_and_labels(answer):
    Path("a.arff").write_text(ARFF, "utf-8")
    found = answer("solve", "a.arff")
    assert (found["columns"], found["classes"]) == (["x cm", "t"], ["no", "sí"])


@pytest.mark.parametrize(
    ("name", "data"),
    [("A.mat", mat(A=np.diag([2, 1]), X=X)), ("A.npz", npz(np.diag([2, 1])))]
    + [("A.xlsx", xlsx(A=[[2, 0], [0, 1]])), ("A.gz", gzip.compress(b"2 0\n0 1\n"))],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_A_comes_in_any_format(answer, name, data):
    Path(name).write_bytes(data)
    Path("a.csv").write_text(CSV, "utf-8")
    assert answer("solve", "a.csv", "--features", name)["objective"] == pytest.approx(1 / 8)


REFUSED = {
    "shapes.mat": [mat(X=X.T, y=Y), "(1, 4)", "transposed"],
    "unclear.mat": [mat(P=X, Q=X, labels=Y), "P (4, 2)", "--arrays"],
    "complex.mat": [mat(X=X * 1j, y=Y), "real numbers"],
    "text.mat": [CSV.encode() * 9, "-v7", ".txt"],
    "hdf5.mat": [b"MATLAB 7.3 MAT-file".ljust(124) + b"\0\2IM" + bytes(400), "-v7"],
    "images.npz": [npz(X=np.ones((4, 2, 2)), y=Y), "(4, 2, 2)"],
    "missing.npz": [npz(X=[*X, [1, np.nan]], y=[*Y, 1]), "row 5, column 2", "--drop-missing"],
    "missing.arff": [(ARFF + "1,?,no\n").encode(), "row 12, column 2 ('t')", "--drop-missing"],
    "weights.arff": [(ARFF + "1,1,no,{5}\n").encode(), "row 12", "4 cells, for 3"],
    "sparse.arff": [(ARFF + "{0 1, 2 no}\n").encode(), "row 12: sparse"],
    "notes.xlsx": [xlsx(notes=[["Read me"]], data=ROWS), "--sheet chooses 'data'"],
    "error.xlsx": [xlsx(a=[[], *ROWS, [1, "#DIV/0!", "no"]]), "row 6, column 2", "#DIV/0!"],
    "grouped.xlsx": [xlsx(a=[[39, "61.500", "a"], [45, "48.250", "b"]]), "61.5 or 61500"],
    "unpacked.gz": [CSV.encode(), "already unpacked"],
    "old.xls": [b"\xd0\xcf\x11\xe0" + bytes(100), ".xlsx", "as CSV"],
}


@pytest.mark.parametrize("name", REFUSED)
def test_a_refusal_names_the_cause(refusal, name):
    data, *parts = REFUSED[name]
    Path(name).write_bytes(data)
    message = refusal("solve", name)
    assert all(part in message for part in parts), message


@pytest.mark.parametrize("name", ["a.csv.gz", "libsvm.bz2", "a.mat", "a.npz", "a.xlsx"])
def test_a_download_that_was_cut_short_is_refused(refusal, name):
    data = SAME[name][0]
    for size in (len(data) // 4, len(data) - 9):
        Path(name).write_bytes(data[:size])
        assert f"{name} cannot be read as {Path(name).suffix}" in refusal("solve", name)


class MakesAFile:
    def __reduce__(self):
        return Path.touch, (Path("unpickled"),)


def test_nothing_is_unpickled(refusal):
    Path("a.npz").write_bytes(npz(X=X, y=np.array([MakesAFile()] * 4)))
    assert "of type str" in refusal("solve", "a.npz")
    assert not Path("unpickled").exists()


def swollen_workbook():
    stream = io.BytesIO(SAME["a.xlsx"][0])
    with zipfile.ZipFile(stream, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/media/image.bin", bytes(8_000_000))
    return stream.getvalue()


LARGE = {
    "a.gz": lambda: gzip.compress(b"0,1\n" * 2_000_000),
    "a.bz2": lambda: bz2.compress(b"0" * 8_000_000),
    "a.npz": lambda: npz(X=np.zeros((1000, 1000)), y=Y),
    "a.mat": lambda: mat(X=X, y=Y, notes={"deep": np.zeros((1000, 1000))}),
    "a.xlsx": swollen_workbook,
    "sparse.mat": lambda: mat(X=sparse.csc_array((10**8, 3)), y=Y),
}


@pytest.mark.parametrize("name", LARGE)
def test_the_size_limit_holds_after_unpacking(refusal, monkeypatch, name):
    monkeypatch.setattr(limits, "FILE", replace(limits.FILE, most=4_000_000))
    Path(name).write_bytes(LARGE[name]())
    refusal("solve", name)  # for the imports
    tracemalloc.start()
    message = refusal("solve", name)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert "past the limit" in message
    assert peak < 4_000_000 + 4_000_000 * name.endswith("bz2")  # its decoder holds that much


def test_every_number_is_the_nearest_float(tmp_path):
    """pandas' default parser is not exact before 3.1, which would show in an answer key."""
    numbers = np.random.default_rng(0).normal(size=300) * np.logspace(-25, 25, 300)
    cells = [*map(repr, numbers.tolist()), "0.000000000000000001234", "99999999999999999999"]
    (tmp_path / "a.csv").write_text("".join(f"{cell},{i % 2}\n" for i, cell in enumerate(cells)))
    assert training.read(tmp_path / "a.csv", Reading()).X[:, 0].tolist() == [*map(float, cells)]


def test_a_fault_far_below_the_first_rows_is_found(refusal):
    frame = pd.DataFrame({"x": np.arange(3000) / 7, "y": np.arange(3000) % 2}).astype(str)
    text = frame.to_csv(index=False)
    Path("a.csv").write_text(text + "n/a,1\n")
    assert "row 3002, column 1" in refusal("solve", "a.csv")
    Path("a.csv").write_text(text + "1,1,,,\n?,1\n")
    assert "row 3003, column 1" in refusal("solve", "a.csv")
    Path("a.csv").write_text(text + "1,5,1\n")
    assert "row 3002, column 3: this row has more cells" in refusal("solve", "a.csv")


PRECOMPUTED = "1 0:1 1:4 2:6 3:1\n-1 0:2 1:6 2:18 3:0\n1 0:3 1:1 2:0 3:1\n"


@pytest.mark.parametrize("order", [[0, 1, 2], [2, 0, 1]])
def test_a_precomputed_kernel_is_refused_by_name_and_then_solved_as_one(answer, refusal, order):
    Path("K").write_text("".join(PRECOMPUTED.splitlines(keepends=True)[i] for i in order))
    assert "--kernel precomputed" in refusal("solve", "K")
    assert answer("solve", "K", "--zero-based")["n_features"] == 4
    answer("solve", "K", "--kernel", "precomputed", "--save", "model")
    Path("new").write_text("1 0:? 1:2 3:1\n-1 0:7 1:5 2:12\n")
    peer = SVC(kernel="precomputed", tol=1e-9).fit([[4, 6, 1], [6, 18, 0], [1, 0, 1]], [1, -1, 1])
    expected = peer.decision_function([[2, 0, 1], [5, 12, 0]])
    assert answer("predict", "model", "new")["scores"] == pytest.approx(expected)


def test_a_row_left_out_of_a_precomputed_kernel_takes_its_column(answer):
    rows = np.vstack([[9, 9], X])
    np.savetxt("K.csv", np.column_stack([rows @ rows.T, [2, *Y]]), delimiter=",")
    found = answer("solve", "K.csv", "--kernel", "precomputed", "--classes", "0", "1")
    assert (found["n_features"], found["objective"]) == (4, pytest.approx(0.5))


def test_libsvm_indices_are_the_files_own(answer):
    Path("a").write_text("-1 0:1 1:5\n1 0:3 1:5\n")
    found = answer("solve", "a", "--drop", "1")
    assert (found["columns"], found["w"]) == (["feature 0"], pytest.approx([1]))
    assert answer("solve", "a", "--drop", "0")["columns"] == ["feature 1"]
