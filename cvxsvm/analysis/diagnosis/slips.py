"""Naming a slip, by model selection with a penalty for each assumption.

Each slip solves a neighbouring problem. The one that is named is the simplest whose optimum is
much nearer to the answers than the stated problem's is.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from statistics import fmean

from cvxsvm._base.errors import Error
from cvxsvm.analysis.diagnosis import neighbours
from cvxsvm.analysis.diagnosis.answer import Answer
from cvxsvm.analysis.diagnosis.neighbours import Neighbour, Suspect

# "Much nearer": the largest distance to a neighbour, as a share of the distance to the optimum,
# for a slip with 0, 1 and 2 guesses. An unfinished right solver can come near a neighbour on one
# problem, but not on several. With no b it comes nearer, as stopping early mimics a smaller C.
_NEARER_ON_ONE = (0.08, 0.02, 0.005)
_NEARER_ON_SEVERAL = {True: (0.3, 0.12, 0.06), False: (0.15, 0.06, 0.03)}  # by whether b is free
_SEVERAL = 3

# The most chance of a false match. Matching k numbers within a share t has a chance near tᵏ.
_CHANCE = 3e-4

# The distance to the optimum is capped here, so that a wild answer does not match everything.
_FAR = 0.6

# Each guess makes a chance match likelier, so it must fit this much better than a simpler one.
_PENALTY = 10.0

# A slip with guesses is tried only if the scores are off by more than this, a usual tolerance.
_VISIBLE = 0.01

# Distances below this are rounding, and rank no neighbour above another.
_ROUNDING = 1e-4

# Fits within this factor of each other are as good as each other.
_TIE = 1.5

_OTHER_PENALTY = "No one C explains its answers. Check its use of C, and that its penalty is ½‖w‖²."
_FLIPPED_BIAS = "It returns −b for b, so it scores wᵀx − b where it should score wᵀx + b."


@dataclass(frozen=True)
class Slip:
    """Causes that explain every answer, with what to say of each, and their mean distance."""

    causes: tuple[str, ...]
    sentences: tuple[str, ...]
    distance: float
    guesses: int

    @property
    def penalised_distance(self) -> float:
        return max(self.distance, _ROUNDING) * _PENALTY**self.guesses


def named(answers: Sequence[Answer]) -> list[Slip]:
    """The best explanation of one solver's answers, and any that they cannot tell from it."""
    svm = answers[0].svm
    visible = any(answer.score_error > _VISIBLE for answer in answers)
    stated = Suspect((), lambda answer: Neighbour(answer.optimal, ""))
    suspects = [stated, *neighbours.suspects(svm, several=len(answers) >= _SEVERAL)]
    slips: list[Slip] = []
    for suspect in sorted(suspects, key=lambda suspect: suspect.guesses):
        least = min((slip.penalised_distance for slip in slips), default=math.inf)
        to_beat = least / _PENALTY**suspect.guesses
        if not suspect.guesses or (visible and to_beat > _TIE * _ROUNDING):
            fits = _fits(suspect, answers, _TIE * to_beat)
            slips += (slip for slip in fits if visible or not slip.guesses)
    if not slips:
        return []
    best = min(slips, key=lambda slip: slip.penalised_distance)
    rivals = {best.causes: best}
    for slip in slips:
        if (
            slip.guesses == best.guesses
            and slip.penalised_distance <= _TIE * best.penalised_distance
        ):
            rivals.setdefault(slip.causes, slip)
    return list(rivals.values())


