"""The ONNX nodes of a model of pieces.

All rows step down the tree together, in a loop that looks up each row's test in tables. The rows
whose pieces share a basis then go through its layers together, and each gathers its own last layer.
Those gathered weights are large, so an outer loop takes the rows in blocks.
"""

import numpy as np

from uat._convert.arrays import DOUBLE, Array
from uat._export.description import BORDER, CUT, LEAF, Dense, SharedBasis, Tree
from uat._export.onnx_builder import INTEGER, Builder

# A block gathers at most this many weights, so that they stay in cache. A smaller one would spend
# its time on starting nodes.
_BLOCK_WEIGHTS = 2**19
_MOST_BLOCK_ROWS = 8192


def add_pieces(graph: Builder, x: str, tree: Tree, logarithmic: Array) -> str:
    """From x[rows, inputs] to the outputs before their scaling."""
    heaviest = max(
        (group.weights[0].size for group in tree.pieces + tree.borders if len(group.members) > 1),
        default=1,
    )
    most_rows = np.clip(_BLOCK_WEIGHTS // heaviest, 1, _MOST_BLOCK_ROWS)
    one, rows = graph.integers(1), _count(graph, x)
    # The blocks must be alike, so the last row is repeated to fill the last.
    blocks = graph.node("Add", graph.node("Div", rows, graph.integers(most_rows)), one)
    last_row = graph.node("Sub", rows, one)
    size = graph.node("Div", graph.node("Add", last_row, blocks), blocks)
    first_block = graph.node("Range", graph.integers(0), size, one)

    def evaluate(body: Builder, block: str) -> str:
        chosen = body.node("Add", first_block, body.node("Mul", block, size))
        points = body.node("Gather", x, body.node("Min", chosen, last_row))
        return _evaluate_block(body, points, tree, logarithmic)

    values = graph.node("Flatten", graph.stack(blocks, evaluate), axis=2)
    values = graph.node("Slice", values, graph.integers([0]), graph.node("Shape", x, end=1))
    if tree.mixing is None:
        return values
    return graph.layers(values, [Dense(tree.mixing, None, "identity")])


def _evaluate_block(graph: Builder, x: str, tree: Tree, logarithmic: Array) -> str:
    inputs = graph.on_columns("Log", x, logarithmic)
    is_number = graph.cast(graph.node("Equal", inputs, inputs), INTEGER)
    all_numbers = graph.node("ReduceMin", is_number, axes=[1], keepdims=0)
    # A row with a NaN goes to one more leaf, after the tree's, which has no piece.
    nowhere = graph.integers(len(tree.nodes))
    start = graph.node("Sub", nowhere, graph.node("Mul", all_numbers, nowhere))
    nodes = np.vstack([tree.nodes, [LEAF, -1, -1, 0]])
    leaves = _walk(graph, x, start, nodes, tree, logarithmic)

    width = tree.pieces[0].bias.shape[1]
    shape = graph.node("Concat", graph.node("Shape", x, end=1), graph.integers([width]), axis=0)
    missing = graph.node("Expand", graph.constant(np.nan), shape)
    pieces = np.where(nodes[:, 0] == LEAF, nodes[:, 1], -1)
    return _overwrite(graph, missing, inputs, leaves, pieces, tree.pieces)


def _walk(graph: Builder, x: str, start: str, nodes: Array, tree: Tree, logarithmic: Array) -> str:
    """Each row's leaf, as an index into `nodes`."""
    kind, index, below, above = nodes.T
    if kind[0] == LEAF:
        return start
    if tree.borders:  # as in the library, so that a row has one cell in either precision
        graph = graph.in_double()
        x = graph.cast(x, DOUBLE)
        inputs = graph.on_columns("Log", x, logarithmic)
    thresholds = np.append(_rounded_up(graph, tree.thresholds), 0)
    below, above = np.where(kind == LEAF, np.arange(len(nodes)), [below, above])

    def step(body: Builder, at: str) -> tuple[str, str]:
        def look_up(table: Array) -> str:
            return body.node("Gather", body.integers(table), at)

        columns = look_up(np.where(kind == CUT, index, 0)[:, np.newaxis])
        values = body.node("GatherElements", x, columns, axis=1)
        if tree.borders:
            borders = np.where(kind == BORDER, index, -1)
            values = _overwrite(body, values, inputs, at, borders, tree.borders)
        values = body.node("Squeeze", values, body.integers([1]))
        is_below = body.node("Less", values, body.node("Gather", body.constant(thresholds), at))
        child = body.node("Where", is_below, look_up(below), look_up(above))
        is_number = body.node("Equal", values, values)
        following = body.node("Where", is_number, child, body.integers(len(nodes) - 1))
        # Children come after their parents, so this sum is positive unless no row has moved.
        moved = body.node("ReduceSum", body.node("Sub", following, at), keepdims=0)
        return body.node("Greater", moved, body.integers(0)), following

    return graph.iterate(graph.integers(len(nodes) // 2), start, step)


def _rounded_up(graph: Builder, thresholds: Array) -> Array:
    """The least floats that are no less, so that x < threshold holds for the same floats x."""
    graph.require_range(thresholds)
    rounded = thresholds.astype(graph.dtype)
    return np.where(rounded < thresholds, np.nextafter(rounded, graph.dtype.type("inf")), rounded)


def _overwrite(
    graph: Builder, values: str, inputs: str, at: str, networks: Array, groups: list[SharedBasis]
) -> str:
    """Puts into values[rows, width] what each row's network gives.

    `at` has each row's node, and `networks` each node's piece or border, or -1 to keep the values.
    """
    # Each network's group, and its place there. The last entry stands for -1.
    group_of, place_of = np.full((2, sum(len(group.members) for group in groups) + 1), -1)
    for number, group in enumerate(groups):
        group_of[group.members], place_of[group.members] = number, np.arange(len(group.members))
    row_groups = graph.node("Gather", graph.integers(group_of[networks]), at)
    row_places = graph.node("Gather", graph.integers(place_of[networks]), at)
    chosen, results = [], []
    for number, group in enumerate(groups):
        found = graph.node("NonZero", graph.node("Equal", row_groups, graph.integers(number)))
        rows = graph.node("Squeeze", found, graph.integers([0]))
        chosen.append(rows)
        results.append(_evaluate(graph, inputs, row_places, rows, group))
    indices = graph.node("Unsqueeze", graph.node("Concat", *chosen, axis=0), graph.integers([1]))
    return graph.node("ScatterND", values, indices, graph.node("Concat", *results, axis=0))


def _evaluate(graph: Builder, inputs: str, row_places: str, rows: str, group: SharedBasis) -> str:
    """[rows, width], for those rows whose networks are in the group."""
    inputs = graph.node("Gather", inputs, rows)
    if len(group.members) == 1:
        last = Dense(group.weights[0], group.bias[0], "identity")
        return graph.network(inputs, group.shift[0], group.scale[0], [*group.basis, last])
    places = graph.node("Gather", row_places, rows)

    def own(table: Array) -> str:
        return graph.node("Gather", graph.constant(table), places)

    graph.require_divisors(group.scale)
    scaled = graph.node("Div", graph.node("Sub", inputs, own(group.shift)), own(group.scale))
    middle = graph.integers([1])
    hidden = graph.node("Unsqueeze", graph.layers(scaled, group.basis), middle)
    products = graph.node("Squeeze", graph.node("MatMul", hidden, own(group.weights)), middle)
    return graph.node("Add", products, own(group.bias))


def _count(graph: Builder, x: str) -> str:
    return graph.node("Gather", graph.node("Shape", x), graph.integers(0))
