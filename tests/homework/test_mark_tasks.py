"""`mark`, on other ways to hand in a solver, on small slips, and on the instructor's own task."""

from functools import partial
from types import SimpleNamespace

import cvxpy as cp
import numpy as np
import pytest
from sklearn.svm import SVC, LinearSVC

from cvxsvm import SVM, InputError, formulations, kernels, optimum
from cvxsvm.homework import mark

slow = pytest.mark.slow

RBF = kernels.RBF(2)


def libsvm(X, y, C, ridge=0.0):
    """w, b and α."""
    model = SVC(kernel="precomputed", C=min(C, 1e6), tol=1e-9).fit(
        X @ X.T + ridge * np.eye(len(y)), y
    )
    alpha = np.bincount(model.support_, np.abs(model.dual_coef_[0]), len(y))
    return alpha * y @ X, model.intercept_[0], alpha


def stated(X, y, C, penalty=lambda w: cp.sum_squares(w) / 2, loss=cp.sum):
    w, b = cp.Variable(X.shape[1], name="w"), cp.Variable(name="b")
    return cp.Problem(cp.Minimize(penalty(w) + C * loss(cp.pos(1 - cp.multiply(y, X @ w + b)))))


def solving(function):
    def solver(X, y, C):
        problem = function(X, y, C)
        problem.solve(solver="CLARABEL")
        return problem.var_dict["w"].value, problem.var_dict["b"].value

    return solver


def shuffles(X, y, C):
    order = np.random.default_rng(0).permutation(len(y))
    X[:], y[:] = X[order], y[order]
    return dict(zip(["w", "b", "alpha"], libsvm(X, y, C), strict=True))


def with_slacks(X, y, C):
    w, b, _ = libsvm(X, y, C)
    return w, b, np.maximum(0, 1 - y * (X @ w + b))


def centres_and_restores(X, y, C):
    mean = X.mean(axis=0)
    X -= mean
    w, b, _ = libsvm(X, y, C)
    X += mean
    return w, b - w @ mean


def with_value(X, y, C):
    problem = stated(X, y, C)
    return problem.solve(), problem.var_dict["w"], problem.var_dict["b"]


def under(*names):
    return lambda X, y, C: dict(zip(names, libsvm(X, y, C), strict=False))


class Static:
    @staticmethod
    def train(X, y, C):
        return libsvm(X, y, C)


class Machine:
    def __init__(self, alpha=0.01, C=1.0):
        self.alpha, self.C = alpha, C  # a step size

    def fit(self, data, labels):
        self.w, self.b, _ = libsvm(data, labels, self.C)


@pytest.mark.parametrize(
    ("solver", "options"),
    [
        (lambda X, y, lr=0.01, C=1.0: libsvm(X, y, C)[:2], {}),
        (lambda X, y, *, C: libsvm(X, y, C), {}),
        (lambda C, y, X: libsvm(X, y, C)[::-1], {}),
        (lambda a, b, c=1, /: libsvm(a, b, c), {}),
        (lambda rows, signs, weight=1.0: libsvm(rows, signs, weight), {}),
        (lambda X, y: libsvm(X, y, np.inf), {"hard": True}),
        (lambda X, y, big=1e6: libsvm(X, y, int(big)), {"hard": True}),
        (lambda K, y, C: SVC(kernel="precomputed", C=C).fit(K, y), {"kernel": RBF}),
        (lambda X, y, C, gamma: SVC(C=C, gamma=gamma).fit(X, y), {"kernel": RBF}),
        (lambda X, y, C: optimum(SVM(X, y, C=C, kernel=RBF)), {"kernel": RBF}),
        (shuffles, {}),
        (with_slacks, {}),
        (Machine, {}),
        (Static, {}),
        (centres_and_restores, {}),
        (with_value, {}),
        (under("weights", "bias"), {}),
        (lambda X, y, C: SimpleNamespace(**under("w_opt", "b_opt")(X, y, C)), {}),
        (lambda X, y, C: libsvm(X, y, C)[1:], {}),
        (lambda X, y, C: (*libsvm(X, y, C)[::-1], 17), {}),
        (lambda A, t, reg: libsvm(A, t, reg), {}),
        (lambda labels, rows, C: libsvm(rows, labels, C), {}),
    ],
)
def test_a_right_solver_passes_firmly_however_it_is_called(solver, options):
    result = mark(solver, **options)
    assert (result.causes, result.firm, result.notes) == ((), True, ())


