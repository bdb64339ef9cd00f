"""The programme, its active set and its warm starts, against the same programme in plain CVXPY."""

import math
from dataclasses import replace

import cvxpy as cp
import numpy as np
import pytest

from cvxsvm.qp.active_set import Unbounded, polish
from cvxsvm.qp.programme import Programme
from cvxsvm.qp.solve import prove, solve
from cvxsvm.qp.spaces.explicit import FeatureSpace
from cvxsvm.qp.spaces.gram import GramSpace
from cvxsvm.qp.spaces.rational import RationalFeatures, as_stored
from cvxsvm.qp.warm_starts.interior_point import dual_side, primal_side

SHAPES = ["no total", "one total", "two totals", "ridge", "half open", "around zero"]


def drawn(shape, seed, n=14, p=3):
    """Whole numbers, so that there are ties. A β that meets the totals is drawn first."""
    random = np.random.default_rng(seed)
    F = random.integers(-2, 3, (n, p)).astype(float)
    width, falls = random.integers(1, 4, n).astype(float), random.random(n) < 0.5
    lower = np.where(falls, -width, 0) - (random.integers(-2, 3, n) if shape == SHAPES[-1] else 0)
    upper, groups = lower + width, np.arange(n) % 2 if shape == "two totals" else None
    inside = lower + width * random.integers(0, 5, n) / 4
    totals = np.bincount(np.zeros(n, int) if groups is None else groups, inside)
    if shape == "half open":
        lower, upper = np.where(falls, -math.inf, 0), np.where(falls, 0, math.inf)
    return F, Programme(
        features=FeatureSpace(F, F),
        targets=random.integers(-3, 4, n).astype(float),
        lower=lower,
        upper=upper,
        totals=totals[: 0 if shape == "no total" else 2],
        groups=groups,
        ridge=random.integers(1, 4, n) / 4 if shape in ("ridge", "half open") else None,
    )


def by_cvxpy(F, programme):
    beta, ridge = cp.Variable(len(F)), 0 if programme.ridge is None else programme.ridge
    value = (
        programme.targets @ beta
        - (cp.sum_squares(F.T @ beta) + cp.sum(cp.multiply(ridge, beta**2))) / 2
    )
    box = [beta >= np.maximum(programme.lower, -1e3), beta <= np.minimum(programme.upper, 1e3)]
    groups = np.zeros(len(F)) if programme.groups is None else programme.groups
    sums = [cp.sum(beta[groups == g]) == total for g, total in enumerate(programme.totals)]
    return cp.Problem(cp.Maximize(value), box + sums).solve("CLARABEL", tol_gap_rel=1e-11)


def in_fractions(F, programme):
    parts = {
        name: as_stored(getattr(programme, name))
        for name in ("targets", "lower", "upper", "totals")
    }
    ridge = None if programme.ridge is None else as_stored(programme.ridge)
    space = RationalFeatures(as_stored(F), as_stored(np.ones(F.shape[1])))
    return replace(programme, features=space, ridge=ridge, **parts)


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("shape", SHAPES)
def test_every_shape_is_solved_in_each_space_from_any_start(shape, seed):
    F, programme = drawn(shape, seed)
    proven = prove(in_fractions(F, programme), as_stored(np.zeros(len(F))))
    value = float(proven.value)
    assert proven.lower == proven.upper
    assert value == pytest.approx(by_cvxpy(F, programme), rel=1e-7, abs=1e-7)
    for stated in (programme, replace(programme, features=GramSpace(F @ F.T))):
        answer = solve(stated)
        assert answer.lower <= value <= answer.upper
        assert answer.gap <= 1e-9
        assert answer.biases == pytest.approx(proven.biases.astype(float), abs=1e-9)
        beta = polish(stated, np.full(len(F), 99.0), 1000).beta
        assert F.T @ beta == pytest.approx(F.T @ proven.beta.astype(float), abs=1e-9)


@pytest.mark.parametrize("shape", [SHAPES[i] for i in (0, 1, 2, 5)])
def test_the_interior_point_is_nearly_optimal_on_either_side(shape):
    F, programme = drawn(shape, 0, n=40)
    value = pytest.approx(by_cvxpy(F, programme), rel=1e-4)  # near a tie it snaps to a bound
    for beta in (primal_side(programme, F)[0], dual_side(programme)):
        assert programme.targets @ beta - np.sum((F.T @ beta) ** 2) / 2 == value


@pytest.mark.parametrize("shape", SHAPES[:3])
def test_the_working_set_leaves_the_active_set_little_to_do(shape):
    F, programme = drawn(shape, 0, n=6000)
    F = F + np.random.default_rng(0).normal(size=F.shape)
    answer = solve(replace(programme, features=FeatureSpace(F, F)))
    assert answer.gap <= 1e-9
    assert answer.pivots < 10


def test_a_warm_start_is_tried_first_and_is_enough(monkeypatch):
    F, programme = drawn("one total", 0, n=200, p=20)
    cold, wider = solve(programme), programme.with_bounds_times(1.01)
    afresh = solve(wider)
    monkeypatch.setattr("cvxsvm.qp.warm_starts.plans.by_working_set", None)
    warm = solve(wider, 1.01 * cold.beta)
    assert warm.gap <= 1e-9
    assert warm.beta == pytest.approx(afresh.beta, abs=1e-8)


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("shape", SHAPES)
def test_any_guess_is_made_feasible_and_a_feasible_one_is_kept(shape, seed):
    F, programme = drawn(shape, seed)
    beta = programme.feasible(np.random.default_rng(seed).normal(size=len(F)) * 3)
    assert np.all((programme.lower <= beta) & (beta <= programme.upper))
    assert programme.members @ beta == pytest.approx(programme.totals, abs=1e-12)
    assert np.array_equal(programme.feasible(beta), beta)


@pytest.mark.parametrize("seed", range(6))
def test_the_best_biases_are_the_minimisers_on_a_grid(seed):
    F, programme = drawn("two totals", seed)
    scores, grid = F[:, 0], np.arange(-6, 6.5, 0.5)
    for rows, total, interval in zip(
        programme.members, programme.totals, programme.best_biases(scores), strict=True
    ):
        r = (programme.targets - scores)[rows] - grid[:, None]
        loss = grid * total + np.maximum(r * programme.lower[rows], r * programme.upper[rows]).sum(
            1
        )
        assert interval.tolist() == grid[loss == loss.min()][[0, -1]].tolist()


def test_an_unbounded_programme_gives_its_ray():
    F, signs = np.array([[0.0], [1], [2]]), np.array([1.0, -1, 1])
    lower, upper = np.where(signs > 0, 0, -math.inf), np.where(signs > 0, math.inf, 0)
    programme = Programme(
        features=FeatureSpace(F, F), targets=signs, lower=lower, upper=upper, totals=np.zeros(1)
    )
    with pytest.raises(Unbounded) as caught:
        solve(programme)
    assert caught.value.ray / caught.value.ray[0] == pytest.approx([1, -2, 1])
