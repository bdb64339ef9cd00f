"""The five models, their samples, their ``Solution``, and the model file."""

# ruff: noqa: F401

from cvxsvm.models.base import Classifier, Model, on_samples, require_model
from cvxsvm.models.solution import Solution
from cvxsvm.models.svm import SVM, SVR, NuSVM, OneClass, SquaredHingeSVM, require_svm

MODELS = (SVM, SquaredHingeSVM, NuSVM, SVR, OneClass)
