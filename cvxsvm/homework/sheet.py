"""The words of an exercise: the question, and its worked solution part by part."""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction

from cvxsvm.homework import pages
from cvxsvm.homework.pages import Block, Formulas, Heading, Table, combination, number, vector
from cvxsvm.homework.problems import Guess, Problem, Sample, Solved, dot

# A part of the solution: its opening words, and what follows them.
Part = tuple[str, list[Block]]


def question_page(problem: Problem) -> list[Block]:
    """It is written from the problem alone, so it cannot hold the answer."""
    return [
        Heading(_title(problem)),
        *_data(problem),
        *_model(problem),
        *_conditions(problem),
        Heading("Questions"),
        "Work by hand, and give exact fractions.",
        *_lettered(_parts(problem)),
    ]


def _lettered(parts: list[str]) -> list[str]:
    return [f"({letter}) {part}" for letter, part in zip("abcdefgh", parts, strict=False)]


def _data(problem: Problem) -> list[Block]:
    """The points, with the A or the kernel that goes with them."""
    samples = problem.samples
    page: list[Block] = [
        f"The table gives {len(samples)} points $xᵢ$ in the plane, each with a label $yᵢ$ of $+1$ "
        "or $-1$. The coordinates of a point are written $x = (u, v)$.",
        Table(
            [
                ["$i$", *(f"${i + 1}$" for i in range(len(samples)))],
                ["$xᵢ$", *(f"${vector(p.x)}$" for p in samples)],
                ["$yᵢ$", *(f"${p.y:+}$" for p in samples)],
            ]
        ),
    ]
    if problem.A is not None:
        first, second = map(vector, problem.A)
        page.append(
            f"The features of a point are $φ(x) = Ax$, where the matrix $A$ has the rows ${first}$ "
            f"and ${second}$."
        )
    if problem.c is not None:
        page.append(
            "No line separates the two classes, so each point is mapped to a longer vector of "
            "features $φ(x)$. Only their inner products are needed, and the kernel $k$ gives "
            f"them: $k(x, x′) = φ(x)ᵀφ(x′) = (xᵀx′ + {problem.c})²$."
        )
    return page


def _phi(problem: Problem, x: str) -> str:
    """The features of x, as this problem writes them."""
    return x if problem.A is None and problem.c is None else f"φ({x})"


def _title(problem: Problem) -> str:
    if problem.A is not None:
        return "A support vector machine on linear features"
    if problem.c is not None:
        return "A support vector machine with a kernel"
    return f"A support vector machine with a {'soft' if problem.C else 'hard'} margin"


def _model(problem: Problem) -> list[Block]:
    text = (
        f"A classifier gives $x$ the score $f(x) = wᵀ{_phi(problem, 'x')} + b$, and predicts its "
        "sign. The support vector machine chooses the vector $w$ and the number $b$ that solve"
    )
    if problem.C is None:
        return [text, Formulas(["$min ½‖w‖²$ subject to $yᵢf(xᵢ) ≥ 1$ for every $i$."])]
    soft = "$min ½‖w‖² + C Σᵢ ξᵢ$ subject to $yᵢf(xᵢ) ≥ 1 − ξᵢ$ and $ξᵢ ≥ 0$ for every $i$."
    slack = f"The slack $ξᵢ$ is how far $yᵢf(xᵢ)$ falls short of 1. Its price is $C = {problem.C}$."
    return [text, Formulas([soft]), slack]


def _conditions(problem: Problem) -> list[Block]:
    lines = [f"$w = Σᵢ αᵢyᵢ{_phi(problem, 'xᵢ')}$ and $Σᵢ αᵢyᵢ = 0$;"]
    if problem.C is None:
        lines.append("each point has $αᵢ = 0$ and $yᵢf(xᵢ) ≥ 1$, or $αᵢ > 0$ and $yᵢf(xᵢ) = 1$.")
    else:
        lines += [
            "each point has $αᵢ = 0$ and $yᵢf(xᵢ) ≥ 1$, or $0 < αᵢ < C$ and $yᵢf(xᵢ) = 1$,",
            "or $αᵢ = C$ and $yᵢf(xᵢ) ≤ 1$.",
        ]
    return [
        "A choice of $w$ and $b$ is optimal exactly when there are multipliers $αᵢ$, one for each "
        "point, that meet the Karush-Kuhn-Tucker (KKT) conditions:",
        Formulas(lines),
        "A point with $αᵢ > 0$ is a support vector, and one with $yᵢf(xᵢ) = 1$ is on the margin.",
    ]


