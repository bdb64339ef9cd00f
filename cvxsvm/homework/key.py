"""The answer key to one problem."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from cvxsvm._base.errors import NotApplicableError
from cvxsvm._base.text import Printable
from cvxsvm.homework import pages
from cvxsvm.homework.conditions import Conditions, conditions, exact_conditions
from cvxsvm.homework.key_page import key_page
from cvxsvm.models.svm import SVM, require_svm
from cvxsvm.reference.exact import ExactSolution


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class AnswerKey(Printable):
    """The optimum with its KKT table. Print it to read it.

    Its numbers are ``Fraction`` objects where ``exact`` applies, and floats elsewhere.
    """

    _found: Conditions
    _page: Sequence[pages.Block]

    @property
    def objective(self) -> Any:
        """½‖w‖² + C Σ hinge at the optimum."""
        return self._found.objective

    @property
    def w(self) -> tuple[Any, ...]:
        """The weights on the features."""
        if self._found.w is None:
            raise NotApplicableError("With a kernel, w is not formed. Use alpha and b.")
        return tuple(self._found.w.tolist())

    @property
    def b(self) -> Any:
        """The midpoint of ``b_interval``."""
        return self._found.b

    @property
    def b_interval(self) -> tuple[Any, Any]:
        """The least and greatest optimal bias."""
        return self._found.b_interval

    @property
    def margin(self) -> float:
        """1/‖w‖. It is a square root, so always a float."""
        return self._found.margin

    @property
    def alpha(self) -> tuple[Any, ...]:
        """An optimal dual point, one entry a row."""
        return tuple(self._found.alpha.tolist())

    @property
    def alpha_is_unique(self) -> bool:
        """Whether no other α is optimal. If one is, the printed key shows it."""
        return self._found.other_alpha is None

    def to_frame(self) -> Any:
        """The KKT table as a pandas data frame, indexed from 0 like the rows of X.

        Its columns are y, α, yf, the slack ξ = max(0, 1 − yf), its multiplier μ = C·s − α, and
        the kind of each row. In a hard margin μ is infinite.
        """
        import pandas as pd

        return pd.DataFrame(self._found.columns, copy=True)

    def to_markdown(self) -> str:
        """The key in Markdown. Its mathematics is Unicode, so any viewer shows it."""
        return pages.as_markdown(self._page)

    def to_latex(self) -> str:
        """The key as LaTeX for the body of a document. It needs no package."""
        return pages.as_latex(self._page)

    def __repr__(self) -> str:
        return pages.as_text(self._page)

    def _repr_markdown_(self) -> str:
        return self.to_markdown()


def answer_key(svm: SVM) -> AnswerKey:
    """w, b, the margin 1/‖w‖, and the KKT conditions of theorem 9 for each row.

    The key is in fractions where ``exact`` applies, and else in floats from ``optimum``. It says
    so when b or α is not unique, as a student's other answer is then right too.

    Raises:
        NotSeparableError: If C = ∞ and no plane separates the classes.
    """
    return worked_key(require_svm(svm), [])


def worked_key(svm: SVM, working: Sequence[pages.Block]) -> AnswerKey:
    """The key, followed by the steps that lead to it."""
    found = conditions(svm)
    return AnswerKey(_found=found, _page=[*key_page(svm, found), *working])


def key_from(svm: SVM, solution: ExactSolution) -> AnswerKey:
    """The key of an exact solution that is already at hand."""
    found = exact_conditions(svm, solution)
    return AnswerKey(_found=found, _page=key_page(svm, found))
