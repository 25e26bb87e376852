"""Numbers as people write them: decimal marks, thousands, percentages and Fortran's exponents."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import saved_tables
from saved_tables import read_file
from uat._cli.messages import DataError

read = saved_tables.read  # a fixture


def test_three_digits_after_a_comma_are_never_guessed(read):
    content = "a;b\n1,250;7\n2,500;8\n"
    with pytest.raises(DataError, match="ambiguous"):
        read(content, "--drop-incomplete")
    assert read(content, "--decimal", ",")[1] == [[1.25, 7], [2.5, 8]]
    assert read(content, "--decimal", ".")[1] == [[1250, 7], [2500, 8]]
    with pytest.raises(DataError, match=r"'1\.250' is ambiguous"):
        read("a;b;c\n1.250;7;0,5\n2.500;8;1,5\n", "--ignore", "c")


@pytest.mark.parametrize("delimiter", "\t;,")
def test_spaces_between_thousands_in_every_row(read, delimiter):
    content = "1 000,5\n2 500,7\n10 250,9\n".replace(",", delimiter)
    assert read(content)[1] == [[1000, 5], [2500, 7], [10250, 9]]


def test_leading_zeros_between_spaces(read):
    assert read("7 001 2.5\n8 002 1.5\n3 100 4\n")[1] == [[7, 1, 2.5], [8, 2, 1.5], [3, 100, 4]]
    assert read("7 001\n8 002\n3 100\n")[1] == [[7, 1], [8, 2], [3, 100]]


def test_percentages_are_named_and_never_all_dropped(read):
    for content in "a,load,y\n1,50%,2\n2,7.5 %,3\n", "a;load\n1;50%\n2;7,5%\n":
        for flags in [], ["--drop-incomplete"]:
            with pytest.raises(DataError, match=r"line 2.*'50%' is a percentage.*plain") as caught:
                read(content, *flags)
            assert "--drop-incomplete" not in str(caught.value)
    with pytest.raises(DataError, match="'5%' is a percentage"):
        read("a,b\n5%,6%\n7%,8%\n")
    assert read("a,b\n1,2\n3,4%\n5,6\n", "--drop-incomplete")[1] == [[1, 2], [5, 6]]


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("marks", [",.", ".,"])
def test_a_number_with_both_marks_settles_the_thousands(read, order, marks):
    rows = ["0.5;2,273.9", "1.25;2,459", "1,100;12"][::order]
    content = "\n".join(["a;b", *rows]).translate(str.maketrans(",.", marks))
    assert read(content)[1] == [[0.5, 2273.9], [1.25, 2459], [1100, 12]][::order]


def test_fortran_drops_the_e_of_a_long_exponent(read):
    content = "  0.12345-100  -0.5000+101\n  .25-308   1.5D+02\n  0.1E-99  2.50+300\n"
    assert read(content)[1] == [[0.12345e-100, -0.5e101], [0.25e-308, 150], [1e-100, 2.5e300]]
    for cell in "2024-101", "1.5-10", "12.5-100":  # a day of the year, and ranges
        with pytest.raises(DataError, match="not a number"):
            read(f"a,b\n1,2\n3,{cell}\n5,6\n")


NUMBERS = st.floats(allow_nan=False, allow_infinity=False) | st.integers(-2000, 2000)


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(
    rows=st.lists(st.tuples(NUMBERS, NUMBERS, NUMBERS), min_size=1, max_size=6),
    marks=st.sampled_from([",.", ";.", ";,", "\t.", "\t,", " .", " ,"]),
    has_header=st.booleans(),
)
def test_any_numbers_are_read_exactly_or_a_flag_is_asked_for(
    tmp_path_factory, rows, marks, has_header
):
    path = tmp_path_factory.getbasetemp() / "any.txt"
    lines = [marks[0].join(str(value).replace(".", marks[1]) for value in row) for row in rows]
    path.write_text("\n".join([marks[0].join("uvw")] * has_header + lines))
    try:
        values = read_file(path)[1]
    except DataError as error:
        flags = ["--decimal", marks[1]] if "ambiguous" in str(error) else ["--no-header"]
        values = read_file(path, *flags)[1]
    assert values == [list(row) for row in rows]
