"""What each subcommand does. Each returns whether its result is certified or agrees."""

import inspect
import json
import math
import sys
import textwrap
from argparse import Namespace
from dataclasses import asdict
from typing import Any

import numpy as np
from rich.console import Console

import cvxsvm
from cvxsvm import kernels
from cvxsvm.cli import built_in, datasets, tables
from cvxsvm.errors import InputError
from cvxsvm.reference.exact import as_text
from cvxsvm.solving.display import blackboard

BY_NAME = {recipe.__name__: recipe for recipe in cvxsvm.FORMULATIONS}


def demonstrate(_: Namespace) -> bool:
    print("Each cell gives the relative error of a formulation's own value.")
    agree = True
    for title, svm in built_in.problems().items():
        comparison = cvxsvm.compare(svm)
        print(f"\n{title}\n\n{comparison}", flush=True)
        agree &= comparison.agree
    return agree


def show(options: Namespace) -> bool:
    recipe = BY_NAME.get(options.name.lower().replace("-", "_"))
    if recipe is None:
        raise InputError(f"There is no formulation {options.name!r}. Use {', '.join(BY_NAME)}.")
    print(f"{recipe.__name__}\n\n{textwrap.indent(blackboard(recipe), '  ')}\n")
    print(inspect.getsource(recipe), end="")
    return True


def compare(options: Namespace) -> bool:
    _, svm = _problem(options)
    comparison = cvxsvm.compare(svm)
    rows = [{key: _plain(value) for key, value in asdict(row).items()} for row in comparison.rows]
    fields = {"objective": comparison.optimum.objective, "agree": comparison.agree, "rows": rows}
    _report(options, svm, str(comparison), fields)
    return comparison.agree


def solve(options: Namespace) -> bool:
    data, svm = _problem(options)
    with Console(stderr=True).status("Solving"):
        key = cvxsvm.exact(svm) if options.exact else None
        solution = cvxsvm.optimum(svm)
    if options.plot:
        _plot(options, data, svm, solution)
    errors = int(np.count_nonzero(solution.predict(svm.X) != svm.y))
    names = ("objective", "gap", "certified", "b", "b_interval", "margin", "support", "alpha")
    fields = {name: getattr(solution, name) for name in names}
    fields |= {"classes": data.classes, "columns": data.columns, "training_errors": errors}
    lines = [str(solution), f"  {'errors':<10} {errors} of {len(svm.y)} training rows"]
    if svm.kernel is None:
        fields |= {"w": solution.w, "z": solution.z}
        width = max(map(len, data.columns))
        lines += ["", "Weights on the columns (z)"]
        lines += [f"  {c:<{width}} {z: .7g}" for c, z in zip(data.columns, solution.z, strict=True)]
    if key is not None:
        fields["exact"], lines = _answer_key(svm, key)
    _report(options, svm, "\n".join(lines), fields)
    return solution.certified or key is not None


def _problem(options: Namespace) -> tuple[datasets.Dataset, cvxsvm.SVM]:
    data = datasets.read(options.file, options)
    _say(options, "\n".join(data.account))
    A = tables.read_matrix(options.features, options) if options.features else None
    if A is not None:
        _say(options, "Read A, {} × {}, from {}.".format(*A.shape, options.features))
    X = built_in.standardised(data.X) if options.standardize else data.X
    kernel = _kernel(options, X.shape[1] if A is None else len(A))
    svm = cvxsvm.SVM(X, data.y, C=options.C, A=A, kernel=kernel, bias=not options.no_bias)
    _say(options, f"Problem: {svm!r}{', standardised' if options.standardize else ''}\n")
    return data, svm


def _kernel(options: Namespace, n_features: int) -> kernels.Kernel | None:
    given = {n: v for n in ("gamma", "degree", "coef0") if (v := getattr(options, n)) is not None}
    if options.kernel in ("poly", "polynomial"):
        return kernels.Polynomial(**{"degree": 3} | given)
    if options.kernel == "rbf" and given.keys() <= {"gamma"}:
        return kernels.RBF(given.get("gamma", 1 / n_features))
    if given:
        raise InputError("--gamma needs --kernel rbf or poly. --degree and --coef0 need poly.")
    return None


def _answer_key(svm: cvxsvm.SVM, key: cvxsvm.ExactSolution) -> tuple[dict[str, Any], list[str]]:
    """The fractions as JSON fields, and as lines of text."""
    low, high = map(as_text, key.b_interval)
    alpha = list(map(as_text, key.alpha))
    fields = {
        "objective": as_text(key.objective),
        "b": as_text(key.b),
        "b_interval": [low, high],
        "alpha": alpha,
    }
    lines = [
        "Answer key, proven by primal = dual in exact arithmetic",
        f"  objective = {fields['objective']} ≈ {float(key.objective):.10g}",
        f"  b = {fields['b']}" + ("" if low == high else f", or any in [{low}, {high}]"),
    ]
    if svm.kernel is None:
        fields["w"] = list(map(as_text, key.w))
        lines.append(f"  w = ({', '.join(fields['w'])})")
    lines += [f"  α[{i}] = {value}" for i, value in enumerate(alpha) if value != "0"]
    return fields, [*lines, "  Samples count from 0, and every other α is 0."]


def _plot(
    options: Namespace, data: datasets.Dataset, svm: cvxsvm.SVM, solution: cvxsvm.Solution
) -> None:
    from matplotlib.figure import Figure

    from cvxsvm import plot

    figure = Figure(figsize=(8, 6), layout="constrained")
    if options.plot.suffix.lower()[1:] not in figure.canvas.get_supported_filetypes():
        raise InputError(
            f"--plot needs a name that ends in .png, .pdf or .svg, not {options.plot}."
        )
    names = [f"{name} (standardised)" if options.standardize else name for name in data.columns]
    plot.boundary(
        svm, solution, ax=figure.subplots(), feature_names=names, class_names=data.classes
    )
    figure.savefig(options.plot, dpi=150, bbox_inches="tight")
    _say(options, f"Drew the boundary in {options.plot}.\n")


def _report(options: Namespace, svm: cvxsvm.SVM, text: str, fields: dict[str, Any]) -> None:
    _say(options, text)
    if options.json:
        fields = {"n_samples": len(svm.X), "n_features": svm.X.shape[1]} | fields
        print(json.dumps({name: _plain(value) for name, value in fields.items()}))


def _plain(value: Any) -> Any:
    """A value that JSON can hold. It has no infinity, so that becomes null."""
    if isinstance(value, np.ndarray):
        return value.tolist()
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _say(options: Namespace, text: str) -> None:
    """Print text that may quote the user's file, with any control characters made visible."""
    safe = "".join(c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in text)
    print(safe, file=sys.stderr if options.json else sys.stdout, flush=True)
