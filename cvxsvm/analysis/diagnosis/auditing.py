"""``audit``: the diagnosis of a fitted model, on the problem that the model itself states."""

import math
import os
from dataclasses import replace
from typing import Any

import numpy as np
from scipy import sparse

from cvxsvm._base.errors import InputError, NotApplicableError
from cvxsvm._base.validation import as_path, as_vector, listed
from cvxsvm.analysis.diagnosis import fitted
from cvxsvm.analysis.diagnosis.answer import percent
from cvxsvm.analysis.diagnosis.model_file import ModelFile
from cvxsvm.analysis.diagnosis.neighbours import with_constant
from cvxsvm.analysis.diagnosis.verdict import (
    CLOSE,
    NO_SLIP,
    Diagnosis,
    as_tolerance,
    diagnose,
    is_within,
    optimal,
)
from cvxsvm.kernels.algebra import libsvm_kernel
from cvxsvm.kernels.products import times
from cvxsvm.models import SVM, SVR, Classifier, Model, NuSVM, OneClass, SquaredHingeSVM, on_samples
from cvxsvm.reference.optimum import reference


def audit(
    model: Any, X: Any, y: Any = None, *, sample_weight: Any = None, tol: float = 1e-2
) -> Diagnosis:
    """``diagnose`` a fitted model, on the problem that its own settings state.

    Args:
        model: scikit-learn's ``SVC``, ``LinearSVC`` or ``NuSVC`` on two classes, its ``SVR`` or
            ``OneClassSVM``, or the path of a model file from LIBSVM's ``svm-train -s 0``.
            ``LinearSVC`` states a penalised b, and by default a squared hinge. A model file does
            not record C, so its largest α is taken for C.
        X: The samples that it was fitted on, or their Gram matrix if its kernel is precomputed.
        y: Their labels or targets. ``OneClassSVM`` has none.
        sample_weight: The weights that it was fitted with.
        tol: The relative duality gap that counts as optimal.

    Raises:
        NotApplicableError: For any other kind of model.
    """
    from sklearn import svm as theirs

    tol, s = as_tolerance(tol), sample_weight
    if y is None and not isinstance(model, theirs.OneClassSVM):
        raise InputError("audit needs the y that the model was fitted on. Only one class has none.")
    if isinstance(model, str | os.PathLike):
        return _model_file(ModelFile.read(as_path(model)), SVM(X, y, sample_weight=s), tol)
    data: Model
    match model:
        case theirs.SVC() | theirs.LinearSVC():
            data = SVM(X, y, sample_weight=s)
        case theirs.NuSVC():
            data = NuSVM(X, y, nu=model.nu, sample_weight=s)
        case theirs.SVR():
            data = SVR(X, y, C=model.C, epsilon=model.epsilon, sample_weight=s)
        case theirs.OneClassSVM():
            data = OneClass(X, nu=model.nu, sample_weight=s)
        case _:
            raise NotApplicableError(_refusal(model))
    _require_fitted_on(model, data, getattr(X, "columns", None))
    if isinstance(data, SVM) and isinstance(model, theirs.LinearSVC):
        return _linear_svc(model, data, tol)
    return _by_libsvm(model, data, tol)


def _require_fitted_on(model: Any, data: Model, columns: Any) -> None:
    if not hasattr(model, "intercept_"):
        raise InputError(f"This {type(model).__name__} is not fitted. Call its fit(X, y) first.")
    if isinstance(data, Classifier) and not np.array_equal(model.classes_, data.classes):
        raise fitted.other_data(f"Its classes are {listed(model.classes_)}")
    if getattr(model, "n_features_in_", d := data._samples.X.shape[1]) != d:
        raise fitted.other_data(f"It has {model.n_features_in_} columns, not {d}")
    names = getattr(model, "feature_names_in_", None)
    if names is not None and columns is not None and list(columns) != list(names):
        raise fitted.other_data(f"Its columns are {listed(names)}")


