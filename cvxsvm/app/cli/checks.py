"""The subcommands on formulations: ``compare``, ``suite``, ``equivalent`` and ``show``."""

import inspect
import textwrap
from argparse import Namespace
from dataclasses import asdict
from typing import Any

import numpy as np

import cvxsvm
from cvxsvm import formulations
from cvxsvm._base.errors import InputError
from cvxsvm.app.cli import flags, functions, output
from cvxsvm.equivalence.catalogue import VARIANTS
from cvxsvm.equivalence.display import blackboard
from cvxsvm.models.stored.columns import Scaling

_IMPORTS = "import cvxpy as cp\nimport numpy as np"


def compare(options: Namespace) -> bool:
    from cvxsvm.app.cli import problem  # which loads pandas

    own = [function for name in options.formulations for function in functions.named_by(name)]
    stated = problem.read(options)
    with problem.by_name(stated.data.classes):
        comparison = cvxsvm.compare(stated.svm, formulations=own or cvxsvm.FORMULATIONS)
    fields = {
        "objective": comparison.optimum.objective,
        "agree": comparison.agree,
        "rows": list(map(asdict, comparison.rows)),
    }
    output.report(options, comparison, stated.size | fields)
    return comparison.agree


def demonstrate(_: Namespace) -> bool:
    """Every formulation against every solver, on data that scikit-learn ships."""
    output.write("Each cell gives the relative error of a formulation's own value.")
    agree = True
    for title, svm in problems().items():
        comparison = cvxsvm.compare(svm)
        output.write(f"\n{title}\n\n{comparison}")
        agree &= comparison.agree
    return agree


def problems() -> dict[str, Any]:
    """An SVM for each rank case of A, and a separable one, by their titles."""
    from sklearn.datasets import load_breast_cancer, load_iris

    X, y = load_breast_cancer(return_X_y=True)
    X, random = Scaling.standard(X)(X), np.random.default_rng(0)

    def gaussian(m: int, d: int) -> np.ndarray:
        return random.normal(size=(m, d)) / np.sqrt(m)

    maps = {
        "tall A (36 × 30)": gaussian(36, 30),
        "wide A (8 × 30)": gaussian(8, 30),
        "rank-deficient A (32 × 30, rank 5)": gaussian(32, 5) @ gaussian(5, 30),
    }
    cancer = {
        f"Breast cancer, 569 × 30, standardised, C = 1, {name}": cvxsvm.SVM(X, y, A=A)
        for name, A in maps.items()
    }
    X, y = load_iris(return_X_y=True)
    iris = cvxsvm.SVM(X[y < 2], y[y < 2], C=10)
    return cancer | {"Iris setosa against versicolor, 100 × 4, separable, C = 10": iris}


def suite(options: Namespace) -> bool:
    own = [function for name in options.files for function in functions.named_by(name)]
    model = flags.model(options.model)
    result = cvxsvm.suite(
        own or cvxsvm.FORMULATIONS, solvers=options.solvers, without=options.without, model=model
    )
    output.write(result)
    if own or model is not cvxsvm.SVM or options.solvers or options.without:
        return result.agree
    output.write("\nEach variant has no reference, so its primal is held against its dual.")
    pairs = [cvxsvm.equivalent(*pair, data=data) for *pair, data in VARIANTS.values()]
    output.write("\n".join(f"- {pair._notes[0]}" if pair else f"\n{pair}\n" for pair in pairs))
    return result.agree and all(pairs)


def equivalent(options: Namespace) -> bool:
    first, second = map(functions.one_named_by, (options.first, options.second))
    result = cvxsvm.equivalent(first, second, data=options.data, solvers=options.solvers)
    output.write(result)
    return result.agree


def show(options: Namespace) -> bool:
    forms = [getattr(formulations, name) for name in _names(options.name)]
    boards = "\n\n".join(f"{f.__name__}\n{textwrap.indent(blackboard(f), '  ')}" for f in forms)
    comment = "\n".join(f"# {line}".rstrip() for line in boards.splitlines())
    sources = (inspect.getsource(function).rstrip() for function in forms)
    output.write("\n\n\n".join([f"{comment}\n\n{_IMPORTS}", *sources]))
    return True


def _names(wanted: str) -> list[str]:
    """That of one formulation, or those of a model or a variant."""
    forms = {model: flags.model(model).FORMULATIONS for model in flags.MODELS}
    forms |= {name: (primal, dual) for name, (primal, dual, _) in VARIANTS.items()}
    by_model = {model: [form.__name__ for form in own] for model, own in forms.items()}
    name = wanted.lower().replace("-", "_")
    if any(name in names for names in by_model.values()):
        return [name]
    if own := by_model.get(name) or by_model.get(flags.spelled(wanted)):
        return own
    first = f"There is no formulation {wanted!r}. Use {', '.join(by_model.pop('svm'))}."
    others = (f"  {model}: {', '.join(names)}" for model, names in by_model.items())
    raise InputError("\n".join([first, "Or name a model, a variant or one of its forms:", *others]))
