"""Numbers as people type them, and as they should be shown."""

import re
import unicodedata
from math import floor, isfinite, log, log10

from bayes_gui.text.errors import InputError
from bayes_gui.text.language import _

NOTHING = "–"
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_PLAIN = re.compile(r"[+-]?(([0-9]+(\.[0-9]*)?|\.[0-9]+)(e[+-]?[0-9]+)?|inf|infinity)")


def plain(text: str) -> str:
    """Full-width characters and typographic signs as their ASCII selves, in lower case."""
    if re.search("[⁰¹²³⁴-⁹]", text):  # Normalising would turn 10³ into 103.
        raise InputError(_("Write powers of ten as 1e3, not as superscripts."))
    text = unicodedata.normalize("NFKC", text).strip().lower()
    return re.sub("[−–]", "-", text).replace("∞", "inf").replace("、", ",")


def parse_number(text: str, decimal: str = ".") -> float:
    """Either decimal mark is understood; `decimal` decides what 1,234 or 1.234 means."""
    typed = plain(text)
    group = "," if decimal == "." else "."
    grouped = rf"[+-]?[1-9][0-9]{{0,2}}([{group} '][0-9]{{3}})+([{decimal}][0-9]*)?"
    if re.fullmatch(grouped, typed):
        typed = re.sub(f"[{group} ']", "", typed)
    typed = typed.replace(",", ".")
    if not _PLAIN.fullmatch(typed):
        if not typed:
            raise InputError(_("Enter a number."))
        raise InputError(_("“{text}” is not a number.").format(text=text.strip()[:40]))
    return float(typed)


def parse_values(text: str, decimal: str | None = None) -> list[float]:
    """Numbers separated by spaces, lines, semicolons or commas."""
    _refuse_a_table(text)
    words = re.sub(r",(?=\s|$)|(?<=\s),", " ", plain(text)).replace(";", " ").split()
    joined = [word for word in words if "," in word]
    if any(word.count(",") > 1 or "." in word or ",-" in word for word in joined):
        for word in joined:
            if re.fullmatch(r"[+-]?[1-9][0-9]{0,2}([,.][0-9]{3})+([.,][0-9]+)?", word) and (
                len(words) > 1 or re.search(",0", word)
            ):
                raise _ambiguous(word)
        words = [part for word in words for part in word.split(",") if part]
    elif joined and decimal != ",":
        like_thousands = all(re.fullmatch(r"[+-]?[1-9]\d{0,2},\d{3}", word) for word in joined)
        mixed = any("." in word for word in words)
        if like_thousands or mixed or (len(words) == 1 and not re.match("[+-]?0,", words[0])):
            raise _ambiguous(joined[0])
    return [parse_number(word.replace(",", ".")) for word in words]


def _refuse_a_table(text: str) -> None:
    """Columns pasted side by side, such as an ID and a value, are not one list."""
    rows = [row for line in text.splitlines() if (row := re.findall(r"[^\s;]+", line))]
    if all(len(row) == 1 and "." in row[0] for row in rows):
        rows = [row[0].strip(",").split(",") for row in rows]
    widths = {len(row) for row in rows}
    if len(rows) < 2 or widths == {1}:
        return
    numbered = all(row[0].rstrip(".,") == str(i) for i, row in enumerate(rows, 1))
    narrow = len(rows) > 2 and widths in ({2}, {3})
    if re.search(r"\S *\t[ \t]*\S", text) or numbered or narrow:
        raise InputError(
            _(
                "This looks like a table of {count} columns. To choose one, open it as a data "
                "file or use Edit > Paste data. If all are values, put them on one line."
            ).format(count=max(widths))
        )


def _ambiguous(word: str) -> InputError:
    return InputError(
        _(
            "“{text}” can be read in two ways. Put spaces between the values, and write "
            "them with a decimal point and no thousands separator."
        ).format(text=word[:40])
    )


def shortest(value: float) -> str:
    """The shortest text that reads back as exactly this number."""
    text = repr(float(value) + 0.0).removesuffix(".0")
    if abs(value) >= 1e6 and float(compact := f"{value:g}") == value:
        text = compact
    return re.sub(r"e\+?(-?)0*", r"e\1", text)


def brief(value: float) -> str:
    """As typed, unless it was a fraction that never ends."""
    return shortest(value if rounded(value, 12) == value else rounded(value, 6))


def rounded(value: float, digits: int = 1) -> float:
    return float(f"{value:.{digits - 1}e}")


def power_of_ten(exponent: int) -> str:
    return "10" + str(exponent).translate(_SUPERSCRIPTS)


def to_precision(value: float | None, uncertainty: float | None) -> str:
    """A value down to the second digit of its uncertainty. No digit is replaced by a zero."""
    if value is None or not isfinite(value):
        return NOTHING
    if not uncertainty or not isfinite(uncertainty):
        return significant(value, 6)
    size = max(abs(value), uncertainty)
    magnitude = floor(log10(size))
    last = max(floor(log10(rounded(uncertainty, 2))) - 1, magnitude - 15)
    if -5 <= magnitude < 15:
        decimals = max(-last, 0)
        return f"{round(value, decimals) + 0.0:,.{decimals}f}".replace("-", "−")
    mantissa = round(value / 10.0**magnitude, magnitude - last) + 0.0
    text = f"{mantissa:.{max(magnitude - last, 0)}f}e{magnitude}"
    return text.replace("-", "−") if mantissa else "0"


def significant(value: float | None, digits: int = 3) -> str:
    if value is None or not isfinite(value):
        return NOTHING
    whole = 10**digits <= abs(rounded(value, digits)) < 1e9
    text = f"{value:,.0f}" if whole else f"{value + 0.0:.{digits}g}"
    return re.sub(r"e\+?(-?)0*", r"e\1", text).replace("-", "−")


def probability(p: float) -> str:
    """Never a bare 0 or 1, which would claim certainty."""
    if p > 0.9999:
        return "> 0.9999"
    return "< 0.0001" if p < 0.0001 else f"{p:.4f}"


def from_log(log_value: float | None) -> str:
    """A positive number, given its natural logarithm, however far past the range of a float."""
    if log_value is None:
        return NOTHING
    decades = log_value / log(10)
    if abs(decades) < 4:
        return significant(10**decades, 4)
    if abs(decades) > 1e6:
        return f"10^{significant(decades)}"
    exponent = floor(decades - log10(0.995))  # So that 9.96 is 1.0 of the next decade.
    return f"{10 ** (decades - exponent):.1f} × {power_of_ten(exponent)}"


def percent(level: float) -> str:
    return f"{100 * level:.10g}%"


def bound(value: float) -> str:
    return shortest(value).replace("inf", "∞")


def with_unit(name: str, unit: str) -> str:
    return f"{name} ({unit})".strip() if unit else name


def out_of_range(low: float, high: float, field: str = "") -> InputError:
    message = _("Must be between {low} and {high}.")
    return InputError(message.format(low=bound(low), high=bound(high)), field)


def unbroken(text: str) -> str:
    """So that no line breaks inside a figure."""
    return re.sub("-(?=[a-z])", "-\u2060", text.replace(" ", "\u00a0"))
