"""What is accepted, what is refused, and that nothing of the caller's is changed."""

import dataclasses
import json
import math
import pickle
import tracemalloc

import cvxpy as cp
import numpy as np
import pandas as pd
import pytest
from common import BASE, problem
from scipy import sparse
from sklearn.metrics.pairwise import chi2_kernel
from sklearn.svm import SVC

import cvxsvm
from cvxsvm import SVM, InputError, kernel_methods, kernels, optimum
from cvxsvm.equivalence import solvers

X, y = [[0], [1], [3], [4]], [0, 0, 1, 1]


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"X": [[0], [np.nan], [3], [4]]}, r"X\[1, 0\] is NaN"),
        ({"X": [[0], [1], [np.inf], [4]]}, "infinite"),
        ({"X": [[0], [1], [1e200], [4]]}, "too large"),
        ({"X": [[0], [1, 2], [3], [4]]}, "equal length"),
        ({"X": [["a"], [1], [3], [4]]}, "real numbers"),
        ({"X": np.array(X) + 1j}, "complex"),
        ({"X": np.ma.masked_equal(X, 3)}, "masked"),
        ({"X": [0, 1, 3, 4]}, "reshape"),
        ({"X": np.zeros((4, 0))}, "non-empty"),
        ({"y": [0, 1, 1]}, "each of the 4 rows"),
        ({"y": [1, 1, 1, 1]}, "one class"),
        ({"y": [0, 1, 2, 2]}, "3 classes"),
        ({"y": [0, 0, np.nan, np.nan]}, "missing"),
        ({"y": ["a", "a", np.nan, np.nan]}, "missing"),
        ({"y": ["a", "a", None, "b"]}, "missing"),
        ({"y": pd.array([0, 0, 1, None])}, "missing"),
        ({"y": np.ma.masked_equal([0, 0, 1, 1], 1)}, "missing"),
        ({"y": [1, 1, "a", "a"]}, "mixes types"),
        ({"kernel": kernels.RBF}, "callable"),
        ({"C": 1e308}, "C must be a positive"),
        ({"C": 0}, "C must be a positive"),
        ({"C": -1}, "C must be a positive"),
        ({"C": math.nan}, "C must be a positive"),
        ({"C": "1"}, "C must be a positive"),
        ({"A": np.ones((2, 3))}, "one column for each"),
        ({"A": [[np.nan]]}, "NaN"),
        ({"bias": "no"}, "True or False"),
        ({"sample_weight": [1, -1, 1, 1]}, "negative"),
        ({"sample_weight": [1, 1]}, "length 4"),
        ({"sample_weight": [0, 0, 1, 1]}, "one class"),
        ({"kernel": "rbf"}, r"kernels.RBF\(gamma\)"),
        ({"kernel": "rbf", "A": [[1]]}, r"kernels.RBF\(gamma\)"),
        ({"kernel": lambda a, b: np.exp(-(a - b) @ (a - b).T)}, "two tables.*two vectors"),
        ({"kernel": lambda X, Z: X @ Z.T / len(X)}, "changes with the other rows"),
        ({"A": lambda X: 2 * X}, r"is a function.*np.eye\(d\)"),
        ({"X": ["a cat", "a dog", "a hen", "a fox"]}, "strings.*TfidfVectorizer"),
        ({"X": np.array("a")}, "strings"),
        ({"X": "data.csv"}, "Load a file"),
        ({"X": (row for row in X)}, "not a generator"),
        ({"X": [[10**400], [1], [3], [4]]}, "Rescale"),
        ({"X": np.zeros((4, 2, 2))}, "flatten images"),
        ({"C": 10**400}, "C must be a positive"),
        ({"C": -(10**5000)}, "C must be a positive"),
        ({"kernel": "precomputed"}, "square"),
        ({"kernel": lambda X, Z: 1.0}, "4 × 4 matrix"),
    ],
)
def test_bad_input_names_its_cause(changes, cause):
    with pytest.raises(InputError, match=cause):
        SVM(**{"X": X, "y": y} | changes)
    with pytest.raises(ValueError, match=cause):
        BASE.replace(**changes)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: cvxsvm.primal(BASE).solve("GUESS"), "unknown.*CLARABEL"),
        (lambda: cvxsvm.compare(BASE, solvers=["GUESS"]), "unknown"),
        (lambda: cvxsvm.compare(BASE, formulations=["primal"]), "cvxsvm.primal"),
        (lambda: cvxsvm.compare(BASE, tol=0), "tol"),
        (lambda: optimum(X), "SVM"),
        (lambda: optimum(BASE).predict([[1, 2]]), "1 columns"),
        (lambda: BASE.replace(c=1), "no argument 'c'"),
        (lambda: cvxsvm.certify(BASE), "w, z or alpha"),
        (lambda: cvxsvm.certify(BASE, w=[1, 2]), "length 1"),
        (lambda: cvxsvm.path(BASE, [1, -1]), "positive"),
        (lambda: cvxsvm.path(BASE, np.array(1.0)), "list of values"),
        (lambda: optimum(BASE.replace(kernel=kernels.Polynomial(2000, 1e-3))), "Lower the degree"),
        (lambda: kernels.RBF(10**400), "positive"),
        (lambda: cvxsvm.subgradient_descent(BASE, steps=0), "steps"),
        (lambda: kernels.Polynomial(2, coef0=-1), "coef0"),
        (lambda: kernels.Polynomial(1.5), "degree"),
        (lambda: -1 * kernels.RBF(1), "positive"),
        (lambda: cvxsvm.FilterBank(np.ones((3, 3)), (4, 4)), r"\[g\]"),
        (lambda: cvxsvm.Formulation(BASE, cvxsvm.dual(BASE).problem, name="x"), "pass w"),
        (
            lambda: cvxsvm.Formulation(BASE, cvxsvm.dual(BASE).problem, name="x", w=cp.Variable(1)),
            "not in the problem",
        ),
    ],
)
def test_a_bad_call_names_its_cause(call, cause):
    with pytest.raises(InputError, match=cause):
        call()


