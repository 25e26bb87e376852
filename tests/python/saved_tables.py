"""What the tests of reading tables share."""

import pytest

from uat._cli import arguments, fit_columns, table_flags

NAMES = ["speed", "load factor", "drag"]
HEADER = "speed,load factor,drag\n"
BODY = "1.5,20,-3.25\n2.25,1500,1234.5\n4,-40,0.001\n5.5,60,12\n"
CLEAN = HEADER + BODY
UNNAMED = ["column 1", "column 2", "column 3"]
SPACED = BODY.replace(",", "   ")
VALUES = [[1.5, 20, -3.25], [2.25, 1500, 1234.5], [4, -40, 0.001], [5.5, 60, 12]]


def each_line(text, form):
    return "".join(form.format(line, i) + "\n" for i, line in enumerate(text.splitlines()))


def read_file(path, *flags):
    """The names and values that `uat fit` would use."""
    given = arguments.parse(["fit", str(path), *flags])
    table = table_flags.open_table(given)
    x, y = fit_columns.choose_for_fit(table, given.inputs, given.target, given.ignore)
    return [table.names[column] for column in x + y], table.read(x + y).values.tolist()


@pytest.fixture
def read(tmp_path):
    def read(content, *flags):
        path = tmp_path / "table.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_file(path, *flags)

    return read


def cases(table):
    return pytest.mark.parametrize("case", table.values(), ids=table)
