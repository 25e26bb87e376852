"""The library's functions of rows, with no conversion of their arguments.

Given `argtypes`, ctypes takes longer to check and convert the arguments than the library takes for
one row. So the callers of these pass only what needs neither: handles, `address(array)`, bytes,
None and ctypes' own numbers. A Python int would be cut to 32 bits.
"""

import ctypes
from collections.abc import Callable
from typing import Any, cast

from uat._binding.library import check_status, lib

# For a writable, C-contiguous array, which the result keeps alive.
address: Callable[..., object] = (ctypes.c_char * 0).from_buffer


class RowFunctions:
    """Those of one precision. They raise when they fail, as those of `lib` do."""

    def __init__(self, suffix: str) -> None:
        def unconverted(name: str) -> Callable[..., int]:
            function: Any = lib[name + suffix]  # unlike an attribute, this is a new object
            function.errcheck = check_status
            return cast(Callable[..., int], function)

        self.apply = unconverted("uat_apply")
        self.jacobian = unconverted("uat_jacobian")
        self.hessian = unconverted("uat_hessian")
        self.in_domain = unconverted("uat_in_domain")
        self.in_support = unconverted("uat_in_support")
        self.std = unconverted("uat_std")
        self.interval = unconverted("uat_interval")
        self.region = unconverted("uat_region")


IN_DOUBLE = RowFunctions("")
IN_FLOAT = RowFunctions("_f32")
