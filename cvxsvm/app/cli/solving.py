"""``cvxsvm solve``, and ``cvxsvm predict``, which applies a model that it saved."""

import csv
import io
from argparse import Namespace
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from cvxsvm._base.errors import InputError
from cvxsvm._base.writing import check_writable, inert, write_whole
from cvxsvm.analysis.coq import with_names
from cvxsvm.app.cli import flags, output, problem
from cvxsvm.app.files import matching
from cvxsvm.models import SVM, SVR, Model, Solution
from cvxsvm.models.solution import predictions
from cvxsvm.models.stored import predictor
from cvxsvm.reference.exact import ExactSolution, as_text, exact
from cvxsvm.reference.optimum import optimum

_ALL_WEIGHTS, _SOME = 5000, 40
_FIELDS = ("objective", "gap", "certified", "b", "b_interval", "margin", "support", "alpha")
_TESTED = {
    "errors": "Test error: {value} of {n} rows ({share:.2%}), with {rest} right",
    "rmse": "Test error: a root mean square of {value:.7g}, on {n} rows",
    "outliers": "Test rows outside the region: {value} of {n} ({share:.2%})",
}

_NAME_A_PICTURE = "Give --plot a name that ends in .png, .pdf or .svg."


def solve(options: Namespace) -> bool:
    _check_outputs(options)  # every refusal comes before the solve, which may be long
    stated = problem.read(options)
    svm, data = stated.svm, stated.data
    test = _read_test(options, stated) if options.test else None
    if options.coq:  # before the solve, which raises if the certificate is of inseparability
        certificate = with_names(svm, data.classes, data.layout.columns)
        write_whole(options.coq, certificate.encode(), "certificate")
        output.say(options, f"Wrote a Coq certificate in {options.coq}, for make verify.\n")
    with problem.by_name(data.classes):
        key = exact(svm) if options.exact else None
        solution = optimum(svm)
    model = predictor.of_file(
        solution, data.classes or solution._classes, data.layout, stated.scaling
    )
    if options.plot:
        _draw(options.plot, stated, solution)
        output.say(options, f"Drew the boundary in {options.plot}.\n")
    if options.save:
        predictor.save(model, options.save)
        output.say(options, f"Saved the model in {options.save}.\n")

    fields: dict[str, Any] = stated.size | {name: getattr(solution, name) for name in _FIELDS}
    fields |= {"classes": data.classes, "columns": data.layout.columns}
    fields |= {"rho": solution.rho} if "nu" in svm._parameters else {}
    name, value = _misfit(stated, solution, solution.decision_function(svm._samples.X), data.y)
    fields[f"training_{name}"] = value
    amount = f"{value:.7g} on" if name == "rmse" else f"{value} of"
    lines = [str(solution), f"  {name:<10} {amount} {len(solution.kinds)} training rows"]
    if svm.kernel is None:
        fields |= {"w": solution.w, "z": solution.z}
        lines += ["", "Weights on the columns (z)", *_weights(data.layout.columns, solution.z)]
    if key is not None:
        fields["exact"], lines = _exact_key(svm, key)
    if test is not None:
        scores = predictor.scores(model, test.X, test.unseen)
        n, (name, value) = len(scores), _misfit(stated, solution, scores, test.y)
        fields |= {"test_samples": n, f"test_{name}": value}
        lines += ["", _TESTED[name].format(n=n, value=value, share=value / n, rest=n - value)]
    output.report(options, "\n".join(lines), fields)
    return solution.certified or key is not None


def _misfit(
    stated: problem.FileProblem, solution: Solution, scores: np.ndarray, y: Any
) -> tuple[str, Any]:
    """How far some rows' scores are from what the model wants of them, and the measure's name."""
    if y is None:
        outside = predictions(scores, solution._classes, solution._threshold) < 0
        return "outliers", int(outside.sum())
    if stated.data.classes is None:
        return "rmse", float(np.sqrt(np.mean((scores - y) ** 2)))
    return "errors", int(np.count_nonzero(np.where(scores > 0, 1, -1) != y))


