"""A small table to fit with a shape, and a search for breaches of one."""

import numpy as np
import pandas as pd

QUICK = {"optimizer": "lm", "hidden": [4], "iterations": 8}
X = np.random.default_rng(0).uniform(1, 2, (40, 3))
Y = X[:, 0] ** 2 - X[:, 1] + np.sin(3 * X[:, 2])
FRAME = pd.DataFrame(X, columns=["a", "b", "c"])
NOTHING = {"increasing": {}, "decreasing": {}, "convex": {}}


def assert_no_breach(net, x, shape):
    """Tests chords from these rows, some of which end far outside the domain."""
    random = np.random.default_rng(0)
    x = np.repeat(np.asarray(x, float), 10, axis=0)
    for word, by_output in shape.items():
        for output, inputs in by_output.items():
            for moved in [inputs] if word == "convex" else [[it] for it in inputs]:
                near, far = x.copy(), x.copy()
                for end in near, far:
                    end[:, moved] *= 10 ** random.uniform(-1, 1, (len(x), len(moved)))
                start, middle, end = (net(it)[:, output] for it in (near, (near + far) / 2, far))
                rounding = 1e-11 * (1 + abs(start) + abs(end))
                if word == "convex":
                    assert not np.any(middle > (start + end) / 2 + rounding)
                else:
                    rise = (end - start) * np.sign(far - near)[:, moved[0]]
                    assert not np.any((rise if word == "increasing" else -rise) < -rounding)


def assert_guaranteed(net, x, **shape):
    assert net.guaranteed_shape == NOTHING | shape
    assert_no_breach(net, x, shape)
