"""The time to read a CSV, as a ratio to pandas' own, and the time of --help to Python's own start.

It fails if reading takes over three times as long as pandas takes on one core.
Given a path and not a stream, pandas 3.1 shares the file among all the cores.
"""

import io
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from measure import head, overlapping, row, timed

from cvxsvm.app.files import training
from cvxsvm.app.files.delimited import EXACTLY
from cvxsvm.app.files.table import Reading

MOST = 3
STYLES = {
    "17 digits": {},
    "6 decimals": {"float_format": "%.6f"},
    "whole numbers": {"float_format": "%d"},
    "semicolons and decimal commas": {"sep": ";", "decimal": ","},
}


def reading_ratio(path, name, style):
    X, y = overlapping(20_000, 50)
    frame = pd.DataFrame(100 * X).add_prefix("x").assign(label=y.astype(int))
    frame.to_csv(path, index=False, **style)
    dialect = {"sep": style.get("sep", ","), "decimal": style.get("decimal", ".")}
    reading = Reading(decimal=dialect["decimal"])
    sources, times = [lambda: io.BytesIO(path.read_bytes()), lambda: path], []
    for _ in range(15):  # in turn, so that both meet the same load
        our_time, data = timed(lambda: training.read(path, reading), repeats=1)
        peers = [timed(lambda s=s: pd.read_csv(s(), **dialect, **EXACTLY), 1) for s in sources]
        times.append([our_time, *(seconds for seconds, _ in peers)])
    assert np.array_equal(data.X, peers[0][1].iloc[:, :-1])
    ours, on_one, on_all = np.min(times, axis=0)
    row(f"20,000 × 50, {name}", f"{ours:.3f}", f"{ours / on_one:.2f}", f"{ours / on_all:.2f}")
    return ours / on_one


def seconds(*arguments):
    command = [sys.executable, *arguments]
    return timed(lambda: subprocess.run(command, check=True, capture_output=True))[0]


if __name__ == "__main__":
    head("CSV", "Ours (s)", f"÷ pandas {pd.__version__} on one core", "÷ pandas on all")
    with tempfile.TemporaryDirectory() as folder:
        ratios = [reading_ratio(Path(folder, "table.csv"), *item) for item in STYLES.items()]
    ours, bare = seconds("-m", "cvxsvm", "--help"), seconds("-c", "pass")
    head("Command", "Ours (s)", "Python's start (s)", "Ours ÷ Python")
    row("`cvxsvm --help`", f"{ours:.3f}", f"{bare:.3f}", f"{ours / bare:.1f}")
    sys.exit(f"Reading is over {MOST} times slower than pandas." if max(ratios) > MOST else 0)
