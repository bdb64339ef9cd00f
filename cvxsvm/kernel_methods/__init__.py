"""The kernel trick beyond the SVM: ridge and logistic regression, PCA and density estimation."""

from cvxsvm.kernel_methods.components import Components, pca
from cvxsvm.kernel_methods.parzen import Density, density
from cvxsvm.kernel_methods.regression import Fit, logistic, ridge

__all__ = ["Components", "Density", "Fit", "density", "logistic", "pca", "ridge"]