@pytest.mark.parametrize("parts", [["w"], ["w", "alpha"]])
def test_a_w_with_no_b_fails(parts):
    result = mark(lambda *data: {k: v for k, v in shuffles(*data).items() if k in parts})
    assert result.causes == ("bad_answer",)
    assert "has no b" in result.explanation


def test_w_and_b_in_one_array_are_not_marked():
    result = mark(lambda X, y, C: np.append(*libsvm(X, y, C)[:2]))
    assert result.causes == ("ambiguous",)
    assert result.explanation.startswith("Not marked.")


def test_a_right_b_in_another_place_is_not_marked_wrong():
    def beside_the_margin(X, y, C, sign=1):
        w, b, _ = libsvm(X, y, C)
        return w, 1 / np.linalg.norm(w), sign * b

    assert mark(beside_the_margin).causes == ("ambiguous",)
    assert mark(partial(beside_the_margin, sign=-1)).causes == ("wrong_bias",)


def test_a_broken_condition_is_named_in_the_first_line():
    def without_labels(X, y, C):
        _, b, alpha = libsvm(X, y, C)
        return {"w": alpha @ X, "b": b, "alpha": alpha}

    first_line, _, rest = mark(without_labels).explanation.partition("\n")
    assert "w is not Σαyx" in first_line
    assert "optimal b" not in rest  # its b is right


def test_an_alpha_alone_passes_with_a_note():
    result = mark(lambda X, y, C: libsvm(X, y, C)[2])
    assert (result.passed, result.notes) == (True, ("no b was checked",))


@pytest.mark.parametrize(
    ("ridge", "hard"),
    [
        (0.1, False),
        *(pytest.param(*case, marks=slow) for case in [(0.02, False), (1, False), (0.01, True)]),
    ],
)
def test_a_ridge_on_the_kernel_is_named(ridge, hard):
    result = mark(lambda X, y, C: libsvm(X, y, C, ridge)[:2], hard=hard)
    assert result.causes == ("ridged_kernel",)
    assert f"with {ridge} added" in result.explanation
    assert mark(lambda X, y, C: libsvm(X, y, C, 1e-7), hard=hard).firm


@pytest.mark.parametrize("factor", [0.5, 1])
def test_a_norm_that_is_not_squared_is_named(factor):
    solver = solving(partial(stated, penalty=lambda w: factor * cp.norm(w)))
    assert mark(solver).causes == ("unsquared_norm",)


@slow
@pytest.mark.parametrize("norm", [lambda w: cp.norm1(w) / 2, cp.norm_inf])
def test_another_norm_is_not_taken_for_another_c(norm):
    assert mark(solving(partial(stated, penalty=norm))).causes == ("not_optimal",)


@slow
@pytest.mark.parametrize("price", [lambda C, n: 1e3, lambda C, n: 0.7 * C, lambda C, n: 5 / C / n])
def test_a_c_that_follows_a_rule_is_named(price):
    assert mark(lambda X, y, C: libsvm(X, y, price(C, len(y)))[:2]).causes == ("wrong_C",)


def test_the_error_is_that_of_the_scores_and_the_tolerance_sets_the_line():
    def short(X, y, C):
        w, b, _ = libsvm(X, y, C)
        return (0.96 * w, 0.96 * b) if len(y) == 10 else (w, b)

    loose, strict = mark(short), mark(short, tolerance=0.03)
    assert loose.error == strict.error == pytest.approx(0.04, abs=1e-5)
    assert (loose.passed, loose.firm, strict.causes) == (True, False, ("not_optimal",))
    assert len(strict.counterexample.y) == 10
    assert "stopped short" in strict.explanation
    assert mark(short, tolerance=0.05)


