"""Finds, in a table's first rows, where the data start and which row names the columns."""

import itertools
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from uat._cli.messages import DataError, quoted
from uat._cli.table.blocks import Row
from uat._cli.table.cells import is_missing, is_number, is_word, known_fault, rough_values
from uat._cli.table.rows import COMMENT
from uat._cli.table.splitting import open_brackets, split_outside_brackets
from uat._convert.text import counted

_MOST_HEADER_ROWS = 4  # data loggers write a source, names, units and a kind of average
_CLEAR_LEAD = 0.3  # in `_merit`, for one of several header rows to be taken as the names
_FEW_ROWS_MARGIN = 50  # over their count: how many spans off a first row must lie to be suspect

_BRACKETED = re.compile(r"[(\[{<].*[)\]}>]")
_NAME_AND_UNIT = re.compile(r"\S+(?:\s+[(\[][^)\]]*[)\]])?")
_UNIT = (
    r"(?:[kMGmcdhnpuµμ]?(?:m|g|s|A|K|N|Pa|J|W|Wh|V|Hz|T|F|S|[lL]|mol|bar|eV|[Oo]hm|Ω|Nm|B|rad)"
    r"|(?i:deg(?:rees?)? ?[CFK]?|sec(?:ond)?s?|min(?:ute)?s?|h|hrs?|hours?|days?|years?|yr|rpm"
    r"|ppm|ppb|psi[ag]?|atm|torr|in|ft|lbf?s?|mph|kph|knots?|met(?:er|re)s?|kelvin|celsius|volts?|amps?"
    r"|percent|pct|counts?|units?|none|a\.?u\.?|usd|eur)|°\w?|C|[%$€£1]|-+)"
    r"(?:\^?-?\d|[²³])?"
)
_UNITS = re.compile(rf"{_UNIT}(?:[ /*.·-]{_UNIT})*|{_UNIT}/\w+|\w+/{_UNIT}")


class Shape(NamedTuple):
    """What most rows of data look like."""

    length: int
    numeric: frozenset[int]  # the columns that hold mostly numbers
    filled: int  # the length without the last columns that are always empty

    def numbers(self, cells: list[str]) -> list[str]:
        return [cell for cell in self.in_numeric(cells) if is_number(cell)]

    def is_data(self, cells: list[str]) -> bool:
        return (
            len(cells) > max(self.numeric, default=0)
            and not any(map(is_number, cells[self.length :]))
            and bool(self.numbers(cells))
            and not any(map(is_word, self.in_numeric(cells)))
        )

    def is_heading(self, cells: list[str]) -> bool:
        """Whether there are words, and no numbers, where data have numbers. A unit may be 1."""
        if numbers := self.numbers(cells):
            is_units = _unit_share(cells) >= 1 and any(re.search("[a-zA-Z]", c) for c in cells)
            return is_units and set(numbers) == {"1"}
        is_blank = all(map(is_missing, self.in_numeric(cells)))
        return not is_blank or len(cells) <= min(self.numeric, default=0)

    def in_numeric(self, cells: list[str]) -> list[str]:
        return [cell for column, cell in enumerate(cells) if column in self.numeric]


class Layout(NamedTuple):
    shape: Shape
    first_line: int  # of the data
    header: Row | None = None


