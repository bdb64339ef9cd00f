"""Exercises: pinned for good, solvable as the sheet says, and worked correctly in the key."""

import hashlib
import math
import re
from fractions import Fraction
from functools import cache
from itertools import combinations

import numpy as np
import pytest
from sklearn.svm import SVC

import cvxsvm
from cvxsvm.homework import exercise
from cvxsvm.homework.problems import SeededGenerator

KINDS = ["hard", "soft", "kernel", "features"]
SIZES = [10, pytest.param(300, marks=pytest.mark.slow)]
DIGITS = str.maketrans("₀₁₂₃₄₅₆₇₈₉", "0123456789")


@cache
def a_class(kind, size):
    return [exercise(f"s{1000 + i}", kind=kind) for i in range(size)]


def statement(svm):
    A = None if svm.A is None else svm.A.astype(int).tolist()
    c = svm.kernel and int(svm.kernel.coef0)
    return f"{svm.X.astype(int).tolist()} {svm.y.astype(int).tolist()} C={svm.C:g} A={A} c={c}"


def gram(svm):
    F = svm.X if svm.A is None else svm.X @ svm.A.T
    return F @ F.T if svm.kernel is None else (F @ F.T + svm.kernel.coef0) ** 2


def is_separable(X, y):
    try:
        return bool(cvxsvm.exact(cvxsvm.SVM(X, y, C=math.inf)))
    except cvxsvm.NotSeparableError:
        return False


# Sheets that were handed out depend on the next two tables. No entry may ever change.
PINNED = {
    ("ada", "hard"): (
        "[[-5, 2], [-3, 2], [0, -3], [2, 0], [2, 3], [3, -4], [5, 0]] "
        "[1, 1, 1, -1, 1, -1, -1] C=inf A=None c=None"
    ),
    ("ada", "soft"): (
        "[[-5, 1], [-2, 3], [-2, 4], [-2, 5], [0, -4], [1, -3], [2, 5], [4, 1]] "
        "[1, 1, -1, 1, -1, -1, 1, 1] C=2 A=None c=None"
    ),
    ("ada", "kernel"): (
        "[[-3, -1], [-3, 3], [-1, 1], [0, -1], [1, -2], [2, 1]] "
        "[1, -1, 1, 1, -1, -1] C=inf A=None c=2"
    ),
    ("ada", "features"): (
        "[[-2, -2], [-1, -4], [2, 2], [3, -4], [3, -1], [3, 2]] "
        "[1, -1, 1, -1, 1, 1] C=inf A=[[2, 1], [1, 1]] c=None"
    ),
    (0, "hard"): (
        "[[-5, -4], [1, -1], [1, 5], [3, 0], [4, -5], [4, 0], [5, 5]] "
        "[-1, -1, -1, 1, 1, 1, -1] C=inf A=None c=None"
    ),
    ("José Núñez", "soft"): (
        "[[-5, -4], [-4, 0], [-3, -4], [-1, -3], [1, -1], [2, -4], [4, -3], [5, -5]] "
        "[-1, 1, -1, -1, 1, 1, -1, -1] C=3 A=None c=None"
    ),
    ("李雷", "kernel"): (
        "[[-1, 0], [-1, 2], [0, -2], [0, -1], [1, 0], [1, 1]] "
        "[1, -1, -1, 1, -1, -1] C=inf A=None c=1"
    ),
}
PINNED_CLASSES = {
    ("hard", 10): "6d817d21ef150d05",
    ("hard", 300): "99526ca0b147f3f3",
    ("soft", 10): "7ba49ae76380a575",
    ("soft", 300): "5bbc440fc7f61a1c",
    ("kernel", 10): "dcf41c7e3e2cc054",
    ("kernel", 300): "51a4bd9f270ed9f4",
    ("features", 10): "c1f9d048db954ed1",
    ("features", 300): "878c38df26cd898e",
}


