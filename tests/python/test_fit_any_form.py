"""A fit under form="any": its logarithms, groups of outputs and pieces."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import uat
from fit_measures import rmse

QUICK = {"effort": 0.05, "form": "any"}
SMALL = {"hidden": [8], "activation": "tanh", "effort": 0.1, "form": "any"}
RANDOM = np.random.default_rng(0)
X, NEW = RANDOM.random((1200, 2)), RANDOM.uniform(0.02, 0.98, (2000, 2))


def ripples(x):
    return np.sin(12 * x[:, 0]) * np.cos(9 * x[:, 1] + 3 * x[:, 0])


def two_laws(x):
    """The first and the last output are alike."""
    first, second = np.sin(5 * x[:, 0]), np.cos(6 * x[:, 1])
    return np.c_[first, second, x[:, 0] - 2 * first]


def two_laws_slopes(x):
    first, second, zeros = 5 * np.cos(5 * x[:, 0]), -6 * np.sin(6 * x[:, 1]), np.zeros(len(x))
    return np.stack([np.c_[first, zeros], np.c_[zeros, second], np.c_[1 - 2 * first, zeros]], 1)


def power_law(x):
    return 3 * x[:, 0] ** 1.5 / x[:, 1] ** 0.7


@pytest.fixture(scope="module")
def pieces():
    return uat.fit(X, ripples(X), **QUICK)


@pytest.fixture(scope="module")
def groups():
    return uat.fit(X[:300], two_laws(X[:300]), **SMALL)


def test_a_power_law_gets_logarithms_and_stays_a_plain_network():
    net = uat.fit(100 ** X[:60], power_law(100 ** X[:60]), **QUICK)
    assert net.input_scaling[2].all()
    assert net.output_scaling[2].all()
    assert_allclose(net(100**NEW)[:, 0], power_law(100**NEW), rtol=1e-4)


def test_an_input_that_does_not_matter_gets_no_logarithm():
    x = np.random.default_rng(5).random((150, 5))
    net = uat.fit(x, np.exp(3 * x[:, 2] * x[:, 3]), **SMALL)
    assert net.output_scaling[2].all()
    assert not net.input_scaling[2].any()


def test_no_logarithm_is_taken_that_a_validation_row_lacks():
    x, other = 100 ** X[:60], 100 ** X[60:80]
    validation = np.r_[other, [[0, 1]]], np.r_[power_law(other), 0]
    net = uat.fit(x, power_law(x), validation=validation, **QUICK)
    assert not net.input_scaling[2][0]
    assert not net.output_scaling[2][0]


def test_a_noisy_table_gets_the_plain_fit():
    y = two_laws(X[:300]) + np.random.default_rng(1).normal(0, 0.4, (300, 3))
    net, plain = uat.fit(X[:300], y, **SMALL), uat.fit(X[:300], y, **SMALL | {"form": "plain"})
    assert_array_equal(net.parameters, plain.parameters)
    assert net.report.held_out_rmse == plain.report.held_out_rmse


def test_outputs_that_are_alike_share_a_network(groups):
    plain = uat.fit(X[:300], two_laws(X[:300]), **SMALL | {"form": "plain"})
    assert groups.report.output_groups == [[0, 2], [1]]
    assert (rmse(groups, NEW, two_laws(NEW)) < rmse(plain, NEW, two_laws(NEW)) / 3).all()
    assert "2 groups of outputs" in str(groups.report)


def test_a_large_exact_table_gets_pieces(pieces):
    assert pieces.piece_count == pieces.report.pieces > 1
    assert rmse(pieces, NEW, ripples(NEW)) < 1e-3
    assert f"{pieces.piece_count} pieces" in str(pieces.report)


def test_the_report_is_of_the_returned_model(groups, pieces):
    for net, x, law in (groups, X[:300], two_laws), (pieces, X, ripples):
        assert_allclose(net.report.training_rmse_by_output, rmse(net, x, law(x)), rtol=1e-6)
        assert (rmse(net, NEW, law(NEW)) < 3 * np.array(net.report.held_out_rmse_by_output)).all()
        assert net.report.parameter_count == net._size
        assert_array_equal(net.domain, [x.min(axis=0), x.max(axis=0)])


def test_a_noisy_output_keeps_its_network_beside_pieces():
    y = np.c_[X[:, 0] + np.random.default_rng(1).normal(0, 0.2, len(X)), ripples(X)]
    net = uat.fit(X, y, **QUICK)
    assert net.report.output_groups == [[0], [1]]
    assert (rmse(net, NEW, np.c_[NEW[:, 0], ripples(NEW)]) < [0.1, 1e-3]).all()


def test_an_input_of_few_levels_gets_no_pieces():
    x = np.c_[X[:, 0], np.round(4 * X[:, 1]) / 4]
    assert uat.fit(x, ripples(x), **QUICK).piece_count == 1


def test_the_bits_do_not_depend_on_the_threads(pieces):
    assert_array_equal(uat.fit(X, ripples(X), threads=1, **QUICK)(NEW), pieces(NEW))


def test_pieces_heed_weights_and_are_measured_on_validation_rows():
    y, weights = ripples(X), np.ones(len(X))
    y[:50], weights[:50] = 7, 1e-14
    net = uat.fit(X, y, weights=weights, validation=(NEW, ripples(NEW)), **QUICK)
    assert_allclose(net.report.held_out_rmse, rmse(net, NEW, ripples(NEW)), rtol=1e-6)
    assert net.report.held_out_rmse < 1e-3


def test_max_parameters_counts_all_the_parts(groups, pieces):
    for free, x, law, options in (groups, X[:300], two_laws, SMALL), (pieces, X, ripples, QUICK):
        cap = free.report.parameter_count * 3 // 4
        assert uat.fit(x, law(x), max_parameters=cap, **options).report.parameter_count <= cap


def test_groups_take_jacobians_gaps_and_categories():
    x = np.c_[X[:300], np.arange(300) % 2]
    y = two_laws(x) + x[:, 2:]
    slopes = np.dstack([two_laws_slopes(x), np.zeros((300, 3))])
    y[::7, 1] = np.nan
    net = uat.fit(x, y, jacobians=slopes, categories=[2], missing_targets=[1], **SMALL)
    assert net.report.output_groups == [[0, 2], [1]]
    new = np.c_[NEW, np.ones(len(NEW))]
    assert (rmse(net, new, two_laws(new) + 1) < 0.01).all()


def test_folds_repeat_the_whole_choice(groups):
    net = uat.fit(X[:300], two_laws(X[:300]), folds=4, **SMALL)
    assert_array_equal(net(NEW), groups(NEW))
    assert net.report.cross_validation_rmse < 1e-3


def test_progress_shows_whole_models_and_a_stop_keeps_the_best():
    fractions = []

    def watch(progress):
        assert progress.fraction < 0.1 or progress.network().output_count == 3
        fractions.append(progress.fraction)
        return progress.fraction > 0.41

    net = uat.fit(X[:300], two_laws(X[:300]), progress=watch, **SMALL)
    assert fractions == sorted(fractions)
    assert net.report.stop_reason == "cancelled"
    assert "before it had tried every form" in net.report.warnings[-1]
    assert (rmse(net, NEW, two_laws(NEW)) < 0.2).all()


def test_ranks_agree_on_the_form():
    from thread_ranks import on_ranks

    y = np.c_[ripples(X), np.sin(3 * X[:, 0])]
    shards = [slice(0, 500), slice(0, 0), slice(500, None)]
    brief = QUICK | {"iterations": 2}
    nets = on_ranks(3, lambda at, comm: uat.fit(X[shards[at]], y[shards[at]], comm=comm, **brief))
    assert len({net.to_bytes() for net in nets}) == 1
    assert (rmse(nets[0], NEW, np.c_[ripples(NEW), np.sin(3 * NEW[:, 0])]) < 1e-3).all()


def test_it_refuses_what_leaves_it_no_choice():
    with pytest.raises(ValueError, match="keeps its form"):
        uat.fit(X, ripples(X), start=uat.Network([2, 3, 1]), form="any")
    with pytest.raises(ValueError, match="optimizer auto or validation rows"):
        uat.fit(X, ripples(X), optimizer="lm", form="any")
