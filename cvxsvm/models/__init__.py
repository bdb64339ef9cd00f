"""The five models, their samples, their ``Solution``, and the model file."""

from cvxsvm.models.nu import NuSVM
from cvxsvm.models.one_class import OneClass
from cvxsvm.models.regression import SVR
from cvxsvm.models.squared_hinge import SquaredHingeSVM
from cvxsvm.models.svm import SVM

MODELS = (SVM, SquaredHingeSVM, NuSVM, SVR, OneClass)

__all__ = ["MODELS", "SVM", "SVR", "NuSVM", "OneClass", "SquaredHingeSVM"]