def _exact_key(svm: Model, key: ExactSolution) -> tuple[dict[str, Any], list[str]]:
    """The fractions as JSON's fields, and as lines. An SVM's lines show its working too."""
    from cvxsvm.homework import conditions  # only --exact should wait for these imports
    from cvxsvm.homework.key import key_of

    numbers = ["objective", "b", *(["rho"] if "nu" in svm._parameters else [])]
    vectors = ["b_interval", "alpha", *(["w"] if svm.kernel is None else [])]
    fields: dict[str, Any] = {name: as_text(getattr(key, name)) for name in numbers}
    fields |= {name: list(map(as_text, getattr(key, name))) for name in vectors}
    if isinstance(svm, SVM):
        return fields, [str(key_of(svm, conditions.exact_conditions(svm, key)))]
    lines = ["Exact solution", *(f"  {name:<10} {fields[name]}" for name in numbers)]
    lines += [f"  {name:<10} ({', '.join(fields[name])})" for name in vectors]
    return fields, [*lines, svm._AT_ZERO] if key.objective == 0 else lines


def _check_outputs(options: Namespace) -> None:
    taken = [path for path in (options.file, options.test, options.features) if path]
    if options.plot:
        from matplotlib.backend_bases import FigureCanvasBase

        if options.plot.suffix.lower()[1:] not in FigureCanvasBase.get_supported_filetypes():
            raise InputError(f"{options.plot} names no format of picture. {_NAME_A_PICTURE}")
    outputs = {"plot": options.plot, "model": options.save, "certificate": options.coq}
    for kind, path in outputs.items():
        if not path:
            continue
        check_writable(path, kind)
        if path.resolve() in [other.resolve() for other in taken]:
            raise InputError(f"Writing {path} would overwrite another file of this command.")
        taken.append(path)


def _read_test(options: Namespace, stated: problem.FileProblem) -> matching.NewRows:
    # The layout already says which columns --label and --drop chose.
    reading = replace(flags.reading(options), label=None, drop=(), keep=())
    data = stated.data
    labelled = data.y is not None
    if not labelled:  # --classes chose the rows to learn from, and the others are the ones to find
        reading = replace(reading, classes=None)
    test = matching.read(options.test, reading, data.layout, data.classes, labelled=labelled)
    output.say(options, "\n".join([*test.account, ""]))
    return test


def _weights(columns: list[str], z: np.ndarray) -> list[str]:
    """A line for each column or, if there are very many, for those with the largest weights."""
    shown = np.arange(len(z)) if len(z) <= _ALL_WEIGHTS else np.sort(np.argsort(-np.abs(z))[:_SOME])
    width = max(len(columns[j]) for j in shown)
    rest = [f"  and {len(z) - _SOME} smaller ones, which --json lists"] * (len(z) > len(shown))
    return [f"  {columns[j]:<{width}} {z[j]: .7g}" for j in shown] + rest


def _draw(path: Path, stated: problem.FileProblem, solution: Solution) -> None:
    from matplotlib.figure import Figure

    from cvxsvm import plot

    figure, data = Figure(figsize=(8, 6), layout="constrained"), stated.data
    names = [f"{name} ({stated.units})" if stated.units else name for name in data.layout.columns]
    ax = figure.subplots()
    plot.boundary(stated.svm, solution, ax=ax, feature_names=names, class_names=data.classes)
    if isinstance(stated.svm, SVR) and data.layout.label_name:
        ax.yaxis.label.set_text(data.layout.label_name)
    picture = io.BytesIO()
    try:
        figure.savefig(picture, format=path.suffix.lower()[1:], dpi=150, bbox_inches="tight")
    except Exception as error:  # a backend may need LaTeX or a codec, and each fails its own way
        cause = str(error).strip().partition("\n")[0]
        raise InputError(f"{path} cannot be drawn here ({cause}). {_NAME_A_PICTURE}") from None
    write_whole(path, picture.getvalue(), "plot")


def predict(options: Namespace) -> bool:
    model = predictor.load_model(options.saved)
    classes, meaning = None, []
    if model.classes is not None and predictor.has_labels(model):
        classes = (str(model.classes[0]), str(model.classes[1]))
        meaning = [f"A positive score means {classes[1]!r}."]
    elif model.classes is not None:
        meaning = ["The label is 1 inside the region, and −1 outside it."]
    reading, layout = flags.reading(options), model._layout
    samples = matching.read(options.file, reading, layout, classes, labelled=False)
    output.aside("\n".join([*samples.account, *meaning]))
    scores = predictor.scores(model, samples.X, samples.unseen)
    labels = predictor.predicted(model, scores).tolist()
    if options.json:
        output.write_json({"labels": labels, "scores": scores, "rows": samples.rows})
    else:
        labels = [inert(label) if isinstance(label, str) else label for label in labels]
        table, rows = io.StringIO(), zip(samples.rows, labels, scores.tolist(), strict=True)
        csv.writer(table, lineterminator="\n").writerows([("row", "label", "score"), *rows])
        output.write(table.getvalue().removesuffix("\n"))
    return True
