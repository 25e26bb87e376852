"""The package's modules import one way, and its pickles do not depend on where they lie."""

import ast
import graphlib
import pickle
import pickletools
from pathlib import Path

import pytest

import uat
import uat.sklearn

PACKAGE = Path(uat.__file__).parent
MODULES = {
    ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(".__init__"): path
    for path in PACKAGE.rglob("*.py")
}


def imported_by(path):
    """Imports in functions and for type checking count too, as do those made by `require`."""
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        match node:
            case ast.Import(names=names):
                yield from (alias.name for alias in names)
            case ast.ImportFrom(module=module, names=names, level=level):
                assert level == 0, f"{path} has a relative import"
                inner = (f"{module}.{alias.name}" for alias in names)
                yield from (name if name in MODULES else module for name in inner)
            case ast.Call(func=ast.Name(id="require"), args=[ast.Constant(value=name), *_]):
                yield name


@pytest.mark.parametrize("depth", [2, None], ids=["subpackages", "modules"])
def test_there_is_no_import_circle(depth):
    def group(module):
        return ".".join(module.split(".")[:depth])

    graph = {group(module): set() for module in MODULES}
    for module, path in MODULES.items():
        graph[group(module)] |= set(map(group, MODULES.keys() & imported_by(path))) - {
            group(module)
        }
    order = list(graphlib.TopologicalSorter(graph).static_order())  # raises with any circle
    assert order.index(group("uat._binding.library")) < order.index(group("uat._model.network"))


@pytest.mark.filterwarnings("ignore:Stochastic Optimizer")
def test_pickles_name_only_public_modules(x, y):
    net = uat.fit(x, y, hidden=[2], activation="relu", iterations=2)
    plane = {"origin": [0, 0, 0], "directions": [1, 0, 0]}
    things = [
        *(getattr(uat, name) for name in uat.__all__ if name != "plot"),
        *(getattr(uat.plot, name) for name in uat.plot.__all__),
        *(net, net.report, net.parameters, net.domain, net.input_scaling, net.jacobian),
        *(net.bounds(0, 1), net.hidden_values(x, 0), net.linear_regions(0, 1, **plane)),
        uat.ToleranceNotMet("missed", net),
        uat.sklearn.MLPRegressor(hidden_layer_sizes=2, max_iter=1).fit(x, y),
        uat.sklearn.Regressor(effort=0.01).fit(x, y),
    ]
    named = {
        argument.split()[0]
        for opcode, argument, _ in pickletools.genops(pickle.dumps(things, protocol=3))
        if opcode.name == "GLOBAL"
    }
    assert {name for name in named if name.startswith("uat")} == {"uat", "uat.plot", "uat.sklearn"}
