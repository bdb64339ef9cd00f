"""The problem that a name gives, built from its answer in whole numbers and fractions.

DO NOT CHANGE WHAT THIS MODULE DRAWS. Instructors find the key to an old sheet from the student's
id, so every constant, every test and the order of the draws are part of the public API. A new
sort of problem needs a new kind.

Three points are drawn and put on the margins, which fixes α and b. A soft problem gets a stray
with α = C as well. The rest are drawn strictly outside the margins. So theorem 9 holds strictly
and the three points are affinely independent, which makes the answer optimal and unique.
"""

import hashlib
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from itertools import combinations, product
from typing import NamedTuple, TypeVar

import numpy as np

Item = TypeVar("Item")
Point = tuple[int, int]


class SeededGenerator:
    """Choices from the bytes of SHA-256(name/0), SHA-256(name/1), …, which a standard fixes."""

    def __init__(self, name: str) -> None:
        self._name, self._blocks, self._unused = name.encode("utf-8", "surrogatepass"), 0, 0

    def choice(self, items: Sequence[Item]) -> Item:
        """One of the items. Each is as likely as the next, to within len(items) in 2⁶⁴."""
        if self._unused < 2**64:
            block = hashlib.sha256(b"%b/%d" % (self._name, self._blocks)).digest()
            self._blocks, self._unused = self._blocks + 1, int.from_bytes(block, "big")
        self._unused, index = divmod(self._unused, len(items))
        return items[index]


class Sample(NamedTuple):
    x: Point
    y: int


@dataclass(frozen=True)
class Limits:
    """How many points a kind has, their largest coordinate, and the largest denominator of α."""

    count: int
    reach: int
    denominator: int


# The denominators are the smallest round ones that leave a large class with different answers.
LIMITS = {
    "hard": Limits(count=7, reach=5, denominator=25),
    "soft": Limits(count=8, reach=5, denominator=25),
    "kernel": Limits(count=6, reach=3, denominator=60),
    "features": Limits(count=6, reach=4, denominator=25),
}
_PRICES = (1, 2, 3)
_ENTRIES_OF_A = (-1, 0, 1, 2)
_KERNEL_CONSTANTS = (1, 2)

# A larger α means a margin too thin to see in the picture.
_LARGEST_ALPHA = 3

# A good triangle is rare, so the other points are drawn this many times before it is dropped.
_TRIES = 30


@dataclass(frozen=True)
class Problem:
    """Labelled points in the plane. C is None for a hard margin.

    The inner product is (Ax)ᵀ(Ax′) if there is an A, and (xᵀx′ + c)² if there is a c.
    """

    samples: tuple[Sample, ...] = ()
    C: int | None = None
    A: tuple[Point, Point] | None = None
    c: int | None = None

    def features(self, x: Point) -> Point:
        return x if self.A is None else (dot(self.A[0], x), dot(self.A[1], x))

    def k(self, x: Point, other: Point) -> int:
        if self.c is not None:
            return (dot(x, other) + self.c) ** 2
        return dot(self.features(x), self.features(other))

    def squared_distance(self, p: Sample, q: Sample) -> int:
        """‖φ(p) − φ(q)‖²."""
        return self.k(p.x, p.x) + self.k(q.x, q.x) - 2 * self.k(p.x, q.x)


@dataclass(frozen=True)
class Guess:
    """f(x) = Σ αᵢyᵢk(xᵢ, x) + b, with the b that puts the first of the points on its margin."""

    problem: Problem
    alpha: dict[Sample, Fraction]

    @property
    def b(self) -> Fraction:
        return Fraction(self._whole_b, self.denominator)

    def f(self, x: Point) -> Fraction:
        return Fraction(self._whole_sum(x) + self._whole_b, self.denominator)

    @cached_property
    def denominator(self) -> int:
        """The least one that serves for every α, and so for w, b and each score."""
        return math.lcm(*(a.denominator for a in self.alpha.values()))

    # The rest are times that denominator, as adding fractions would take most of a draw's time.

    @cached_property
    def _whole_beta(self) -> list[tuple[Point, int]]:
        return [(x, int(a * self.denominator) * y) for (x, y), a in self.alpha.items()]

    @cached_property
    def _whole_b(self) -> int:
        x, y = next(iter(self.alpha))
        return y * self.denominator - self._whole_sum(x)

    def _whole_sum(self, x: Point) -> int:
        return sum(beta * self.problem.k(point, x) for point, beta in self._whole_beta)


@dataclass(frozen=True)
class Solved:
    """A problem, with the way to its answer by hand.

    ``pair`` has the closest two points of different classes on the margins, and ``answer`` adds
    the point that it treats worst. The stray takes no part in finding them.
    """

    problem: Problem
    pair: Guess
    answer: Guess
    stray: Sample | None


def dot(p: Point, q: Point) -> int:
    return p[0] * q[0] + p[1] * q[1]


def draw(kind: str, name: str) -> Solved:
    """The first problem that the name's generator gives and that passes every test."""
    return next(_problems(kind, SeededGenerator(f"{kind}/{name}")))