@pytest.mark.parametrize(
    "container",
    [
        np.array,
        np.float32,
        pd.DataFrame,
        sparse.csr_array,
        sparse.coo_matrix,
        lambda X: sparse.csr_array(np.float32(X)),
    ],
)
def test_any_container_gives_the_same_problem(container):
    svm = SVM(container(X), pd.Series(list("aabb"), index=[9, 7, 5, 3]))
    assert (svm.X.dtype, svm.X.tolist(), svm.y.tolist()) == (np.float64, X, [-1, -1, 1, 1])
    assert optimum(svm.replace(C=2)).predict(container(X)).tolist() == list("aabb")


@pytest.mark.parametrize("solver", ["CLARABEL", "OSQP", "SCS", None])
def test_a_setting_that_the_solver_does_not_know_is_a_cvxsvm_error(solver):
    with pytest.raises(cvxsvm.SolveError, match="no_such_setting"):
        cvxsvm.primal(BASE).solve(solver, no_such_setting=1)


@pytest.mark.parametrize(
    "fitted",
    [
        lambda X, y: optimum(SVM(X, y)).decision_function,
        lambda X, y: (
            optimum(SVM(X, y).replace(A=[[1, 2]], kernel=kernels.RBF(1))).decision_function
        ),
        lambda X, y: optimum(pickle.loads(pickle.dumps(SVM(X, y)))).decision_function,
        lambda X, y: cvxsvm.dual(SVM(X, y)).solve().decision_function,
        lambda X, y: cvxsvm.full_path(SVM(X, y)).at(1).decision_function,
        lambda X, y: cvxsvm.path(SVM(X, y), [1])[0].decision_function,
        lambda X, y: optimum(cvxsvm.SVR(X, y)).predict,
        lambda X, y: optimum(cvxsvm.OneClass(X)).decision_function,
        lambda X, y: kernel_methods.ridge(X, y).predict,
        lambda X, y: kernel_methods.logistic(X, y).decision_function,
        lambda X, y: kernel_methods.pca(X).transform,
        lambda X, y: kernel_methods.density(X).pdf,
    ],
)
def test_the_columns_of_data_frames_are_matched_by_name(fitted):
    table = pd.DataFrame({"a": [0, 1, 3, 4], "b": [2, 0, 0, 1]})
    apply = fitted(table, y)
    expected = apply(table.to_numpy())
    assert not np.allclose(apply(table[["b", "a"]].to_numpy()), expected)
    assert np.array_equal(apply(table[["b", "a"]]), expected)
    assert np.array_equal(apply(pd.DataFrame(table.to_numpy())), expected)
    assert np.array_equal(fitted(pd.DataFrame(table.to_numpy()), y)(table), expected)
    for names in ["b", "c"], ["a", "id"], ["B", "A"], ["p", "q"], ["a", "a"]:
        with pytest.raises(InputError, match="{!r}, {!r}.*'a', 'b'".format(*names)):
            apply(table.set_axis(names, axis=1))
    with pytest.raises(InputError, match="lacks 'b'"):
        apply(table[["a"]])


