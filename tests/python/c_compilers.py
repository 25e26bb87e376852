"""Compiles exported C, with every warning as an error, and calls it."""

import ctypes
import subprocess

import numpy as np

WARNINGS = ["-Wall", "-Wextra", "-pedantic", "-Werror", "-Wshadow", "-Wconversion"]
WARNINGS += ["-Wdouble-promotion", "-Wmissing-declarations"]
C99 = ["cc", "-std=c99", *WARNINGS]
CPP = ["c++", "-x", "c++", "-std=c++11", *WARNINGS]
DTYPES = {"double": np.float64, "float": np.float32}
PRECISIONS = DTYPES | {"float_only": np.float32}


def run(*command):
    result = subprocess.run(command, capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (0, "")
    return result.stdout


def compiled(nets, folder, precision="double", compiler=C99, flags=()):
    """For each network, a function from rows to (values, values again, Jacobians).

    The files are included in one, which is quicker and shows that they do not clash there either.
    """
    for index, net in enumerate(nets):
        net.to_c(folder / f"net{index}.c", precision=precision, with_jacobian=True)
    (folder / "all.c").write_text("".join(f'#include "net{i}.c"\n' for i in range(len(nets))))
    run(*compiler, *flags, "-shared", "-fPIC", folder / "all.c", "-o", folder / "all.so", "-lm")
    library = ctypes.CDLL(str(folder / "all.so"))

    def function(name, net):
        def call(x):
            x = np.asarray(x, PRECISIONS[precision])
            y, again = np.empty((2, len(x), net.widths[-1]), x.dtype)
            jacobians = np.empty((*y.shape, net.widths[0]), x.dtype)
            for row in zip(x, y, again, jacobians, strict=True):
                library[name](row[0].ctypes, row[1].ctypes)
                library[f"{name}_jacobian"](row[0].ctypes, row[2].ctypes, row[3].ctypes)
            return y, again, jacobians

        return call

    return [function(f"net{index}", net) for index, net in enumerate(nets)]