def _parts(problem: Problem) -> list[str]:
    before, after = [], "Draw the boundary $f(x) = 0$ and the lines $f(x) = 1$ and $f(x) = -1$."
    closest = "Find the two points of different classes that are closest to each other."
    unknowns, others = "$w$ and $b$", "and every other point has $αᵢ = 0$"
    objective = "½‖w‖²"
    if problem.C is not None:
        before = [
            "No line separates the classes, because of one stray point: without it, a line does. "
            "Find the stray, and set it aside for parts (b) and (c)."
        ]
        others, objective = "the stray has $αᵢ = C$, " + others, "½‖w‖² + C Σᵢ ξᵢ"
    if problem.A is not None:
        before = ["Compute the features $φ(xᵢ)$ of every point."]
        closest = "Find the two points of different classes whose features are closest."
        after = (
            "Write the score as $f(x) = zᵀx + b$, with $z = Aᵀw$, and check that "
            "$‖w‖² = zᵀ(AᵀA)⁻¹z$. " + after
        )
    if problem.c is not None:
        before = ["Compute the matrix $K$ with the entries $Kᵢⱼ = k(xᵢ, xⱼ)$."]
        closest = (
            "Find the two points of different classes whose features are closest, by "
            "$‖φ(xᵢ) − φ(xⱼ)‖² = Kᵢᵢ + Kⱼⱼ − 2Kᵢⱼ$."
        )
        unknowns = "their multipliers and $b$, using $f(x) = Σᵢ αᵢyᵢk(xᵢ, x) + b$"
        after = "Write $f(x)$ as a polynomial in $u$ and $v$."
    return [
        *before,
        f"{closest} Solve the problem with these two points alone, both on the margin: find "
        f"{unknowns}.",
        "Under that first guess, which point has the smallest $yᵢf(xᵢ)$?",
        "At the optimum of this problem, that point and the first two are on the margin, "
        f"{others}. Find {'' if problem.c is not None else '$w$, '}$b$ and every $αᵢ$.",
        "Check the KKT conditions at every point. Find the margin $1/‖w‖$, and check that the "
        f"objective ${objective}$ equals the dual value $Σᵢ αᵢ − ½‖w‖²$."
        + (" Use $‖w‖² = Σᵢ Σⱼ αᵢαⱼyᵢyⱼKᵢⱼ$." if problem.c is not None else ""),
        after,
    ]


def working_page(solved: Solved) -> list[Block]:
    parts = [
        *_preparation(solved),
        _closest_pair(solved),
        _third_point(solved),
        (_weights_first if solved.problem.c is None else _multipliers_first)(solved),
        _check(solved),
        _boundary(solved),
    ]
    page: list[Block] = [Heading("Worked solution"), *_data(solved.problem)]
    for opening, (_, rest) in zip(_lettered([words for words, _ in parts]), parts, strict=True):
        page += [opening, *rest]
    return page


def _preparation(solved: Solved) -> list[Part]:
    problem, samples = solved.problem, solved.problem.samples
    if solved.stray:
        return [(f"The stray is ${_of(problem, 'x', solved.stray)}$.", [])]
    if problem.A is not None:
        row = ["$φ(xᵢ)$", *(f"${vector(problem.features(p.x))}$" for p in samples)]
        return [("The features are", [Table([_header(problem, "$i$", samples), row])])]
    if problem.c is not None:
        rows = [
            [f"${i + 1}$", *(f"${problem.k(p.x, q.x)}$" for q in samples)]
            for i, p in enumerate(samples)
        ]
        table = Table([_header(problem, "$Kᵢⱼ$", samples), *rows])
        return [("With a row for each $i$ and a column for each $j$, the matrix is", [table])]
    return []


