"""What every kind of file gives: its first rows to look at, and then blocks of rows."""

import itertools
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from uat._cli.table.blocks import Block, Row

HEAD_ROWS = 300  # decisions about a whole file are made on this many
# A spreadsheet's errors, such as #N/A and #DIV/0!, are cells and not comments.
COMMENT_MARK = r"(?:#(?!N/A|NV\b|[A-Z/0]+[!?])|[%!@]|//)"
COMMENT = re.compile(rf"\s*{COMMENT_MARK}[#%!]*")
NUMBERED = re.compile(r"#\d+\b")  # a row's label and no comment, if every row has one
# Nothing, a ruled line, a code fence, or the end-of-file mark of DOS.
_DECORATION = re.compile(r"|[-=_~+|: ]{3,}|```\w*|\x1a")


@dataclass(frozen=True)
class Format:
    """The flags that say how to read a table. None leaves it to the reader."""

    skip: int = 0
    delimiter: str | None = None  # a space stands for any run of spaces and tabs
    decimal: str | None = None
    encoding: str | None = None
    header: bool | None = None
    sheet: str | None = None
    drop_incomplete: bool = False
    map: bool = False


# Given a first line and a number of lines for each block, it reads the rest of a file, once.
# It gives a list of rows where they may include comments, or differ in length.
Blocks = Callable[[int, int], Iterator[Block | list[Row]]]


class Source(NamedTuple):
    rows: Iterator[Row]  # from the top
    blocks: Blocks
    delimiter: str | None = None
    names: list[str] | None = None  # not None if every row of this kind of file is data


def is_decoration(row: Row) -> bool:
    return all(map(_DECORATION.fullmatch, row.cells))


def read_head(source: Source) -> list[Row]:
    """The first rows, with the comments among them."""
    head, count = list[Row](), 0
    for row in source.rows:
        if not is_decoration(row):
            # Under an unbroken rule, the next row shows where the columns of aligned names are.
            if head and len(head[-1].rule.split()) == 1 and "  " in head[-1].text.strip():
                head[-1] = head[-1]._replace(rule=row.text)
            head.append(row)
            count += not COMMENT.match(row.cells[0])
        elif head and head[-1].line + 1 == row.line and source.delimiter == " ":
            head[-1] = head[-1]._replace(rule=row.text)
        if count == HEAD_ROWS:
            break
    return head


def in_blocks(rows: Iterable[Row]) -> Blocks:
    def blocks(first_line: int, size: int) -> Iterator[list[Row]]:
        rest = (row for row in rows if row.line >= first_line)
        return iter(lambda: list(itertools.islice(rest, size)), [])

    return blocks
