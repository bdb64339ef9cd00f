"""How long a drag in the playground takes to show its new optimum, beside Matplotlib's redraw.

The time runs from the pointer's event until the frame with the certified answer has been painted.
It needs the extra ``browser``, and Chromium on the PATH or as CHROMIUM. Any arguments are the
numbers of points.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from measure import head, overlapping, row
from playwright.sync_api import sync_playwright

from cvxsvm import SVM, plot
from cvxsvm.kernels import RBF

MOVES, REDRAWS, GAMMA = 100, 10, 0.5

# A message that is posted while a frame is drawn arrives after it is painted.
WATCH = """root => {
    addEventListener("pointermove", ({ timeStamp }) => {
        window.shown = new Promise((resolve) => {
            const watch = new MutationObserver(() => {
                if (root.ariaBusy === "true") return;
                watch.disconnect();
                const { port1, port2 } = new MessageChannel();
                const verdict = root.querySelector("#verdict").textContent;
                port1.onmessage = () => resolve([performance.now() - timeStamp, verdict]);
                requestAnimationFrame(() => port2.postMessage(0));
            });
            watch.observe(root, { attributeFilter: ["aria-busy"] });
        });
    }, { capture: true });
}"""


def drags(browser, X, y, flags):
    """The milliseconds of each move, as a support vector is dragged around a circle."""
    with tempfile.TemporaryDirectory() as folder:
        np.savetxt(path := Path(folder, "points.csv"), np.column_stack([X, y]), delimiter=",")
        command = [sys.executable, "-m", "cvxsvm", "play", path, "--no-browser", *flags]
        with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as server:
            try:
                with browser.new_page(viewport={"width": 1280, "height": 720}) as page:
                    page.goto(next(line.split()[-1] for line in server.stdout if "http://" in line))
                    return drag_around(page)
            finally:
                server.terminate()


def drag_around(page):
    box = page.locator("[data-view] .bound").first.bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    page.mouse.down()
    page.locator("#root").evaluate(WATCH)
    random, times, verdicts = np.random.default_rng(0), [], set()
    for angle in np.linspace(0, 4 * np.pi, MOVES):
        page.mouse.move(450 + 90 * np.cos(angle), 330 + 90 * np.sin(angle))
        milliseconds, verdict = page.evaluate("shown")
        assert "Certified" in verdict
        times.append(milliseconds)
        verdicts.add(verdict)
        time.sleep(random.uniform(0, 1 / 60))  # a hand keeps no step with the frames
    assert len(verdicts) > MOVES / 10
    return times


def redraws(X, y, kernel):
    """The same for a Matplotlib figure, which is solved and drawn again but not put on a screen."""
    canvas, times = FigureCanvasAgg(Figure(figsize=(8.3, 5.3))), []
    ax = canvas.figure.subplots()
    for _ in range(REDRAWS):
        start = time.perf_counter()
        ax.clear()
        plot.boundary(SVM(X, y, kernel=kernel), ax=ax)
        canvas.draw()
        times.append(1000 * (time.perf_counter() - start))
    return times


def main():
    head("Points", "Kernel", "Median, ms", "90th percentile", "Matplotlib, ms", "Ratio")
    with sync_playwright() as playwright:
        program = os.environ.get("CHROMIUM") or shutil.which("chromium")
        browser = playwright.chromium.launch(executable_path=program, args=["--disable-gpu"])
        for n in map(int, sys.argv[1:] or [100, 500]):
            X, y = overlapping(n, 2)
            for name, kernel in [("linear", None), ("RBF", RBF(GAMMA))]:
                flags = ["--kernel", "rbf", "--gamma", str(GAMMA)] if kernel else []
                median, most = np.percentile(drags(browser, X, y, flags), [50, 90])
                peer = np.median(redraws(X, y, kernel))
                row(n, name, f"{median:.0f}", f"{most:.0f}", f"{peer:.0f}", f"{peer / median:.1f}")


if __name__ == "__main__":
    main()
