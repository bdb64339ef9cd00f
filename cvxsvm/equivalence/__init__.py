"""Formulations held against the reference: on one problem, or on a battery of them."""

from cvxsvm.equivalence.comparison import Comparison, Row
from cvxsvm.equivalence.judging import compare
from cvxsvm.equivalence.whole_suite import Suite, suite

__all__ = ["Comparison", "Row", "Suite", "compare", "suite"]
