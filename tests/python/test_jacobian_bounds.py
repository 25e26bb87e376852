"""No slope is outside `jacobian_bounds`, for any kind of model, any box and any budget."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import uat
from encoded_models import encoded_network, wrapped_pieces
from grouped_models import GROUPS_FILE, encoded_groups
from piece_models import sample_model
from random_networks import KINKED, SMOOTH, random_network


def random_box(rng, lower, upper):
    """Its sides run from the whole range down to a few roundings, or to one point."""
    middle = rng.uniform(lower, upper)
    reach = np.subtract(upper, lower) * rng.choice([1, 0.1, 1e-3, 1e-8, 1e-15, 0])
    reach *= rng.uniform(size=middle.size)
    return np.maximum(middle - reach, lower), np.minimum(middle + reach, upper)


def rows_in(rng, lower, upper):
    """A third of the coordinates are on a face."""
    shares = rng.uniform(-0.25, 1.25, (300, len(lower))).clip(0, 1)
    return (lower + shares * np.subtract(upper, lower)).clip(lower, upper)


def assert_holds(net, bounds, x):
    """For a batch, and for single rows, whose sums run in another order."""
    best = np.reshape([bounds.lowest_point, bounds.highest_point], (-1, net.input_count))
    slopes = np.concatenate(
        [net.jacobian(x), *(net.jacobian(row[None]) for row in [*x[:5], *best])]
    )
    slopes = np.where(np.isinf(slopes), np.nan, slopes)
    assert not np.isnan([bounds.low, bounds.high, bounds.gap]).any()
    assert not ((slopes < bounds.low) | (slopes > bounds.high)).any()
    for entry in np.ndindex(bounds.gap.shape):
        if np.isfinite(gap := bounds.gap[entry]):
            least = net.jacobian(bounds.lowest_point[entry][None])[0][entry]
            greatest = net.jacobian(bounds.highest_point[entry][None])[0][entry]
            assert gap == max(least - bounds.low[entry], bounds.high[entry] - greatest)


@pytest.mark.parametrize("activation", SMOOTH + KINKED)
def test_every_activation_with_any_scaling(activation, rng):
    for trial in range(24):
        others = rng.choice(SMOOTH + KINKED, trial % 3).tolist()
        net = random_network(rng, [activation, *others][::-1], activation if trial > 19 else None)
        lower, upper = random_box(rng, [0.1] * net.input_count, [4] * net.input_count)
        bounds = net.jacobian_bounds(lower, upper, max_boxes=rng.choice([1, 20, 150]))
        assert bounds.low.shape == (net.output_count, net.input_count)
        assert_holds(net, bounds, rows_in(rng, lower, upper))
        assert ((lower <= bounds.lowest_point) & (bounds.highest_point <= upper)).all()


@pytest.mark.parametrize("activation", SMOOTH + KINKED)
def test_the_gap_is_met(activation, rng):
    net = uat.Network([2, 6, 1], activation)
    net.parameters = rng.normal(size=net.parameters.size)
    net.input_scaling = [0, 1], [1, -2], [True, False]
    net.output_scaling = 0, 0.2, True
    low, high = bounds = net.jacobian_bounds(0.5, 3)
    assert (bounds.gap <= 1e-3 * (high - low)).all()


MODELS = {
    "sines": lambda: sample_model(bases=((5,),)),
    "mixed": lambda: sample_model(outputs=3, bases=((5,),), combinations=2),
    "deep": lambda: sample_model(activation="silu"),
    "kinked": lambda: sample_model(activation="relu"),
    "groups": lambda: uat.load(GROUPS_FILE),
}


@pytest.mark.parametrize("kind", MODELS)
def test_pieces_and_groups(kind, rng):
    net = MODELS[kind]()
    for trial in range(12):
        lower, upper = random_box(rng, *net.domain) if trial else net.domain
        x = rows_in(rng, lower, upper)
        if net.in_domain(x).all() or not trial:
            bounds = net.jacobian_bounds(lower, upper, max_boxes=rng.choice([1, 300]))
            assert_holds(net, bounds, x)
            assert net.in_domain(bounds.highest_point.reshape(-1, 3)).all()


def test_a_piece_counts_only_on_its_own_side_of_a_border(rng):
    net = MODELS["sines"]()
    lower, upper = [0.5, 1, 0.5], [1.05, 1, 2]
    low, high = bounds = net.jacobian_bounds(lower, upper)
    assert_holds(net, bounds, rows_in(rng, lower, upper))
    assert (bounds.gap <= 1e-3 * (high - low)).all()
    with pytest.raises(ValueError, match="wholly outside"):
        net.jacobian_bounds([1, 1, 1.5], [1.05, 1, 2])


@pytest.mark.parametrize("side", [(0.6, 0.9), (1.9, 2.2), (-7.2, -6.9), (2, 2), (-30, 30)])
def test_an_angle_of_pieces_in_any_period(side, rng):
    net, lower, upper = wrapped_pieces(), [1.2, 1, side[0]], [2, 1.1, side[1]]
    low, high = bounds = net.jacobian_bounds(lower, upper, relative_gap=0.01)
    assert_holds(net, bounds, rows_in(rng, lower, upper))
    assert ((lower <= bounds.lowest_point) & (bounds.lowest_point <= upper)).all()
    assert side[0] == side[1] or (bounds.gap <= 0.01 * (high - low)).all()


@pytest.mark.parametrize("make", [encoded_network, encoded_groups])
def test_categories_gaps_and_angles(make, rng):
    net = make()._by_index()
    for trial in range(8):
        lower, upper = random_box(rng, [0.5, 0, -1, -900, 0], [2, 3, 2, 900, 2])
        fluids, gears = [0, 1, 3][trial % 3 :], [0, 1, 2][: 1 + trial % 3]
        lower[[1, 4]], upper[[1, 4]] = [fluids[0], 0], [np.inf, gears[-1]]
        x = rows_in(rng, lower, np.minimum(upper, 900))
        x[:, 1], x[:, 4] = rng.choice(fluids, len(x)), rng.choice(gears, len(x))
        x[(rng.random(x.shape) < 0.2) & [True, True, False, True, False]] = np.nan
        bounds = net.jacobian_bounds(lower, upper, max_boxes=[1, 100, 2000][trial % 3])
        assert_holds(net, bounds, x)
        assert not np.any([bounds.low[:, [1, 4]], bounds.high[:, [1, 4]]])
    with pytest.raises(ValueError, match="input 1 runs from 2 to 2; a category's side must hold"):
        net.jacobian_bounds([1, 2, 0, 0, 0], [1, 2, 0, 0, 0])


def test_the_gap_is_met_over_labels_and_a_whole_circle():
    net = encoded_network()
    low, high = bounds = net.jacobian_bounds([1, 0, 0, -np.inf, 0], [1, 3, 0, np.inf, 2])
    assert (bounds.gap <= 1e-3 * (high - low)).all()


def test_closed_forms():
    """The slope of tanh(2x) is 2/cosh(2x)², and a kink has two."""
    net = uat.Network.from_layers([([[2.0]], None), ([[1.0]], None)], "tanh")
    bounds = net.jacobian_bounds(-1, 3, relative_gap=1e-10)
    assert_allclose([bounds.low.item(), bounds.high.item()], [2 / np.cosh(6) ** 2, 2], atol=1e-9)
    kink = uat.Network.from_layers([([[1.0]], None), ([[3.0]], None)], "leaky_relu(0.5)")
    assert_allclose(np.ravel(kink.jacobian_bounds(0, 0)), [1.5, 3])


@pytest.mark.parametrize("activation", ["relu", "sigmoid", "softplus", "elu"])
def test_weights_of_one_sign_prove_it_exactly_even_where_the_network_is_flat(activation, rng):
    net = uat.Network([2, 20, 20, 1], activation)
    net.parameters = abs(rng.normal(size=net.parameters.size))
    net.input_scaling = 0, [1, -1], False
    low, high = net.jacobian_bounds(-1000, 1000, max_boxes=1)
    assert low[0, 0] == 0 == high[0, 1]


def test_the_search_goes_on_until_a_sign_is_settled():
    """The least slope is a millionth of the greatest."""
    inner = uat.Network.from_layers([([[1.0, 1e-4]], None), ([[-1.0], [1e4 + 0.01]], None)], "tanh")
    assert 0 < inner.jacobian_bounds(-3, 3, relative_gap=0.5).low.item() <= 1e-6


def test_three_inputs_and_two_layers_of_twenty_come_within_two_percent(rng):
    net = uat.Network([3, 20, 20, 1], "tanh")
    net.parameters *= 2
    low, high = bounds = net.jacobian_bounds(-1, 1, relative_gap=0.01)
    assert_holds(net, bounds, rows_in(rng, [-1] * 3, [1] * 3))
    assert (bounds.gap <= 0.02 * np.maximum(-low, high)).all()


def test_the_threads_do_not_matter(net):
    results = []
    for threads in 1, 3:
        net.configure(threads=threads)
        results.append(vars(net.jacobian_bounds(-2, 2, max_boxes=2000)))
    for name, values in results[0].items():
        assert_array_equal(values, results[1][name])


def test_limits_are_infinite_where_the_network_may_overflow(net):
    net.parameters = net.parameters * 1e200
    bounds = net.jacobian_bounds(-1, 1, max_boxes=50)
    assert np.isinf([bounds.low, bounds.high, bounds.gap]).all()


@pytest.mark.parametrize(
    ("lower", "upper", "message"),
    [([0, 0], 1, "lower has shape"), (1, 0, "runs from 1 to 0"), (0, np.inf, "finite")],
)
def test_a_bad_box(net, lower, upper, message):
    with pytest.raises(ValueError, match=message):
        net.jacobian_bounds(lower, upper)


def test_a_box_given_by_name_takes_labels_and_so_do_its_points(rng):
    x = {"speed": rng.random(90), "gear": np.tile([1, 2, 3], 30)}
    y = np.where(x["gear"] == 1, -1, 1) * x["speed"]
    net = uat.fit(x, y, categories=["gear"], hidden=[6], optimizer="lm", iterations=40)
    bounds = net.jacobian_bounds({"speed": 0.2, "gear": 1}, {"speed": 0.8, "gear": 1})
    assert bounds.high[0, 0] < -0.9
    assert net.jacobian(bounds.lowest_point[0, 0])[0, 0] < -0.9
