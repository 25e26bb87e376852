"""What a model's standard deviations and intervals say of its true errors."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import uat
from model_files import read, write
from thread_ranks import on_ranks

QUICK = {"effort": 0.05}


def coverage(net, x, y, level=0.9):
    low, high = net.interval(x, level)
    y = y.reshape(low.shape)
    return np.mean((low <= y) & (y <= high), axis=0)


def funnel(rng, rows):
    x = rng.random((rows, 2))
    return x, x[:, 1] + rng.normal(0, 0.05 + 0.3 * x[:, 0])


@pytest.fixture(scope="module")
def fitted():
    return uat.fit(*funnel(np.random.default_rng(1), 1500), **QUICK)


def test_the_deviation_follows_the_noise(fitted, rng):
    assert_allclose(fitted.std([[0.2, 0.5], [0.9, 0.5]])[:, 0], [0.11, 0.32], rtol=0.25)
    x, y = funnel(rng, 10_000)
    for part in x[:, 0] < 0.5, x[:, 0] >= 0.5:
        for level in 0.5, 0.9:
            assert coverage(fitted, x[part], y[part], level) == pytest.approx(level, abs=0.05)


@pytest.mark.parametrize("noise", ["uniform", "exponential", "standard_cauchy"])
def test_intervals_hold_whatever_the_shape_of_the_noise(rng, noise):
    x = rng.random((6000, 1))
    y = 5 * x[:, 0] + 0.1 * getattr(rng, noise)(size=6000)
    net = uat.fit(x[:800], y[:800], **QUICK)
    assert coverage(net, x[800:], y[800:]) == pytest.approx(0.9, abs=0.05)


def test_the_deviation_grows_where_there_are_no_rows(rng):
    x = np.r_[rng.uniform(0, 1, 60), rng.uniform(2, 3, 60)]
    net = uat.fit(x, np.sin(3 * x), effort=0.2)
    near, gap, beyond = net.std([[0.5], [1.5], [3.6]])[:, 0]
    assert min(gap, beyond) > 10 * near


def test_a_logarithmic_output_has_relative_and_positive_intervals(rng):
    x = rng.random((4000, 1))
    y = np.exp(10 * x[:, 0] + rng.normal(0, 0.7, 4000))
    net = uat.fit(x[:600], y[:600], log_outputs=True, **QUICK)
    low, high = net.interval(x, 0.99)
    assert low.min() > 0
    assert_allclose(low * high, net(x) ** 2)
    true = np.sqrt(np.mean(np.expm1(rng.normal(0, 0.7, 100_000)) ** 2))
    assert_allclose(net.std(x) / net(x), true, rtol=0.25)
    assert coverage(net, x[600:], y[600:]) == pytest.approx(0.9, abs=0.04)


def test_an_interval_of_counts_is_not_negative(rng):
    x = rng.random((400, 1))
    net = uat.fit(x, rng.poisson(np.exp(4 * x[:, 0] - 2)), loss="poisson", **QUICK)
    assert net.interval(x, 0.95)[0].min() == 0


@pytest.mark.parametrize(("activation", "least"), [("sigmoid", 0), ("tanh", -1)])
def test_intervals_stay_in_the_range_of_an_output_activation(rng, activation, least):
    x = rng.random(300)
    y = np.where(rng.random(300) < x, 1.0, least)
    net = uat.fit(x, y, output_activation=activation, **QUICK)
    low, high = uat.Network.from_bytes(net.to_bytes()).interval(x[:, np.newaxis], 0.95)
    assert (low.min(), high.max()) == (least, 1)


def test_intervals_leave_that_range_at_an_end_where_the_targets_do(rng):
    x = rng.random(300)
    y = np.minimum(x**2 + rng.normal(0, 0.1, 300), 1)
    low, high = uat.fit(x, y, output_activation="sigmoid", **QUICK).interval([[0.02], [1]], 0.95)
    assert low[0, 0] < -0.05
    assert high[1, 0] == 1


def test_weights_say_which_rows_the_coverage_is_for(rng):
    x = rng.random((800, 1))
    y = x[:, 0] + rng.normal(0, np.tile([0.01, 1], 400))
    net = uat.fit(x, y, weights=np.tile([1, 1e-6], 400), **QUICK)
    assert np.median(np.diff(net.interval(x, 0.9), axis=0)) == pytest.approx(0.033, rel=0.3)


def test_groups_widen_intervals_to_hold_new_groups(rng):
    def runs(count):
        x = np.repeat(rng.random((count, 2)), 5, 0) + rng.normal(0, 0.002, (5 * count, 2))
        return x, x.sum(axis=1) + np.repeat(rng.normal(0, 0.2, count), 5)

    net = uat.fit(*runs(80), groups=np.repeat(np.arange(80), 5), **QUICK)
    assert coverage(net, *runs(1000)) > 0.83


@pytest.mark.parametrize("count", [2, 3])
@pytest.mark.parametrize("power", [0, 1], ids=["offsets", "slopes"])
def test_few_groups_that_share_their_error_get_intervals_that_hold(rng, count, power):
    def rows(groups):
        x = rng.uniform(-1, 1, (len(groups), 1))
        shared = rng.normal(0, 0.3, groups.max() + 1)[groups] * x[:, 0] ** power
        return x, 3 * x[:, 0] + shared + rng.normal(0, 0.03, len(groups))

    groups = np.arange(120) % count
    nets = [uat.fit(*rows(groups), groups=groups, effort=0.01) for _ in range(8)]
    assert np.mean([coverage(net, *rows(np.arange(500)), 0.99) for net in nets]) > 0.95
    assert f"count as only {count}" in nets[0].report.warnings[-1]


def test_few_groups_that_share_no_error_are_hardly_widened(rng):
    x = rng.random((1200, 1))
    net = uat.fit(x, x[:, 0] + rng.normal(0, 0.1, 1200), groups=np.arange(1200) % 6, **QUICK)
    assert np.median(np.diff(net.interval(x, 0.9), axis=0)) == pytest.approx(0.329, rel=0.1)
    assert not net.report.warnings


def test_one_heavy_row_backs_no_high_level(rng):
    net = uat.fit(*funnel(rng, 200), weights=np.r_[1e4, np.ones(199)], **QUICK)
    with pytest.raises(ValueError, match=r"too few to back a level above 0\.5"):
        net.interval([0.5, 0.5], 0.9)
    assert "200 held-out rows count as 1." in net.report.warnings[-1]


def test_many_outputs_may_have_opposite_patterns(rng):
    def noise(x):
        return 0.02 + 0.3 * np.tile(np.c_[x, 1 - x], 3)

    x, ends = rng.random((500, 1)), np.array([[0.2], [0.9]])
    net = uat.fit(x, x + rng.normal(0, noise(x)), effort=0.02)
    assert_allclose(net.std(ends), noise(ends), rtol=0.35)


def test_an_output_in_a_group_of_its_own_is_unsure_where_there_are_no_rows(rng):
    x = rng.random((400, 2))
    x = x[abs(x[:, 0] - 0.5) > 0.15]
    y = np.c_[np.sin(9 * x[:, 0]) * x[:, 1], x[:, 1] + rng.normal(0, 0.2, len(x))]
    net = uat.fit(x, y, form="any", **QUICK)
    assert "output_groups" in read(net.to_bytes())[0]["required_features"]
    near, hole, beyond = net.std([[0.2, 0.5], [0.5, 0.5], [1.3, 0.5]])[:, 0]
    assert min(hole, beyond) > 10 * near


def test_each_of_many_outputs_with_gaps_has_its_own_size_on_ranks(rng):
    sizes = np.geomspace(0.01, 1, 6)
    x = rng.random((600, 1))
    y = x + rng.normal(0, sizes, (600, 6))
    y[::2, 0] = np.nan
    rows = np.array_split(np.arange(600), [0, 200])
    nets = on_ranks(
        3,
        lambda at, comm: uat.fit(
            x[rows[at]], y[rows[at]], missing_targets=True, comm=comm, effort=0.01
        ),
    )
    assert nets[0].to_bytes() == nets[2].to_bytes()
    assert_allclose(nets[0].std([[0.5]])[0], sizes, rtol=0.35)


def test_a_lookup_tables_intervals_hold_between_its_levels(rng):
    x = np.stack(np.meshgrid(np.linspace(0, 1, 6), np.linspace(0, 1, 20)), -1).reshape(-1, 2)
    between = rng.random((1000, 2))
    y, truth = (np.minimum(it[:, 0], 0.5) * (1 + it[:, 1]) for it in (x, between))
    assert coverage(uat.fit(x, y, effort=0.1), between, truth) > 0.75


def test_a_level_that_the_rows_cannot_back_is_refused(rng):
    net = uat.fit(*funnel(rng, 30), **QUICK)
    assert np.isfinite(net.interval([0.5, 0.5], 0.96)).all()
    with pytest.raises(ValueError, match=r"too few to back a level above 0\.96"):
        net.interval([0.5, 0.5], 0.99)


def test_a_model_without_held_out_rows_says_why_it_has_none(fitted, rng):
    x, y = funnel(rng, 200)
    brief = {"optimizer": "lm", "hidden": [2], "iterations": 10}
    with pytest.raises(ValueError, match="no error bars, because its fit held no rows out"):
        uat.fit(x, y, **brief).std(x)
    assert uat.fit(x, y, validation=funnel(rng, 200), **brief).std(x).min() > 0
    changed = uat.Network.from_bytes(fitted.to_bytes())
    changed.parameters = 2 * changed.parameters
    with pytest.raises(ValueError, match="changed since"):
        changed.interval(x)


def test_an_approximations_interval_is_its_measured_error():
    x = np.linspace(0, 10, 1001)[:, np.newaxis]
    net = uat.approximate(np.sin, 0, 10, 1e-4)
    assert_allclose(np.diff(net.interval(x, 0.5), axis=0), 2 * net.report.max_error, rtol=1e-6)
    assert read(net.to_bytes())[0]["format_version"] == "1"
    net = uat.Network.from_bytes(uat.approximate(np.exp, 0, 10, 0, relative=1e-4).to_bytes())
    low, high = net.interval(x)
    assert ((high - low) / np.exp(x)).max() < 2.1e-4
    assert coverage(net, x, np.exp(x)) > 0.98


def test_a_file_keeps_them_and_a_reader_may_ignore_them(fitted, rng):
    x = rng.random((5, 2))
    metadata, tensors = read(fitted.to_bytes())
    assert_array_equal(
        uat.Network.from_bytes(write(metadata, tensors)).interval(x), fitted.interval(x)
    )
    assert metadata["required_features"] == "[]"
    for name, value, message in ("levels", 1, "rise from 0"), ("factors", -1, "must be finite"):
        damaged = tensors[f"optional.spread.{name}"].copy()
        damaged[..., 3] = value
        with pytest.raises(ValueError, match=message):
            uat.Network.from_bytes(write(metadata, tensors | {f"optional.spread.{name}": damaged}))
    del metadata["spread_activations"]
    assert_array_equal(uat.Network.from_bytes(write(metadata, tensors))(x), fitted(x))