def _closest_pair(solved: Solved) -> Part:
    problem, pair = solved.problem, solved.pair
    p, q = sorted(pair.alpha, key=lambda sample: -sample.y)
    x_p, x_q = (_of(problem, "x", sample) for sample in (p, q))
    difference = f"{_phi(problem, x_p)} − {_phi(problem, x_q)}"
    distance = problem.squared_distance(p, q)
    lines = [f"$α = {number(pair.alpha[p])}$"]
    if problem.c is None:
        lines.append(f"$w = {vector(_w(pair))}$")
    lines.append(f"$b = 1 − wᵀ{_phi(problem, x_p)} = {number(pair.b)}$")
    text = (
        f"The closest pair is ${x_p}$ and ${x_q}$, with $‖{difference}‖² = {distance}$. As "
        f"$Σᵢ αᵢyᵢ = 0$, they have one multiplier $α$, and $w = α({difference})$. Their scores are "
        f"1 and $-1$, which differ by $2 = wᵀ({difference}) = {combination([(distance, 'α')])}$. So"
    )
    return text, [Formulas(lines)]


def _third_point(solved: Solved) -> Part:
    problem = solved.problem
    samples = [p for p in problem.samples if p != solved.stray]
    yf = {p: p.y * solved.pair.f(p.x) for p in samples}
    worst = min(samples, key=yf.__getitem__)
    row = ["$yᵢf(xᵢ)$", *(f"${number(value)}$" for value in yf.values())]
    text = (
        f"The smallest is at ${_of(problem, 'x', worst)}$. It is less than 1, so the first guess "
        "is not the optimum."
    )
    return text, [Table([_header(problem, "$i$", samples), row])]


def _weights_first(solved: Solved) -> Part:
    """With two features, the three margins fix w and b, and those fix α."""
    problem, answer = solved.problem, solved.answer
    w, support = _w(answer), sorted(answer.alpha)
    margins = [
        f"${combination(zip([*problem.features(p.x), 1], ['w₁', 'w₂', 'b'], strict=True))} = {p.y}$"
        for p in support
        if p != solved.stray
    ]
    sums = [
        f"${_alpha_sum(problem, {p: problem.features(p.x)[j] for p in support})} = {number(w[j])}$"
        for j in range(2)
    ]
    balance = f"${_alpha_sum(problem, dict.fromkeys(support, 1))} = 0$"
    known = f"With ${_of(problem, 'α', solved.stray)} = C$, these" if solved.stray else "These"
    return "Write $w = (w₁, w₂)$. A point on the margin has $f(xᵢ) = yᵢ$, so", [
        Formulas(margins),
        f"These give $w = {vector(w)}$ and $b = {number(answer.b)}$. Next, the two coordinates of "
        f"$Σᵢ αᵢyᵢ{_phi(problem, 'xᵢ')} = w$, and $Σᵢ αᵢyᵢ = 0$, are",
        Formulas([*sums, balance]),
        f"{known} give {_multipliers(solved)}.",
    ]


def _multipliers_first(solved: Solved) -> Part:
    """With a kernel there is no w to write down, so the margins are equations in α and b."""
    problem, support = solved.problem, sorted(solved.answer.alpha)
    margins = [
        f"${_alpha_sum(problem, {q: problem.k(p.x, q.x) for q in support})} + b = {p.y}$"
        for p in support
    ]
    balance = f"${_alpha_sum(problem, dict.fromkeys(support, 1))} = 0$"
    return "A point on the margin has $Σⱼ αⱼyⱼKᵢⱼ + b = yᵢ$. With $Σᵢ αᵢyᵢ = 0$, that is", [
        Formulas([*margins, balance]),
        f"These give $b = {number(solved.answer.b)}$, {_multipliers(solved)}.",
    ]


