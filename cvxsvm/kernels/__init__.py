"""Kernels k(x, x′) = φ(x)ᵀφ(x′), their algebra, and Mercer's condition (theorem 13)."""

from cvxsvm.kernels.algebra import RBF, Constant, Kernel, Linear, Polynomial, Product, Sum
from cvxsvm.kernels.mercer import MercerCheck, check_mercer

__all__ = ["RBF", "Kernel", "Linear", "MercerCheck", "Polynomial", "check_mercer"]

# Stored pickles have these names.
_Constant, _Sum, _Product = Constant, Sum, Product