def test_the_squared_hinge_as_a_task():
    def liblinear(X, y, C):  # a large constant feature all but frees b
        return LinearSVC(C=C, dual=False, intercept_scaling=100, tol=1e-10).fit(X, y)

    task = formulations.squared_hinge_primal
    assert mark(liblinear, task=task).firm
    assert not mark(lambda X, y, C: liblinear(X, y, C / 2), task=task)
    wrong = mark(libsvm, task=task)
    assert (wrong.causes, set(wrong.counterexample)) == (("not_optimal",), {"X", "y", "C"})


def test_a_tasks_own_arguments_are_passed_on():
    def task(X, y, C, ratio=3.0):
        return stated(X, y, C, loss=lambda hinge: np.where(y > 0, ratio, 1) @ hinge)

    def weighted(X, y, C, ratio=1.0):
        return SVC(kernel="linear", C=C, class_weight={1: ratio}, tol=1e-6).fit(X, y)

    assert mark(weighted, task=task).firm
    assert mark(lambda X, y, C, times: weighted(X, y, C, times), task=task).firm
    assert not mark(lambda X, y, C: weighted(X, y, C), task=task)


def test_any_optimum_of_a_task_passes():
    def task(X, y, C):  # every b in [−1, 1] is optimal
        w, b = cp.Variable(X.shape[1], name="w"), cp.Variable(name="b")
        return cp.Problem(cp.Minimize(cp.sum_squares(w - 1) + C * cp.pos(cp.abs(b) - 1)))

    passes = [
        mark(lambda X, y, C, b=b: (np.ones(X.shape[1]), b), task=task).passed for b in (-1, 1, 1.2)
    ]
    assert passes == [True, True, False]


@pytest.mark.parametrize(
    ("solver", "options", "causes"),
    [
        (partial(stated, loss=cp.mean), {}, ("mean_loss",)),
        (lambda X, y, C: stated(X, y, 2 * C, cp.sum_squares), {}, ("not_equivalent",)),
        (stated, {"task": formulations.l1_primal}, ("not_equivalent",)),
        pytest.param(formulations.dual, {}, (), marks=slow),
        pytest.param(formulations.l1_dual, {"task": formulations.l1_primal}, (), marks=slow),
        pytest.param(lambda X, y, C: stated(-X, y, C), {}, (), marks=slow),
        (formulations.dual, {"kernel": kernels.RBF(1)}, ("not_equivalent",)),
        (
            lambda K, y, C: formulations.dual(np.linalg.cholesky(K), y, C),
            {"kernel": kernels.Polynomial(5)},
            (),
        ),
    ],
)
def test_a_problem_is_judged_by_its_value(solver, options, causes):
    assert mark(solver, **options).causes == causes


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"task": "l1_primal"}, "must be a function"),
        ({"task": stated, "hard": True}, "no kernel or hard"),
        ({"task": formulations.dual}, 'name="w"'),
        ({"task": stated, "bias": False}, "bias=False"),
        ({"task": lambda X, y, C, ratio: None}, "it a default"),
        ({"tolerance": 0}, "tolerance"),
    ],
)
def test_a_task_that_cannot_be_set_is_refused(options, words):
    with pytest.raises(InputError, match=words):
        mark(libsvm, **options)


def test_a_C_divided_by_the_number_of_columns_is_not_taken_for_a_lost_half():
    """Most of the problems have two columns."""
    assert mark(lambda X, y, C: libsvm(X, y, C / X.shape[1])[:2]).causes == ("not_optimal",)
    assert mark(lambda X, y, C: libsvm(X, y, C / 2)[:2]).causes == ("missing_half",)