def find_layout(
    head: list[Row], rows: list[Row], header: bool | None, delimiter: str | None
) -> Layout:
    """`head` is `rows` with the comments. `header` is the user's word on the first row."""
    shape = _find_shape(rows[1:] if header else rows)
    if header is False:
        return Layout(shape, head[0].line)
    if header:
        below = list(itertools.takewhile(lambda row: shape.is_heading(row.cells), rows[1:]))
        names = _as_names(rows[0], shape, delimiter) or rows[0]
        return Layout(shape, [rows[0], *below[: _MOST_HEADER_ROWS - 1]][-1].line + 1, names)

    first = next((index for index, row in enumerate(rows) if shape.is_data(row.cells)), None)
    start = first = len(rows) - 1 if first is None else first
    while start and not shape.is_heading(rows[start - 1].cells):
        start -= 1  # a damaged row is still data
    if names_row := _choose_names(rows[:start], shape, delimiter):
        below = [row for row in rows[:start] if row.line > names_row.line]
        # Words under the names are a failed first row, unless some are units.
        has_units = any(_unit_share(shape.in_numeric(row.cells)) for row in below)
        first_line = (below[-1] if has_units else names_row).line + 1
        # Above a row of units, names such as "% load" may pass for a comment. T,m1,m2 are names.
        if _unit_share(names_row.cells) >= 1 and not all(map(str.isalnum, names_row.cells)):
            names_row = _commented_names(head, names_row, shape, delimiter) or names_row
        return Layout(shape, first_line, names_row)
    if first and first == start:
        below_title = head[head.index(rows[first - 1]) + 1 :]
        if names_row := _commented_names(below_title, rows[first], shape, delimiter):
            return Layout(shape, names_row.line + 1, names_row)
    if first:
        raise _unexplained(rows[first - 1], shape, is_top=first == 1)
    if _may_be_names(rows, shape):
        raise _unexplained(rows[0], shape, is_top=True)
    return Layout(shape, head[0].line, _commented_names(head, rows[0], shape, delimiter))


def layout_without_numbers(rows: list[Row], header: bool | None, names: Sequence[str]) -> Layout:
    """For rows of labels and gaps. The header is the row with these names, or else the first."""
    wanted = {name.casefold() for name in names}
    top = next((row for row in rows if wanted <= set(map(str.casefold, row.cells))), rows[0])
    shape = Shape(len(top.cells), frozenset(), len(top.cells))
    if header or (header is None and names):
        return Layout(shape, top.line + 1, top)
    return Layout(shape, rows[0].line)


def is_unit(text: str) -> bool:
    return bool(_UNITS.fullmatch(text.strip()))


def require_a_column_for_each_name(header: Row, rows: list[Row]) -> None:
    """Rows may leave out their last cells, but if all do, the names may be split wrongly."""
    names, cells = _filled(header.cells), max((len(row.cells) for row in rows), default=0)
    if rows and names > cells:
        raise DataError(
            f"line {header.line} has {counted(names, 'name')}, but the rows below have "
            f"{counted(cells, 'cell')}. Put quotes around any name that holds the delimiter, or "
            f"add --skip {rows[0].line - 1} to go without names"
        )
    # XFLR5 rules off fewer names than it has columns, and their words happen to be as many.
    ruled = _over_rules(header)
    if rows and 1 < len(set(ruled)) == len(ruled) < names > len(set(header.cells)):
        raise DataError(
            f"line {header.line} has {counted(len(ruled), 'name')} above its ruled line, but the "
            f"rows below have {counted(cells, 'cell')}. Add --skip {rows[0].line - 1} to go "
            "without names"
        )
    # A spreadsheet that split such names has also padded the rows, so that the counts agree.
    opened = [name for name in header.cells if open_brackets(name) > 0]
    is_split = opened and any(open_brackets(name) < 0 for name in header.cells)
    filled = {column for row in rows for column, cell in enumerate(row.cells) if cell}
    if is_split and rows and len(filled) < sum(map(bool, header.cells)):
        raise DataError(
            f"line {header.line} has {counted(names, 'name')} for {counted(len(filled), 'column')} "
            f"of data, and {quoted(opened[0])} looks like part of one. Join its parts, or add "
            f"--skip {rows[0].line - 1} to go without names"
        )


def _filled(cells: Iterable[object]) -> int:
    """The length without the empty cells at the end."""
    return max((count for count, cell in enumerate(cells, 1) if cell), default=0)


