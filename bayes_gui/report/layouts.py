"""A table of text, laid out for a terminal, Markdown, a notebook or LaTeX."""

import html
import re
import unicodedata
from collections.abc import Callable, Iterable
from functools import cache
from typing import cast

Table = list[list[str]]


def as_text(rows: Table) -> str:
    """For a terminal: one case as a list, and several in blocks that fit 100 columns."""
    if len(rows) == 2:
        return _aligned([list(pair) for pair in zip(*rows, strict=True)], right=False)
    labels, *columns = zip(*rows, strict=True)
    blocks = [[labels]]
    for column in columns:
        if sum(max(map(_width, each)) + 2 for each in [*blocks[-1], column]) > 100:
            blocks.append([labels])
        blocks[-1].append(column)
    return "\n\n".join(_aligned([list(r) for r in zip(*b, strict=True)], True) for b in blocks)


def _aligned(rows: Table, right: bool) -> str:
    widths = [max(map(_width, column)) for column in zip(*rows, strict=True)]

    def padded(i: int, cell: str) -> str:
        space = " " * (widths[i] - _width(cell))
        return space + cell if right and i else cell + space

    return "\n".join("  ".join(map(padded, range(len(row)), row)).rstrip() for row in rows)


def _width(text: str) -> int:
    return sum(1 + (unicodedata.east_asian_width(letter) in "WF") for letter in text)


def as_markdown(rows: Table) -> str:
    head, *body = ([re.sub(r"([\\`*_\[\]<>|&~$#!])", r"\\\1", c) for c in row] for row in rows)
    rule = [":--", *["--:"] * (len(head) - 1)]
    return "".join(f"| {' | '.join(row)} |\n" for row in (head, rule, *body))


def as_html(rows: Table, remarks: Iterable[str]) -> str:
    """One case as a list, as in a terminal. The classes keep a notebook from reading $ as TeX."""

    def line(row: Iterable[str], tag: str) -> str:
        first, *others = map(html.escape, row)
        cells = "".join(f"<{tag}>{cell}</{tag}>" for cell in others)
        return f'<tr><th style="text-align: left">{first}</th>{cells}</tr>'

    head, *body = zip(*rows, strict=True) if len(rows) == 2 else rows
    return (
        '<div class="tex2jax_ignore mathjax_ignore"><table style="white-space: nowrap">'
        f"<thead>{line(head, 'th')}</thead>"
        f"<tbody>{''.join(line(row, 'td') for row in body)}</tbody></table>"
        f"{''.join(f'<p>{html.escape(remark)}</p>' for remark in remarks)}</div>"
    )


def as_latex(rows: Table) -> str:
    head, *body = (" & ".join(map(_latex_encoder(), row)) + r" \\" for row in rows)
    begin = rf"\begin{{tabular}}{{l{'r' * (len(rows[0]) - 1)}}}"
    return "\n".join([begin, r"\hline", head, r"\hline", *body, r"\hline", r"\end{tabular}", ""])


@cache
def _latex_encoder() -> Callable[[str], str]:
    """What has no LaTeX name, such as Japanese, is kept for an engine that can set it."""
    from pylatexenc import latexencode

    def script(sign: str) -> Callable[[re.Match[str]], str]:
        return lambda run: f"${sign}{{{unicodedata.normalize('NFKC', run[0]).replace('−', '-')}}}$"

    def delimited(latex: str) -> str:
        if maths := re.fullmatch(r"\\ensuremath\{(.*)\}", latex):
            return f"${maths[1]}$"
        return latex + "{}" if re.search(r"\\[a-zA-Z]+$", latex) else latex

    ours = {
        "[⁺⁻⁰¹²³⁴-⁹]+": script("^"),  # A run of them is one exponent.
        "[₊₋₀-₉]+": script("_"),
        "([a-zA-Z])\u0304": r"$\\bar{\1}$",
        "([a-zA-Z])\u0302": r"$\\hat{\1}$",
        r"[][*]": r"{\g<0>}",  # At the start of a row, they would belong to the \\ before it.
        r"\|": "$|$",
    }
    rules = [(re.compile(pattern), latex) for pattern, latex in ours.items()]
    encoder = latexencode.UnicodeToLatexEncoder(
        conversion_rules=[
            latexencode.UnicodeToLatexConversionRule(latexencode.RULE_REGEX, rules),
            "defaults",
        ],
        replacement_latex_protection=delimited,
        unknown_char_warning=False,
    )
    return cast(Callable[[str], str], encoder.unicode_to_latex)