def _problems(kind: str, random: SeededGenerator) -> Iterator[Solved]:
    limits = LIMITS[kind]
    coordinates = range(-limits.reach, limits.reach + 1)
    grid = list(product(coordinates, coordinates))
    while True:
        problem, y = _terms(kind, random), random.choice((-1, 1))
        triangle = [Sample(random.choice(grid), label) for label in (y, -y, -y)]
        answer, stray = _on_margins(problem, triangle), None
        if answer is None or not _is_tidy(answer, limits):
            continue
        if not _first_guess(replace(problem, samples=tuple(triangle)), triangle, None):
            continue
        if problem.A is not None and not _is_lopsided(triangle):
            continue  # a student who ignored A would find the same boundary
        if problem.C is not None:
            tidy = [
                soft for soft in _with_strays(answer, problem.C, grid) if _is_tidy(soft, limits)
            ]
            if not tidy:
                continue
            answer = random.choice(tidy)
            *_, stray = answer.alpha
        outside = [Sample(x, 1 if f > 0 else -1) for x in grid if abs(f := answer.f(x)) > 1]
        for _ in range(_TRIES if outside else 0):
            rest = [random.choice(outside) for _ in range(limits.count - len(answer.alpha))]
            full = replace(problem, samples=tuple(sorted([*answer.alpha, *rest])))
            if _suits_its_kind(full, stray) and (pair := _first_guess(full, triangle, stray)):
                yield Solved(full, pair, answer, stray)


def _terms(kind: str, random: SeededGenerator) -> Problem:
    """A problem with no points yet."""
    if kind == "soft":
        return Problem(C=random.choice(_PRICES))
    if kind == "kernel":
        return Problem(c=random.choice(_KERNEL_CONSTANTS))
    if kind == "features":
        a, b, c, d = (random.choice(_ENTRIES_OF_A) for _ in range(4))
        return Problem(A=((a, b), (c, d)))
    return Problem()


def _on_margins(problem: Problem, triangle: list[Sample]) -> Guess | None:
    """The guess with yf = 1 on the triangle, if its α are all positive.

    The first point p is alone in its class. With Dⱼ = φ(xⱼ) − φ(p) and Σαy = 0, the margins of
    the other two give Σₗ DⱼᵀDₗ αₗ = 2, which Cramer's rule solves.
    """
    (p, q, r), distance = triangle, problem.squared_distance
    qq, rr = distance(p, q), distance(p, r)
    qr = (qq + rr - distance(q, r)) // 2  # the law of cosines
    determinant = qq * rr - qr * qr
    if determinant <= 0 or qr >= min(qq, rr):
        return None
    alpha_q, alpha_r = Fraction(2 * (rr - qr), determinant), Fraction(2 * (qq - qr), determinant)
    return Guess(problem, {p: alpha_q + alpha_r, q: alpha_q, r: alpha_r})


def _is_tidy(guess: Guess, limits: Limits) -> bool:
    return guess.denominator <= limits.denominator and max(guess.alpha.values()) <= _LARGEST_ALPHA


def _is_lopsided(triangle: list[Sample]) -> bool:
    """Whether it has an obtuse angle in the class with two points, so one of them is not needed."""
    p, q, r = triangle
    distance = Problem().squared_distance
    return abs(distance(p, q) - distance(p, r)) > distance(q, r)


def _with_strays(hard: Guess, C: int, grid: list[Point]) -> Iterator[Guess]:
    """The same plane with one more point, of α = C, for each point that the triangle can bear.

    Write the point as λ_p p + λ_q q + λ_r r with Σλ = 1, and give it p's label. Then w and Σαy
    stay as they were if α_q and α_r rise by Cλ, and α_p falls by Cλ_p. It lies past the other
    class's margin when λ_p < 0.
    """
    p, q, r = hard.alpha
    whole = _area(p.x, q.x, r.x)
    for x in grid:
        shares = {p: -_area(x, q.x, r.x), q: _area(p.x, x, r.x), r: _area(p.x, q.x, x)}
        if all(0 < share * whole < whole**2 for share in shares.values()):
            alpha = {u: a + Fraction(C * shares[u], whole) for u, a in hard.alpha.items()}
            if max(alpha.values()) < C:
                yield Guess(hard.problem, alpha | {Sample(x, p.y): Fraction(C)})


def _area(p: Point, q: Point, r: Point) -> int:
    """Twice the signed area of a triangle."""
    return (q[0] - p[0]) * (r[1] - p[1]) - (q[1] - p[1]) * (r[0] - p[0])


def _suits_its_kind(problem: Problem, stray: Sample | None) -> bool:
    """Whether the points are distinct and balanced, and need any kernel or slack that is set."""
    samples = problem.samples
    if len({p.x for p in samples}) < len(samples) or abs(sum(p.y for p in samples)) > 2:
        return False
    if stray:  # it must be the only point whose removal makes the rest separable
        return not any(_is_separable([q for q in samples if q != p]) for p in samples if p != stray)
    return problem.c is None or not _is_separable(samples)


def _is_separable(samples: Sequence[Sample]) -> bool:
    """By a line. The widest one's normal is along the difference of two points, or across it."""
    X, y = (np.array(column, dtype=np.int64) for column in zip(*samples, strict=True))
    along = (X[:, None] - X).reshape(-1, 2)
    heights = X @ np.vstack([along, along[:, ::-1] * [1, -1]]).T
    return bool(np.any(heights[y < 0].max(axis=0) < heights[y > 0].min(axis=0)))


def _first_guess(problem: Problem, triangle: list[Sample], stray: Sample | None) -> Guess | None:
    """The closest pair on the margins, if that and one more step lead to the triangle untied."""
    samples = [p for p in problem.samples if p != stray]
    pairs = [(p, q) for p, q in combinations(samples, 2) if p.y != q.y]
    (least, closest), (second, _), *_ = sorted(
        (problem.squared_distance(*two), two) for two in pairs
    )
    if least == second or not set(closest) < set(triangle):
        return None
    guess = Guess(problem, dict.fromkeys(closest, Fraction(2, least)))
    (lowest, worst), (second_lowest, _), *_ = sorted((p.y * guess.f(p.x), p) for p in samples)
    return guess if lowest < second_lowest and worst in triangle else None
