"""How kernels are compiled, cached and attached to parts.

A *part* (a sampling rule, a question, a stopping rule) is a NamedTuple of arrays whose methods are
kernels. Python and compiled code call the same methods, so a loop over parts runs either way.
Kernels allocate nothing, which lets them run without reference counting.
"""

import hashlib
import os
import pickle
import tempfile
from collections.abc import Callable
from functools import cache, wraps
from pathlib import Path
from typing import Any, TypeVar

import numba
from numba.core import caching, types
from numba.extending import is_jitted, overload_method

F = TypeVar("F", bound=Callable[..., Any])

_OPTIONS = {"_nrt": False, "error_model": "numpy", "fastmath": {"contract"}}
_PACKAGE = Path(__file__).parents[1]
_NEVER_COMPILED = {"cli", "experiments", "tables", "pipeline"}
_METHODS: set[str] = set()


@cache
def _sources() -> str:
    """A hash of every file that a kernel can call into."""
    digest = hashlib.sha256(numba.__version__.encode())
    for path in sorted(_PACKAGE.rglob("*.py")):
        if path.relative_to(_PACKAGE).parts[0] not in _NEVER_COMPILED:
            digest.update(path.read_bytes())
    return digest.hexdigest()


class _Store:
    """One file for each compiled signature, named by its content's hash.

    Numba's own store watches only the caller's file, so it keeps a stale callee, and it numbers
    its files through a shared index, which jobs that start together can cross-wire.
    """

    def __init__(self, folder: str, function: Callable[..., Any]) -> None:
        self.folder = Path(folder)
        self.name = f"{function.__module__}.{function.__qualname__}"

    def _path(self, key: Any) -> Path:
        signature, processor, _ = key
        text = f"{_sources()} {self.name} {signature} {processor}"
        return self.folder / f"{hashlib.sha256(text.encode()).hexdigest()[:32]}.nbc"

    def load(self, key: Any) -> Any:
        path = self._path(key)
        return pickle.loads(path.read_bytes()) if path.exists() else None

    def save(self, key: Any, code: Any) -> None:
        with tempfile.NamedTemporaryFile(dir=self.folder, delete=False) as file:
            file.write(caching.dumps(code))
        os.chmod(file.name, 0o644)
        os.replace(file.name, self._path(key))


def _compile(function: F, **options: Any) -> F:
    dispatcher = numba.njit(**_OPTIONS, **options)(function)
    if is_jitted(dispatcher):
        dispatcher._cache = caching.FunctionCache(function)
        dispatcher._cache._cache_file = _Store(dispatcher._cache.cache_path, function)
    return dispatcher


def kernel(function: F) -> F:
    """Compile a function, and keep its machine code on disk."""
    return _compile(function)


def inlined(function: F) -> F:
    """A kernel that is merged into its compiled callers: for the work of every round."""
    return _compile(function, forceinline=True)


def method(function: F) -> F:
    """A kernel that is a part's method. Methods of one name take the same arguments."""
    name = function.__name__
    if name not in _METHODS:
        _METHODS.add(name)

        @wraps(function)
        def resolve(part: Any, *arguments: Any) -> Any:
            return getattr(getattr(part.instance_class, name, None), "py_func", None)

        options = {**_OPTIONS, "forceinline": True}
        overload_method(types.BaseNamedTuple, name, strict=False, jit_options=options)(resolve)
    return kernel(function)


def uncompiled(function: F) -> F:
    """The plain Python function behind a kernel."""
    return getattr(function, "py_func", function)