@pytest.mark.parametrize(("seed", "kind"), PINNED)
def test_an_id_gives_the_problem_that_it_always_has(seed, kind):
    assert statement(exercise(seed, kind=kind).svm) == PINNED[seed, kind]


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("kind", KINDS)
def test_a_class_gets_different_problems_and_the_same_ones_as_ever(kind, size):
    problems = [statement(set_problem.svm) for set_problem in a_class(kind, size)]
    assert len(set(problems)) == size
    digest = hashlib.sha256("\n".join(problems).encode()).hexdigest()
    assert digest[:16] == PINNED_CLASSES[kind, size]


def test_the_generator_is_sha256():
    block = int(hashlib.sha256(b"ada/0").hexdigest(), 16)
    random = SeededGenerator("ada")
    assert [random.choice(range(10)) for _ in range(5)] == [int(d) for d in str(block)[:-6:-1]]


def test_a_secret_gives_another_problem_and_always_the_same():
    problems = [statement(exercise("ada", secret=secret).svm) for secret in (None, "a", "b")]
    assert len(set(problems)) == 3
    assert problems[1] == (
        "[[-5, -5], [-5, 2], [-5, 4], [-4, 0], [0, 3], [4, -5], [5, 2]] "
        "[-1, -1, 1, -1, 1, 1, 1] C=inf A=None c=None"
    )
    with pytest.raises(cvxsvm.InputError, match="secret"):
        exercise("ada", secret="")


def test_which_seeds_are_one():
    def problem(seed):
        return statement(exercise(seed).svm)

    assert problem(7) == problem("7") == problem(np.int64(7)) == problem(" 7\n")
    assert problem("Jos\u00e9") == problem("Jose\u0301")
    assert problem("Ann Lee") == problem("Ann\xa0 Lee")
    assert len({problem(seed) for seed in [7, -7, "007", "ada", "Ada", 10**30]}) == 6


@pytest.mark.parametrize("seed", [7.0, None, True, "", " ", b"ada", [1]])
def test_a_seed_that_is_no_id_is_refused(seed):
    with pytest.raises(cvxsvm.InputError, match="whole number or a student's id"):
        exercise(seed)


def test_an_unknown_kind_is_refused():
    with pytest.raises(cvxsvm.InputError, match="hard, soft, kernel, features"):
        exercise(1, kind="rbf")


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("kind", KINDS)
def test_the_answer_is_small_unique_and_libsvms(kind, size):
    for svm, key in ((e.svm, e.key) for e in a_class(kind, size)):
        assert len(np.unique(svm.X, axis=0)) == len(svm.X) <= 8
        assert np.array_equal(svm.X, svm.X.round().clip(-5, 5))
        assert key.alpha_is_unique
        assert key.b_interval == (key.b, key.b)
        assert math.lcm(*(value.denominator for value in (key.b, *key.alpha))) <= 60
        model = SVC(kernel="precomputed", C=min(svm.C, 1e3), tol=1e-9).fit(gram(svm), svm.y)
        alpha = np.bincount(model.support_, np.abs(model.dual_coef_[0]), len(svm.y))
        assert [*alpha, *model.intercept_] == pytest.approx([*key.alpha, key.b], abs=1e-5)


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("kind", KINDS)
def test_the_steps_of_the_sheet_lead_to_the_answer_with_no_tie(kind, size):
    for set_problem in a_class(kind, size):
        svm, key = set_problem.svm, set_problem.key
        K, y, rows = gram(svm), svm.y, list(range(len(svm.y)))
        kinds = key.to_frame()["kind"].to_numpy()
        if kind == "soft":
            (stray,) = (i for i in rows if is_separable(np.delete(svm.X, i, 0), np.delete(y, i)))
            assert np.flatnonzero(kinds == "bound").tolist() == [stray]
            assert f"stray is x{stray + 1}." in str(key).translate(DIGITS)
            rows.remove(stray)
        pairs = [(i, j) for i, j in combinations(rows, 2) if y[i] != y[j]]
        (d, i, j), (next_d, *_), *_ = sorted(
            (K[i, i] + K[j, j] - 2 * K[i, j], i, j) for i, j in pairs
        )
        yf = y * y[i] * (d + 2 * (K[i] - K[j] - K[i, i] + K[i, j]))  # times d, so whole
        (low, third), (next_low, _), *_ = sorted((yf[row], row) for row in rows)
        assert d < next_d
        assert low < next_low
        assert np.flatnonzero(kinds == "free").tolist() == sorted([i, j, third])
        assert f"smallest is at x{third + 1}." in str(key).translate(DIGITS)
        assert " ".join(str(Fraction(int(yf[row]), int(d))) for row in rows) in words(key)


