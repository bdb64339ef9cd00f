"""Kernels k(x, x′) = φ(x)ᵀφ(x′), their algebra, and Mercer's condition (theorem 13)."""

from cvxsvm._base.pickles import old_names_in
from cvxsvm.kernels.algebra import RBF, Kernel, Linear, Polynomial
from cvxsvm.kernels.mercer import MercerCheck, check_mercer

__all__ = ["RBF", "Kernel", "Linear", "MercerCheck", "Polynomial", "check_mercer"]
__getattr__ = old_names_in(__name__)
