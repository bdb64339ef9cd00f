"""The full path, against paths worked by hand, exact arithmetic, ``optimum`` and plain CVXPY."""

import math
import pickle
import re
from dataclasses import FrozenInstanceError
from fractions import Fraction

import cvxpy as cp
import numpy as np
import pandas as pd
import pytest
from common import BASE, ROOT, blobs, data_file
from matplotlib import pyplot
from path_oracle import (
    EXTREME,
    TAME,
    assert_breakpoints,
    assert_exact,
    assert_follows_optimum,
    grid,
)
from scipy import sparse
from sklearn.datasets import load_svmlight_file

import cvxsvm
from cvxsvm import SVM, InaccurateWarning, InputError, full_path, optimum
from cvxsvm.kernels import RBF
from cvxsvm.reference.path import full
from cvxsvm.reference.path.full import alpha_over_C

# w = 2C until the outer rows reach the margin at w = ½. The inner two are on the wrong sides.
CROSSED = SVM([[-2], [-1], [1], [2]], [-1, 1, -1, 1])
XOR = SVM([[0, 0], [1, 1], [0, 1], [1, 0]], [1, 1, 0, 0])


def test_the_path_worked_by_hand():
    """w is 6C while all four rows are bound, ½ while the outer two are free, then 2C, then 1."""
    path = full_path(BASE)
    assert path.breakpoints == pytest.approx([1 / 12, 1 / 4, 1 / 2], rel=1e-14)
    assert path.max_C == math.inf
    for C, w in [(1e-9, 6e-9), (1 / 12, 0.5), (0.2, 0.5), (0.4, 0.8), (1e9, 1), (math.inf, 1)]:
        assert path.at(C).w == pytest.approx([w], rel=1e-12, abs=0)
        assert path.at(C).certified
    assert path.at(0.4).b_interval == pytest.approx((-1.8, -1.4))  # no row is free
    assert [path.nu(C) for C in (0.01, 0.3, 1, math.inf)] == pytest.approx([1, 0.5, 0.25, 0])


def test_on_inseparable_data_w_stops_and_alpha_does_not():
    path = full_path(CROSSED)
    assert path.breakpoints == pytest.approx([0.25])
    assert path.at(1e6).w == pytest.approx([0.5])
    assert path.at(1e6).alpha == pytest.approx([5e5 + 0.125, 1e6, 1e6, 5e5 + 0.125], rel=1e-12)
    assert path.nu(math.inf) == pytest.approx(0.75)
    with pytest.raises(cvxsvm.NotSeparableError):
        path.at(math.inf)


def test_a_change_of_alpha_alone_is_no_breakpoint():
    """The repeated rows leave their bounds in turn, as one row of twice the weight would."""
    repeated = SVM([[0], [0], [1], [3], [4], [4]], [-1, -1, -1, 1, 1, 1])
    assert full_path(repeated).breakpoints == pytest.approx([1 / 20, 1 / 4, 1 / 2])
    weighted = BASE.replace(sample_weight=[2, 1, 1, 2])
    assert full_path(weighted).breakpoints == pytest.approx([1 / 20, 1 / 4, 1 / 2])


def many_tied():
    """Every row of the small class is inside the hull of the large one."""
    X = np.random.default_rng(0).integers(-3, 4, (400, 2))
    return SVM(np.vstack([X, [[0, 0], [1, 0], [0, 1]]]), np.arange(403) >= 400)


@pytest.mark.parametrize(
    "svm",
    [
        XOR,
        XOR.replace(bias=False, X=XOR.X - 0.5),
        BASE.replace(A=[[0.0]]),
        SVM([[2], [2], [2]], [0, 1, 1], kernel=RBF(1)),
        many_tied(),
    ],
)
def test_w_can_be_zero_for_every_C(svm):
    path = full_path(svm)
    assert (path.breakpoints.size, path.max_C) == (0, math.inf)
    assert "w = 0 for every C" in repr(path)
    assert [path.at(C).margin for C in (1e-3, 1, 50)] == [math.inf] * 3


