"""Whether a row is near the data, through the C interface."""

import json

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import uat
from model_files import read
from piece_models import CModel
from uat._binding.library import lib, read_bytes

QUICK = {"hidden": [3], "effort": 0.05}


def fitted(x, y=None, **options):
    """The default target uses every input."""
    if y is None:
        y = np.nan_to_num((x - np.nanmean(x, axis=0)) / np.nanstd(x, axis=0)).sum(axis=1)
    return CModel(uat.fit(x, y, **QUICK | options).to_bytes())


def supported(model, x):
    x = np.array(x, float)
    inside = model.locate("in_support", x)
    assert np.mean(inside == model.locate("in_support", x.astype(np.float32))) > 0.995
    return inside


def support_tensors(model):
    tensors = read(model.to_bytes())[1]
    return {name: array.tolist() for name, array in tensors.items() if ".support." in name}


def described(model):
    return json.loads(read_bytes(lib.uat_describe, model.handle)).get("support")


def ring(rng, rows):
    angle, radius = rng.uniform(0, 2 * np.pi, rows), rng.uniform(0.8, 1, rows)
    return np.c_[radius * np.cos(angle), 1000 + 50 * radius * np.sin(angle)]


def band(rng, rows):
    x = rng.random(rows)
    return np.c_[x, np.sin(6 * x) + rng.uniform(-0.1, 0.1, rows)]


def clusters(rng, rows):
    return rng.uniform(0, 0.3, (rows, 3)) + rng.choice([0, 0.7], (rows, 1))


def distances(points, rows):
    scale = np.ptp(rows, axis=0)
    return np.linalg.norm((points[:, np.newaxis] - rows) / scale, axis=2).min(axis=1)


@pytest.mark.parametrize("shape", [ring, band, clusters])
def test_new_rows_are_supported_and_far_points_are_not(shape, rng):
    x = shape(rng, 600)
    model = fitted(x)
    assert supported(model, x).all()
    assert supported(model, shape(rng, 2000)).mean() >= 0.985
    box = rng.uniform(x.min(axis=0), x.max(axis=0), (2000, x.shape[1]))
    assert supported(model, box[distances(box, x) > 0.15]).mean() <= 0.02
    assert described(model)["boxes"] <= len(x) / 6


def test_two_of_many_inputs_that_move_together(rng):
    x = rng.random((1000, 7))
    x[:, 6] = x[:, 0] + rng.normal(0, 0.01, len(x))
    model = fitted(x[:500], x[:500, :6].sum(axis=1) + 30 * (x[:500, 6] - x[:500, 0]))
    assert supported(model, x[500:]).mean() >= 0.97
    x[:, 6] += np.where(x[:, 0] < 0.5, 0.15, -0.15)
    assert not supported(model, x).any()


def test_between_the_levels_of_a_grid_but_not_beyond_it(rng):
    axes = [0, 1], [1, 10, 100, 1000], [0, 1, 2, 4, 8], np.linspace(5, 6, 6)
    x = np.stack(np.meshgrid(*axes), axis=-1).reshape(-1, 4)
    model = fitted(x)
    assert supported(model, rng.uniform(x.min(axis=0), x.max(axis=0), (1000, 4))).all()
    assert not supported(model, [[1.2, 10, 2, 5], [0, 10, -1, 5]]).any()


def test_rounded_clusters_are_not_a_grid(rng):
    x = np.c_[rng.integers(0, 8, 300) + rng.choice([0, 40], 300), rng.random(300)]
    assert_array_equal(supported(fitted(x), [[3.5, 0.5], [24, 0.5], [43.5, 0.5]]), [1, 0, 1])


def test_a_wild_row_supports_only_its_own_place(rng):
    x = np.r_[rng.random((100, 2)), [[5, 5]]]
    assert_array_equal(supported(fitted(x), [[0.5, 0.5], [3, 3], [5, 5]]), [1, 0, 1])


def test_every_row_of_a_long_table_is_supported_on_any_threads(rng):
    x = np.r_[ring(rng, 20000), [[0, 1000], [3, 1000], [-3, 1100]]]
    model = fitted(x, threads=1)
    assert supported(model, x).all()
    assert not supported(model, [[2, 1000], [-2, 1070]]).any()
    assert support_tensors(fitted(x[::-1], x[::-1] @ [1, 0.02], threads=2)) == support_tensors(
        model
    )


def test_rows_without_weight_give_no_support(rng):
    x = np.r_[rng.uniform(0, 1, (90, 1)), rng.uniform(2, 3, (30, 1)), rng.uniform(4, 5, (90, 1))]
    model = fitted(x, weights=1.0 * (np.abs(x[:, 0] - 2.5) > 1))
    assert_array_equal(supported(model, [[0.5], [2.5], [4.5]]), [1, 0, 1])


def test_a_new_group_between_the_others_is_supported(rng):
    groups = np.repeat(np.arange(20), 20)
    x = np.c_[groups + np.tile(np.linspace(0, 0.01, 20), 20), rng.random(400)]
    between = np.c_[np.arange(19) + 0.5, np.full(19, 0.5)]
    assert supported(fitted(x, groups=groups), between).all()


