"""What a pickled model must still give. A later release may add results, but not change one."""

import numpy as np

import uat

LEVEL = 0.8  # few held-out rows can back it


def results(model: uat.Network, x: np.ndarray) -> dict[str, np.ndarray]:
    return {
        "values": model(x),
        "jacobians": model.jacobian(x),
        "std": model.std(x),
        "interval": np.array(model.interval(x, LEVEL)),
        "region": model.region(x),
        "in_domain": model.in_domain(x),
        "in_support": model.in_support(x),
    }
