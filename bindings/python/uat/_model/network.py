"""The Network class: a uat_model that takes and gives NumPy arrays.

Here it is made, copied, saved and exported. Its other methods are in its base classes.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, TypeVar

from numpy.typing import ArrayLike

from uat._binding.library import ModelHandle, lib, read_bytes
from uat._binding.options import as_options
from uat._convert.arrays import (
    as_integers,
    pointer,
)
from uat._convert.scalars import Path, as_path, as_text
from uat._export.description import describe_file
from uat._export.manual import read_manual
from uat._export.to_casadi import casadi_function
from uat._export.to_fmu import save_fmu
from uat._export.to_matlab import save_matlab
from uat._export.to_onnx import save_onnx
from uat._model.analysis import Analysis
from uat._model.contents import Contents
from uat._model.layers import flatten
from uat._model.training import Training

_Self = TypeVar("_Self", bound="Network")


class Network(Analysis, Training, Contents):
    """Dense layers, between a scaling of the inputs and a scaling of the outputs.

    `widths` gives the inputs, each hidden layer and the outputs. `activation` is one name, or a
    list with one for each hidden layer, or one for each layer. The other options are those of
    uat_create: `output_activation` and `hidden_bias`.

    `form="any"` can also give a model of pieces, in which a tree of tests picks a small network
    for each row, or one with a network for each group of outputs. What needs a single stack of
    layers, such as `layers` or `grad`, refuses those.
    So it does a model with `categories`, `missing` or `periodic`, which encodes its inputs first.

    Any number of threads may use a network at once, as long as none of them changes it.
    """

    __slots__ = ()

    def __init__(
        self,
        widths: Iterable[int],
        activation: str | Sequence[str] = "sigmoid",
        *,
        seed: int = 0,
        output_bias: bool = True,
        **options: object,
    ) -> None:
        sizes = as_integers("widths", widths)
        if sizes.size == 2 and isinstance(activation, list | tuple) and len(activation) == 1:
            # As text, a list for the only layer would read as one name for the hidden layers.
            options["output_activation"] = options.get("output_activation") or activation[0]
        options.update(activation=activation, seed=seed, output_bias=output_bias)
        model = ModelHandle()
        lib.uat_create(pointer(sizes), sizes.size, as_options(options), model)
        self._adopt(model)

    @classmethod
    def from_layers(
        cls: type[_Self],
        layers: Iterable[tuple[ArrayLike, ArrayLike | None]],
        activation: str | Sequence[str] = "sigmoid",
        *,
        output_activation: str | None = None,
    ) -> _Self:
        """Copies (weights[in, out], bias or None) pairs. The last layer is linear by default."""
        widths, has_bias, parameters = flatten(layers)
        net = cls(
            widths,
            activation,
            output_activation=output_activation,
            hidden_bias=has_bias[:-1] or None,
            output_bias=has_bias[-1],
        )
        net.parameters = parameters
        return net

    def configure(self, **options: object) -> None:
        """Sets how this network is computed: `threads` and `force_gemm`. Neither is saved."""
        lib.uat_configure(self._model, as_options(options))

    def save(self, path: Path) -> None:
        """Writes one safetensors file, which is replaced whole or not at all."""
        lib.uat_save(self._model, as_path(path))

    def to_c(
        self,
        path: Path,
        name: str | None = None,
        *,
        precision: str = "double",
        with_header: bool = False,
        with_domain_check: bool = False,
        with_jacobian: bool = False,
        with_error_bars: bool = False,
        with_support: bool = False,
    ) -> None:
        """Writes one C99 file that needs only libm: `void name(const double* x, double* y)`.

        `name` comes from the path by default. `precision` may be "float", or "float_only" for a
        processor with no double. `with_header` also writes a .h file beside it. `with_domain_check`
        adds `name_in_domain`, `with_jacobian` adds `name_jacobian`, `with_error_bars` adds
        `name_std` and `name_interval`, and `with_support` adds `name_in_support`.
        """
        function = None if name is None else as_text("name", name)
        options = as_options(
            {
                "precision": precision,
                "with_header": with_header,
                "with_domain_check": with_domain_check,
                "with_jacobian": with_jacobian,
                "with_error_bars": with_error_bars,
                "with_support": with_support,
            }
        )
        lib.uat_save_c(self._model, as_path(path), function, options)

    def to_onnx(self, path: Path, *, precision: str = "double") -> None:
        """Writes an ONNX graph from x[rows, inputs] to y[rows, outputs], in "double" or "float"."""
        save_onnx(describe_file(self.to_bytes()), self._describe(), path, precision)

    def to_fmu(
        self,
        path: Path,
        *,
        fmi_version: int = 2,
        with_error_bars: bool = False,
        with_support: bool = False,
    ) -> tuple[str, ...]:
        """Writes an FMU of FMI 2 or 3, for both Model Exchange and Co-Simulation.

        It holds C sources, and a binary from each compiler at hand: this machine's, and MinGW for
        Windows. Gives the platforms of those binaries, and warns if there is none.
        """
        facts = self._describe()
        return save_fmu(
            read_manual(describe_file(self.to_bytes()), facts, self.report),
            facts,
            self.to_c,
            self._by_index().in_domain,
            path,
            fmi_version=fmi_version,
            with_error_bars=with_error_bars,
            with_support=with_support,
        )

    def to_matlab(self, path: Path) -> None:
        """Writes NAME.m for MATLAB and Octave: `[y, jacobian, in_domain, region] = NAME(x)`."""
        model = describe_file(self.to_bytes())
        save_matlab(model, read_manual(model, self._describe(), self.report), path)

    def to_casadi(self) -> Any:
        """A symbolic casadi.Function from the column `x` to the column `y`."""
        return casadi_function(describe_file(self.to_bytes()))

    def to_bytes(self) -> bytes:
        """The bytes that `save` writes."""
        return read_bytes(lib.uat_save_bytes, self._model)

    @classmethod
    def from_bytes(cls: type[_Self], data: bytes | bytearray | memoryview) -> _Self:
        """Reads the bytes of a model file."""
        content = data if isinstance(data, bytes) else memoryview(data).tobytes()
        model = ModelHandle()
        lib.uat_load_bytes(content, len(content), model)
        return cls._from_model(model)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self).from_bytes, (self.to_bytes(),)

    def __copy__(self: _Self) -> _Self:
        model = ModelHandle()
        lib.uat_copy(self._model, model)
        net = self._from_model(model)
        net._takes_indices, net._ready_type = self._takes_indices, self._ready_type
        return net

    def __deepcopy__(self: _Self, memo: object) -> _Self:
        return self.__copy__()


def load(path: Path) -> Network:
    """Reads a file that `Network.save` or uat_save wrote."""
    model = ModelHandle()
    lib.uat_load(as_path(path), model)
    return Network._from_model(model)
