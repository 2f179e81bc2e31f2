"""The rules that keep the package easy to change."""

import ast
from graphlib import TopologicalSorter
from pathlib import Path

import sklearn_emolex

ROOT = Path(sklearn_emolex.__file__).parent
MODULES = {
    ".".join(path.relative_to(ROOT.parent).with_suffix("").parts).removesuffix(
        ".__init__"
    ): path
    for path in ROOT.rglob("*.py")
}
LAYERS = ["_kernels", "text", "io", "prior", "lexicon", "methods", "estimators"]


def imports(module):
    found = set()
    for node in ast.walk(ast.parse(MODULES[module].read_text("utf-8"))):
        if isinstance(node, ast.Import):
            found.update(alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            names = (f"{node.module}.{alias.name}" for alias in node.names)
            found.update(name if name in MODULES else node.module for name in names)
    return found & set(MODULES)


def test_no_import_runs_in_a_circle():
    order = TopologicalSorter(
        {module: imports(module) for module in MODULES}
    ).static_order()
    assert set(order) == set(MODULES)


def test_a_layer_imports_none_above_it():
    def height(module):
        layer = [*module.split("."), ""][1]
        if layer in LAYERS:
            return LAYERS.index(layer)
        return -1 if layer.startswith("_") else len(LAYERS)

    upward = [(a, b) for a in MODULES for b in imports(a) if height(b) > height(a)]
    assert not upward


def test_no_file_is_long():
    sizes = {m: path.read_text("utf-8").count("\n") for m, path in MODULES.items()}
    assert not {module: size for module, size in sizes.items() if size > 450}
