"""Naming a slip: the simplest neighbour that answers are much nearer to than to their optimum."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from statistics import fmean

from cvxsvm.diagnosis import neighbours, searches
from cvxsvm.diagnosis.answer import Answer
from cvxsvm.diagnosis.neighbours import Neighbour, Suspect
from cvxsvm.errors import Error

# "Much nearer", as a share of the distance to the optimum. On its way to the optimum a right
# solver can pass near a neighbour of one problem, but hardly near that of each of several.
_NEARER_ON_ONE, _NEARER_ON_SEVERAL, _SEVERAL = 0.05, 0.25, 3

# An answer that is farther from the optimum than this earns no more room around a neighbour.
_FAR = 0.6

# Each guess makes a chance match likelier. So it shrinks the room around the neighbour by the first
# factor, and must fit better than a simpler explanation by the second.
_LESS_ROOM, _PRICE_OF_A_GUESS = 2.0, 10.0

# Guesses are spent only on scores that are off by more than a solver's usual tolerance explains.
_VISIBLE = 0.01

# Distances below this are rounding, and rank no neighbour above another.
_NOISE = 1e-4

# Fits within this factor of each other are as good as each other.
_TIE = 1.5

_FLIPPED_BIAS = "It returns −b for b, so it scores wᵀx − b where it should score wᵀx + b."


@dataclass(frozen=True)
class Slip:
    """Causes that explain every answer, with what to say of each, and their mean distance."""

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
    visible = any(answer.score_error > _VISIBLE for answer in answers)
    stated = Suspect((), lambda answer: Neighbour(answer.optimal, ""))
    suspects = [stated, *neighbours.suspects(svm), *searches.suspects(svm)]
    slips: list[Slip] = []
    for suspect in sorted(suspects, key=lambda suspect: suspect.guesses):
        unbeatable = any(slip.doubt < _NOISE * _PRICE_OF_A_GUESS**suspect.guesses for slip in slips)
        if not suspect.guesses or (visible and not unbeatable):
            slips += (slip for slip in _fits(suspect, answers) if visible or not slip.guesses)
    if not slips:
        return []
    best = min(slips, key=lambda slip: slip.doubt)
    rivals = {best.causes: best}
    for slip in slips:
        if slip.guesses == best.guesses and slip.doubt <= _TIE * best.doubt:
            rivals.setdefault(slip.causes, slip)
    return list(rivals.values())


def _fits(suspect: Suspect, answers: Sequence[Answer]) -> Iterator[Slip]:
    """The suspect with b as returned, with b negated, and with b ignored, where each fits."""
    nearer = _NEARER_ON_SEVERAL if len(answers) >= _SEVERAL else _NEARER_ON_ONE
    room = nearer * min(fmean(answer.distance for answer in answers), _FAR)
    room_for_w = nearer * min(fmean(answer.w_distance for answer in answers), _FAR)
    found = _neighbours(suspect, answers, room)
    if not found:
        return
    of_w, as_given, negated = map(fmean, zip(*map(_distances, answers, found), strict=True))

    def slip(causes: tuple[str, ...], distance: float, guesses: int, more: str = "") -> Slip:
        sentences = tuple(f"{neighbour.sentence} {more}".strip() for neighbour in found)
        return Slip(causes, sentences, distance, suspect.guesses + guesses)

    causes, options = suspect.causes, []
    if causes:
        tests_b = math.isfinite(found[0].scores.play)
        options.append((slip(causes, as_given, 0), room if tests_b else room_for_w))
    if as_given > _TIE * max(negated, _NOISE):
        both = slip((*causes, "flipped_bias"), negated, int(bool(causes)), _FLIPPED_BIAS)
        options.append((both, room))
    if not causes:
        options.append((Slip(("wrong_bias",), tuple(map(_right_b, answers)), of_w, 1), room))
    elif all(map(_has_direction, answers, found)):
        options.append((slip(causes, of_w, 1, "That explains its w, but not its b."), room_for_w))
    for option, limit in options:
        if option.distance * _LESS_ROOM**option.guesses < limit:
            yield option


def _neighbours(suspect: Suspect, answers: Sequence[Answer], room: float) -> list[Neighbour]:
    """The suspect's neighbour for each answer, or none once it is plain that they do not fit."""
    found, total = [], 0.0
    for answer in answers:
        try:
            neighbour = suspect.find(answer)
        except Error:  # the neighbour has no optimum to share
            return []
        if neighbour is None:
            return []
        total += _distances(answer, neighbour)[0]
        if total > room * len(answers):
            return []
        found.append(neighbour)
    return found if found[0].fitted is None or _has_witnesses(answers, found) else []


def _has_witnesses(answers: Sequence[Answer], found: Sequence[Neighbour]) -> bool:
    """A number that is fitted to each answer would explain a mere stall, so several must need it."""
    numbers = [
        neighbour.fitted
        for answer, neighbour in zip(answers, found, strict=True)
        if neighbour.fitted and neighbour.telling and answer.score_error > _VISIBLE
    ]
    if len(numbers) < min(len(answers), _SEVERAL):
        return False
    # A hard margin hands the solver no C, so one that it has of its own is the same each time.
    own_C = math.isinf(answers[0].svm.C) and found[0].seen is None
    return not own_C or max(numbers) <= _TIE * min(numbers)


def _distances(answer: Answer, neighbour: Neighbour) -> tuple[float, float, float]:
    """To the neighbour: of w alone, of w and b, and of w and −b."""
    seen, target = neighbour.seen or answer.scores, neighbour.scores
    negated = replace(seen, level=seen.level - 2 * (answer.b or 0))
    of_w = seen.w_distance(target, answer.unit)
    return of_w, max(of_w, seen.b_distance(target)), max(of_w, negated.b_distance(target))


def _has_direction(answer: Answer, neighbour: Neighbour) -> bool:
    """One weight alone matches some neighbour or other by chance, and so does w = 0."""
    return neighbour.scores.size > 0 and (answer.u is None or len(answer.u) > 1)


def _right_b(answer: Answer) -> str:
    low, high = (f"{round(end, 12) + 0.0:.6g}" for end in answer.solution.b_interval)
    right = low if low == high else f"from {low} to {high}"
    return f"Its w is right, but b should be {right}, not {answer.b or 0:.6g}."
