"""Chooses a text file's delimiter, and splits its lines into rows with the csv module."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator

from uat._cli.messages import DataError
from uat._cli.table.blocks import Row
from uat._cli.table.cells import is_number
from uat._cli.table.rows import COMMENT

# In order of trust: a tab is seldom anything but a delimiter, and a space often is.
_DELIMITERS = "\t;|, "
# A more trusted delimiter wins if it explains this share of the lines that the best one does.
_GOOD_ENOUGH = 0.8
_MOST_LINES_IN_A_ROW = 1000


def choose_delimiter(lines: list[str], decimal: str | None) -> str:
    """The one under which the lines look most like a table of numbers."""
    has_bare_commas = decimal == "," and not any('"' in line for line in lines)
    joined = lines
    if any(re.search(r"\d 0\d\d\b", line) for line in lines):  # in a cell, 1 050 is one number
        joined = [re.sub(r"(?<=\d) (?=\d{3}\b)", "", line) for line in lines]
    lengths, explained = {}, {}
    for delimiter in _DELIMITERS.replace(",", "") if has_bare_commas else _DELIMITERS:
        rows = [next(_split([line], delimiter)) for line in (lines if delimiter == " " else joined)]
        rows = [row for row in rows if any(map(is_number, row))]
        lengths[delimiter] = Counter(map(len, rows)).most_common(1)[0][0] if rows else 0
        # Rows may leave out their last cells, but between spaces that is a sign of a wrong guess.
        usual = [row for row in rows if len(row) == lengths[delimiter] or delimiter in ";|,"]
        explained[delimiter] = sum(not any(map(_is_unsplit, row)) for row in usual)
    if not any(lengths.values()):  # a table of labels alone
        return next((it for it in _DELIMITERS if lines and it in lines[0] and it != " "), "\t")
    good = [d for d in explained if explained[d] >= _GOOD_ENOUGH * max(explained.values())]
    return next((delimiter for delimiter in good if lengths[delimiter] > 1), good[0])


def _is_unsplit(cell: str) -> bool:
    """Whether the cell is, or starts with, several numbers and another delimiter."""
    if is_number(cell) and " " not in cell:
        return False
    parts = re.findall(f"[^{_DELIMITERS}]+", cell)
    return bool(re.match(r"([-+.\d]+[,;]){2}", cell) or (parts and all(map(is_number, parts))))


def _split(lines: Iterable[str], delimiter: str) -> Iterator[list[str]]:
    for cells in split_padded(lines, delimiter):
        yield list(map(str.strip, cells))


def split_padded(lines: Iterable[str], delimiter: str) -> Iterator[list[str]]:
    """The cells may still have spaces around them."""
    if delimiter == " ":
        lines = (line.replace("\t", " ").strip(" ") for line in lines)
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True)


def may_be_padded(text: str, delimiter: str) -> bool:
    spaces = " \t\v\f\x1c\x1d\x1e\x1f"
    spaces = spaces if '"' in text else spaces.replace(delimiter, "")
    return not text.isascii() or any(space in text for space in spaces)


def open_brackets(text: str) -> int:
    """How many more brackets the text opens than it closes."""
    return sum(map(text.count, "([{\uff08")) - sum(map(text.count, ")]}\uff09"))


def split_outside_brackets(text: str, delimiter: str) -> list[str]:
    """Keeps a name such as `Altitude (ft, input)` whole, though it lacks quotes."""
    stand_in, depth, characters = "\udc80", 0, []  # no line has such a character
    for character in text:
        depth = 0 if character == '"' else max(0, depth + open_brackets(character))
        characters.append(stand_in if depth and character == delimiter else character)
    cells = next(_split(["".join(characters)], delimiter))
    return [cell.replace(stand_in, delimiter) for cell in cells]


def records(lines: Iterator[tuple[int, str]], delimiter: str) -> Iterator[Row]:
    """Rows, which a quotation may carry over several lines."""
    gap = "[ \t]" if delimiter == " " else re.escape(delimiter)
    words = ".*" if delimiter == " " else f'[^{gap}"]*'
    remark = re.compile(rf"((?:^|{gap}) *[-+.\d][-+.\deE]*)[ \t]+[#!] {words}$")
    first, taken = 0, list[str]()

    def feed() -> Iterator[str]:
        nonlocal first
        for number, text in lines:
            if len(taken) == _MOST_LINES_IN_A_ROW:
                break
            if not taken:
                first = number
                if ("#" in text or "!" in text) and not COMMENT.match(text):
                    text = remark.sub(r"\1", text)
                elif text.count('"') % 2 and COMMENT.match(text):
                    text = text.replace('"', "'")
            taken.append(text)
            yield "\n" + text if len(taken) > 1 else text
        if taken:
            raise DataError(f"line {first} opens a quotation that is never closed")

    for cells in _split(feed(), delimiter):
        # If each of its lines has as many cells as the whole, they were meant as rows.
        is_several = len(taken) > 1 and len(cells) > 1
        if is_several and all(len(re.split(gap, text)) == len(cells) for text in taken):
            raise DataError(f"line {first} opens a quotation that takes in the rows below it")
        yield Row(first, cells, "\n".join(taken))
        taken.clear()
