"""The size limits. Each is checked from shapes alone, before anything large is allocated."""

from dataclasses import dataclass

from cvxsvm._base.errors import TooLargeError


@dataclass(frozen=True)
class Limit:
    """The most that one kind of work takes, and what to use past it."""

    most: int
    unit: str
    remedy: str

    def check(self, size: int, what: str) -> None:
        if size > self.most:
            raise TooLargeError(
                f"{what} needs {size:,} {self.unit}, past the limit of {self.most:,}. {self.remedy}"
            )


_LARGE_SCALE = "Use fewer rows or features, or scikit-learn's LinearSVC or SGDClassifier."
_FLOATING = "Floating point is certified too: use cvxsvm.optimum, or leave out --exact."

DENSE = Limit(200_000_000, "dense entries", _LARGE_SCALE)
GRAM = Limit(
    20_000,
    "rows",
    "Use fewer rows, or no kernel on explicit features such as scikit-learn's Nystroem.",
)
KERNEL = Limit(300_000, "rows", _LARGE_SCALE)
SPARSE = Limit(200_000_000, "stored entries", _LARGE_SCALE)
COLUMNS = Limit(20_000_000, "columns", "Drop the empty ones, or hash into fewer.")
ROOT = Limit(2000, "columns", "Pass A itself, or use optimum with no kernel.")
CVXPY = Limit(10_000_000, "matrix entries", "Use cvxsvm.optimum or cvxsvm solve, with no CVXPY.")
EXACT_ENTRIES = Limit(500_000, "fractions", _FLOATING)
EXACT_ORDER = Limit(600, "unknowns in one linear system", _FLOATING)
PATH = Limit(5000, "rows", "Use fewer rows, or cvxsvm.path at the values of C that you choose.")
_UNCHECKED = "Use fewer rows, features or decimals. Or use exact or --exact, with no Coq."
COQ_ENTRIES = Limit(100_000, "numbers in one table", _UNCHECKED)
COQ_SIDE = Limit(5000, "rows or columns", _UNCHECKED)
COQ_DIGITS = Limit(2000, "digits in one number of the answer", _UNCHECKED)
COQ_WORK = Limit(1_000_000_000, "products of digits", _UNCHECKED)
FILE = Limit(200_000_000, "bytes", "Load the data in Python and pass it to cvxsvm.SVM.")
MODEL = Limit(200_000_000, "bytes", "Use fewer rows or features, or pickle the solution.")
PLAYGROUND = Limit(500, "points", "Take a sample of the rows, or draw them with plot.boundary.")
PLAYGROUND_MAP = Limit(100, "rows of A", "Pass metric=AᵀA, which gives the same margin.")
PLAYGROUND_FILE = Limit(500_000, "bytes", "Name the file in the command: cvxsvm play FILE.")

# Not a limit on the input: with more rows than this, a kernel's Gram matrix is not held whole.
HELD = 5000
