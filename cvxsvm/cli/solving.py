"""The work of ``cvxsvm solve``, apart from its flags so that --help need not import it."""

from argparse import Namespace
from dataclasses import replace
from typing import Any

import numpy as np

from cvxsvm.cli import drawing, flags, output, problem
from cvxsvm.errors import InputError
from cvxsvm.files import matching
from cvxsvm.files.writing import check_writable
from cvxsvm.homework.key import key_from
from cvxsvm.model import samples
from cvxsvm.reference.exact import ExactSolution, as_text, exact
from cvxsvm.reference.optimum import optimum
from cvxsvm.stored import predictor
from cvxsvm.svm import SVM

_ALL_WEIGHTS, _SOME = 5000, 40
_FIELDS = ("objective", "gap", "certified", "b", "b_interval", "margin", "support", "alpha")


def solve(options: Namespace) -> bool:
    _check_outputs(options)  # every refusal comes before the solve, which may be long
    stated = problem.read(options)
    svm, data = stated.svm, stated.data
    test = _read_test(options, stated) if options.test else None
    key = exact(svm) if options.exact else None
    solution = optimum(svm)
    model = predictor.of_file(solution, data.classes, data.layout, stated.scaling)
    if options.plot:
        drawing.draw(options.plot, stated, solution)
        output.say(options, f"Drew the boundary in {options.plot}.\n")
    if options.save:
        predictor.save(model, options.save)
        output.say(options, f"Saved the model in {options.save}.\n")

    errors = int(np.count_nonzero(solution.predict(samples(svm).X) != svm.y))
    fields: dict[str, Any] = stated.size | {name: getattr(solution, name) for name in _FIELDS}
    fields |= {"classes": data.classes, "columns": data.layout.columns, "training_errors": errors}
    lines = [str(solution), f"  {'errors':<10} {errors} of {len(svm.y)} training rows"]
    if svm.kernel is None:
        fields |= {"w": solution.w, "z": solution.z}
        lines += ["", "Weights on the columns (z)", *_weights(data.layout.columns, solution.z)]
    if key is not None:
        fields["exact"], lines = _exact_fields(svm, key), [str(key_from(svm, key))]
    if test is not None:
        scores = predictor.scores(model, test.X, test.unseen)
        n, wrong = len(scores), int(np.count_nonzero(np.where(scores > 0, 1, -1) != test.y))
        fields |= {"test_samples": n, "test_errors": wrong}
        lines += ["", f"Test error: {wrong} of {n} rows ({wrong / n:.2%}), with {n - wrong} right"]
    output.report(options, "\n".join(lines), fields)
    return solution.certified or key is not None


def _check_outputs(options: Namespace) -> None:
    taken = [path for path in (options.file, options.test, options.features) if path]
    if options.plot:
        drawing.check_format(options.plot)
    for path in filter(None, (options.plot, options.save)):
        check_writable(path)
        if path.resolve() in [other.resolve() for other in taken]:
            raise InputError(f"Writing {path} would overwrite another file of this command.")
        taken.append(path)


def _read_test(options: Namespace, stated: problem.Problem) -> matching.Samples:
    # The layout already says which columns --label and --drop chose.
    reading = replace(flags.reading(options), label=None, drop=())
    data = stated.data
    test = matching.read(options.test, reading, data.layout, data.classes, labelled=True)
    output.say(options, "\n".join([*test.account, ""]))
    return test


def _weights(columns: list[str], z: np.ndarray) -> list[str]:
    """A line for each column or, if there are very many, for those with the largest weights."""
    shown = np.arange(len(z)) if len(z) <= _ALL_WEIGHTS else np.sort(np.argsort(-np.abs(z))[:_SOME])
    width = max(len(columns[j]) for j in shown)
    rest = [f"  and {len(z) - _SOME} smaller ones, which --json lists"] * (len(z) > len(shown))
    return [f"  {columns[j]:<{width}} {z[j]: .7g}" for j in shown] + rest


def _exact_fields(svm: SVM, key: ExactSolution) -> dict[str, Any]:
    return {
        "objective": as_text(key.objective),
        "b": as_text(key.b),
        "b_interval": list(map(as_text, key.b_interval)),
        "alpha": list(map(as_text, key.alpha)),
    } | ({"w": list(map(as_text, key.w))} if svm.kernel is None else {})
