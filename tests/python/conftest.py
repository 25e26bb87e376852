import compileall
import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import uat

# A shell starts background jobs with Ctrl-C ignored, and Python then leaves it so.
signal.signal(signal.SIGINT, signal.default_int_handler)

# Under PYTHONDONTWRITEBYTECODE, each Python that a test starts would compile the package again,
# which takes as long as the rest of its start.
compileall.compile_dir(Path(uat.__file__).parent, quiet=2)


@pytest.fixture(scope="session")
def root():
    return Path(__file__).parents[2]


@pytest.fixture(scope="session")
def data_dir():
    if not os.environ.get("UAT_DATA_DIR"):
        pytest.skip("UAT_DATA_DIR is not set")
    return Path(os.environ["UAT_DATA_DIR"])


@pytest.fixture(scope="session")
def run_python():
    """Runs a new Python with these arguments, in which `import uat` finds this same package."""
    inherited = {**os.environ, "PYTHONPATH": str(Path(uat.__file__).parents[1])}
    if inherited.get("UAT_LIBRARY"):
        inherited["UAT_LIBRARY"] = os.path.abspath(inherited["UAT_LIBRARY"])

    def run(*arguments, env=None, cwd=None, check=True):
        result = subprocess.run(
            [sys.executable, *map(str, arguments)],
            env={**inherited, **(env or {})},
            cwd=cwd,
            capture_output=True,
            text=True,
            timeout=600,
        )
        if check:
            assert result.returncode == 0, result.stdout + result.stderr
        return result

    return run


@pytest.fixture(scope="session")
def library():
    """The path of the libuat that this process has loaded."""
    return Path(re.search(r"/.*/libuat\.so.*", Path("/proc/self/maps").read_text())[0])


@pytest.fixture(scope="session")
def linking(library):
    """A compiler's arguments that link a program to that library."""
    return [library, f"-Wl,-rpath,{library.parent}"]


@pytest.fixture
def three_threads():
    """The pool has three threads, however few CPUs there are."""
    uat.set_num_threads(3)
    yield
    uat.set_num_threads(0)


@pytest.fixture
def no_windows():
    """Matplotlib draws off the screen, and its figures are closed afterwards."""
    import matplotlib.pyplot as plt  # slow, and most tests need none

    plt.switch_backend("agg")
    yield
    plt.close("all")


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture
def net(rng):
    """3 inputs, 2 outputs, and no parameter that is zero."""
    net = uat.Network([3, 5, 2], "tanh")
    net.parameters = rng.normal(size=net.parameters.size)
    return net


@pytest.fixture
def x(rng):
    return rng.normal(size=(7, 3))


@pytest.fixture
def y(rng):
    return rng.normal(size=(7, 2))
