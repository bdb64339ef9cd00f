"""A scikit-learn classifier whose optimum is certified."""

from cvxsvm._base.pickles import old_names_in
from cvxsvm.estimators.svc import CertifiedSVC

__all__ = ["CertifiedSVC"]
__getattr__ = old_names_in(__name__)
