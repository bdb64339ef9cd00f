"""``cvxsvm predict``."""

import csv
import io
from argparse import ArgumentParser, Namespace
from pathlib import Path

from cvxsvm._base.writing import inert
from cvxsvm.app.cli import flags, output

SUMMARY = "apply a model that solve --save wrote"


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("saved", type=Path, metavar="MODEL", help="the saved model")
    flags.declare_file(parser)


def run(options: Namespace) -> bool:
    from cvxsvm.app.files import matching
    from cvxsvm.models.stored import predictor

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