@pytest.mark.slow
def test_a_precomputed_gram_matrix_may_have_more_entries_than_another_table():
    n = 15_000
    K, labels = np.eye(n), np.arange(n) % 2
    svm = SVM(K, labels, kernel="precomputed", C=0.5)
    assert optimum(svm).objective == pytest.approx(n * (0.5 - 0.5**2 / 2))
    assert np.array_equal(optimum(svm).predict(K), labels)


def test_pickles_carry_no_caches():
    for A in (problem("tall").A, cvxsvm.FilterBank([[[1, -1]], [[2], [1]]], (2, 2))):
        svm = problem().replace(A=A)
        solution = optimum(svm)
        before = pickle.dumps((svm, solution))
        cvxsvm.subspace(svm).solve()
        cvxsvm.constrained(svm).solve()
        assert len(pickle.dumps((svm, solution))) == len(before)


def test_the_callers_arrays_are_neither_changed_nor_shared():
    given = {
        "X": np.array(X, float),
        "y": np.array(y, float),
        "A": np.eye(1),
        "sample_weight": np.ones(4),
    }
    before = {name: array.copy() for name, array in given.items()}
    svm = SVM(**given)
    cvxsvm.compare(svm, solvers=["CLARABEL"])
    for name, array in given.items():
        assert array.flags.writeable
        assert np.array_equal(array, before[name])
        assert not np.shares_memory(array, getattr(svm, name))
        assert not getattr(svm, name).flags.writeable


def test_problems_and_solutions_are_frozen_and_pickle():
    svm = problem("tall")
    solution = cvxsvm.subspace(svm).solve()
    for frozen, name in [(svm, "C"), (solution, "b")]:
        with pytest.raises(dataclasses.FrozenInstanceError):
            setattr(frozen, name, 2)
    assert not any(array.flags.writeable for array in (solution.w, solution.z, solution.alpha))
    stored = pickle.dumps(solution)
    assert b"cvxpy" not in stored
    assert np.array_equal(
        pickle.loads(stored).decision_function(svm.X), solution.decision_function(svm.X)
    )
    assert optimum(pickle.loads(pickle.dumps(svm))).objective == optimum(svm).objective


def tall(n, d, **arguments):
    return SVM(np.broadcast_to(1.0, (n, d)), np.arange(n) % 2, **arguments)


@pytest.mark.parametrize(
    ("prepare", "refused", "instead"),
    [
        (lambda: SVM(sparse.eye_array(10**5), np.arange(10**5) % 2), lambda s: s.X, "LinearSVC"),
        (lambda: sparse.coo_array((2, 20_000_001)), lambda X: SVM(X, [0, 1]), "hash"),
        (
            lambda: np.broadcast_to(1.0, (20_001, 20_001)),
            lambda K: SVM(K, [0, 1], kernel="precomputed"),
            "Nystroem",
        ),
        (lambda: 300_001, lambda n: tall(n, 1, kernel=kernels.RBF(1)), "LinearSVC"),
        (lambda: tall(5000, 1, kernel=kernels.RBF(1)), cvxsvm.dual, "optimum"),
        (lambda: tall(5000, 1, kernel=kernels.RBF(1)), cvxsvm.compare, "optimum"),
        (lambda: tall(20_000, 1, A=np.ones((1000, 1))), cvxsvm.primal, "optimum"),
        (lambda: tall(50_000, 1, A=np.ones((50_000, 1))), optimum, "fewer"),
        (lambda: tall(60_000, 10), cvxsvm.exact, "optimum"),
        (lambda: tall(650, 650), cvxsvm.exact, "optimum"),
        (lambda: cvxsvm.FilterBank([[[1]]], (200, 200)), cvxsvm.FilterBank.matrix, "fewer"),
        (lambda: np.ones((10, 1000)), kernels.Polynomial(5).features, "fewer"),
    ],
)
def test_past_a_limit_nothing_large_is_allocated(prepare, refused, instead):
    argument = prepare()
    tracemalloc.start()
    with pytest.raises(InputError, match=f"past the limit.*{instead}"):
        refused(argument)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 10e6


