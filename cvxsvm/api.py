"""The public names of ``cvxsvm``: whatever is imported here."""

# ruff: noqa: F401
# mypy: implicit-reexport

from cvxsvm import formulations, kernel_methods, kernels
from cvxsvm._base.errors import (
    Error,
    InaccurateWarning,
    InputError,
    InvalidKernelError,
    NotApplicableError,
    NotSeparableError,
    SolveError,
)
from cvxsvm.analysis.coq import coq_certificate
from cvxsvm.analysis.diagnosis import Diagnosis, audit, diagnose
from cvxsvm.analysis.leave_one_out import LeaveOneOut, leave_one_out
from cvxsvm.analysis.smo import smo
from cvxsvm.analysis.subgradients import Descent, Subgradient, subgradient, subgradient_descent
from cvxsvm.app.play import playground
from cvxsvm.equivalence import Comparison, Equivalence, Suite, compare, equivalent, suite
from cvxsvm.equivalence.catalogue import (
    FORMULATIONS,
    constrained,
    dual,
    hard_margin,
    max_margin,
    nearest_hulls,
    primal,
    regularized,
    representer,
    soft_margin,
    subspace,
    weighted_norm,
)
from cvxsvm.equivalence.formulation import Formulation
from cvxsvm.kernels.filter_bank import FilterBank, gabor_bank
from cvxsvm.models import SVM, SVR, NuSVM, OneClass, Solution, SquaredHingeSVM
from cvxsvm.models.stored.predictor import Predictor, load_model, save_model
from cvxsvm.reference.answers import certify
from cvxsvm.reference.certificate import Certificate
from cvxsvm.reference.exact import ExactSolution, exact
from cvxsvm.reference.optimum import optimum
from cvxsvm.reference.path.full import FullPath, full_path, path
