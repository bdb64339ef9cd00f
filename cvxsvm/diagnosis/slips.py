"""Naming a slip: the simplest neighbour that answers are much nearer to than to their optimum."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from cvxsvm.diagnosis import neighbours, searches
from cvxsvm.diagnosis.answer import Answer
from cvxsvm.diagnosis.neighbours import Neighbour, Suspect
from cvxsvm.errors import Error

# "Much nearer", as a share of the distance to the optimum. On its way to the optimum a right
# solver can pass near a neighbour of one problem, but hardly near that of each of several.
_NEARER_ON_ONE, _NEARER_ON_SEVERAL, _SEVERAL = 0.05, 0.25, 3

# Each guess makes a chance match likelier, so it must buy a fit that is this much better.
_PRICE_OF_A_GUESS = 3.0

# Guesses are spent only on scores that are off by more than a solver's usual tolerance explains.
VISIBLE = 0.01

# Distances below this are rounding, and rank no neighbour above another.
_NOISE = 1e-4

_FLIPPED_BIAS = "It returns −b for b, so it scores wᵀx − b where it should score wᵀx + b."


@dataclass(frozen=True)
class Slip:
    """Causes that explain every answer, with what to say of each answer."""

    causes: tuple[str, ...]
    sentences: tuple[str, ...]
    distance: float
    guesses: int

    @property
    def doubt(self) -> float:
        return max(self.distance, _NOISE) * _PRICE_OF_A_GUESS**self.guesses


def named(answers: Sequence[Answer]) -> list[Slip]:
    """The best explanation of one solver's answers, and any that they cannot tell from it."""
    svm = answers[0].svm
    visible = max(answer.score_error for answer in answers) > VISIBLE
    stated = Suspect((), lambda answer: Neighbour(answer.optimal, ""))
    slips: list[Slip] = []
    suspects = [stated, *neighbours.suspects(svm), *searches.suspects(svm)]
    for suspect in sorted(suspects, key=lambda suspect: suspect.guesses):
        settled = any(slip.distance <= _NOISE and not slip.guesses for slip in slips)
        if not suspect.guesses or (visible and not settled):
            slips += (slip for slip in _fits(suspect, answers) if visible or not slip.guesses)
    if not slips:
        return []
    best = min(slips, key=lambda slip: slip.doubt)
    rivals = {best.causes: best}
    for slip in slips:
        if slip.guesses == best.guesses and slip.doubt <= 1.5 * best.doubt:
            rivals.setdefault(slip.causes, slip)
    return list(rivals.values())


def _fits(suspect: Suspect, answers: Sequence[Answer]) -> Iterator[Slip]:
    """The suspect with b as returned, with b negated, and with b ignored, where each fits."""
    nearer = _NEARER_ON_SEVERAL if len(answers) >= _SEVERAL else _NEARER_ON_ONE
    error = max(answer.distance for answer in answers)
    found, w_distance, as_given, negated = [], 0.0, 0.0, 0.0
    for answer in answers:
        try:
            neighbour = suspect.find(answer)
        except Error:  # the neighbour has no optimum to share
            return
        if neighbour is None:
            return
        seen = neighbour.seen or answer.scores
        w_distance = max(w_distance, seen.w_distance(neighbour.scores, answer.unit))
        if w_distance > nearer * error:
            return
        flipped = replace(seen, level=seen.level - 2 * (answer.b or 0))
        as_given = max(as_given, seen.b_distance(neighbour.scores))
        negated = max(negated, flipped.b_distance(neighbour.scores))
        found.append(neighbour.sentence)

    def slip(causes: tuple[str, ...], more: str, b_distance: float, guesses: int) -> Slip:
        sentences = tuple(f"{sentence} {more}".strip() for sentence in found)
        return Slip(causes, sentences, max(w_distance, b_distance), guesses)

    causes, guesses = suspect.causes, suspect.guesses
    options = []
    if causes:
        options.append((slip(causes, "", as_given, guesses), error))
    if as_given > max(negated, _NOISE):
        both = slip((*causes, "flipped_bias"), _FLIPPED_BIAS, negated, guesses + bool(causes))
        options.append((both, error))
    if not causes:
        options.append((Slip(("wrong_bias",), tuple(map(_right_b, answers)), w_distance, 1), error))
    elif as_given > _NOISE and all(map(_has_direction, answers)):
        alone = slip(causes, "That explains w, but not b as well.", 0.0, guesses + 1)
        options.append((alone, max(answer.w_distance for answer in answers)))
    for option, to_optimum in options:
        if option.distance * math.sqrt(_PRICE_OF_A_GUESS) ** option.guesses < nearer * to_optimum:
            yield option


def _has_direction(answer: Answer) -> bool:
    """One weight alone matches some neighbour or other by chance, and so does w = 0."""
    return answer.scores.size > _NOISE * answer.unit and (answer.u is None or len(answer.u) > 1)


def _right_b(answer: Answer) -> str:
    low, high = (f"{end + 0.0:.4g}" for end in answer.solution.b_interval)
    right = low if low == high else f"from {low} to {high}"
    return f"Its w is right, but b should be {right}, not {answer.b or 0:.4g}."