@pytest.mark.parametrize("solver", ["CLARABEL", "ECOS", "OSQP", "HIGHS", "SCS"])
def test_every_solver_call_has_an_iteration_bound(solver):
    bounds = {"max_iter", "max_iters", "qp_iteration_limit"}
    assert all(bounds & settings.keys() for settings in solvers.rounds(solver, {}))


def test_pandas_own_column_numbers_are_not_taken_for_names():
    K, order = np.outer(X, X), [2, 0, 3, 1]
    best = optimum(SVM(pd.DataFrame(K).iloc[order, order], np.take(y, order), kernel="precomputed"))
    assert best.decision_function(pd.DataFrame(K[:, order])) == pytest.approx([-2, -1, 1, 2])
    with pytest.raises(InputError, match="same order"):
        optimum(SVM(pd.DataFrame(K)[order], y)).predict(pd.DataFrame(K))


MODELS = [SVM, cvxsvm.SquaredHingeSVM, cvxsvm.NuSVM, cvxsvm.SVR, cvxsvm.OneClass]
RAGGED = [
    [[0], [0, 1], [1], [1]],
    [np.ones((2, 2)), np.ones((2, 3))],
    pd.Series([[0], [0, 1], [0], [0]]),
    pd.Series([np.ones(length) for length in (2, 3, 2, 2)]),
]


def data_of(model):
    return {"X": X} if model is cvxsvm.OneClass else {"X": X, "y": y}


@pytest.mark.parametrize("ragged", RAGGED)
def test_ragged_input_is_refused(ragged):
    for model in MODELS:
        for name in [*data_of(model), "A", "metric", "sample_weight"]:
            with pytest.raises(InputError, match=f"^{name} must"):
                model(**data_of(model) | {name: ragged})
    with pytest.raises(InputError, match="kernel"):
        SVM(X, y, kernel=lambda X, Z: ragged)
    with pytest.raises(InputError, match="shape|height"):
        cvxsvm.FilterBank([[[1, 2]]], ragged)


@pytest.mark.parametrize("terms", [{"sample_weight": [1, 1e-320, 1, 1]}, {"C": 1e-150}])
def test_the_squared_hinge_refuses_a_cost_that_it_cannot_divide_by(terms):
    with pytest.raises(InputError, match=r"sample_weight\[1\].*use 0"):
        cvxsvm.SquaredHingeSVM(X, y, **{"sample_weight": [1, 1e-200, 1, 1]} | terms)


@pytest.mark.parametrize("model", MODELS)
def test_a_tiny_weight_is_as_good_as_none(model):
    tiny = 1e-300 if model is cvxsvm.SquaredHingeSVM else 1e-320
    faint, absent = (model(**data_of(model), sample_weight=[1, s, 1, 1]) for s in (tiny, 0))
    assert optimum(faint).objective == pytest.approx(float(cvxsvm.exact(absent).objective))


@pytest.mark.parametrize("model", MODELS)
def test_results_hold_pythons_own_numbers(model):
    stated = model(**data_of(model))
    best, form = optimum(stated), getattr(model, "FORMULATIONS", [cvxsvm.dual])[0]
    comparison = cvxsvm.compare(stated, formulations=[form], solvers=["CLARABEL"])
    certificate = cvxsvm.certify(stated, alpha=best.alpha)
    for result in best, form(stated).solve(), certificate, comparison, *comparison.rows:
        values = {name: getattr(result, name) for name in dir(result) if name[0] != "_"}
        assert [name for name, value in values.items() if isinstance(value, np.generic)] == []
    assert json.dumps(form(stated).solve().certified) == "true"


def test_a_compiled_kernel_that_needs_writable_arrays():
    rows, labels = np.random.default_rng(0).random((30, 3)), np.arange(30) % 2
    expected = SVC(kernel=chi2_kernel, tol=1e-10).fit(rows, labels).decision_function(rows)
    for kernel in chi2_kernel, kernels.Linear() * (lambda X, Z: 0 * X @ Z.T) + chi2_kernel:
        scores = optimum(SVM(rows, labels, kernel=kernel)).decision_function(rows)
        assert scores == pytest.approx(expected, abs=1e-5)
    assert kernels.check_mercer(chi2_kernel, rows)
