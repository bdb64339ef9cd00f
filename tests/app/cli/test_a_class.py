"""Two classes of 20 right and 30 wrong files each, marked in this process to save its start."""

import json
from pathlib import Path

import numpy as np
import pytest

from cvxsvm.app.cli import parser, submission

FILES = [
    entry
    for name in ("a_class.txt", "another_class.txt")
    for entry in Path(__file__).with_name(name).read_text("utf-8").split("\n=== ")[1:]
]


def written(entry, folder):
    """The file, the causes that are true of it, and its flags."""
    heading, _, code = entry.partition("\n")
    name, causes, flags = (part.split() for part in heading.split("|"))
    path, code = folder / name[0], f"import numpy as np\n{code}"
    cells = [{"cell_type": "code", "source": cell} for cell in code.split("\n---\n")]
    path.write_text(json.dumps({"cells": cells}) if path.suffix == ".ipynb" else code, "utf-8")
    return path, causes, flags


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore")  # the students' own
@pytest.mark.parametrize("entry", FILES, ids=lambda entry: entry.split()[0])
def test_each_file_gets_a_true_verdict(entry, tmp_path):
    path, causes, flags = written(entry, tmp_path)
    options, names = parser().parse_args(["mark", str(path), *flags]), {"__name__": "__main__"}
    np.random.seed(0)  # noqa: NPY002
    submission._load(path, names)
    found = submission._marked(names, submission.task_of(options), options)
    assert set(found.causes or ["pass"]) <= set(causes), found