def _refusal(model: Any) -> str:
    remedy = "For another solver of the same problem, pass its w or alpha to diagnose."
    if hasattr(model, "steps"):
        remedy = "Use audit(model[-1], model[:-1].transform(X), y)."
    elif hasattr(model, "best_estimator_"):
        remedy = "Use audit(model.best_estimator_, X, y)."
    return (
        "audit takes an SVC, LinearSVC, NuSVC, SVR or OneClassSVM, or the path of an svm-train "
        f"model file, and not {type(model).__name__}. {remedy}"
    )


def _by_libsvm(model: Any, data: Model, tol: float) -> Diagnosis:
    X, (n, d) = data._samples.X, data._samples.X.shape
    answer = fitted.parts(model, data._signs, data._weights)
    sides = data._signs[fitted.support_rows(model, data._weights)]
    if model.shape_fit_[0] != n:
        raise fitted.other_data(f"It saw {model.shape_fit_[0]} rows, not {n}")
    if isinstance(data, Classifier) and list(sides) != list(np.repeat([-1, 1], model.n_support_)):
        raise fitted.other_data("Its support vectors have other labels")
    if not fitted.has_rows_of(model, X, data._weights):
        raise fitted.other_data("Its support vectors are not those rows of X")
    kernel = model.kernel
    if not callable(kernel):
        variance = float((X * X).mean() - X.mean() ** 2 if sparse.issparse(X) else X.var())
        gamma = {"auto": 1 / d, "scale": 1 / (d * variance) if variance else 1.0}
        settings = {"degree": model.degree, "coef0": model.coef0}
        kernel = libsvm_kernel(kernel, gamma=gamma.get(model.gamma, model.gamma), **settings)
    problem, note = data.replace(kernel=kernel), ""
    if isinstance(data, SVM):
        by_class = model.class_weight_[(data.y > 0).astype(int)]
        problem = problem.replace(C=model.C, sample_weight=data._weights * by_class)
    elif isinstance(data, NuSVM | OneClass):  # LIBSVM's scores are a positive multiple of ours
        factor = (data.nu if isinstance(data, NuSVM) else 1) / abs(answer["alpha"].sum() or 1)
        answer = {name: factor * part for name, part in answer.items()}
        note = f" Its α and b were multiplied by {factor:.7g}, which puts them on that scale."
        if getattr(model, "class_weight", None) is not None:
            note += " NuSVC takes no notice of class_weight."
    diagnosis = diagnose(problem, **answer, tol=tol)
    if isinstance(data, NuSVM | OneClass) and reference(problem).best.upper >= 0:
        # The model's plane is then what its solver left over, however near to 0 that is.
        noise = f"The optimum has w = 0, so the model's predictions are noise. {problem._AT_ZERO}"
        diagnosis = replace(diagnosis, verdict="wrong", causes=NO_SLIP, explanation=noise)
    return _noting(diagnosis, f"The problem is {problem!r}.{note}")


def _linear_svc(model: Any, data: SVM, tol: float) -> Diagnosis:
    from sklearn.utils.class_weight import compute_class_weight

    if model.penalty != "l2" or model.multi_class != "ovr":
        raise NotApplicableError(
            "audit takes a LinearSVC with penalty='l2' and multi_class='ovr'. Other settings state "
            "a problem that is not this SVM."
        )
    codes = (data.y > 0).astype(int)
    by_class = compute_class_weight(
        model.class_weight, classes=data.classes, y=data.classes[codes], sample_weight=data._weights
    )
    svm = data.replace(C=model.C, bias=False, sample_weight=data._weights * by_class[codes])
    w = as_vector(model.coef_, "coef_", data._samples.X.shape[1])
    note = f"The problem has C = {svm.C:g}"
    if model.fit_intercept:  # LIBLINEAR takes b for the weight of a constant column
        svm = svm.replace(X=with_constant(data._samples.X, model.intercept_scaling))
        w = np.append(w, model.intercept_ / model.intercept_scaling)
        note += ", and penalises b as one more weight"
    if model.loss == "hinge":
        return _noting(diagnose(svm, w=w, tol=tol), f"{note}, as this LinearSVC states.")
    note += ". Its hinge is squared, as this LinearSVC states, so it is not the problem of SVC."
    squared = on_samples(SquaredHingeSVM, svm._samples, **svm._terms)
    return _noting(diagnose(squared, w=w, tol=tol), note)


