"""The five models, their samples, their ``Solution``, and the model file."""

from cvxsvm.models.svm import SVM, SVR, NuSVM, OneClass, SquaredHingeSVM

MODELS = (SVM, SquaredHingeSVM, NuSVM, SVR, OneClass)

__all__ = ["MODELS", "SVM", "SVR", "NuSVM", "OneClass", "SquaredHingeSVM"]
