"""Says why a row cannot be used, and which flag would help."""

from uat._cli.messages import quoted
from uat._cli.table.blocks import Row, column_of
from uat._cli.table.cells import (
    UNSAVED_FORMULA,
    is_gap,
    is_number,
    is_percentage,
    is_quantity,
    is_word,
)
from uat._cli.table.labels import NO_LABEL
from uat._cli.table.numbers import Numbers
from uat._cli.table.structure import Reading, Structure

_DROP = "--drop-incomplete skips such rows"


class Faults:
    def __init__(self, table: Structure, numbers: Numbers, reading: Reading) -> None:
        self._table, self._numbers, self._reading = table, numbers, reading
        self._is_map = table.map_line is not None

    def message(self, row: Row, fault: str | None, column: int) -> str:
        """For a fault of the whole row if one is given, and else for the cell in the column."""
        if fault:
            return f"line {row.line}: {fault}; {self._row_advice(row)}"
        cell = column_of([row], column)[0]
        fault, advice = self.of_cell(column, cell)
        advice = advice or self._cell_advice(row, column, cell)
        return f"{self._place(row, column)}: {fault}; {advice}"

    def _place(self, row: Row, column: int) -> str:
        if self._is_map:
            under = f"line {row.line}, under {quoted(row.text)}"
            return (f"line {row.line}", f"line {self._table.map_line}", under)[column]
        place, heading = f"line {row.line}, column {column + 1}", self._table.headings[column]
        return f"{place} ({quoted(heading)})" if heading else place

    def of_cell(self, column: int, cell: str) -> tuple[str, str | None]:
        """Why the cell cannot be used, and what to do if dropping its row would be wrong."""
        if labels := self._reading.labels.get(column):
            if labels.index(cell) == NO_LABEL:
                return labels.fault(cell), None
            return f"{quoted(cell)} is a gap" if cell else "the cell is empty", None
        fault, advice = self._numbers.fault(cell)
        if is_percentage(cell) and (column not in self._table.shape.numeric or self._is_map):
            advice = "save the percentages as plain numbers"
            if not self._is_map and column not in self._reading.model_inputs:
                advice += f", or leave them out of a fit with --ignore {column + 1}"
        return fault, advice

    def _cell_advice(self, row: Row, column: int, cell: str) -> str:
        table, is_fixed = self._table, column in self._reading.model_inputs
        if is_gap(cell) and column in self._reading.groups:
            return f"every row must have a group, and {_DROP}"
        if is_gap(cell) and column not in self._reading.gaps:
            if is_fixed:
                return f"the model takes no gaps here, as one fitted with --missing would; {_DROP}"
            return f"--missing takes a gap as a value that is not known, and {_DROP}"
        if is_fixed or column in self._reading.labels:
            return self._row_advice(row)
        as_labels = f"--categories {column + 1}"
        if column in table.shape.numeric:
            advice = self._row_advice(row)
            may_be_label = is_word(cell) and not (is_quantity(cell) or self._is_map)
            if may_be_label and not table.shape.is_heading(row.cells):
                advice += f", and a fit reads an input as labels with {as_labels}"
            return advice
        advice = f"a fit can leave the column out with --ignore {column + 1}"
        if is_word(cell) and cell != UNSAVED_FORMULA:
            advice += f", or read it as labels with {as_labels}"
        # Dropping rows is no help where every row would go.
        has_numbers = any(map(is_number, column_of(table.head, column)))
        return advice + f", or {_DROP}" * has_numbers

    def _row_advice(self, row: Row) -> str:
        head = self._table.head
        is_near_the_top = any(row.line == it.line for it in head[1 : len(head) // 2])
        if is_near_the_top and self._table.shape.is_heading(row.cells):
            return f"if the table starts here, add --skip {row.line - 1}; otherwise {_DROP}"
        return _DROP
