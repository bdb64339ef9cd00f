"""Formulations held against the reference, or against each other."""

from cvxsvm.equivalence.comparison import Comparison, Row
from cvxsvm.equivalence.judging import compare
from cvxsvm.equivalence.two_functions import Equivalence, equivalent
from cvxsvm.equivalence.whole_suite import Suite, suite

__all__ = ["Comparison", "Equivalence", "Row", "Suite", "compare", "equivalent", "suite"]