def test_an_input_that_the_fit_dropped_does_not_matter(rng):
    x = rng.random((300, 2))
    model = fitted(x, np.sin(3 * x[:, 0]) + rng.normal(0, 0.01, 300))
    assert_array_equal(supported(model, [[0.5, 99], [2, 0.5], [0.5, np.nan]]), [1, 0, 0])


def test_a_logarithmic_input_is_measured_in_its_logarithm(rng):
    x = 10 ** (rng.random((200, 1)) + rng.choice([0, 5], (200, 1)))
    model = fitted(x, np.log(x), log_inputs=True)
    inside = supported(model, [[3], [100], [3e5], [0], [-1], [np.inf]])
    assert_array_equal(inside, [1, 0, 1, 0, 0, 0])


def test_an_angle_is_supported_in_any_period(rng):
    x = rng.uniform(-40, 40, (150, 1)) % 360
    model = fitted(x, np.sin(np.radians(x)), periodic={0: 360})
    assert_array_equal(supported(model, [[0], [-20], [740], [90], [180]]), [1, 1, 1, 0, 0])


def test_a_grid_of_directions_supports_the_whole_circle(rng):
    x = np.c_[np.repeat(np.arange(0, 360, 45.0), 25), rng.random(200)]
    model = fitted(x, np.sin(np.radians(x[:, 0])) + x[:, 1], periodic={0: 360})
    assert supported(model, np.c_[np.arange(0, 360, 5), np.full(72, 0.5)]).all()


def test_a_gap_matches_any_value_where_the_rows_had_gaps(rng):
    x = band(rng, 400)
    x[::8, 0] = np.nan
    model = fitted(x, missing=[0, 1])
    assert supported(model, x).all()
    assert_array_equal(supported(model, [[np.nan, 0], [np.nan, 2], [0.25, -0.5]]), [1, 0, 0])
    assert not supported(model, [[0.5, np.nan]]).any()


def test_an_unseen_combination_of_labels_is_not_supported(rng):
    x = np.c_[rng.integers(0, 3, (400, 2)), rng.random(400)]
    x = x[(x[:, 0] != 1) | (x[:, 1] != 2)]
    model = fitted(x, categories=[0, 1])
    inside = supported(model, [[1, 1, 0.5], [2, 2, 0.5], [1, 2, 0.5], [3, 0, 0.5], [0.5, 0, 0.5]])
    assert_array_equal(inside, [1, 1, 0, 0, 0])


def test_among_many_categories_only_pairs_count(rng):
    x = 1.0 * rng.integers(0, 4, (1200, 6))
    x = x[(x[:, 0] != 0) | (x[:, 1] != 0)]
    model = fitted(x[:500], categories=range(6))
    assert supported(model, x[500:]).mean() >= 0.97
    x[:, :2] = 0
    assert not supported(model, x).any()


def test_a_label_is_supported_only_with_its_own_numbers(rng):
    labels = rng.integers(0, 2, 200)
    x = np.c_[labels, labels + rng.random(200)]
    model = fitted(x, x @ [3, 1], categories=[0])
    assert_array_equal(supported(model, [[0, 0.5], [1, 1.5], [0, 1.5], [1, 0.5]]), [1, 1, 0, 0])


def test_any_form_has_support(rng):
    model = fitted(clusters(rng, 60), form="any", hidden=None)
    assert_array_equal(supported(model, [[0.15] * 3, [0.5] * 3]), [1, 0])


@pytest.mark.parametrize("rows", [1, 2, 5])
def test_a_few_rows_are_supported(rows, rng):
    x = rng.random((rows, 2))
    assert_array_equal(supported(fitted(x, x[:, 0]), [*x, [9, 9]]), [1] * rows + [0])


def test_an_approximation_is_supported_in_its_domain():
    model = CModel(uat.approximate(np.sin, [0], [1], 1e-2).to_bytes())
    assert_array_equal(supported(model, [[0], [1], [1.01], [np.nan]]), [1, 1, 0, 0])
    assert described(model) == {"kind": "domain"}


def test_other_models_say_why_they_have_none(rng):
    x = rng.random((30, 1))
    changed = fitted(x)
    lib.uat_set_input_scaling(changed.handle, None, None, None)
    named = CModel(uat.fit(x, x, hidden=[2], optimizer="lm", iterations=2).to_bytes())
    for model, reason in (changed, "changed since"), (named, "named optimizer"):
        assert described(model) is None
        with pytest.raises(ValueError, match=f"no support.*{reason}"):
            model.locate("in_support", x)


@pytest.mark.parametrize(
    "options", [{}, {"log_inputs": [False, True, False]}, {"missing": [1]}, {"periodic": {1: 360}}]
)
@pytest.mark.parametrize("value", [0.8, 3.3e-9])
def test_a_constant_input_is_supported_only_at_its_value(rng, value, options):
    x = np.c_[rng.random(100), np.full(100, value), np.zeros(100)]
    model = fitted(x, x[:, 0], **options)
    assert supported(model, x).all()
    step = 0.1 if "periodic" in options else 1e-3 * value
    others = [[0.5, value + step, 0], [0.5, 1e6, 0], [0.5, value, 1e-8]]
    assert not supported(model, others).any()
