"""The standard form, handed to cvxopt as it comes."""

import math

import numpy as np
import pytest
from common import BASE, blobs, cases, dual_value, primal_value, problem

import cvxsvm
from cvxsvm import SVM
from cvxsvm.homework import qp_matrices
from cvxsvm.kernels import RBF, Polynomial

cvxopt = pytest.importorskip("cvxopt")


def solve(svm, form):
    options = {"show_progress": False, "abstol": 1e-9, "reltol": 1e-9}
    matrices = map(cvxopt.matrix, qp_matrices(svm, form=form))
    found = cvxopt.solvers.qp(*matrices, kktsolver="ldl", options=options)  # the stablest
    assert found["status"] == "optimal"
    return found["primal objective"], np.ravel(found["x"])


def test_the_matrices_of_a_small_problem():
    svm = SVM([[1], [3]], [-1, 1], C=5)
    assert [part.tolist() for part in qp_matrices(svm)] == [
        [[1, -3], [-3, 9]],
        [-1, -1],
        [[-1, 0], [0, -1], [1, 0], [0, 1]],
        [0, 0, 5, 5],
        [[-1, 1]],
        [0],
    ]
    P, q, G, h, A, b = qp_matrices(svm, form="primal")
    assert P.tolist() == np.diag([1, 0, 0, 0]).tolist()
    assert G.tolist() == [[1, 1, -1, 0], [-3, -1, 0, -1], [0, 0, -1, 0], [0, 0, 0, -1]]
    assert (q.tolist(), h.tolist(), A.shape, b.shape) == (
        [0, 0, 5, 5],
        [-1, -1, 0, 0],
        (0, 4),
        (0,),
    )
    assert not np.signbit(G[G == 0]).any()


@pytest.mark.parametrize("weights", [None, np.arange(30) % 3])
@pytest.mark.parametrize("bias", [True, False])
@pytest.mark.parametrize("C", [0.7, math.inf])
@pytest.mark.parametrize("case", ["absent", "tall", "wide deficient"])
def test_cvxopt_finds_the_optimum_and_x_means_what_is_said(case, C, bias, weights):
    svm = problem(case, separable=math.isinf(C), C=C, bias=bias, sample_weight=weights)
    best = cvxsvm.optimum(svm)
    value, alpha = solve(svm, "dual")
    assert [-value, dual_value(svm, alpha)] == pytest.approx([best.objective] * 2, rel=1e-7)
    value, x = solve(svm, "primal")
    m, soft = len(best.w), math.isfinite(C)
    assert len(x) == m + bias + 30 * soft
    assert value == pytest.approx(best.objective, rel=1e-7)
    assert x[:m] == pytest.approx(best.w, abs=1e-4)
    assert not soft or primal_value(svm, x[:m], x[m] * bias) == pytest.approx(value, rel=1e-7)


@pytest.mark.parametrize("case", cases("soft")[::9])
@pytest.mark.parametrize(("form", "sign"), [("dual", -1), ("primal", 1)])
def test_cvxopt_finds_the_proven_optima(case, form, sign):
    svm = SVM(case["X"], case["y"], A=case["A"], C=case["C"], bias=case["bias"])
    assert sign * solve(svm, form)[0] == pytest.approx(case["objective"], rel=1e-6)


@pytest.mark.parametrize("kernel", [RBF(0.3), Polynomial(2), "precomputed"])
def test_a_kernel_has_a_dual_only(kernel):
    X, y = blobs()
    svm = SVM(X @ X.T if kernel == "precomputed" else X, y, kernel=kernel)
    assert -solve(svm, "dual")[0] == pytest.approx(cvxsvm.optimum(svm).objective, rel=1e-7)
    with pytest.raises(cvxsvm.NotApplicableError, match="dual"):
        qp_matrices(svm, form="primal")


def test_bad_requests_are_refused():
    with pytest.raises(cvxsvm.InputError, match="'dual' or 'primal'"):
        qp_matrices(BASE, form="Dual")
    large = SVM(np.arange(10**5)[:, None], np.arange(10**5) % 2)
    for form in ("dual", "primal"):
        with pytest.raises(cvxsvm.InputError, match="past the limit"):
            qp_matrices(large, form=form)
