"""What a release stored still opens."""

import io
import pickle
import pkgutil
import subprocess
import sys
import warnings
from pathlib import Path

import numpy as np
import pytest
from write_pickles import readings

import cvxsvm
from cvxsvm._base import pickles

HERE = Path(__file__).parent
STORED = {
    f"{path.stem}: {name}": pair
    for path in HERE.glob("objects_*.pickle")
    for name, pair in pickle.loads(path.read_bytes()).items()
}


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")
@pytest.mark.parametrize("name", STORED)
def test_a_stored_object_opens_whole(name):
    data, expected = STORED[name]
    opened = pickle.loads(data)
    assert expected
    for item in (opened, pickle.loads(pickle.dumps(opened))):
        found = readings(name, item)
        assert repr(item)
        for attribute, value in expected.items():
            if np.asarray(value).dtype.kind == "f":
                np.testing.assert_allclose(found[attribute], value, 1e-11, 1e-13, err_msg=attribute)
            else:
                np.testing.assert_equal(found[attribute], value, attribute)
    if name.endswith(("right", "wrong")):
        assert bool(opened) == name.endswith("right")


def test_each_old_module_is_found_by_a_process_that_has_not_imported_cvxsvm():
    """Every name that a stored object has, in a fresh state of the import system each time."""
    code = """
import pickle, sys
for module, name in pickle.load(sys.stdin.buffer):
    for loaded in [loaded for loaded in sys.modules if loaded.startswith("cvxsvm")]:
        del sys.modules[loaded]
    assert isinstance(pickle.loads(f"c{module}\\n{name}\\n.".encode()), type)
"""
    names = {}

    class Recording(pickle.Unpickler):
        def find_class(self, module, name):
            names.update({module: name} if module.startswith("cvxsvm") else {})
            return super().find_class(module, name)

    with warnings.catch_warnings(action="ignore"):  # of scikit-learn's version
        for data, _ in STORED.values():
            Recording(io.BytesIO(data)).load()
    assert {"cvxsvm.svm", "cvxsvm.qp.path.route", "cvxsvm.kernels"} < names.keys()
    subprocess.run([sys.executable, "-c", code], input=pickle.dumps([*names.items()]), check=True)


def test_every_row_of_the_table_of_moves_leads_somewhere():
    for new in pickles.MOVED.values():
        assert pkgutil.resolve_name(f"cvxsvm.{new}")


def test_each_renamed_field_is_read_under_its_new_name():
    opened = [pickle.loads(STORED[name][0]) for name in STORED if "Path" in name or "Solu" in name]
    opened += [item._dual for item in opened if isinstance(item, cvxsvm.FullPath)]
    assert {type(item).__name__ for item in opened} >= pickles.RENAMED.keys()
    for item in opened:
        renamed = pickles.RENAMED.get(type(item).__name__, {})
        assert set(renamed.values()) <= vars(item).keys() - renamed.keys()
        assert not vars(item).keys() & renamed.keys()


def test_stored_problems_give_their_stored_solutions():
    pairs = pickle.loads((HERE / "solutions.pickle").read_bytes())
    pairs += [
        (pickle.loads(data), pickle.loads(STORED[name.replace("SVM:", "Solution:")][0]))
        for name, (data, _) in STORED.items()
        if " SVM:" in name
    ]
    assert len(pairs) >= 17
    for svm, stored in pairs:
        fresh = cvxsvm.optimum(svm)
        assert stored.objective == pytest.approx(fresh.objective)
        assert stored.decision_function(svm.X) == pytest.approx(fresh.decision_function(svm.X))
        assert svm.kernel is not None or stored.w == pytest.approx(fresh.w)
