"""A hash of the code that a stage runs, so that an edit reruns just what it can change."""

import ast
import hashlib
from collections.abc import Iterable
from functools import cache
from pathlib import Path

_ROOT = Path(__file__).parents[2]
# A new line in a registry changes no result. A job names the entries that it uses.
_REGISTRIES = {
    f"linbandits.{package}.registry" for package in ("identification", "regret", "planning")
}


def _path(module: str) -> Path:
    return _ROOT / (module.replace(".", "/") + ".py")


@cache
def _imports(module: str) -> set[str]:
    names = set()
    for node in ast.walk(ast.parse(_path(module).read_bytes())):
        if isinstance(node, ast.ImportFrom) and node.module:
            names |= {node.module, *(f"{node.module}.{alias.name}" for alias in node.names)}
        elif isinstance(node, ast.Import):
            names |= {alias.name for alias in node.names}
    return {name for name in names if name.startswith("linbandits.") and _path(name).is_file()}


def reached(modules: Iterable[str]) -> set[str]:
    """These modules, and all of ours that they import, however indirectly."""
    found, waiting = set(), set(modules)
    while waiting:
        found.add(module := waiting.pop())
        waiting |= _imports(module) - found - _REGISTRIES
    return found


@cache
def code_hash(*modules: str, files: tuple[str, ...] = (), text: str = "") -> str:
    digest = hashlib.sha256(text.encode())
    for path in (*map(_path, sorted(reached(modules))), *map(Path, files)):
        digest.update(path.read_bytes())
    return digest.hexdigest()[:16]