def test_the_kernel_and_the_matrix_matter():
    for svm in (e.svm for e in a_class("kernel", 10)):
        assert not is_separable(svm.X, svm.y)
    for svm in (e.svm for e in a_class("features", 10)):
        assert cvxsvm.exact(svm.replace(A=None)).w != tuple(
            svm.A.T.astype(int) @ cvxsvm.exact(svm).w
        )


def words(page):
    return " ".join(str(page).split())


def value(formula, symbols):
    """A printed sum such as 2α₁ - (1/2)u² + b, at these values of its symbols."""
    total = 0
    for term in formula.translate(DIGITS).replace(" - ", " + -").split(" + "):
        sign, size, symbol = re.fullmatch(r"(-?)\(?([\d/]*)\)?(.*)", term).groups()
        total += Fraction(sign + (size or "1")) * symbols[symbol]
    return total


@pytest.mark.parametrize("kind", KINDS)
def test_each_equation_of_the_worked_solution_holds(kind):
    for set_problem in a_class(kind, 10):
        svm, key = set_problem.svm, set_problem.key
        working = str(key).split("Worked solution")[1]
        symbols = {"": 1, "b": key.b} | {f"α{i + 1}": a for i, a in enumerate(key.alpha)}
        symbols |= {} if svm.kernel else {"w1": key.w[0], "w2": key.w[1]}
        equations = re.findall(
            r"^  ([-\d]*[αwb][₁-₈]? ?.*) = (\S+)$", working.split("f(xᵢ)  ")[1], re.M
        )
        assert len(equations) == (4 if svm.kernel else 6)
        assert all(value(left, symbols) == Fraction(right) for left, right in equations)
        stated = re.findall(
            r"(α\d|b) = ([-\d/]+)", words(working.split("hese give", 1)[1]).translate(DIGITS)
        )
        assert {
            (name, str(symbols[name]))
            for name in symbols
            if name[:1] == "α" and 0 < symbols[name] < svm.C
        } <= set(stated)
        assert (
            re.findall(r"^  (?:½‖w‖²|Σᵢ αᵢ −).* = (\S+)$", working, re.M)
            == [str(key.objective)] * 2
        )
        score = re.findall(r"f\(x\) = ([-\d/()+ uv²]+?)(?: is|$)", words(working))[-1]
        for (u, v), y, yf in zip(
            svm.X.astype(int).tolist(), svm.y, key.to_frame()["yf"], strict=True
        ):
            at = {"": 1, "u": u, "v": v, "u²": u * u, "uv": u * v, "v²": v * v}
            assert value(score, at) == int(y) * yf
        if kind == "features":
            assert f"zᵀ(AᵀA)⁻¹z = {2 * key.objective}," in words(working)


@pytest.mark.parametrize("kind", KINDS)
def test_sheets_differ_only_in_their_data_so_none_holds_an_answer(kind):
    frames = set()
    for set_problem in a_class(kind, 10):
        svm, text = set_problem.svm, words(set_problem.question)
        assert str(set_problem) == set_problem.question
        data = [" ".join(f"({u:g}, {v:g})" for u, v in svm.X), " ".join(f"{y:+g}" for y in svm.y)]
        data += [f"C = {svm.C:g}"] if kind == "soft" else []
        data += [f"+ {svm.kernel.coef0})²"] if kind == "kernel" else []
        data += [" and ".join(f"({p:g}, {q:g})" for p, q in svm.A)] if kind == "features" else []
        for part in data:
            assert part in text
            text = text.replace(part, "")
        frames.add(text)
    assert len(frames) == 1
