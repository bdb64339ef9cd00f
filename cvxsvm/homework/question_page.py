"""The words of a sheet. It is written from the problem alone, so it cannot hold the answer."""

from cvxsvm.homework.pages import Block, Formulas, Heading, Table, vector
from cvxsvm.homework.problems import Problem


def question_page(problem: Problem) -> list[Block]:
    parts = lettered(_parts(problem))
    return [
        Heading(_title(problem)),
        *data(problem),
        *_model(problem),
        *_conditions(problem),
        Heading("Questions"),
        "Work by hand, and give exact fractions.",
        *parts,
    ]


def lettered(parts: list[str]) -> list[str]:
    return [f"({letter}) {part}" for letter, part in zip("abcdefgh", parts, strict=False)]


def data(problem: Problem) -> list[Block]:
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


def phi(problem: Problem, x: str) -> str:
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
        f"A classifier gives $x$ the score $f(x) = wᵀ{phi(problem, 'x')} + b$, and predicts its "
        "sign. The support vector machine chooses the vector $w$ and the number $b$ that solve"
    )
    if problem.C is None:
        return [text, Formulas(["$min ½‖w‖²$ subject to $yᵢf(xᵢ) ≥ 1$ for every $i$."])]
    return [
        text,
        Formulas(
            ["$min ½‖w‖² + C Σᵢ ξᵢ$ subject to $yᵢf(xᵢ) ≥ 1 − ξᵢ$ and $ξᵢ ≥ 0$ for every $i$."]
        ),
        f"The slack $ξᵢ$ is how far $yᵢf(xᵢ)$ falls short of 1. Its price is $C = {problem.C}$.",
    ]


def _conditions(problem: Problem) -> list[Block]:
    lines = [f"$w = Σᵢ αᵢyᵢ{phi(problem, 'xᵢ')}$ and $Σᵢ αᵢyᵢ = 0$;"]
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
