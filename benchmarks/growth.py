"""Time and memory at ten times the rows, beside the peer's. Each fit has a process of its own.

Memory is how far the fit raises the process's peak, which also sees a peer's compiled code. The
peak is read from /proc, so this needs Linux.
"""

import re
import time
import warnings
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

from classic import HINGE, documents, linear, moons, rbf
from measure import head, row
from sklearn.svm import SVC

WORK = {
    "tf-idf": (documents, 20_000, {"Ours": linear(), "`LinearSVC`": HINGE.fit}),
    "RBF, two moons": (moons, 10_000, {"Ours": rbf, "`SVC`": SVC().fit}),
}


def megabytes(field):
    return int(re.search(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[1]) / 1000


def fitted(work, tool, n):
    warnings.simplefilter("ignore")
    draw, _, tools = WORK[work]
    tools[tool](*draw(1500, 21))  # so that imports are not counted
    X, y = draw(n, 21)
    Path("/proc/self/clear_refs").write_text("5")  # resets the peak
    before, start = megabytes("VmRSS"), time.perf_counter()
    tools[tool](X, y)
    return time.perf_counter() - start, megabytes("VmHWM") - before, megabytes("VmHWM")


if __name__ == "__main__":
    head("Work", "Tool", "Time (s)", "Times", "Extra memory (MB)", "Process (MB)", "Times")
    for work, (_, n, tools) in WORK.items():
        for tool in tools:
            with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
                small, large = (pool.submit(fitted, work, tool, k * n).result() for k in (1, 10))
            spans = [f"{a:.3g} to {b:.3g}" for a, b in zip(small, large, strict=True)]
            times, memory = (f"{large[k] / small[k]:.3g}" for k in (0, 2))
            row(f"{work}, from {n:,} rows", tool, spans[0], times, *spans[1:], memory)
