"""``cvxsvm predict``."""

import csv
import io
from argparse import ArgumentParser, Namespace
from pathlib import Path

from cvxsvm.cli import flags, output

SUMMARY = "apply a model that solve --save wrote"


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("model", type=Path, metavar="MODEL", help="the saved model")
    flags.declare_file(parser)


def run(options: Namespace) -> bool:
    from cvxsvm.files import matching
    from cvxsvm.stored import predictor

    model = predictor.load_model(options.model)
    first, second = map(str, model.classes.tolist())
    reading, layout = flags.reading(options), predictor.layout(model)
    samples = matching.read(options.file, reading, layout, (first, second), labelled=False)
    output.aside("\n".join([*samples.account, f"A positive score means {second!r}."]))
    scores = predictor.scores(model, samples.X, samples.unseen)
    labels = model.classes[(scores > 0).astype(int)].tolist()
    if options.json:
        output.write_json({"labels": labels, "scores": scores, "rows": samples.rows})
    else:
        table, rows = io.StringIO(), zip(samples.rows, labels, scores.tolist(), strict=True)
        csv.writer(table, lineterminator="\n").writerows([("row", "label", "score"), *rows])
        output.write(table.getvalue().removesuffix("\n"))
    return True
