"""What the text in a table means: missing values, failed values, units and summaries."""

import re
import unicodedata
from collections.abc import Callable

from .numerals import tidy

COMMENT = "# "  # The space tells a comment from a sample called #1.

_DATE = r"\d{4}[-/.年]\d\d?([-/.月]\d\d?日?|月)?|\d\d?(?P<mark>[-/.])\d\d?(?P=mark)\d{2,4}"
_TIME = r"\d\d?:\d\d(:\d\d([.,]\d+)?)?|[AP]M"
_SYMBOL = (
    r"(?:[pnµμumcdhkMG]?(?:mol|Hz|Pa|eV|Bq|Gy|Sv|bar|cal|[mgslLAVWJNKMΩ])|[°º] ?[CF]?|[℃%‰]"
    r"|min|h|hr|d|yr|ppm|ppb|dB|rpm|bpm|mmHg|psi|lb|oz|ft|in|deg ?[CF]?|rad|a\.u\.|USD|EUR"
    r"|(?:kilo|milli|centi|micro)?(?:gram|metre|meter|litre|liter|second|volt)s?"
    r"|(?:minute|hour|day|week|year|degree)s?|inch(?:es)?|percent|[秒分円個])"
    r"(?:\^?[-−]?\d|[⁻¹²³]{1,2})?"
)
_UNIT = re.compile(rf"{_SYMBOL}(?: ?[/·* ] ?{_SYMBOL}){{0,3}}")
_BRACKETED = re.compile(r"[(\[（［]([^()\[\]（）［］]*)[)\]）］]$")
_FOREIGN_TOTALS = "summe|gesamt|ergebnis|mittelwert|durchschnitt|moyenne|somme|promedio|総数|∑|計"
# Every total's label holds one of these, which are far quicker to search for.
_TOTAL_STEMS = ("total", "sum", "mean", "average", "avg", "平均", *_FOREIGN_TOTALS.split("|"))


def folded(name: str) -> str:
    """The form in which names are compared: whatever their case, width and spacing."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def _matching(pattern: str, prepared: Callable[[str], str] = tidy) -> Callable[[str], bool]:
    matches = re.compile(pattern, re.DOTALL).fullmatch
    return lambda cell: bool(matches(prepared(cell)))


is_missing = _matching(  # Case matters: Na is sodium.
    r"|NA|na|NaT|\\N|(?i:[<(]?(#?n/a|na(?=>)|n\.a\.|nan|#?null!?|none|missing)[>)]?)"
    r"|[-—―ー.]{1,3}|\*+|[?…]|欠測|欠損"
)
is_attempted_value = _matching(  # It stands where a measurement was meant, as <0.5 and 12..3 do.
    r"[<>≤≥≦≧~≈±=(']{0,2} ?[+-]?[.,]?\d.*|=(?!=).*|ND|nd|不検出|(?i:#[A-Z/0]+[!?]"
    r"|[+-]?(inf|infinity|∞)|true|false|n\.d\.?|bdl|<? ?lo[dq]|trace|err(or)?|fail(ed)?|lost)"
)
is_time = _matching(_TIME)
is_moment = _matching(rf"(({_DATE}|{_TIME})([ T]+|$))+")
is_rule = _matching(r"[-=_*+:| ]{4,}")
is_unit = _matching(f"{_BRACKETED.pattern}|{_UNIT.pattern}", str.strip)
is_qualifier = _matching(  # It stands in brackets after a name, but is no unit.
    r"\d+([-–]\d+)?|n ?=.*|.*: .*|pre|post|before|after|(fe)?males?|control|treated", folded
)
is_corner_label = _matching(  # It usually heads a column of labels, and is seldom one of them.
    r"id|name|sample|subject|group|trial|run|date|time|試料", folded
)
is_group_heading = _matching(
    r"(.*[ _.])?(group|grp|treatment|trt|condition|arm|variant|cohort|gruppe|groupe|grupo)"
    r"|.{0,4}(群|グループ|条件|処理区?)",
    folded,
)
is_total_label = _matching(  # It marks a summary wherever it stands.
    r"(grand |sub-?|sous-|overall )?(totals?|sum|mean|average|avg)\b.{0,30}"
    r"|.{1,30} (total|mean|average)"
    rf"|.{{0,30}}([合小総集]計|平均値?)|(.{{1,30}} |gesamt|zwischen)?({_FOREIGN_TOTALS})",
    lambda cell: folded(cell).rstrip(":=. "),
)
is_statistic_label = _matching(  # It marks a summary at a table's foot. Elsewhere Max is a name.
    r"n|count|median|min(imum)?|max(imum)?|range|var(iance)?|s\.?[de]\.?m?\.?|%? ?(cv|rsd) ?%?"
    r"|(st|std|standard)\.? ?(dev|deviation|err|error)?(\.[sp]?)?|all|overall|iqr|(9\d ?% )?ci"
    r"|mw|ø|stabw|standardabweichung|anzahl|spannweite|moy\.?|écart.type|médiane|étendue"
    r"|x[\u0304\u0305]|x-?bar|σ|標準偏差|標準誤差|中央値|最[大小]値?",
    lambda cell: name_and_unit(folded(cell).rstrip(":= "))[0],
)


def may_hold_total(text: str) -> bool:
    """A quick test for many cells at once."""
    text = text.casefold()
    return any(all(letter in text for letter in stem) and stem in text for stem in _TOTAL_STEMS)


def is_name(cell: str) -> bool:
    return not (is_missing(cell) or is_attempted_value(cell) or is_rule(cell))


def is_comment(first_cell: str) -> bool:
    return first_cell.startswith(COMMENT)


def is_prose(cell: str) -> bool:
    text = tidy(cell)
    return is_rule(text) or text.startswith(("#", "*", "※")) or ":" in text or text.count(" ") > 1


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
    if match := re.fullmatch(rf"(.*)(?:,| /) ({_UNIT.pattern})", heading):
        return match[1], match[2]
    return heading, ""


def shape(label: str) -> str:
    """What labels such as S1 and S27 have in common."""
    return re.sub(r"\d+", "0", label.strip())
