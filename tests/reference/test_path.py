"""The path of a programme that is no SVM, and the checks that keep a wrong piece out."""

import math
from dataclasses import replace

import numpy as np
import pytest

from cvxsvm.qp.programme import Programme
from cvxsvm.qp.solve import solve
from cvxsvm.qp.spaces.explicit import FeatureSpace
from cvxsvm.qp.spaces.rational import RationalFeatures, as_decimals
from cvxsvm.reference.path import checks
from cvxsvm.reference.path.route import follow
from cvxsvm.reference.path.walk import Walk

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
    route = follow(UNIT, UNIT.home, math.inf)
    assert route.reach == math.inf
    assert len(route.bends) > 3
    for scale in np.geomspace(1e-4, 1e3, 15):
        w = solve(UNIT.widened(scale)).point
        assert scale * route.shares(scale) @ F == pytest.approx(w, abs=1e-10)
    space = RationalFeatures(as_decimals(F), as_decimals([1, 1]))
    exact = replace(UNIT, features=space, **{k: as_decimals(v) for k, v in TERMS.items()})
    proven = follow(exact, exact.home, math.inf, as_decimals)
    assert proven.error == 0
    assert route.bends == pytest.approx(proven.bends, rel=1e-12)


def test_two_optimal_ends_do_not_certify_a_piece_with_a_bend_inside():
    pieces = list(Walk(UNIT, float).pieces(UNIT.home, math.inf))
    assert max(checks.breach(UNIT, piece) for piece in pieces) < 1e-13
    joined = replace(pieces[0], end=pieces[-1].start)
    assert max(checks.gap(UNIT, knot) for knot in (joined.start, joined.end)) < 1e-13
    assert checks.breach(UNIT, joined) > 0.1


def test_the_gap_notices_a_w_that_is_not_that_of_beta():
    knot = list(Walk(UNIT, float).pieces(UNIT.home, math.inf))[-1].start
    assert checks.gap(UNIT, replace(knot, beta=np.roll(knot.beta, 2))) > 0.01


def test_a_walk_that_oversteps_an_event_is_stopped(monkeypatch):
    right, next_event = follow(UNIT, UNIT.home, math.inf), Walk._next_event

    def late(walk, knot, heading):
        step, row = next_event(walk, knot, heading)
        return step * (1.01 if knot.scale >= right.bends[1] else 1), row

    monkeypatch.setattr(Walk, "_next_event", late)
    assert follow(UNIT, UNIT.home, math.inf).reach == right.bends[1]
