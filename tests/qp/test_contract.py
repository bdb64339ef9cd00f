"""Every space keeps one contract, checked against the same features in plain NumPy."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import sparse

from cvxsvm._base.validation import dense
from cvxsvm.kernels import Linear
from cvxsvm.qp.spaces.explicit import FeatureSpace
from cvxsvm.qp.spaces.gram import GramSpace, KernelSpace, Picked
from cvxsvm.qp.spaces.rational import RationalFeatures, RationalGram, as_stored
from cvxsvm.qp.spaces.sparse import SparseSpace

# Row 3 repeats row 0, and row 4 is the mean of rows 1 and 2. The features are M√c.
M = np.array([[1, 0, 2], [3, 1, 0], [1, 5, 4], [1, 0, 2], [2, 3, 2], [0, 1, 7], [4, 4, 1.0]])
c = np.array([1, 4, 0.25])
F = M * np.sqrt(c)
K, BETA = F @ F.T, np.array([0.5, -2, 0, 1, 3, -0.25, 1])

SPACES = {
    "explicit": (lambda: FeatureSpace(F, F), np.asarray),
    "gram": (lambda: GramSpace(K), np.asarray),
    "sparse": (lambda: SparseSpace(sparse.csr_array(F)), np.asarray),
    "on demand": (lambda: KernelSpace(Linear(), F), np.asarray),
    "picked": (lambda: Picked(GramSpace(K[::-1, ::-1]), np.arange(7)[::-1]), np.asarray),
    "rational features": (lambda: RationalFeatures(as_stored(M), as_stored(c)), as_stored),
    "rational gram": (lambda: RationalGram(as_stored(K)), as_stored),
}


@pytest.fixture(params=SPACES)
def kind(request):
    return request.param


@pytest.fixture
def space(kind):
    return SPACES[kind][0]()


@pytest.fixture
def numbers(kind):
    return SPACES[kind][1]


def same(found, expected):
    assert_allclose(np.asarray(found).astype(float), expected, atol=1e-11)


def test_coordinates_are_the_features_if_there_are_any(space):
    assert space.coordinates is None or np.array_equal(dense(space.coordinates), F)


def test_points_give_the_inner_products(space, numbers):
    point, rows = space.combine(numbers(BETA)), np.array([5])
    same(space.scores(point), K @ BETA)
    same(space.scores(point, rows), K[rows] @ BETA)
    same(space.scores(3 * point - space.combine(numbers(BETA[::-1]))), K @ (3 * BETA - BETA[::-1]))
    same(space.squared_norm(point), BETA @ K @ BETA)
    if hasattr(space, "inner"):
        same(space.inner(np.array([4, 0]), np.array([1, 1, 6])), K[np.ix_([4, 0], [1, 1, 6])])
    same(space.gram(), K)
    same(space.squared_lengths, K.diagonal())


def test_only_a_true_dependence_vanishes(space, numbers):
    assert space.vanishes(numbers(np.array([1, 0.5, 0.5, -1, -1, 0, 0])))
    assert not space.vanishes(numbers(np.array([1, 0.5, 0.5, -1, -1, 1e-6, 0])))


@pytest.mark.parametrize(
    ("rows", "anchors", "rank"),
    [
        ([], None, 0),
        ([], [], 0),
        ([0, 3], None, 1),
        ([0, 1, 2, 3, 4, 5, 6], None, 3),
        ([3], [0], 0),
        ([2, 4], [1, 1], 1),
        ([3, 2, 4, 5], [0, 1, 1, 0], 2),
    ],
)
def test_a_face_keeps_independent_rows_and_solves_on_them(space, numbers, rows, anchors, rank):
    anchor_of = dict(zip(rows, anchors or [], strict=False))
    kept, solve = space.factor(np.array(rows, int), None if anchors is None else np.int64(anchors))
    assert len(kept) == rank
    if rank:
        D = F[kept] - (0 if anchors is None else F[[anchor_of[row] for row in kept]])
        gamma, point = solve(numbers(BETA[:rank]))
        same(D @ D.T @ gamma.astype(float), BETA[:rank])
        if point is not None:
            same(space.scores(point), F @ D.T @ gamma)


def test_a_subset_may_repeat_rows_and_its_points_lift(space, numbers):
    rows = np.array([5, 1, 5])
    part = space.subset(rows)
    same(part.gram(), K[np.ix_(rows, rows)])
    if space.precision:
        same(space.scores(space.lift(part.combine(BETA[:3]), rows)), K[:, rows] @ BETA[:3])


def test_a_ridge_goes_on_the_diagonal(space, numbers):
    ridged = space.ridged(numbers(np.arange(1.0, 8)))
    same(ridged.scores(ridged.combine(numbers(BETA))), (K + np.diag(np.arange(1, 8))) @ BETA)


@pytest.mark.parametrize("rows", [[2], [1, 2, 3], [2, 3, 4, 5, 6]])
@pytest.mark.parametrize("pins", [None, [0], [0, 1]])
def test_a_ridged_face_is_solved_with_fewer_rows_than_features_or_more(space, numbers, rows, pins):
    ridge, rows = np.arange(1.0, 8), np.setdiff1d(rows, pins or [])
    ridged, whole = space.ridged(numbers(ridge)), np.hstack([F, np.diag(ridge**0.5)])
    anchor_of = np.resize(pins or [0], 7)
    kept, solve = ridged.factor(rows, pins and anchor_of[rows])
    assert sorted(kept) == rows.tolist()
    D = whole[kept] - (whole[anchor_of[kept]] if pins else 0)
    gamma, point = solve(numbers(BETA[: len(rows)]))
    gamma = gamma.astype(float)
    same(D @ D.T @ gamma, BETA[: len(rows)])
    if point is not None:
        same(ridged.scores(point), whole @ D.T @ gamma)
        same(ridged.squared_norm(point), np.sum((D.T @ gamma) ** 2))


def test_roundoff_is_of_the_size_of_rounding_or_is_zero(space, numbers):
    beta = numbers(BETA)
    point = space.combine(beta)
    assert space.score_roundoff(point).shape == (7,)
    assert space.score_roundoff(point, np.array([1, 2])).shape == (2,)
    assert space.point_roundoff(beta).shape == point.shape
    if space.precision:
        assert np.all((space.score_roundoff(point) > 1e-16) & (space.score_roundoff(point) < 1e-12))
        assert 0 < space.norm_roundoff(beta) < 1e-12
    else:
        assert not any(
            [*space.score_roundoff(point), *space.point_roundoff(beta), space.norm_roundoff(beta)]
        )


def test_scores_do_not_depend_on_what_was_scored_before(space, numbers):
    beta = BETA.copy()
    for row, value in [(0, 1), (3, 2), (3, 1e12), (3, 0), (1, 0.5), (5, 0)]:
        beta[row] = value
        found = space.scores(space.combine(numbers(beta)))
        assert_allclose(found.astype(float), K @ beta, rtol=1e-13, atol=1e-12)
