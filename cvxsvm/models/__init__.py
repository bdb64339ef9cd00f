"""The rest of the SVM chapter. Each file has a model and its programme."""

from cvxsvm.models.nu import NuSVM
from cvxsvm.models.one_class import OneClass
from cvxsvm.models.regression import SVR
from cvxsvm.models.squared_hinge import SquaredHingeSVM

MODELS = (SquaredHingeSVM, NuSVM, SVR, OneClass)

__all__ = ["MODELS", "SVR", "NuSVM", "OneClass", "SquaredHingeSVM"]
