"""A file of format version 1 must load for good. Never write files/format-1.safetensors anew."""

from pathlib import Path

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal

import uat

FILE = Path(__file__).parent / "files/format-1.safetensors"
X = np.array([[1, 2, -3], [-0.5, 0.25, 1.5]])
Y = [[3.23548972062282, 0.32825629582062027], [3.4605723185369364, 0.42835056605567345]]


def test_it_gives_the_same_outputs():
    assert_allclose(uat.load(FILE)(X), Y, rtol=1e-13)


def test_it_has_every_feature():
    net = uat.load(FILE)
    assert net.widths == (3, 4, 3, 2)
    assert net.activations == ("leaky_relu(0.25)", "elu(0.5)", "identity")
    assert [bias is None for _, bias in net.layers] == [False, True, False]
    assert_array_equal(net.input_scaling, [[0.5, -0.25, 0.1], [2, 0.75, -1.5], [0, 1, 0]])
    assert_array_equal(net.output_scaling, [[3.5, -0.5], [-2.25, 0.5], [0, 1]])
    assert_array_equal(net.domain, [[-1.5, 0.1, -np.inf], [2, 4.25, np.inf]])
    assert net.input_names == ("Δp", "温度", 'a "b" */')
    assert net.output_names == ("h", "s\\n")
    assert net.notes == "Two lines,\nwith 1.5 and 1,5."
    assert (net.report.rows, net.report.seed, net.report.optimizer) == (20, 7, "lbfgs")
    assert "L-BFGS, 3 iterations" in str(net.report)
