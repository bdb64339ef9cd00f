"""The path of a programme that is no SVM, and the checks that keep a wrong piece out."""

import math
from dataclasses import replace

import numpy as np
import pytest

from cvxsvm.qp.programme import Programme
from cvxsvm.qp.solve import solve
from cvxsvm.qp.spaces.explicit import FeatureSpace
from cvxsvm.qp.spaces.rational import RationalFeatures, as_decimals
from cvxsvm.reference.path.certified import _gap, _kkt_violation, follow
from cvxsvm.reference.path.homotopy import Homotopy

RANDOM = np.random.default_rng(3)
F = RANDOM.integers(-2, 3, (16, 2)).astype(float)
TERMS = {
    "targets": np.where(F[:, 0] + RANDOM.normal(size=16) > 0, 1.0, -1.0),
    "lower": -RANDOM.integers(0, 3, 16).astype(float),
    "upper": RANDOM.integers(1, 3, 16).astype(float),
    "totals": np.array([1.0, -2.0]),
}
UNIT = Programme(features=FeatureSpace(F, F), groups=np.arange(16) % 2, **TERMS)


@pytest.fixture(autouse=True)
def quiet():
    with np.errstate(all="ignore"):
        yield


def test_two_groups_with_totals_in_floats_and_in_fractions():
    path = follow(UNIT, UNIT.near_bound, math.inf)
    assert path.max_C == math.inf
    assert len(path.breakpoints) > 3
    for C in np.geomspace(1e-4, 1e3, 15):
        w = solve(UNIT.with_bounds_times(C)).point
        assert C * path.beta_over_C(C) @ F == pytest.approx(w, abs=1e-10)
    space = RationalFeatures(as_decimals(F), as_decimals([1, 1]))
    exact = replace(UNIT, features=space, **{k: as_decimals(v) for k, v in TERMS.items()})
    proven = follow(exact, exact.near_bound, math.inf, as_decimals)
    assert proven.error == 0
    assert path.breakpoints == pytest.approx(proven.breakpoints, rel=1e-12)


def test_two_optimal_ends_do_not_certify_a_piece_with_a_bend_inside():
    pieces = list(Homotopy(UNIT, float).pieces(UNIT.near_bound, math.inf))
    assert max(_kkt_violation(UNIT, piece) for piece in pieces) < 1e-13
    joined = replace(pieces[0], end=pieces[-1].start)
    assert max(_gap(UNIT, knot) for knot in (joined.start, joined.end)) < 1e-13
    assert _kkt_violation(UNIT, joined) > 0.1


def test_the_gap_notices_a_w_that_is_not_that_of_beta():
    knot = list(Homotopy(UNIT, float).pieces(UNIT.near_bound, math.inf))[-1].start
    assert _gap(UNIT, replace(knot, beta=np.roll(knot.beta, 2))) > 0.01


def test_a_walk_that_oversteps_an_event_is_stopped(monkeypatch):
    right, next_event = follow(UNIT, UNIT.near_bound, math.inf), Homotopy._next_event

    def late(walk, knot, direction):
        step, row = next_event(walk, knot, direction)
        return step * (1.01 if right.breakpoints[1] <= knot.C else 1), row

    monkeypatch.setattr(Homotopy, "_next_event", late)
    assert follow(UNIT, UNIT.near_bound, math.inf).max_C == right.breakpoints[1]
