"""What the tests of fits measure."""

import numpy as np


def rmse(net, x, truth):
    """For each output, or as one number where the truth is a vector or a constant."""
    shape = np.shape(truth) or -1
    return np.sqrt(np.mean((net(x).reshape(shape) - truth) ** 2, axis=0))


def warns(net, words):
    return any(words in warning for warning in net.report.warnings)
