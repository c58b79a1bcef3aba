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
from typing import Any, TypeVar, cast

import numba
from numba.core import caching, compiler, config, types
from numba.core.typing import templates
from numba.extending import is_jitted, lower_builtin

F = TypeVar("F", bound=Callable[..., Any])

_OPTIONS = {
    "_nrt": False,
    "no_cfunc_wrapper": True,
    "error_model": "numpy",
    "fastmath": {"contract"},
}
_PACKAGE = Path(__file__).parents[1]
_NEVER_COMPILED = {"api", "cli", "experiments", "tables", "pipeline"}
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

    def __init__(self, folder: str, function: Callable[..., Any], options: object) -> None:
        self.folder = Path(folder)
        self.name = f"{function.__module__}.{function.__qualname__} {options}"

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


class _Pipeline(compiler.Compiler):
    """The loops are short and already in lanes, so unrolling slows them, and the compiler."""

    def compile_extra(self, function: Any) -> Any:
        usual, config.OPT = config.OPT, type(config.OPT)(min(config.OPT, 1))
        try:
            return super().compile_extra(function)
        finally:
            config.OPT = usual


def _compile(function: F, **options: Any) -> F:
    dispatcher = numba.njit(**_OPTIONS, pipeline_class=_Pipeline, **options)(function)
    if is_jitted(dispatcher):
        dispatcher._cache = caching.FunctionCache(function)
        dispatcher._cache._cache_file = _Store(dispatcher._cache.cache_path, function, options)
    return dispatcher


def kernel(function: F) -> F:
    """Compile a function, and keep its machine code on disk."""
    return _compile(function)


def inlined(function: F) -> F:
    """A kernel that is merged into its compiled callers: for the work of every round.

    They get a copy without the code that unpacks Python's arguments, which is slow to compile.
    """
    for_python = kernel(function)
    if is_jitted(for_python):
        bare = _compile(function, forceinline=True, no_cpython_wrapper=True)

        @wraps(function)
        def call(*arguments: Any) -> Any:
            return for_python(*arguments)

        vars(call).update(_numba_type_=numba.typeof(bare), bare=bare, py_func=function)
        return cast(F, call)
    return function


def _attach(name: str) -> None:
    """Let compiled code call `part.name(...)`, as the kernel that the part's class holds."""
    label = (types.BaseNamedTuple, name)

    def target(part: Any) -> Any:
        return getattr(getattr(part.instance_class, name, None), "_numba_type_", None)

    class Call(templates.AbstractTemplate):
        key = label

        def generic(self, arguments: Any, _: Any) -> Any:
            this = self.this
            return target(this).get_call_type(self.context, (this, *arguments), {}).as_method()

    @templates.infer_getattr
    class Attribute(templates.AttributeTemplate):
        key = types.BaseNamedTuple

        def generic_resolve(self, part: Any, attribute: str) -> Any:
            return types.BoundFunction(Call, part) if attribute == name and target(part) else None

    @lower_builtin(label, types.BaseNamedTuple, types.VarArg(types.Any))
    def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        compiled = target(signature.args[0]).dispatcher.overloads[signature.args]
        context.add_linking_libs([compiled.library])
        return context.call_internal(builder, compiled.fndesc, signature, arguments)


def method(function: F) -> F:
    """A kernel that is a part's method."""
    if function.__name__ not in _METHODS:
        _METHODS.add(function.__name__)
        _attach(function.__name__)
    return inlined(function)


def uncompiled(function: F) -> F:
    """The plain Python function behind a kernel."""
    return getattr(function, "py_func", function)
