"""Recognises units, so that a row of them is not taken for names or for data."""

import re

_BRACKETED = re.compile(r"[(\[{<].*[)\]}>]")
_UNIT = (
    r"(?:[kMGmcdhnpuµμ]?(?:m|g|s|A|K|N|Pa|J|W|Wh|V|Hz|T|F|S|[lL]|mol|bar|eV|[Oo]hm|Ω|Nm|B|rad)"
    r"|(?i:deg(?:rees?)? ?[CFK]?|sec(?:ond)?s?|min(?:ute)?s?|h|hrs?|hours?|days?|years?|yr|rpm"
    r"|ppm|ppb|psi[ag]?|atm|torr|in|ft|lbf?s?|mph|kph|knots?|met(?:er|re)s?|kelvin|celsius|volts?|amps?"
    r"|percent|pct|counts?|units?|none|a\.?u\.?|usd|eur)|°\w?|C|[%$€£1]|-+)"
    r"(?:\^?-?\d|[²³])?"
)
_UNITS = re.compile(rf"{_UNIT}(?:[ /*.·-]{_UNIT})*|{_UNIT}/\w+|\w+/{_UNIT}")


def is_unit(text: str) -> bool:
    return bool(_UNITS.fullmatch(text.strip()))


def unit_share(cells: list[str]) -> float:
    """The share of cells that look like units, where brackets count twice."""
    scores = [
        2 if _BRACKETED.fullmatch(cell) else bool(_UNITS.fullmatch(cell)) for cell in cells if cell
    ]
    return sum(scores) / max(len(scores), 1)
