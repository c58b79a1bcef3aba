import ast
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parents[1] / "src/linbandits"
ALGORITHMS = "queries", "regret", "identification", "planning"
# A package may import its own modules, and those of earlier layers.
LAYERS = [
    ("checks",), ("arms", "compiled"), ("design",), ALGORITHMS, ("instances", "tables"),
    ("experiments",), ("api",), ("cli", "__init__"),
]  # fmt: skip
DEPTH = {name: depth for depth, names in enumerate(LAYERS) for name in names}


def imports(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


@pytest.mark.parametrize("package", DEPTH)
def test_imports_run_one_way(package):
    for path in [*PACKAGE.glob(f"{package}.py"), *PACKAGE.glob(f"{package}/**/*.py")]:
        for top, second, *_ in ((name + ".").split(".") for name in imports(path)):
            if top == "linbandits" and second != package:
                assert DEPTH[second] < DEPTH[package], f"{path} imports {second}"
            if DEPTH[package] <= DEPTH["regret"]:
                assert top not in {"pandas", "matplotlib", "seaborn", "pyarrow"}, path
            assert top != "snakemake", path


def test_every_package_has_a_layer():
    assert {
        path.relative_to(PACKAGE).parts[0].removesuffix(".py") for path in PACKAGE.rglob("*.py")
    } == set(DEPTH)
