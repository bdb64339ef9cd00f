"""A problem of one's own for each student."""

import math
import numbers
import unicodedata
from dataclasses import dataclass
from functools import cached_property

from cvxsvm._base.errors import InputError
from cvxsvm._base.text import Printable, legible
from cvxsvm.homework import pages
from cvxsvm.homework.conditions import conditions
from cvxsvm.homework.key import AnswerKey, key_of
from cvxsvm.homework.problems import LIMITS, Solved, draw
from cvxsvm.homework.sheet import question_page, working_page
from cvxsvm.kernels import Polynomial
from cvxsvm.models import SVM


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Exercise(Printable):
    """A problem to solve by hand. Printing it shows the question, and never the key.

    Attributes:
        svm: The problem.
    """

    svm: SVM
    _solved: Solved

    @property
    def question(self) -> str:
        """What the student is given, as text."""
        return legible(pages.as_text(question_page(self._solved.problem)))

    @cached_property
    def key(self) -> AnswerKey:
        """The answer key, which ends with a worked solution of each part."""
        return key_of(self.svm, conditions(self.svm), working_page(self._solved))

    def __repr__(self) -> str:
        return self.question

    def _repr_markdown_(self) -> str:
        return pages.as_markdown(question_page(self._solved.problem))


def exercise(seed: int | str, *, kind: str = "hard", secret: str | None = None) -> Exercise:
    """At most 8 points with whole coordinates, whose α and b are unique and small fractions.

    A seed and a secret give the same problem on every machine and in every release.

    Args:
        seed: A whole number, or a student's id. 7 and ``"7"`` are one seed, and ``"007"`` is
            another. Capitals count. Spaces at the ends do not, and any run of them is one.
        kind: ``"hard"`` or ``"soft"`` for those margins, ``"kernel"`` for (xᵀx′ + c)², or
            ``"features"`` for φ(x) = Ax.
        secret: Any text. Nobody who lacks it can make the problem, or its key, from the id.
    """
    if not (isinstance(kind, str) and kind in LIMITS):
        raise InputError(f"There is no kind of exercise {kind!r}. Use {', '.join(LIMITS)}.")
    if not (secret is None or (isinstance(secret, str) and secret.strip())):
        raise InputError(f"The secret must be some text, not {secret!r}.")
    solved = draw(kind, as_id(seed) + ("" if secret is None else f"\n{as_id(secret)}"))
    problem = solved.problem
    svm = SVM(
        [p.x for p in problem.samples],
        [p.y for p in problem.samples],
        C=problem.C or math.inf,
        A=problem.A,
        kernel=None if problem.c is None else Polynomial(2, coef0=problem.c),
    )
    return Exercise(svm=svm, _solved=solved)


def as_id(seed: int | str) -> str:
    """The seed as text, with its spaces and accents spelled one way however they were typed."""
    if isinstance(seed, numbers.Integral) and not isinstance(seed, bool):
        return str(int(seed))
    if not (isinstance(seed, str) and seed.strip()):
        raise InputError(
            f"The seed must be a whole number or a student's id as text, not {seed!r}. "
            "Read a column of ids as text, with dtype=str in pandas."
        )
    return unicodedata.normalize("NFC", " ".join(seed.split()))
