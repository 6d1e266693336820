"""What the text in a table means: missing values, failed values, units and summaries."""

import re
import unicodedata

from .numerals import tidy

COMMENT = "# "

# Case matters: Na is sodium.
_MISSING = re.compile(
    r"|NA|na|NaT|\\N|(?i:[<(]?(#?n/a|na(?=>)|n\.a\.|nan|#?null!?|none|missing)[>)]?)"
    r"|[-—―ー.]{1,3}|\*+|[?…]|欠測|欠損"
)
_FAILED = re.compile(
    r"#[A-Z/0]+[!?]|[+-]?(inf|infinity|∞)|true|false|(?-i:ND|nd)|n\.d\.?|bdl|<? ?lo[dq]|trace"
    r"|err(or)?|fail(ed)?|lost|不検出|=(?!=).*",
    re.IGNORECASE,
)
_STARTS_AS_NUMBER = re.compile(r"[<>≤≥≦≧~≈±=(']{0,2} ?[+-]?[.,]?\d")
_DATE = re.compile(r"\d{4}([-/.年])\d\d?([-/.月]\d\d?日?|月)?|\d\d?([-/.])\d\d?\3\d{2,4}")
_TIME = re.compile(r"\d\d?:\d\d(:\d\d([.,]\d+)?)?|[AP]M")
_RULE = re.compile(r"[-=_*+:| ]{4,}")

_SYMBOL = (
    r"(?:[pnµμumcdhkMG]?(?:mol|Hz|Pa|eV|Bq|Gy|Sv|bar|cal|[mgslLAVWJNKMΩ])|[°º] ?[CF]?|[℃%‰]"
    r"|min|h|hr|d|yr|ppm|ppb|dB|rpm|bpm|mmHg|psi|lb|oz|ft|in|deg ?[CF]?|rad|a\.u\.|USD|EUR"
    r"|(?:kilo|milli|centi|micro)?(?:gram|metre|meter|litre|liter|second|volt)s?"
    r"|(?:minute|hour|day|week|year|degree)s?|inch(?:es)?|percent|[秒分円個])"
    r"(?:\^?[-−]?\d|[⁻¹²³]{1,2})?"
)
_UNIT = re.compile(rf"{_SYMBOL}(?: ?[/·* ] ?{_SYMBOL}){{0,3}}")
_BRACKETED = re.compile(r"[(\[（［]([^()\[\]（）［］]*)[)\]）］]$")

_CORNER = re.compile(r"id|name|sample|subject|group|trial|run|date|time|試料")
_GROUP = re.compile(
    r"(.*[ _.])?(group|grp|treatment|trt|condition|arm|variant|cohort|gruppe|groupe|grupo)"
    r"|.{0,4}(群|グループ|条件|処理区?)"
)
_LONE_TOTALS = "summe|gesamt|mittelwert|durchschnitt|moyenne|somme|promedio|∑|計"
_TOTAL = re.compile(
    r"(grand |sub-?|overall )?(totals?|sum|mean|average|avg)\b.{0,30}|.{1,30} (total|mean|average)"
    r"|.{0,8}(合計|小計|総計|平均値?)|" + _LONE_TOTALS
)
# Every match of _TOTAL holds one of these, which are far quicker to search for.
_TOTAL_STEMS = ("total", "sum", "mean", "average", "avg", "平均", *_LONE_TOTALS.split("|"))
_STATISTIC = re.compile(
    r"n|count|median|min(imum)?|max(imum)?|range|var(iance)?|s\.?[de]\.?m?\.?|%? ?(cv|rsd) ?%?"
    r"|(st|std|standard)\.? ?(dev|deviation|err|error)?(\.[sp]?)?|all|overall|iqr|(9\d ?% )?ci"
    r"|x[\u0304\u0305]|x-?bar|σ|標準偏差|標準誤差|中央値|最[大小]値?"
)


def is_missing(cell: str) -> bool:
    return bool(_MISSING.fullmatch(tidy(cell)))


def is_attempted_value(cell: str) -> bool:
    """Whether text stands where a measurement was meant, as <0.5, 12..3 and #DIV/0! do."""
    text = tidy(cell)
    return bool(_STARTS_AS_NUMBER.match(text) or _FAILED.fullmatch(text))


def is_name(cell: str) -> bool:
    return not (is_missing(cell) or is_attempted_value(cell) or is_rule(cell))


def is_moment(cell: str) -> bool:
    """Whether the cell is a date, a time, or both."""
    parts = tidy(cell).replace("T", " ").split()
    return bool(parts) and all(_DATE.fullmatch(part) or is_time(part) for part in parts)


def is_time(cell: str) -> bool:
    return bool(_TIME.fullmatch(cell))


def is_rule(cell: str) -> bool:
    return bool(_RULE.fullmatch(cell.strip()))


def is_comment(first_cell: str) -> bool:
    """The space tells a comment from a sample called #1."""
    return first_cell.startswith(COMMENT)


def is_prose(cell: str) -> bool:
    text = tidy(cell)
    return is_rule(text) or text.startswith(("#", "*", "※")) or ":" in text or text.count(" ") > 1


def is_unit(cell: str) -> bool:
    return bool(_BRACKETED.match(cell.strip()) or _UNIT.fullmatch(cell.strip()))


def bare_unit(cell: str) -> str:
    match = _BRACKETED.match(cell.strip())
    unit = (match[1] if match else cell).strip()
    return "" if is_missing(unit) else unit


def name_and_unit(heading: str) -> tuple[str, str]:
    """Split "Mass (g)", "Mass [g]", "Mass, g" or "Mass / g"."""
    heading = " ".join(heading.split())
    if (match := _BRACKETED.search(heading)) and match.start():
        name, unit = heading[: match.start()], match[1].strip()
        # log(x) is one name.
        if name.endswith(" ") or not heading.isascii() or _UNIT.fullmatch(unit):
            return name.strip(), unit
    for separator in (", ", " / "):
        name, found, unit = heading.rpartition(separator)
        if found and _UNIT.fullmatch(unit):
            return name, unit
    return heading, ""


def is_corner_label(cell: str) -> bool:
    """Whether the word usually heads a column of labels, and is seldom one of them."""
    return bool(_CORNER.fullmatch(folded(cell)))


def is_group_heading(cell: str) -> bool:
    return bool(_GROUP.fullmatch(folded(cell)))


def shape(label: str) -> str:
    """What labels such as S1 and S27 have in common."""
    return re.sub(r"\d+", "0", label.strip())


def is_total_label(cell: str) -> bool:
    """Whether the label marks a summary wherever it stands."""
    return bool(_TOTAL.fullmatch(folded(cell).rstrip(":=. ")))


def may_hold_total(text: str) -> bool:
    """A quick test for a whole block of rows."""
    text = text.casefold()
    return any(all(letter in text for letter in stem) and stem in text for stem in _TOTAL_STEMS)


def is_statistic_label(cell: str) -> bool:
    """Whether the label marks a summary at the foot of a table. Elsewhere Max is a name."""
    return bool(_STATISTIC.fullmatch(name_and_unit(folded(cell).rstrip(":= "))[0]))


def folded(name: str) -> str:
    """The form in which names are compared: whatever their case, width and spacing."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())