def _check(solved: Solved) -> Part:
    problem, answer, stray = solved.problem, solved.answer, solved.stray
    half = sum(a * p.y * (answer.f(p.x) - answer.b) for p, a in answer.alpha.items()) / Fraction(2)
    total, primal = sum(answer.alpha.values()), f"½‖w‖² = {number(half)}"
    if stray and problem.C:
        slack = 1 - stray.y * answer.f(stray.x)
        primal = (
            f"½‖w‖² + C{_of(problem, 'ξ', stray)} = {number(half)} + {problem.C}·{number(slack)} "
            f"= {number(half + problem.C * slack)}"
        )
    dual = f"Σᵢ αᵢ − ½‖w‖² = {number(total)} − {number(half)} = {number(total - half)}"
    text = "The margin and the KKT table are above. The objective and the dual value are"
    return text, [Formulas([f"${primal}$", f"${dual}$"])]


def _boundary(solved: Solved) -> Part:
    problem, answer = solved.problem, solved.answer
    if (c := problem.c) is not None:
        squares = {
            p: (u * u, 2 * u * v, v * v, 2 * c * u, 2 * c * v)
            for p in answer.alpha
            for u, v in [p.x]
        }
        terms = zip(_signed_sum(answer, squares), ["u²", "uv", "v²", "u", "v"], strict=True)
        text = (
            "Expand each square in $f(x) = Σᵢ αᵢyᵢk(xᵢ, x) + b$. The squares' constant terms "
            "cancel, as $Σᵢ αᵢyᵢ = 0$, which leaves"
        )
        return text, [Formulas([f"$f(x) = {combination([*terms, (answer.b, '')])}$"])]
    z = [answer.f(unit) - answer.b for unit in [(1, 0), (0, 1)]]
    score = combination([*zip(z, "uv", strict=True), (answer.b, "")])
    lines = f"three lines are where $f(x) = {score}$ is 0, 1 and $-1$."
    if problem.A is None:
        return f"The {lines}", []
    first, second = zip(*problem.A, strict=True)
    p, q, r = dot(first, first), dot(first, second), dot(second, second)
    solved_z = [(r * z[0] - q * z[1]) / (p * r - q * q), (p * z[1] - q * z[0]) / (p * r - q * q)]
    return (
        f"Here $z = {vector(z)}$, and $AᵀA$ has the rows ${vector([p, q])}$ and "
        f"${vector([q, r])}$. So $(AᵀA)⁻¹z = {vector(solved_z)}$, and "
        f"$zᵀ(AᵀA)⁻¹z = {number(z[0] * solved_z[0] + z[1] * solved_z[1])}$, which is $‖w‖²$. "
        f"The {lines}"
    ), []


def _w(guess: Guess) -> list[Fraction]:
    return _signed_sum(guess, {p: guess.problem.features(p.x) for p in guess.alpha})


def _signed_sum(guess: Guess, vectors: Mapping[Sample, Sequence[int]]) -> list[Fraction]:
    """Σ αᵢyᵢ vectorᵢ."""
    terms = ([guess.alpha[p] * p.y * entry for entry in row] for p, row in vectors.items())
    return [sum(column, Fraction()) for column in zip(*terms, strict=True)]


def _alpha_sum(problem: Problem, factors: dict[Sample, int]) -> str:
    """Σ yᵢ factorᵢ αᵢ, with the α as unknowns."""
    return combination((p.y * factor, _of(problem, "α", p)) for p, factor in factors.items())


def _multipliers(solved: Solved) -> str:
    found = sorted(item for item in solved.answer.alpha.items() if item[0] != solved.stray)
    *first, last = (f"${_of(solved.problem, 'α', p)} = {number(alpha)}$" for p, alpha in found)
    return f"{', '.join(first)} and {last}"


def _of(problem: Problem, symbol: str, sample: Sample) -> str:
    return pages.indexed(symbol, problem.samples.index(sample))


def _header(problem: Problem, corner: str, samples: Iterable[Sample]) -> list[str]:
    return [corner, *(f"${problem.samples.index(p) + 1}$" for p in samples)]
