"""Reads a text file. A block of clean lines is split in one call, and any other row by row."""

import csv
import importlib.util
import io
import itertools
import operator
import re
import sys
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from uat._cli.messages import DataError
from uat._cli.table.blocks import Block, Column, ListColumn, Row
from uat._cli.table.rows import COMMENT, COMMENT_MARK, HEAD_ROWS, NUMBERED, Format, Source
from uat._cli.table.splitting import choose_delimiter, may_be_padded, records, split_padded

# A block of fewer characters is split sooner than pyarrow is imported.
ARROW_CHARACTERS = 100_000

# The start of a comment or a code fence, or a line with no letter or digit.
_NO_ROW = re.compile(rf'\n(?:(?:[^\S\n]|")*(?:{COMMENT_MARK}|`)|[\W_]*\n)')
_REMARK = re.compile(r"[#!] (?<=[ \t]..)")
_UNDECODED = re.compile("[\udc80-\udcff]")


def open_text(path: str, form: Format) -> Source:
    # A column that is not used may hold anything. The limit is a C long, of 32 bits on Windows.
    csv.field_size_limit(2**31 - 1)
    file = _TextFile(path, form)
    filled = (line for line in file.from_the_top() if line[1].strip())
    rows = (line for line in filled if not COMMENT.match(line[1]) or NUMBERED.match(line[1]))
    head, lines = list(itertools.islice(rows, HEAD_ROWS)), file.from_the_top()
    if head and (hint := re.fullmatch(r'(?i)"?sep=(.)"?\W*', head[0][1])):  # Excel's
        delimiter, lines = form.delimiter or hint[1], filter(head[0].__ne__, lines)
    else:
        delimiter = form.delimiter or choose_delimiter([text for _, text in head], form.decimal)
    return Source(
        records(lines, delimiter), lambda line, size: file.blocks(line, size, delimiter), delimiter
    )


class _TextFile:
    """It may be a pipe, so the lines that were looked at are kept to be read again."""

    def __init__(self, path: str, form: Format) -> None:
        self._encoding, self._first_line = form.encoding or "utf-8", form.skip + 1
        lines = itertools.chain.from_iterable(_opened(path, self._encoding))
        self._unread: Iterator[str] = itertools.islice(lines, form.skip, None)
        self._kept: list[str] = []

    def from_the_top(self) -> Iterator[tuple[int, str]]:
        def lines() -> Iterator[str]:
            for index in itertools.count():
                if index == len(self._kept):
                    self._kept += self._read(1)
                if index == len(self._kept):
                    return
                yield self._kept[index]

        return self._numbered(lines(), self._first_line)

    def blocks(self, line: int, size: int, delimiter: str) -> Iterator[Block | list[Row]]:
        self._unread = itertools.chain(self._kept[line - self._first_line :], self._unread)
        while lines := self._read(size):
            if block := _split_if_clean(lines, line, delimiter):
                yield block
                line += len(lines)
                continue
            # A quotation may carry the last row on past the end of these lines.
            further = itertools.chain.from_iterable(iter(lambda: self._read(1), []))
            rows, end = [], line + len(lines)
            for row in records(self._numbered(itertools.chain(lines, further), line), delimiter):
                rows.append(row)
                line = row.next_line
                if line >= end:
                    break
            yield rows

    def _read(self, count: int) -> list[str]:
        try:
            return list(itertools.islice(self._unread, count))
        except UnicodeError as error:
            raise DataError(
                f"it is not {self._encoding} text ({error}). Name its encoding, as in "
                "--encoding utf-16-le or --encoding cp1252"
            ) from error

    def _numbered(self, lines: Iterable[str], first: int) -> Iterator[tuple[int, str]]:
        for number, text in enumerate(lines, first):
            if _is_binary(text):
                raise DataError(
                    f"line {number} is not {self._encoding} text. Name the file's encoding, as in "
                    f"--encoding {'utf-16' if chr(0) in text else 'cp1252'}"
                )
            yield number, text.rstrip("\n").lstrip("\ufeff")


def _opened(path: str, encoding: str) -> Iterator[Iterable[str]]:
    with sys.stdin.buffer if path == "-" else open(path, "rb") as stream:
        yield io.TextIOWrapper(stream, encoding, errors="surrogateescape")


def _is_binary(text: str) -> bool:
    return "\0" in text or (not text.isascii() and bool(_UNDECODED.search(text)))


def _split_if_clean(lines: list[str], first_line: int, delimiter: str) -> Block | None:
    """Gives a block if each line is empty or one whole row, and the rows are of one length."""
    numbers = np.arange(first_line, first_line + len(lines))
    lines = [lines[0].removeprefix("\ufeff"), *lines[1:]]
    if "\n" in lines:
        is_filled = list(map("\n".__ne__, lines))
        lines, numbers = list(itertools.compress(lines, is_filled)), numbers[is_filled]
    if not lines:
        return None
    text = "".join(lines).removesuffix("\n")
    if _is_binary(text) or _has_more_than_rows(lines, text):
        return None
    first, last = lines[0].rstrip("\n"), lines[-1].rstrip("\n")
    if len(list(split_padded([last, ""], delimiter))) == 1:  # it opens a quotation
        return None
    width = len(next(split_padded([first], delimiter)))
    # pyarrow cannot take a run of spaces as one delimiter, or pass over spaces before a quote.
    suits_arrow = delimiter != " " and delimiter.isascii() and not ('"' in text and ' "' in text)
    columns: Sequence[Column] | None
    if suits_arrow and len(text) >= ARROW_CHARACTERS and importlib.util.find_spec("pyarrow"):
        from uat._cli.table.arrow import split_columns

        columns = split_columns(text, delimiter, len(lines), width)
    else:
        columns = _split_columns(text, delimiter, len(lines), width)
    return None if columns is None else Block(numbers, columns)


def _has_more_than_rows(lines: list[str], text: str) -> bool:
    """Whether there may be a comment, a ruled line or a byte-order mark."""
    if "\ufeff" in text or (("#" in text or "!" in text) and _REMARK.search(text)):
        return True
    # The lines' first two characters usually settle it, and few of those differ.
    starts = "\n".join(it.rstrip("\n") for it in set(map(operator.itemgetter(slice(2)), lines)))
    return all(_NO_ROW.search(f"\n{part}\n") for part in (starts, text))


def _split_columns(text: str, delimiter: str, count: int, width: int) -> list[ListColumn] | None:
    # One flat list, with an entry to end each row, is far quicker to make than a list for each.
    if '"' in text or delimiter == " ":
        rows = split_padded(text.split("\n"), delimiter)
        cells = list(itertools.chain.from_iterable([*row, "\0"] for row in rows))
    else:
        cells = (text + "\n").replace("\n", f"{delimiter}\0{delimiter}").split(delimiter)[:-1]
    if len(cells) != count * (width + 1) or cells[width :: width + 1].count("\0") != count:
        return None
    columns = [cells[column :: width + 1] for column in range(width)]
    if may_be_padded(text, delimiter):
        columns = [list(map(str.strip, column)) for column in columns]
    return [ListColumn(column, has_typed=False) for column in columns]
