"""Random splits of a table into rows to fit and rows to test on, and the error on those."""

import numpy as np


def splits_of(rows, count, training_share=0.8):
    """The indices to fit and to test on. Every benchmark draws the same splits of a table."""
    random = np.random.RandomState(1)
    for _ in range(count):
        yield np.split(random.permutation(rows), [round(training_share * rows)])


def rmse(predictions, truth):
    return np.sqrt(np.mean((predictions.ravel() - truth) ** 2))
