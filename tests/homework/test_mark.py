"""`mark`, on model-written submissions that are right, wrong, stopped early or broken."""

import math
import pickle
import sys
from functools import partial

import numpy as np
import other_submissions as others
import pytest
import submissions
from sklearn.svm import SVC

from cvxsvm import InputError, diagnose, kernels, optimum
from cvxsvm.homework import answer_key, mark
from cvxsvm.homework.marking_problems import problems

slow = pytest.mark.slow

SLIPS = {
    "mean": "mean_loss",
    "half": "missing_half",
    "inverse": "wrong_C",
    "ignored": "wrong_C",
    "times n": "wrong_C",
    "flipped": "flipped_labels",
    "zero one": "zero_one_labels",
    "no bias": "no_bias",
    "minus b": "flipped_bias",
    "penalised": "penalized_bias",
    "squared": "squared_hinge",
    "half in dual": "missing_half",
    "no upper bound": "outside_box",
    "no clipping": "outside_box",
    "no equality": "no_bias unbalanced",
    "step without y": "outside_box unbalanced",
    "b from all": "wrong_bias",
    "b is 0": "wrong_bias",
    "w without y": "w_not_from_alpha",
}
PLANTED = {
    submissions.primal: "mean,half,inverse,flipped,zero one,no bias,minus b,penalised,squared",
    submissions.dual: "half in dual,no upper bound,no equality,b from all,w without y,zero one",
    submissions.smo: "mean,ignored,no clipping,step without y,b is 0",
    submissions.subgradient: "mean,half,times n,flipped,zero one,no bias,penalised,minus b",
    submissions.stochastic: "mean",
    submissions.library: "ignored,flipped",
}


def needs_cvxopt(solver):
    if getattr(solver, "func", solver) in (submissions.dual, others.slack_qp):
        pytest.importorskip("cvxopt")
    return solver


@pytest.mark.parametrize("solver", PLANTED)
def test_a_right_solver_passes(solver):
    result = mark(needs_cvxopt(solver))
    assert result
    assert (result.passed, result.causes, result.counterexample) == (True, (), None)


@pytest.mark.parametrize(
    ("solver", "slip"),
    [
        pytest.param(solver, slip, marks=[slow] * (solver is not submissions.primal))
        for solver, slips in PLANTED.items()
        for slip in slips.split(",")
    ],
)
def test_a_planted_slip_is_named(solver, slip):
    result = mark(partial(needs_cvxopt(solver), slip=slip))
    assert not result
    assert result.causes == tuple(SLIPS[slip].split())


@slow
@pytest.mark.parametrize("name", others.RIGHT)
def test_other_right_solvers_pass(name):
    solver, options = others.RIGHT[name]
    assert mark(needs_cvxopt(solver), **options)


@slow
def test_other_wrong_solvers_fail_and_nine_in_ten_get_a_true_cause():
    named = 0
    for name, (solver, options, true) in others.WRONG.items():
        result = mark(needs_cvxopt(solver), **options)
        assert not result, name
        assert set(result.causes) <= {*true.split(), "not_optimal"}, name
        named += result.causes != ("not_optimal",)
    assert named >= 0.9 * len(others.WRONG)


def constant(rate):
    return partial(submissions.subgradient, rate=lambda _: rate)


STEPS = [1, 3, 10, 30, 70, 100, 200, 300, 500, 700, 1000, 1500, 2000]
STOPPED = others.STOPPED | {
    "small steps": (constant(1e-3), {}, STEPS),
    "large steps": (constant(1e-2), {}, STEPS),
    "small steps, no bias": (partial(constant(1e-3), bias=False), {"bias": False}, STEPS),
    "large steps, no bias": (partial(constant(1e-2), bias=False), {"bias": False}, STEPS),
}


@slow
@pytest.mark.parametrize("name", STOPPED)
def test_no_slip_is_named_in_a_solver_that_stopped_early(name):
    solver, options, counts = STOPPED[name]
    found = {mark(partial(solver, steps=steps), **options).causes for steps in counts}
    assert found - {()} == {("not_optimal",)}


@slow
@pytest.mark.parametrize("options", [{}, {"hard": True}, {"kernel": kernels.RBF(0.5)}])
def test_a_textbook_smo_passes_whatever_its_luck(options):
    kernel = submissions.rbf(0.5) if "kernel" in options else submissions.linear
    for seed in range(100, 130):
        assert mark(partial(submissions.smo, kernel=kernel, seed=seed), **options), seed
        impatient = partial(submissions.smo, kernel=kernel, seed=seed, quiet_sweeps=1)
        assert mark(impatient, **options).causes in [(), ("not_optimal",)], seed


@pytest.mark.parametrize("gamma", [1e-3, 50])
def test_the_problems_suit_any_gamma(gamma):
    kernel = kernels.RBF(gamma)
    assert mark(others.model(SVC, gamma=gamma), kernel=kernel)
    wrong = mark(others.model(SVC, gamma=2 * gamma), kernel=kernel)
    assert wrong.causes == ("wrong_gamma",)
    assert f"gamma = {2 * gamma:g}," in wrong.explanation


