"""What is known of a table before its rows are converted."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from uat._cli.table.blocks import Row
from uat._cli.table.labels import Labels
from uat._cli.table.shape import Shape


@dataclass(frozen=True)
class Reading:
    """The columns that hold more than numbers."""

    gaps: Collection[int] = ()
    labels: Mapping[int, Labels] = field(default_factory=dict)
    model_inputs: Collection[int] = ()  # the model fixes how these are read, so no flag would help
    groups: Collection[int] = ()  # in which no flag allows a gap


@dataclass(frozen=True)
class Structure:
    """What the first rows showed."""

    shape: Shape
    headings: list[str]
    columns: list[int]  # all but the empty margins
    head: list[Row]
    is_spaced: bool  # so that an empty cell moves those after it
    has_comments: bool
    map_line: int | None  # the line of the top, if this is an unfolded map
