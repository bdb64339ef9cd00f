"""Results print where standard output has no α, as in a pipe on Windows."""

import io
from contextlib import redirect_stdout

import numpy as np
import pytest
from test_project import python_blocks, read

import cvxsvm
from cvxsvm import homework
from cvxsvm._base.text import legible


def stream(encoding):
    return io.TextIOWrapper(io.BytesIO(), encoding, newline="\n", write_through=True)


def printed(result, encoding):
    with redirect_stdout(stream(encoding)) as out:
        print(result, end="")
    assert (out.encoding, out.errors) == (encoding, "strict")
    return out.buffer.getvalue().decode(encoding)


@pytest.fixture(scope="module")
def results():
    X, y = [[0, 0], [1, 2], [3, 1], [2, 3]], [0, 0, 1, 1]
    svm, nu = cvxsvm.SVM(X, y, A=[[1, 0], [1, 1], [0, 2]]), cvxsvm.NuSVM(X, y)
    comparison = cvxsvm.compare(svm, solvers=["CLARABEL"])
    exercises = [homework.exercise(1, kind=kind) for kind in ("hard", "soft", "kernel", "features")]
    with pytest.raises(cvxsvm.InputError) as refusal:
        cvxsvm.NuSVM(X, [0, 0, 0, 1], nu=1)
    return [
        *(svm, cvxsvm.optimum(svm), cvxsvm.exact(svm), cvxsvm.full_path(svm)),
        *(form(svm) for form in cvxsvm.FORMULATIONS),
        *(form(nu) for form in nu.FORMULATIONS),
        *(comparison, *comparison.rows, cvxsvm.suite([cvxsvm.dual], solvers=["CLARABEL"])),
        *(*exercises, *(exercise.key for exercise in exercises)),
        cvxsvm.diagnose(svm, alpha=[1, 1, 3, 1]),
        cvxsvm.kernels.check_mercer("precomputed", -np.eye(2)),
        homework.mark(lambda X, y, C: (X[0], 0)),
        refusal.value,
    ]


@pytest.mark.parametrize("encoding", ["cp1252", "cp437", "cp932", "ascii"])
def test_every_symbol_of_a_result_is_spelled_out(results, encoding):
    for result in results:
        assert printed(result, encoding).count("\\") == printed(result, "utf-8").count("\\")


def test_utf8_shows_the_symbols_themselves(results):
    for result in results:
        if not isinstance(result, cvxsvm.Diagnosis | Exception):
            assert printed(result, "utf-8") == repr(result)


@pytest.mark.parametrize(
    ("text", "spelled"),
    [
        ("½‖w‖² − CΣξᵢ", "½||w||² - C sum xi_i"),
        ("0 ≤ αᵢyᵢ, zᵀ(AᵀA)⁻¹z", "0 <= alpha_i y_i, z^T(A^T A)^-1 z"),
        ("λ = 1/2γ, café 猫", "lambda = 1/2 gamma, café \\u732b"),
    ],
)
def test_spellings(text, spelled):
    with redirect_stdout(stream("cp1252")):
        assert legible(text) == spelled


@pytest.mark.parametrize("page", ["README.md", "docs/homework.md", "docs/models.md"])
def test_the_examples_print_in_cp1252(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with redirect_stdout(stream("cp1252")) as out:
        exec("\n".join(python_blocks(read(page))), {})
    assert out.buffer.getvalue()