def test_other_tasks():
    square = lambda X, Z: (X @ Z.T + 1) ** 2  # noqa: E731
    for kernel in square, kernels.Polynomial(2):
        assert mark(partial(submissions.smo, kernel=square), kernel=kernel)
    assert mark(submissions.primal, kernel=kernels.Linear())
    assert mark(submissions.primal, hard=True)
    assert mark(others.model(SVC, kernel="linear", C=1), hard=True).causes == ("wrong_C",)
    assert mark(lambda X, y: submissions.primal(X, y, 2), hard=True).causes == ("wrong_C",)
    assert mark(lambda *data: submissions.primal(*data, bias=False)[0], bias=False)
    assert mark(submissions.primal, bias=False).causes == ("wrong_bias",)


def test_a_solver_that_ignores_c_is_told_so_though_it_fails_on_other_data():
    result = mark(lambda X, y, C: submissions.primal(X, y, math.inf))
    assert result.causes == ("wrong_C",)
    assert "hard margin" in result.explanation
    assert "no answer" in result.explanation


def test_the_counterexample_is_small_shows_the_slip_and_can_be_pasted():
    solver = partial(submissions.primal, slip="penalised")
    result = pickle.loads(pickle.dumps(mark(solver)))
    svm, pasted = result.counterexample, {"np": np}
    assert len(svm.y) <= 8
    assert str(answer_key(svm)) in str(result)
    for line in result.explanation.splitlines():
        if line.startswith(("    X = ", "    y = ", "    C = ")):
            exec(line.strip(), pasted)
    w, b = solver(pasted["X"], pasted["y"], pasted["C"])
    assert diagnose(svm, w=w, b=b).causes == result.causes


def test_the_usual_recipe_for_b_works_on_every_problem():
    for kernel in None, kernels.RBF(1), kernels.Polynomial(3):
        for svm in [
            svm for hard in (False, True) for svm in problems(kernel, hard=hard, bias=True)
        ]:
            assert "free" in optimum(svm).kinds


def centres_in_place(X, y, C):
    X -= X.mean(axis=0)
    return submissions.primal(X, y, C)


def raises(X, y, C):
    raise ValueError("\x1b[2J\nboom")


@pytest.mark.parametrize(
    ("solver", "cause", "words"),
    [
        (raises, "raised", f"line {raises.__code__.co_firstlineno + 1} (raise ValueError"),
        (lambda X, y, C: sys.exit(3), "raised", "SystemExit"),
        (lambda X, y: None, "raised", "argument 'C'"),
        (centres_in_place, "changed_input", "X.copy()"),
        (lambda X, y, C: None, "bad_answer", "returned None"),
        (lambda X, y, C: (y, 0), "bad_answer", "one for each column of X, but has shape (7,)"),
        (lambda X, y, C: (y, 0), "bad_answer", "If it is α, none may be below 0"),
        (lambda X, y, C: (X[0], y), "bad_answer", "b should be one number"),
        (lambda X, y, C: (X[0], None), "bad_answer", "has no b"),
        (lambda X, y, C: (None, None), "bad_answer", "infeasible or unbounded"),
        (lambda X, y, C: (X[0], math.nan), "bad_answer", "mean over no rows"),
        (lambda X, y, C: ("ab", 0), "bad_answer", "w should be 2 numbers"),
        (lambda X, y, C: {"w": X[0], "shift": 0}, "bad_answer", "has no b"),
        (lambda X, y, C: {"alpha": y[:3], "b": 0}, "bad_answer", "zeros included"),
        (lambda X, y, C: SVC(kernel="linear"), "bad_answer", "not been fitted"),
        (lambda X, y, C: SVC(kernel="linear").fit(2 * X, y), "bad_answer", "other rows"),
        (lambda X, y, C: SVC(C=C).fit(X, y), "bad_answer", "needs kernel='linear'"),
    ],
)
def test_a_broken_solver_gets_a_plain_message(solver, cause, words):
    result = mark(solver)
    assert (result.passed, result.causes) == (False, (cause,))
    assert words in result.explanation
    assert "\x1b" not in result.explanation
    assert result.counterexample is not None


def test_one_bad_answer_among_right_ones_fails():
    def two_columns_only(X, y, C):
        w, b = submissions.primal(X[:, :2], y, C)
        return np.pad(w, (0, X.shape[1] - 2)), b

    assert mark(two_columns_only).counterexample.X.shape[1] == 3


def test_a_b_that_is_off_once_is_a_stall_and_twice_a_slip():
    def shifting(sizes):
        def solver(X, y, C):
            w, b = submissions.primal(X, y, C)
            return w, b + 0.2 * (len(y) in sizes)

        return solver

    assert mark(shifting([7]))
    assert mark(shifting([7, 10])).causes == ("wrong_bias",)


def test_the_slip_behind_a_b_of_nan_is_named():
    result = mark(lambda *data: (submissions.primal(*data, slip="mean")[0], math.nan))
    assert result.causes == ("mean_loss",)
    assert "b is NaN" in result.explanation
    assert mark(lambda *data: (submissions.primal(*data)[0], math.nan)).causes == ("bad_answer",)


def test_a_pass_says_what_was_not_checked():
    result = mark(lambda *data: {"alpha": others.worst_pair_smo(*data)["alpha"]})
    assert result
    assert "no b" in result.explanation


@pytest.mark.parametrize("options", [{"kernel": "rbf"}, {"hard": "yes"}, {"bias": None}])
def test_a_bad_task_is_the_instructors_error(options):
    with pytest.raises(InputError):
        mark(submissions.primal, **options)
    with pytest.raises(InputError):
        mark("solver.py")
