"""The bare command: every formulation against every solver, on data that scikit-learn ships."""

from argparse import Namespace

from cvxsvm.app.cli import output


def run(_: Namespace) -> bool:
    import cvxsvm
    from cvxsvm.app.cli import built_in

    output.write("Each cell gives the relative error of a formulation's own value.")
    agree = True
    for title, svm in built_in.problems().items():
        comparison = cvxsvm.compare(svm)
        output.write(f"\n{title}\n\n{comparison}")
        agree &= comparison.agree
    return agree