def _fits(suspect: Suspect, answers: Sequence[Answer], to_beat: float) -> Iterator[Slip]:
    """The suspect with b as returned, with b negated, and with b ignored, where each fits."""
    error = min(fmean(answer.distance for answer in answers), _FAR)
    w_error = min(fmean(answer.w_distance for answer in answers), _FAR)
    bias = answers[0].svm.bias
    nearer = _NEARER_ON_SEVERAL[bias] if len(answers) >= _SEVERAL else _NEARER_ON_ONE
    found = _neighbours(suspect, answers, min(nearer[suspect.guesses] * error, to_beat))
    if not found:
        return
    of_w, as_given, negated = map(fmean, zip(*map(_distances, answers, found), strict=True))

    # With α, its largest entry shows the C. A hard margin has no C for a rule to start from.
    if suspect.causes == ("wrong_C",) and answers[0].alpha is None and not found[0].fixed:
        room = len(answers) * (_TIE * of_w + _VISIBLE)
        if len(answers) >= _SEVERAL and not neighbours.follow_a_rule(answers, found, room):
            suspect = replace(suspect, causes=("not_optimal",))
            found = [replace(neighbour, sentence=_OTHER_PENALTY) for neighbour in found]

    # A match in few numbers is easily chance, so the fewer there are the closer it must be.
    numbers_in_w = sum(answer.freedom - (found[0].fitted is not None) for answer in answers)
    tests_b = bias and math.isfinite(found[0].scores.leeway + answers[0].scores.leeway)
    numbers = numbers_in_w + tests_b * len(answers)

    def fitting(slip: Slip, to_optimum: float, numbers: float) -> list[Slip]:
        guesses = slip.guesses if any(neighbour.conclusive for neighbour in found) else -1
        share = min(nearer[guesses], _CHANCE ** (1 / max(numbers, 1)))
        return [slip] if slip.distance < share * to_optimum else []

    def slip(causes: tuple[str, ...], distance: float, guesses: int, more: str = "") -> Slip:
        sentences = tuple(f"{neighbour.sentence} {more}".strip() for neighbour in found)
        return Slip(causes, sentences, distance, suspect.guesses + guesses)

    causes = suspect.causes
    if causes:
        yield from fitting(slip(causes, as_given, 0), error if tests_b else w_error, numbers)
    if as_given > _TIE * max(negated, _ROUNDING):
        both = slip((*causes, "flipped_bias"), negated, int(bool(causes)), _FLIPPED_BIAS)
        yield from fitting(both, error, numbers)
    if not causes:
        # A right SMO can stall once with only b off, so of several answers two must show it.
        b_errors = [answer.scores.b_distance(answer.optimal) for answer in answers]
        if sum(b_error > _VISIBLE for b_error in b_errors) >= min(len(answers), 2):
            sentences = tuple(map(_right_b, answers))
            yield from fitting(Slip(("wrong_bias",), sentences, of_w, 1), error, math.inf)
    elif numbers_in_w > 1 and any(neighbour.scores.size for neighbour in found):
        alone = slip(causes, of_w, 1, "Its b is not always the one that goes with that w.")
        yield from fitting(alone, w_error, numbers_in_w)


def _neighbours(suspect: Suspect, answers: Sequence[Answer], room: float) -> list[Neighbour]:
    """The suspect's neighbour for each answer, or none once it is plain that they do not fit."""
    found, numbers, total = [], [], 0.0
    for answer in answers:
        try:
            neighbour = suspect.find(answer)
        except Error:  # the neighbour has no optimum to share
            return []
        if neighbour is None:
            return []
        total += _distances(answer, neighbour)[0]
        if neighbour.fitted and neighbour.conclusive and answer.score_error > _VISIBLE:
            numbers.append(neighbour.fitted)
        varies = neighbour.fixed and numbers and max(numbers) > _TIE * min(numbers)
        if varies or total > room * len(answers):
            return []
        found.append(neighbour)
    # Some C or γ will fit one stalled answer by chance, so several answers must call for one.
    # A written-in C shows on only two hard problems, and those must agree on it.
    needed = min(len(answers), 2 if found[0].fixed and "wrong_C" in suspect.causes else _SEVERAL)
    return found if found[0].fitted is None or len(numbers) >= needed else []


def _distances(answer: Answer, neighbour: Neighbour) -> tuple[float, float, float]:
    """To the neighbour: of w alone, of w and b, and of w and −b."""
    seen, target = neighbour.seen or answer.scores, neighbour.scores
    negated = replace(seen, level=seen.level - 2 * (answer.b or 0))
    of_w = seen.w_distance(target, answer.unit)
    return of_w, max(of_w, seen.b_distance(target)), max(of_w, negated.b_distance(target))


def _right_b(answer: Answer) -> str:
    return f"Its w is right, but b should be {optimal_b(answer)}, not {answer.b or 0:.6g}."


def optimal_b(answer: Answer) -> str:
    low, high = (f"{round(end, 12) + 0.0:.6g}" for end in answer.solution.b_interval)
    return low if low == high else f"from {low} to {high}"