@pytest.mark.parametrize("C", [1e-5, math.inf, Fraction(1, 3)])
def test_the_problems_own_C_plays_no_part(C):
    for svm in (BASE, CROSSED):
        path = full_path(svm.replace(C=C))
        assert path.breakpoints.tolist() == full_path(svm).breakpoints.tolist()
        assert path.at(2).objective == pytest.approx(optimum(svm.replace(C=2)).objective)


@pytest.mark.parametrize(("max_C", "count"), [(1e-30, 0), (0.08, 0), (0.25, 2), (0.4999999, 2)])
def test_max_C_cuts_the_list_and_at_goes_past_it(max_C, count):
    path = full_path(BASE, max_C=max_C)
    assert path.breakpoints == pytest.approx([1 / 12, 1 / 4][:count])
    assert path.breakpoints.max(initial=0) <= path.max_C == max_C
    assert [path.at(C).w[0] for C in (0.4, 7, math.inf)] == pytest.approx([0.8, 1, 1])
    assert path.at(max_C).certified
    assert [path.nu(C) for C in (1, math.inf)] == pytest.approx([0.25, 0])


@pytest.mark.parametrize("max_C", [0.5, 3, math.inf])
def test_a_path_that_ends_before_max_C_says_so(max_C):
    path = full_path(BASE, max_C=max_C)
    assert (len(path.breakpoints), path.max_C) == (3, math.inf)


@pytest.mark.parametrize("kind", TAME + EXTREME)
def test_the_breakpoints_are_the_exact_ones(kind):
    assert_exact(kind, seed=8)


@pytest.mark.slow
@pytest.mark.parametrize("kind", TAME + EXTREME)
def test_the_breakpoints_are_the_exact_ones_on_more_grids(kind):
    for seed in range(10, 13):
        assert_exact(kind, seed)


@pytest.mark.parametrize("claimed", [[1 / 12, 1 / 2], [1 / 12, 1 / 4], [1 / 12, 0.2, 1 / 4, 1 / 2]])
def test_the_oracles_notice_a_missing_or_a_false_breakpoint(claimed, monkeypatch):
    path = full_path(BASE)
    monkeypatch.setattr(type(path), "breakpoints", np.array(claimed))
    for check in (lambda: assert_breakpoints(BASE, claimed), lambda: assert_follows_optimum(path)):
        with pytest.raises(AssertionError, match="^w "):
            check()


def test_alpha_on_the_path_is_optimal_before_at_mends_anything():
    X, y = blobs()
    svm = SVM(X, y, sample_weight=np.arange(30) % 3)
    path, w, b = full_path(svm), cp.Variable(4), cp.Variable()
    for C in np.geomspace(1e-3, 1e3, 7):
        loss = svm.sample_weight @ cp.pos(1 - (y[:, None] * X) @ w - y * b)
        value = cp.Problem(cp.Minimize(cp.sum_squares(w) / 2 + C * loss)).solve("CLARABEL")
        alpha = C * alpha_over_C(path, C)
        assert alpha.sum() - np.sum(((alpha * y) @ X) ** 2) / 2 == pytest.approx(value, rel=1e-6)
        assert (alpha * y) @ X == pytest.approx(path.at(C).w, rel=1e-9)
        assert path.at(C)._pivots == 0


@pytest.mark.parametrize("bias", [True, False])
def test_rbf_with_rows_repeated_in_both_classes(bias):
    X, y = [[0], [0], [0], [1], [2], [2], [3], [5]], [0, 1, 1, 0, 1, 1, 0, 1]
    path = full_path(SVM(X, y, kernel=RBF(0.3), bias=bias))
    assert path.max_C == math.inf
    assert_follows_optimum(path)


@pytest.mark.parametrize("filled", [3, 200])
def test_a_sparse_table_has_the_path_of_its_filled_columns(filled):
    random = np.random.default_rng(0)
    X, y = random.integers(0, 4, (20, filled)), np.arange(20) % 2 == 0
    X[1] = X[0]
    table = sparse.hstack([sparse.csr_array(X), sparse.csr_array((20, 10**6))])
    claimed = full_path(SVM(table, y)).breakpoints
    assert len(claimed) > 2
    assert claimed == pytest.approx(full_path(SVM(X, y)).breakpoints, rel=1e-9)


