"""A table of verdicts with notes below it, for a terminal or a notebook."""

import html
import textwrap

from cvxsvm._base.text import visible

_WIDTH = 80


def as_text(cells: list[list[str]], notes: list[str]) -> str:
    """The first row is the head. A note of several lines is left as it is."""
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    rows = [cells[0], ["─" * width for width in widths], *cells[1:]]
    lines = ["   ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
    lines += [n if "\n" in n else textwrap.fill(n, _WIDTH, subsequent_indent="  ") for n in notes]
    return visible("\n".join(lines), keep="\n")


def as_html(cells: list[list[str]], notes: list[str]) -> str:
    def line(row: list[str], tag: str) -> str:
        styled = (f'<{tag} style="text-align:left">{html.escape(cell)}</{tag}>' for cell in row)
        return f"<tr>{''.join(styled)}</tr>"

    def block(note: str) -> str:
        tag = "pre" if "\n" in note else "div"
        return f"<{tag}>{html.escape(note)}</{tag}>"

    return (
        f'<div class="tex2jax_ignore mathjax_ignore"><table><thead>{line(cells[0], "th")}</thead>'
        f"<tbody>{''.join(line(row, 'td') for row in cells[1:])}</tbody></table>"
        f"{''.join(map(block, notes))}</div>"
    )