def _model_file(model: ModelFile, data: SVM, tol: float) -> Diagnosis:
    try:
        classes = data.classes.astype(float)
    except ValueError:
        classes = data.classes
    if sorted(model.labels) != sorted(classes.tolist()):
        raise fitted.other_data("Its labels are {:g} and {:g}".format(*model.labels))
    codes = (data.y > 0).astype(int)
    alpha = np.zeros(len(codes))
    kept, svm = data._kept_rows, data.replace(kernel=model.kernel)
    rows, vectors = model.rows(svm._samples.X, classes[codes])
    alpha[rows] = np.abs(model.coef)
    b = -model.rho if model.labels[0] == classes[1] else model.rho

    # If no α reaches the true C, the largest α as C has the same optimum.
    tops = [np.max(alpha[kept] / data._weights[kept] * (codes[kept] == k)) for k in (0, 1)]
    if not min(tops) > 0:
        raise InputError("The model has no support vector in one class. Run svm-train again.")

    def judged(prices: list[float], taken: str) -> Diagnosis:
        problem = svm.replace(sample_weight=data._weights * np.take(prices, codes))
        note = f"The file does not record C, so it is taken to be the largest α{taken}."
        diagnosis = diagnose(problem, alpha=alpha, b=b, tol=tol)
        if (vectors != svm._samples.X[rows]).sum():
            diagnosis = _as_rounded(diagnosis, problem, rows, vectors, alpha[rows], b, tol)
        return _noting(diagnosis, note)

    shared = judged([max(tops)] * 2, f", {max(tops):.7g}")
    if shared or math.isclose(*tops):
        return shared
    # svm-train's -wi gives each class a C of its own.
    apart = judged(tops, " of each class: {:.7g} and {:.7g}".format(*tops))
    return min(shared, apart, key=lambda diagnosis: diagnosis.certificate.gap)


def _as_rounded(
    diagnosis: Diagnosis,
    svm: SVM,
    rows: np.ndarray,
    vectors: Any,
    alpha: np.ndarray,
    b: float,
    tol: float,
) -> Diagnosis:
    """The diagnosis of α on these rows, carried over to the model that has ``vectors`` for them."""
    beta, kept, table = svm.y[rows] * alpha, svm._kept_rows, svm._samples.X

    def products(X: Any, support: Any) -> np.ndarray:
        return times(svm.kernel, X, support, beta) if callable(svm.kernel) else X @ (beta @ support)

    meant, actual = (products(table[kept], support) + b for support in (table[rows], vectors))
    shift = float(np.max(np.abs(actual - meant) / np.maximum(np.abs(meant), 1)))
    hinge = svm._weights[kept] @ np.maximum(0, 1 - svm.y[kept] * actual)
    value = float(beta @ products(vectors, vectors) / 2 + svm.C * hinge)
    before = diagnosis.certificate
    upper = max(before.upper, value)
    distance = max(before.distance, math.sqrt(2 * (upper - before.lower)))
    after = replace(before, upper=upper, distance=distance, deviation=before.deviation + shift)
    if diagnosis and is_within(after, tol):
        return optimal(after)
    if not diagnosis and shift <= math.sqrt(tol):
        return replace(diagnosis, certificate=after)
    return Diagnosis(
        verdict="wrong" if shift > CLOSE or diagnosis.verdict == "wrong" else "close",
        certificate=after,
        causes=diagnosis.causes or NO_SLIP,
        explanation=f"The model is not optimal: its file rounds the support vectors, which moves "
        f"its scores by up to {percent(shift)}, and its duality gap is {after.gap:.1e}. Centre and "
        f"scale the columns, as svm-scale does, and train again.\n"
        f"Were the vectors not rounded: {diagnosis.explanation}",
    )


def _noting(diagnosis: Diagnosis, note: str) -> Diagnosis:
    return replace(diagnosis, explanation=f"{diagnosis.explanation}\n{note}")