@pytest.mark.parametrize("kernel", [None, RBF(0.5)])
def test_nu_gives_the_same_classifier(kernel):
    """w is always the same but for the factor nC. So is b, if each class has a free row."""
    (X, y), s, pinned = blobs(), 1 + np.arange(30) % 3, 0
    path = full_path(SVM(X, y, kernel=kernel, sample_weight=s))
    for C in path.breakpoints[2::4] * 1.001:
        other = optimum(cvxsvm.NuSVM(X, y, nu=path.nu(C), kernel=kernel, sample_weight=s))
        ours = path.at(C)
        difference = s.sum() * C * other.decision_function(X) - ours.decision_function(X)
        assert np.ptp(difference) < 1e-7
        if len(set(y[ours.kinds == "free"])) == 2:
            assert difference == pytest.approx(0, abs=1e-7)
            pinned += 1
    assert pinned > 3


def test_fractions_take_over_where_float64_stops(monkeypatch):
    svm = grid(0)
    svm = svm.replace(X=svm.X * [1, 1e12])
    claimed = full_path(svm).breakpoints
    assert_breakpoints(svm, claimed, 1e-6)
    monkeypatch.setattr(full, "_MAX_EXACT_ENTRIES", 0)
    with pytest.warns(InaccurateWarning, match="later breakpoints are missing"):
        assert full_path(svm).max_C < claimed[-1]


@pytest.mark.parametrize("seed", [100138, 100234])
def test_a_faint_bend_of_roundings_making_is_not_listed(seed):
    """Columns 1e7 or more apart, so that the small one's weight is lost in the residuals."""
    assert_exact("badly scaled", seed)


@pytest.mark.parametrize("unit", [1e-60, 1e100])
def test_a_change_of_units_divides_the_breakpoints_by_its_square(unit):
    claimed = full_path(BASE.replace(X=unit * BASE.X)).breakpoints
    assert claimed * unit**2 == pytest.approx([1 / 12, 1 / 4, 1 / 2])


def test_a_path_that_float64_cannot_finish_stops_and_warns():
    svm = SVM(np.linspace(0, 1, 14)[:, None], np.arange(14) % 2, kernel=RBF(1))
    with pytest.warns(InaccurateWarning, match="The path stops at C = ") as caught:
        path = full_path(svm)
    assert caught[0].filename == __file__
    assert 1e4 < path.max_C < math.inf
    assert "followed up to" in repr(path)
    assert full_path(svm, max_C=0.99 * path.max_C).breakpoints.tolist() == path.breakpoints.tolist()


@pytest.mark.parametrize(
    "svm",
    [
        BASE.replace(kernel=RBF(1e-20)),
        SVM([[0], [1e-9], [3]], [0, 1, 1], kernel=RBF(1)),
        BASE.replace(X=(BASE.X + 3e7) @ (BASE.X + 3e7).T, kernel="precomputed"),
    ],
)
def test_a_kernels_rounding_is_not_taken_for_the_end_of_the_path(svm):
    """All three are separable, though their Gram matrices can hardly show it."""
    with pytest.raises((InaccurateWarning, cvxsvm.SolveError), match="too few digits"):
        full_path(svm)


@pytest.mark.parametrize(
    ("svm", "last"),
    [
        (SVM(np.add([[2, 1], [2, -1], [1, -2]], 1e7), [1, -1, 1], bias=False), 2),
        (SVM([[1, 0], [-1, -2], [2e7, 2e7]], [1, -1, -1]), 4e14),
        (SVM([[2, 0], [1, 0], [2e14, -1e14]], [1, -1, -1]), 10),
    ],
)
def test_ill_conditioned_rows_are_followed_to_their_true_end(svm, last, monkeypatch):
    claimed = full_path(svm).breakpoints
    assert claimed[-1] == pytest.approx(last, rel=1e-5)
    assert_breakpoints(svm, claimed, 1e-6)
    monkeypatch.setattr(full, "_MAX_EXACT_ENTRIES", 0)
    with pytest.warns(InaccurateWarning, match="later breakpoints are missing"):
        full_path(svm)


