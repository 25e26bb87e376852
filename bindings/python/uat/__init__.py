"""Small, accurate, differentiable networks that any program can call in nanoseconds."""

from uat import _pickles, plot
from uat._binding.library import VERSION as __version__
from uat._binding.runtime import build_info, get_num_threads, set_num_threads
from uat._binding.status import Diverged
from uat._fitting.approximate import approximate
from uat._fitting.approximation import Approximation, ToleranceNotMet
from uat._fitting.fit import fit
from uat._fitting.progress import Progress
from uat._importers.from_onnx import from_onnx
from uat._importers.from_sklearn import from_sklearn
from uat._importers.from_torch import from_torch
from uat._model.bounds import Bounds
from uat._model.compose import compose
from uat._model.hidden import HiddenValues
from uat._model.network import Network, load
from uat._model.one_layer import apply, create
from uat._model.regions import Region
from uat._model.report import Report
from uat._model.samples import Samples
from uat._model.scaling import Domain, Scaling
from uat._model.solving import NotSolved

__all__ = [
    "Approximation",
    "Bounds",
    "Diverged",
    "Domain",
    "HiddenValues",
    "Network",
    "NotSolved",
    "Progress",
    "Region",
    "Report",
    "Samples",
    "Scaling",
    "ToleranceNotMet",
    "__version__",
    "apply",
    "approximate",
    "build_info",
    "compose",
    "create",
    "fit",
    "from_onnx",
    "from_sklearn",
    "from_torch",
    "get_num_threads",
    "load",
    "plot",
    "set_num_threads",
]

_pickles.publish(
    __name__,
    __all__,
    former_modules=[
        *("uat._approximate", "uat._compose", "uat._fit", "uat._network", "uat._one_layer"),
        *("uat._from_onnx", "uat._from_sklearn", "uat._from_torch", "uat._runtime"),
    ],
)
