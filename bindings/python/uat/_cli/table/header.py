"""Chooses the row that names the columns, and splits it into one name for each."""

import re

from uat._cli.messages import DataError, quoted
from uat._cli.table.blocks import Row
from uat._cli.table.rows import COMMENT
from uat._cli.table.shape import Shape, filled_length, shown
from uat._cli.table.splitting import open_brackets, split_outside_brackets
from uat._cli.table.units import unit_share
from uat._convert.text import counted

MOST_HEADER_ROWS = 4  # data loggers write a source, names, units and a kind of average
_CLEAR_LEAD = 0.3  # the lead in `_merit` that one of several rows needs to be taken as the names
_NAME_AND_UNIT = re.compile(r"\S+(?:\s+[(\[][^)\]]*[)\]])?")


def choose_names(above: list[Row], shape: Shape, delimiter: str | None) -> Row | None:
    """Tells the names from a title, group names or units next to them."""
    candidates: list[Row] = []
    for row in reversed(above[-MOST_HEADER_ROWS:]):
        is_apart = bool(candidates) and row.next_line < candidates[-1].line
        if not shape.is_heading(row.cells) or (is_apart and unit_share(candidates[-1].cells) < 1):
            break
        if (names := as_names(row, shape, delimiter)) and shape.is_heading(names.cells):
            candidates.append(names)
        elif len(row.cells) > shape.length and unit_share(row.cells) < 1:
            break  # prose
    candidates.sort(key=lambda row: -_merit(row, shape))
    if len(candidates) > 1:
        best, second = candidates[:2]
        if _merit(best, shape) - _merit(second, shape) < _CLEAR_LEAD:
            upper, lower = sorted((best, second))
            raise DataError(
                f"lines {upper.line} and {lower.line} could both name the columns. Add "
                f"{_header_flags(upper)} for {shown(upper)}, or "
                f"{_header_flags(lower)} for {shown(lower)}"
            )
    return candidates[0] if candidates else None


def as_names(row: Row, shape: Shape, delimiter: str | None) -> Row | None:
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


def commented_names(head: list[Row], first: Row, shape: Shape, delimiter: str | None) -> Row | None:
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
    if comments and unit_share(comments[-1].cells) < 1:
        comments = comments[-1:]
    for row in comments:
        names = as_names(row, shape, delimiter) if shape.is_heading(row.cells) else None
        if names and len(names.cells) == shape.length > 1:
            return names
    return None


def require_a_column_for_each_name(header: Row, rows: list[Row]) -> None:
    """Rows may leave out their last cells, but if all do, the names may be split wrongly."""
    names, cells = filled_length(header.cells), max((len(row.cells) for row in rows), default=0)
    if rows and names > cells:
        raise DataError(
            f"line {header.line} has {counted(names, 'name')}, but the rows below have "
            f"{counted(cells, 'cell')}. Put quotes around any name that holds the delimiter, or "
            f"add --skip {rows[0].line - 1} to go without names"
        )
    # XFLR5 rules off fewer names than it has columns, and their words happen to be as many.
    ruled = _over_rules(header)
    are_ruled_names_too_few = 1 < len(set(ruled)) == len(ruled) < names
    has_repeated_words = len(set(header.cells)) < names
    if rows and are_ruled_names_too_few and has_repeated_words:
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
    return (is_complete + (len(row.cells) == shape.length) - is_prose) / 2 - unit_share(cells)


def _header_flags(row: Row) -> str:
    return f"--skip {row.line - 1} --header" if row.line > 1 else "--header"