def _find_shape(rows: list[Row]) -> Shape:
    data = [row.cells for row in rows if any(map(is_number, row.cells))]
    if not data:
        for row in rows:
            if fault := next(filter(None, map(known_fault, row.cells)), None):
                raise DataError(f"found no rows of numbers; in a cell on line {row.line}, {fault}")
        example = f"; line {rows[-1].line} reads {_shown(rows[-1])}" if rows else ""
        advice = ". If that is data, check --delimiter; if they start lower down, use --skip"
        raise DataError(f"found no rows of numbers{example}{advice * (len(rows) > 1)}")
    # Ties go to the later rows, which are the more likely to be data.
    length = Counter(len(cells) for cells in reversed(data)).most_common(1)[0][0]
    columns = list(zip(*(cells for cells in data if len(cells) == length), strict=True))
    counts = [(sum(map(is_number, cells)), sum(map(is_word, cells))) for cells in columns]
    # In a tiny table, one word may be a name in a header that has a number too.
    numeric = [
        column
        for column, (numbers, words) in enumerate(counts)
        if numbers > words or (numbers == 1 and len(columns[0]) == 2)
    ]
    return Shape(
        length, frozenset(numeric or [counts.index(max(counts))]), _filled(map(any, columns))
    )


def _choose_names(above: list[Row], shape: Shape, delimiter: str | None) -> Row | None:
    """Tells the names from a title, group names or units next to them."""
    candidates: list[Row] = []
    for row in reversed(above[-_MOST_HEADER_ROWS:]):
        is_apart = bool(candidates) and row.next_line < candidates[-1].line
        if not shape.is_heading(row.cells) or (is_apart and _unit_share(candidates[-1].cells) < 1):
            break
        if (names := _as_names(row, shape, delimiter)) and shape.is_heading(names.cells):
            candidates.append(names)
        elif len(row.cells) > shape.length and _unit_share(row.cells) < 1:
            break  # prose
    candidates.sort(key=lambda row: -_merit(row, shape))
    if len(candidates) > 1:
        best, second = candidates[:2]
        if _merit(best, shape) - _merit(second, shape) < _CLEAR_LEAD:
            upper, lower = sorted((best, second))
            raise DataError(
                f"lines {upper.line} and {lower.line} could both name the columns. Add "
                f"{_header_flags(upper)} for {_shown(upper)}, or "
                f"{_header_flags(lower)} for {_shown(lower)}"
            )
    return candidates[0] if candidates else None


def _as_names(row: Row, shape: Shape, delimiter: str | None) -> Row | None:
    """The row with a cell for each column, if it can be read so."""
    readings = [row.cells]
    if row.text.startswith('"') and len(row.cells) == shape.length - 1 > 1:
        readings.append(["", *row.cells])  # R gives its column of row names no heading
    if delimiter == " ":
        text = row.text.strip()
        readings += [re.split(r"\s{2,}|\t", text), _NAME_AND_UNIT.findall(text), _over_rules(row)]
    elif delimiter:
        unsplit = split_outside_brackets(row.text, delimiter)
        if shape.filled <= len(unsplit) < len(row.cells):
            readings.insert(0, unsplit)
    for cells in readings:
        fits = len(cells) == shape.length if delimiter == " " else len(cells) > max(shape.numeric)
        if fits:
            # The first column may be an index, which needs no name.
            named = [bool(cells[column]) for column in shape.numeric - {0} or {0}]
            if all(named) or 2 * sum(map(bool, cells)) > len(shape.numeric) > 2:
                return row._replace(cells=cells)
    return None


def _over_rules(row: Row) -> list[str]:
    """Gives each word to the nearest of the dashes ruled under the row, as in an XFOIL polar."""
    rules = [rule.span() for rule in re.finditer(r"\S+", row.rule.expandtabs())]
    names = [list[str]() for _ in rules]
    for word in re.finditer(r"\S+", row.text.expandtabs()) if rules else ():
        overlaps = [min(end, word.end()) - max(start, word.start()) for start, end in rules]
        names[overlaps.index(max(overlaps))].append(word[0])
    return list(map(" ".join, names))


def _merit(row: Row, shape: Shape) -> float:
    """Names are all there, all different, as many as the columns, and unlike units or prose."""
    cells = [row.cells[column] for column in shape.numeric]
    is_complete = len(set(cells) - {""}) == len(cells)
    is_prose = ", " in row.text and not row.text.startswith('"')
    return (is_complete + (len(row.cells) == shape.length) - is_prose) / 2 - _unit_share(cells)


