"""Turn a model into C source, ONNX, an FMU or a MATLAB function, or ONNX into a model."""

import argparse
import warnings
from pathlib import Path
from typing import Any

import uat
from uat._cli import messages, saving
from uat._cli.messages import UsageError

USAGE = "SOURCE TARGET [options]"

# The flags that each kind of target takes.
_FLAGS = {
    ".safetensors": (),
    ".onnx": ("precision",),
    ".c": (
        *("precision", "name", "with_header", "with_domain_check"),
        *("with_jacobian", "with_error_bars", "with_support"),
    ),
    ".fmu": ("fmi_version", "with_error_bars", "with_support"),
    ".m": (),
}
_TARGETS = ".safetensors, .onnx, .c, .fmu or .m"
_WRITTEN_ONLY = {".c": "C source", ".fmu": "an FMU", ".m": "a MATLAB function"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("source", metavar="SOURCE", help="a .safetensors or .onnx file")
    add("target", metavar="TARGET", help=f"a {_TARGETS} file")
    add(
        "--precision",
        choices=("double", "float", "float_only"),
        help="for .c and .onnx; double by default. float_only is for .c, and has no double at all",
    )
    add("--name", help="for .c: the function's name, by default the file's")
    add("--with-header", action="store_true", help="for .c: also write a .h file beside it")
    add("--with-domain-check", action="store_true", help="for .c: add NAME_in_domain")
    add("--with-jacobian", action="store_true", help="for .c: add the Jacobian")
    add("--with-error-bars", action="store_true", help="for .c and .fmu: add the error bars")
    add("--with-support", action="store_true", help="for .c and .fmu: add the test of support")
    add("--fmi-version", type=int, choices=(2, 3), help="for .fmu; 2 by default")


def run(arguments: argparse.Namespace) -> int:
    source, target = arguments.source, arguments.target
    source_kind, kind = Path(source).suffix.lower(), Path(target).suffix.lower()
    if what := _WRITTEN_ONLY.get(source_kind):
        raise UsageError(f"{what} cannot be read back; convert from .safetensors or .onnx")
    if kind not in _FLAGS:
        raise UsageError(f"{target} must end in {_TARGETS}")
    names = [name for flags in _FLAGS.values() for name in flags]
    given = {name: value for name in names if (value := getattr(arguments, name))}
    if unused := [name for name in given if name not in _FLAGS[kind]]:
        raise UsageError(f"{messages.flag(unused[0])} does not apply to a {kind} file")
    written = [target, str(Path(target).with_suffix(".h"))] if arguments.with_header else [target]
    for path in written:
        saving.check_destination(path, source)
    net = uat.from_onnx(source) if source_kind == ".onnx" else uat.load(source)
    fields = [("Saved", path) for path in written]
    if kind == ".safetensors":
        net.save(target)
    else:
        try:
            if kind == ".fmu":
                fields.append(("Binaries", ", ".join(_save_fmu(net, target, given)) or "none"))
            else:
                {".c": net.to_c, ".onnx": net.to_onnx, ".m": net.to_matlab}[kind](target, **given)
        except ValueError as error:
            raise UsageError(messages.explained(error)) from None
    messages.print_fields(fields)
    return messages.SUCCESS


def _save_fmu(net: uat.Network, target: str, options: dict[str, Any]) -> tuple[str, ...]:
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", UserWarning)
        platforms = net.to_fmu(target, **options)
    for warning in caught:
        messages.say(str(warning.message))
    return platforms
