"""A table of text, laid out for a terminal, Markdown or LaTeX."""

import re
import unicodedata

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


_LATEX = str.maketrans(
    {
        **{sign: f"\\{sign}" for sign in "&%$#_{}"},
        **{sign: f"${sign}$" for sign in "<>|"},
        **{"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"},
        **{"−": "$-$", "±": r"$\pm$", "×": r"$\times$", "·": r"$\cdot$", "∞": r"$\infty$"},
        **{
            "μ": r"$\mu$",
            "σ": r"$\sigma$",
            "λ": r"$\lambda$",
            "δ": r"$\delta$",
            "Δ": r"$\Delta$",
            "χ": r"$\chi$",
            "₁": "$_1$",
            "₀": "$_0$",
            "–": "--",
            "[": "{[}",
            "]": "{]}",
            "*": "{*}",
        },
    }
)


def as_latex(rows: Table) -> str:
    def escaped(cell: str) -> str:
        return re.sub(
            "[⁻⁰¹²³⁴-⁹]+",
            lambda power: f"$^{{{unicodedata.normalize('NFKC', power[0]).replace('−', '-')}}}$",
            cell.translate(_LATEX).replace("$_1$$_0$", "$_{10}$"),
        )

    head, *body = (" & ".join(map(escaped, row)) + r" \\" for row in rows)
    begin = rf"\begin{{tabular}}{{l{'r' * (len(rows[0]) - 1)}}}"
    return "\n".join([begin, r"\hline", head, r"\hline", *body, r"\hline", r"\end{tabular}", ""])
