"""Seeded draws of shape, rank, C and scale."""

import math

import numpy as np
import pytest
from common import SOFT_FORMS, assert_witness, blobs, matrix, stated
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import linprog

import cvxsvm
from cvxsvm import SVM, exact, optimum


def seeded(examples):
    return settings(max_examples=examples, derandomize=True, deadline=None, database=None)


def powers(low, high):
    return st.integers(low, high).map(lambda power: 10.0**power)


@st.composite
def svms(draw, C, scale):
    n, d, m = draw(st.integers(3, 30)), draw(st.integers(1, 5)), draw(st.integers(1, 7))
    seed = draw(st.integers(0, 1000))
    X, y = blobs(n, d, draw(st.sampled_from([0, 0.7, 3])), seed)
    if draw(st.booleans()):
        X = X.round()  # ties, duplicates and contradictions
    rank = draw(st.none() | st.integers(1, min(m, d)))
    A = None if rank is None else matrix(m, rank, d, seed)
    return SVM(X * draw(scale), y, A=A, C=draw(C), bias=draw(st.booleans()))


@seeded(30)
@given(svms(powers(-3, 3), powers(-2, 1)))
def test_every_formulation_reaches_the_optimum(svm):
    for form in stated(SOFT_FORMS, svm):
        assert form.solve().objective == pytest.approx(optimum(svm).objective, rel=1e-6)


@seeded(200)
@given(svms(powers(-6, 8), powers(-6, 6)))
def test_the_optimum_is_the_exact_one(svm):
    best = optimum(svm)
    assert best.gap <= 1e-9
    assert best.objective == pytest.approx(float(exact(svm).objective), rel=1e-9, abs=0)


@seeded(60)
@given(svms(powers(-2, 2), powers(-1, 1)), powers(-6, 6))
def test_a_change_of_units_is_a_change_of_C(svm, t):
    scaled = optimum(svm.replace(X=t * svm.X, C=svm.C / t**2))
    assert scaled.objective * t**2 == pytest.approx(optimum(svm).objective, rel=1e-9)


@seeded(100)
@given(svms(st.just(math.inf), st.just(1.0)))
def test_separability_is_decided_as_a_linear_program_decides_it(svm):
    Phi = svm.X if svm.A is None else svm.X @ svm.A.T
    rows = svm.y[:, None] * np.column_stack([Phi, np.full(len(Phi), svm.bias)])
    program = linprog(np.zeros(rows.shape[1]), -rows, -np.ones(len(rows)), bounds=(-1e6, 1e6))
    if program.success:
        assert np.min(svm.y * optimum(svm).decision_function(svm.X)) == pytest.approx(1)
    else:
        with pytest.raises(cvxsvm.NotSeparableError) as caught:
            optimum(svm)
        assert_witness(svm, caught.value.weights)
