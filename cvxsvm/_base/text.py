"""Text, made fit to print: users' control characters, and symbols in a stream or in LaTeX."""

import re
import sys
import unicodedata

# A ~ becomes a space if it would otherwise join two words.
_SPELLINGS = (
    {"−": "-", "–": "-", "─": "-", "‖": "||", "∣": "|", "′": "'", "…": "...", "\xa0": " "}
    | {"≤": "<=", "≥": ">=", "≈": "about", "∈": "in", "±": "+/-", "×": "x", "·": "*"}
    | {"Σ": "~sum~", "√": "~sqrt~", "∞": "~inf~", "½": "(1/2)", "⊥": "_perp~", "†": "^+"}
    | {"ᵀ": "^T~", "²": "^2~", "⁻¹": "^-1~"}
)
# The other Greek letters are commands of their own names.
_LATEX = (
    {"Σ": r"\sum ", "‖": r"\Vert ", "∣": r"\vert ", "≤": r"\le ", "≥": r"\ge ", "≈": r"\approx "}
    | {"∈": r"\in ", "∞": r"\infty ", "·": r"\cdot ", "½": r"\frac{1}{2}", "−": "-", "′": "'"}
    | {"†": r"^\dagger ", "⊥": r"_\perp ", "ε": r"\varepsilon ", "φ": r"\varphi "}
)


def visible(text: str, *, keep: str = "") -> str:
    """The text with each control character spelled out, unless it is one to keep."""
    if text.replace(keep, "").isprintable():
        return text
    return "".join(c if c.isprintable() or c == keep else ascii(c)[1:-1] for c in text)


def counted(count: int, noun: str = "row") -> str:
    """As in 1 row, or 2 rows."""
    return f"{count} {noun}{'' if count == 1 else 's'}"


def legible(text: str) -> str:
    """The text with each symbol spelled out that standard output cannot encode, as α is alpha."""
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"

    def spelled(match: re.Match[str]) -> str:
        symbol = match[0]
        if symbol.encode(encoding, "ignore").decode(encoding) == symbol:
            return symbol
        before, after = text[match.start() - 1 : match.start()], text[match.end() : match.end() + 1]
        word = re.sub("^~", " " * (before.isascii() and before.isalnum()), _spelling(symbol))
        return word.replace("~", " " * bool(re.match("[0-9A-Za-zΑ-ω]", after)))

    return re.sub(r"⁻¹|[^\x00-\x7f]", spelled, text)


def _spelling(symbol: str) -> str:
    if symbol in _SPELLINGS:
        return _SPELLINGS[symbol]
    name = unicodedata.name(symbol, "").replace("LAMDA", "LAMBDA")
    plain = unicodedata.normalize("NFKC", symbol)
    if greek := re.fullmatch(r"GREEK (SMALL|CAPITAL) LETTER (\w+)", name):
        return f"~{greek[2].lower() if symbol.islower() else greek[2].title()}~"
    return f"_{plain}~" if "SUBSCRIPT" in name and plain.isascii() else ascii(symbol)[1:-1]


def latex(formula: str) -> str:
    """A formula in Unicode, as LaTeX that needs no package."""

    def script(mark: str, run: re.Match[str]) -> str:
        letters = unicodedata.normalize("NFKC", run[0]).replace("T", r"\top")
        return f"{mark}{{{letters}}}"

    formula = re.sub(r"[₀-₉ᵢⱼₖ]+|(?<=‖)∞", lambda run: script("_", run), formula)
    formula = re.sub(r"[ᵀ²⁻¹]+", lambda run: script("^", run), formula)
    formula = re.sub(r"(?<=\d)e([-+]\d+)", lambda e: rf"\cdot 10^{{{int(e[1])}}}", formula)
    formula = re.sub(r"\b(\d{1,20})/(\d{1,20})\b", r"\\frac{\1}{\2}", formula)
    formula = re.sub(r"√\((.*?)\)", r"\\sqrt{\1}", formula)
    formula = re.sub(r"\b(min|max)(?![a-z])", r"\\\1", formula).translate(str.maketrans(_LATEX))
    return re.sub("[Α-ω]", lambda letter: rf"\{_spelling(letter[0]).strip('~')} ", formula)


class Printable:
    """``print`` shows the ``repr``, even in a pipe on Windows, whose encoding has no α or −."""

    def __str__(self) -> str:
        return legible(repr(self))