def _unit_share(cells: list[str]) -> float:
    """The share of cells that look like units, where brackets count twice."""
    scores = [
        2 if _BRACKETED.fullmatch(cell) else bool(_UNITS.fullmatch(cell)) for cell in cells if cell
    ]
    return sum(scores) / max(len(scores), 1)


def _commented_names(
    head: list[Row], first: Row, shape: Shape, delimiter: str | None
) -> Row | None:
    """Names in a comment just above the data, as NumPy and many simulators write them."""
    comments = []
    for line, cells, text, _ in head[: head.index(first)][-2:]:
        if not COMMENT.match(cells[0]):
            continue
        if delimiter == " " or not re.match(r"[%@]\w", cells[0]):  # %RH is a name as it stands
            cells = [COMMENT.sub("", cells[0], count=1).strip(), *cells[1:]]
        if delimiter == " ":
            cells = [cell for cell in cells if cell]
        comments.append(Row(line, cells, COMMENT.sub("", text, count=1)))
    if comments and _unit_share(comments[-1].cells) < 1:
        comments = comments[-1:]
    for row in comments:
        names = _as_names(row, shape, delimiter) if shape.is_heading(row.cells) else None
        if names and len(names.cells) == shape.length > 1:
            return names
    return None


def _may_be_names(rows: list[Row], shape: Shape) -> bool:
    """Whether a first row of numbers is like 0, 1, 2 or 400, 450, 500, and unlike the rest."""
    top, *rest = (shape.numbers(row.cells) for row in rows)
    if rest and rows[0].text.endswith('"') and '"' not in rows[1].text:
        return all(f'"{cell}"' in rows[0].text for cell in top)
    below = [cells[-len(top) :] for cells in rest if len(cells) >= len(top)]
    if len(top) < 2 or len(below) < 2:
        return False
    first, others = rough_values(top), np.array([rough_values(cells) for cells in below])
    with np.errstate(all="ignore"):
        steps = np.diff(first)
        spans = np.ptp(others, axis=0) * max(2, _FEW_ROWS_MARGIN / len(below))
        is_far = (abs(first - np.median(others, axis=0)) > spans).all()
        are_all_even = not np.ptp(np.diff(others), axis=1).any()
    if not ((steps > 0).all() or (steps < 0).all()):
        return False
    if is_far or not all(map(str.isdecimal, top)) or steps[0] < 0:
        return bool(is_far)
    if list(first) == list(range(len(top))):  # as pandas names columns
        return not (are_all_even and all(cell.isdecimal() for cells in below for cell in cells))
    is_even = np.ptp(steps) == 0 and (len(top) > 2 or steps[0] == 1)
    has_fractions = (others != np.round(others)).any(axis=0)
    return bool(has_fractions.mean() > 0.5 and (is_even or len(top) > 4))


def _unexplained(row: Row, shape: Shape, is_top: bool) -> DataError:
    start = f"line {row.line} reads {_shown(row)}"
    if len(row.cells) != shape.length:
        return DataError(
            f"{start}: {counted(len(row.cells), 'cell')}, where the rows below have "
            f"{shape.length}. To start below it, with no names, add --skip {row.line} "
            "(or, if the cells are split wrongly, set --delimiter or --decimal)"
        )
    if not shape.numbers(row.cells):
        return DataError(f"{start}, which names too few columns. Add --skip {row.line}")
    skip = "" if is_top else f"--skip {row.line - 1} "
    return DataError(
        f"{start}, which could be names or data. Add {skip}--header if it names the columns, "
        f"{skip}--no-header if it is data, or --skip {row.line} if it is neither"
    )


def _header_flags(row: Row) -> str:
    return f"--skip {row.line - 1} --header" if row.line > 1 else "--header"


def _shown(row: Row) -> str:
    return quoted(" ".join(row.text.split()) or ", ".join(row.cells))