def test_nearly_parallel_columns_have_their_exact_breakpoints():
    X = [[-1, -2, 2 - 1e10], [2, -2, 2e10 + 1], [2, 0, 2e10 - 1], [2, -1, 2e10 + 1]]
    svm = SVM(X, [1, 1, -1, -1])
    assert_breakpoints(svm, full_path(svm).breakpoints, 1e-9)


@pytest.mark.parametrize("unit", [1e-155, 1e-160, 1e-170])
def test_breakpoints_past_the_largest_float_are_refused(unit):
    with pytest.raises(cvxsvm.SolveError, match="Standardise"):
        full_path(SVM(unit * np.array([[0], [2], [1], [4]]), [-1, -1, 1, 1]))


def test_the_limit_of_nu_needs_the_end_of_an_inseparable_path():
    assert full_path(BASE, max_C=0.01).nu(math.inf) == 0
    with pytest.raises(cvxsvm.NotApplicableError, match="no max_C"):
        full_path(CROSSED, max_C=0.01).nu(math.inf)


def test_a_small_column_of_a_wide_table_is_not_lost_in_its_gram_matrix():
    X = np.pad([[1e9, 0], [1e9, 1], [-1e9, 0], [-1e9, 1]], ((0, 0), (0, 4)))
    assert full_path(SVM(X, [0, 1, 0, 1])).breakpoints == pytest.approx([1])


def test_the_result_is_readable_frozen_and_picklable():
    table = pd.DataFrame(BASE.X, columns=["dose"])
    path = pickle.loads(pickle.dumps(full_path(SVM(table, ["no", "no", "yes", "yes"], C=7))))
    assert repr(path).splitlines() == [
        "FullPath",
        "  problem      SVM(4 × 1)",
        "  breakpoints  3, at C = 0.08333333, 0.25, 0.5",
        "  end          w never changes after the last",
    ]
    assert path.at(0.3).predict(table).tolist() == ["no", "no", "yes", "yes"]
    assert repr(full_path(SVM(*blobs()))).splitlines()[2].count(",") == 9
    with pytest.raises(ValueError, match="read-only"):
        path.breakpoints[0] = 1
    with pytest.raises(FrozenInstanceError):
        path.max_C = 1


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: full_path([[0], [1]]), "cvxsvm.SVM"),
        (lambda: full_path(cvxsvm.NuSVM(BASE.X, BASE.y)), "NuSVM"),
        (lambda: full_path(BASE, max_C=0), "max_C must be a positive"),
        (lambda: full_path(BASE, max_C=math.nan), "max_C must be a positive"),
        (lambda: full_path(BASE).at(0), "C must be a positive"),
        (lambda: full_path(BASE).at([1, 2]), "C must be a positive"),
        (lambda: full_path(BASE).nu(-1), "C must be a positive"),
        (lambda: full_path(SVM(*blobs(5001), kernel=RBF(1))), "5,001 rows.*cvxsvm.path"),
    ],
)
def test_bad_input_is_refused(call, message):
    with pytest.raises((InputError, cvxsvm.NotApplicableError), match=message):
        call()


@pytest.mark.slow
def test_the_examples_in_the_page_run():
    page, names = (ROOT / "docs" / "models.md").read_text("utf-8"), {}
    for block in re.findall(r"^```python\n(.*?)^```", page, re.M | re.S):
        exec(block, names)
    assert all(ax.has_data() for ax in names["figure"].axes)
    pyplot.close(names["figure"])


@pytest.mark.slow
def test_two_hundred_integer_grids():
    for seed in range(200):
        assert_follows_optimum(full_path(grid(seed)))


@pytest.mark.slow
@pytest.mark.parametrize("name", ["heart_scale", "sonar.csv", "ionosphere.csv", "a1a"])
def test_real_data(name):
    if name.endswith(".csv"):
        table = pd.read_csv(data_file(name), header=None)
        X, y = table.iloc[:, :-1], table.iloc[:, -1]
    else:
        X, y = (part[:400] for part in load_svmlight_file(data_file(name)))
    path = full_path(SVM(X, y))
    assert path.max_C == math.inf
    assert_follows_optimum(path)
