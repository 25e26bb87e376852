"""Turn a model into C source or ONNX, or an ONNX file into a model."""

import argparse
from pathlib import Path

import uat
from uat._cli import messages, saving
from uat._cli.messages import UsageError

USAGE = "SOURCE TARGET [options]"

# The flags that each kind of target takes.
_FLAGS = {
    ".safetensors": (),
    ".onnx": ("precision",),
    ".c": ("precision", "name", "with_jacobian", "with_error_bars", "with_support"),
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("source", metavar="SOURCE", help="a .safetensors or .onnx file")
    add("target", metavar="TARGET", help="a .safetensors, .onnx or .c file")
    add("--precision", choices=("double", "float"), help="for .c and .onnx; double by default")
    add("--name", help="for .c: the function's name, by default the file's")
    add("--with-jacobian", action="store_true", default=None, help="for .c: add the Jacobian")
    add("--with-error-bars", action="store_true", help="for .c: add NAME_std and NAME_interval")
    add("--with-support", action="store_true", help="for .c: add NAME_in_support")


def run(arguments: argparse.Namespace) -> int:
    source, target = arguments.source, arguments.target
    source_kind, kind = Path(source).suffix.lower(), Path(target).suffix.lower()
    if source_kind == ".c":
        raise UsageError("C source cannot be read back; convert from .safetensors or .onnx")
    if kind not in _FLAGS:
        raise UsageError(f"{target} must end in .safetensors, .onnx or .c")
    given = {name: value for name in _FLAGS[".c"] if (value := getattr(arguments, name))}
    if unused := [name for name in given if name not in _FLAGS[kind]]:
        raise UsageError(f"{messages.flag(unused[0])} does not apply to a {kind} file")
    saving.check_destination(target, source)
    net = uat.from_onnx(source) if source_kind == ".onnx" else uat.load(source)
    if kind == ".safetensors":
        net.save(target)
    else:
        try:
            (net.to_c if kind == ".c" else net.to_onnx)(target, **given)
        except ValueError as error:
            raise UsageError(messages.explained(error)) from None
    messages.print_fields([("Saved", target)])
    return messages.SUCCESS
