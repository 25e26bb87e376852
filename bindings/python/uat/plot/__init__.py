"""Pictures of networks. Matplotlib is imported when one is drawn.

Each function draws on `ax`, or on a new figure, and returns the axes. Inputs and outputs are chosen
by name or by index. `along` is the input or two to vary, from `lower` to `upper`, which are the
domain by default. `through` is the point that holds the other inputs, the domain's middle by
default.

A curve has the band of the model's 90% interval, if it has error bars. Curves and maps are blank
where the model has no support, unless `everywhere` is true or nothing would be left.
"""

from uat._pickles import publish
from uat.plot._against_data import error_map, fit, predicted_against_true, residuals
from uat.plot._cells import cells
from uat.plot._contours import contours
from uat.plot._history import history
from uat.plot._overview import overview
from uat.plot._regions import regions
from uat.plot._slice_curves import slices
from uat.plot._units import contributions, folding

__all__ = [
    "cells",
    "contours",
    "contributions",
    "error_map",
    "fit",
    "folding",
    "history",
    "overview",
    "predicted_against_true",
    "regions",
    "residuals",
    "slices",
]

publish(__name__, __all__, former_modules=["uat.plot._slices"])
