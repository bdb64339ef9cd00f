"""The project's own promises: its layers, its public surface, and that its documents are true."""

import ast
import inspect
import pkgutil
import re
import subprocess
import sys

import pytest
from common import ROOT

import cvxsvm
from cvxsvm.app.cli import parser
from cvxsvm.models.base import Model

# A part may import from itself and from those before it.
LAYERS = [
    {"_base"},
    {"kernels"},
    {"qp"},
    {"models"},
    {"reference"},
    {"formulations"},
    {"equivalence", "analysis", "estimators"},
    {"kernel_methods", "homework", "plot"},
    {"app", "api", "__init__", "__main__"},
]
SOURCES = sorted((ROOT / "cvxsvm").rglob("*.py"))
PUBLIC = ["cvxsvm", *(f"cvxsvm.{n}" for n in ("kernels", "kernel_methods", "estimators", "plot"))]
PUBLIC += ["cvxsvm.homework", "cvxsvm.formulations"]


def read(name):
    return (ROOT / name).read_text("utf-8")


def imports(path):
    for node in ast.walk(ast.parse(read(path))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def layer(parts):
    name = parts[0].removesuffix(".py") if parts else "__init__"
    name = "api" if name in cvxsvm.__all__ and not (ROOT / "cvxsvm" / name).is_dir() else name
    return next(i for i, names in enumerate(LAYERS) if name in names)


def test_imports_point_one_way_and_the_reference_has_no_cvxpy():
    for path in SOURCES:
        own = layer(path.relative_to(ROOT / "cvxsvm").parts)
        for package, *parts in (name.split(".") for name in imports(path)):
            assert package != "cvxsvm" or layer(parts) <= own, (path, parts)
            assert package != "cvxpy" or own > LAYERS.index({"reference"}), path


def test_importing_the_package_loads_no_edge():
    edges = ["sklearn", "pandas", "matplotlib", "rich", "flint", "cvxsvm.app.cli", "cvxsvm.plot"]
    code = f"import sys, cvxsvm.api; print([name for name in {edges} if name in sys.modules])"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"


def signature(function):
    found = inspect.signature(function)
    parameters = [p.replace(annotation=p.empty) for p in found.parameters.values()]
    text = str(found.replace(parameters=parameters, return_annotation=found.empty))
    return re.sub(r"\(<function[^)]*>\)", "FORMULATIONS", text)


def public_surface():
    for module in map(pkgutil.resolve_name, PUBLIC):
        for name in module.__all__:
            item, full = getattr(module, name), f"{module.__name__}.{name}"
            if inspect.isfunction(item):
                assert item.__doc__, full
                yield full + signature(item)
            elif inspect.isclass(item):
                assert item.__doc__, full
                yield from class_surface(full, item)
    yield from class_surface("row", pkgutil.resolve_name("cvxsvm.equivalence.Row"))
    for name, command in parser()._subparsers._group_actions[0].choices.items():
        yield " ".join(["cvxsvm", name, *sorted(command._option_string_actions)])


def class_surface(full, cls):
    """Results are only read, so their constructors are not part of the surface."""
    is_result = getattr(getattr(cls, "__dataclass_params__", None), "init", False) and all(
        field.kw_only for field in cls.__dataclass_fields__.values()
    )
    is_result &= not hasattr(cls, "fit")
    built = "__init__" in vars(cls) and not is_result and not issubclass(cls, Exception)
    yield full + (signature(cls) if built else "")
    members = dict.fromkeys(getattr(cls, "__dataclass_fields__", [])) | dict(vars(cls))
    members |= (
        {"replace": cls.replace, "X": None, "FORMULATIONS": None} if issubclass(cls, Model) else {}
    )
    for name, member in sorted(members.items()):
        if not name.startswith(("_", "set_")):
            yield f"{full}.{name}" + (signature(member) if inspect.isfunction(member) else "")


def test_the_public_surface_is_pinned():
    """A line may be added to the list. None that was released may change or go."""
    assert list(public_surface()) == read("tests/public_api.txt").splitlines()


def python_blocks(text):
    return re.findall(r"^```python\n(.*?)^```", text, re.M | re.S)


@pytest.mark.parametrize(
    "page",
    ["README.md", "docs/index.md", "docs/suite.md", "docs/models.md"],
)
def test_the_examples_in_a_page_run(page, capsys):
    namespace = {}
    for block in python_blocks(read(page)):
        exec(block, namespace)
    assert "The formulations agree" in capsys.readouterr().out


def test_the_worked_example_of_the_method_runs():
    (block,) = python_blocks(read("docs/method.md"))
    assert "assert " in block
    exec(block, {})


PREAMBLE, *SLIPS = read("docs/slips.md").split("\n### ")


@pytest.mark.parametrize("slip", SLIPS, ids=lambda slip: slip.split("\n")[0].strip('"'))
def test_each_slip_has_a_counter_example(slip):
    code = "\n".join(python_blocks(slip))
    assert len(SLIPS) == 12
    assert "assert " in code
    exec("\n".join([*python_blocks(PREAMBLE), code]), {})


def test_the_table_of_proofs_names_what_exists():
    rows = re.findall(
        r"^\| (\d+)\. .*?\|(.*?)\|(.*?)\|(.*?)\|(.*?)\|$", read("proofs/README.md"), re.M
    )
    assert [int(row[0]) for row in rows] == list(range(1, 22))
    listed = []
    for number, page, coq, function, test in rows:
        assert f"## Theorem {number}:" in read("proofs/" + re.search(r"\((.*)\)", page)[1])
        assert callable(pkgutil.resolve_name(function.strip(" `")))
        assert f"def {test.strip(' `')}(" in read("tests/test_theorems.py")
        listed += re.findall(r"`(\w+)`", coq)
    sources = "\n".join(map(read, (ROOT / "proofs" / "coq").glob("*.v")))
    assert sorted(listed) == sorted(re.findall(r"^ *Theorem (\w+)", sources, re.M))
