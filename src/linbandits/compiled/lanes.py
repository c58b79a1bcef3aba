"""Eight numbers at once.

The loops of a round are too short for a compiler to vectorise well, so kernels say it outright.
Each function here is defined in NumPy, and lowered to the same LLVM vector operation, which LLVM
maps to whatever the processor has. Arithmetic operators work on lanes, and with plain numbers.
Rows that lanes are loaded from are padded to a multiple of `WIDTH`.
"""

import math
import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import lower_builtin, models, register_model, type_callable

from linbandits.checks import Vector

WIDTH = 8
Lanes = Any

_VECTOR = ir.VectorType(ir.DoubleType(), WIDTH)
_INT32 = ir.IntType(32)


class _Value(np.ndarray):
    """Uncompiled lanes. Like compiled ones, they are values: `+=` changes no other name's."""

    __iadd__: Any = np.ndarray.__add__
    __isub__: Any = np.ndarray.__sub__


class _LanesType(types.Type):
    def __init__(self) -> None:
        super().__init__(name="Lanes")


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: Any) -> None:
        super().__init__(manager, lanes, _VECTOR)


_LANES = _LanesType()


def _constant(value: float) -> Any:
    return ir.Constant(_VECTOR, [value] * WIDTH)


def _shuffle(builder: Any, lanes: Any, order: list[int]) -> Any:
    return builder.shuffle_vector(lanes, lanes, ir.Constant(ir.VectorType(_INT32, WIDTH), order))


def _widen(context: Any, builder: Any, value: Any, kind: Any) -> Any:
    if kind == _LANES:
        return value
    number = context.cast(builder, value, kind, types.float64)
    return _shuffle(builder, builder.insert_element(_constant(0), number, _INT32(0)), [0] * WIDTH)


def _lowered(emit: Callable[..., Any], result: Any = _LANES) -> Callable[[Any], Any]:
    """Compile a function of lanes and numbers as `emit(builder, *lanes)`."""

    def register(function: Any) -> Any:
        _declare(function, lambda *kinds: result)

        @lower_builtin(function, types.VarArg(types.Any))
        def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            pairs = zip(values, signature.args, strict=True)
            return emit(builder, *(_widen(context, builder, *pair) for pair in pairs))

        return function

    return register


def _declare(function: Any, result: Callable[..., Any]) -> None:
    typers = {
        1: lambda a: result(a),
        2: lambda a, b: result(a, b),
        3: lambda a, b, c: result(a, b, c),
        4: lambda a, b, c, d: result(a, b, c, d),
    }
    arity = function.__code__.co_argcount if hasattr(function, "__code__") else 2
    type_callable(function)(lambda context: typers[arity])


def _arithmetic(instruction: str) -> Callable[..., Any]:
    return lambda builder, a, b: getattr(builder, instruction)(a, b, flags=["contract"])


_add, _subtract, _multiply, _divide = map(_arithmetic, ("fadd", "fsub", "fmul", "fdiv"))


def _overload_operator(symbol: Any, emit: Callable[..., Any]) -> None:
    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        pairs = zip(values, signature.args, strict=True)
        return emit(builder, *(_widen(context, builder, *pair) for pair in pairs))

    _declare(symbol, lambda *kinds: _LANES if _LANES in kinds else None)
    for kinds in ((_LANES, _LANES), (_LANES, types.Number), (types.Number, _LANES)):
        lower_builtin(symbol, *kinds)(lower)


for _symbol, _emit in (
    (operator.add, _add),
    (operator.iadd, _add),
    (operator.sub, _subtract),
    (operator.isub, _subtract),
    (operator.mul, _multiply),
    (operator.truediv, _divide),
):
    _overload_operator(_symbol, _emit)


def load(row: Vector, start: int) -> Lanes:
    return row[start : start + WIDTH].copy().view(_Value).copy()


def store(row: Vector, start: int, lanes: Lanes) -> None:
    row[start : start + WIDTH] = lanes


def _address(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    row = context.make_array(signature.args[0])(context, builder, values[0])
    return builder.bitcast(builder.gep(row.data, [values[1]]), _VECTOR.as_pointer())


def _is_row(kind: Any) -> bool:
    return (kind.dtype, kind.ndim, kind.layout) == (types.float64, 1, "C")


_declare(load, lambda row, start: _LANES if _is_row(row) else None)
_declare(store, lambda row, start, lanes: types.none if _is_row(row) else None)


@lower_builtin(load, types.Array, types.Integer)
def _load(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return builder.load(_address(context, builder, signature, values), align=8)


@lower_builtin(store, types.Array, types.Integer, types.Any)
def _store(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    lanes = _widen(context, builder, values[2], signature.args[2])
    builder.store(lanes, _address(context, builder, signature, values), align=8)
    return context.get_dummy_value()


def _intrinsic(name: str) -> Callable[..., Any]:
    def emit(builder: Any, lanes: Any) -> Any:
        kind = ir.FunctionType(_VECTOR, [_VECTOR])
        function = cgutils.get_or_insert_function(builder.module, kind, f"llvm.{name}.v{WIDTH}f64")
        return builder.call(function, [lanes])

    return emit


def _where_less(builder: Any, a: Any, b: Any, then: Any, otherwise: Any) -> Any:
    return builder.select(builder.fcmp_ordered("<", a, b), then, otherwise)


def _smaller(builder: Any, a: Any, b: Any) -> Any:
    return _where_less(builder, a, b, a, b)


def _larger(builder: Any, a: Any, b: Any) -> Any:
    return _where_less(builder, b, a, a, b)


def _across(combine: Callable[..., Any]) -> Callable[..., Any]:
    def emit(builder: Any, lanes: Any) -> Any:
        for distance in (4, 2, 1):
            partners = _shuffle(builder, lanes, [lane ^ distance for lane in range(WIDTH)])
            lanes = combine(builder, lanes, partners)
        return builder.extract_element(lanes, _INT32(0))

    return emit


def _first_at_most(builder: Any, lanes: Any, bound: Any) -> Any:
    bits = builder.bitcast(builder.fcmp_ordered("<=", lanes, bound), ir.IntType(WIDTH))
    return builder.zext(builder.cttz(bits, ir.IntType(1)(0)), ir.IntType(64))


_UNDERFLOW = -300.0


def _decay(builder: Any, lanes: Any) -> Any:
    """exp(x) = 2^n exp(r) with |r| <= log(2)/2, where 13 Taylor terms reach rounding error."""
    # Adding this number rounds to an integer, and leaves it, biased, in the lowest bits.
    rounder = _constant(1.5 * 2**52 + 1023)
    shifted = _add(builder, _multiply(builder, lanes, _constant(1 / math.log(2))), rounder)
    n = _subtract(builder, shifted, rounder)
    r = _subtract(builder, lanes, _multiply(builder, n, _constant(math.log(2))))
    terms = [_constant(1 / math.factorial(power)) for power in range(13)]
    while len(terms) > 1:  # Estrin's scheme: a tree, for a short chain of dependencies.
        pairs = zip(terms[::2], terms[1::2], strict=False)
        merged = [_add(builder, low, _multiply(builder, high, r)) for low, high in pairs]
        terms, r = merged + terms[2 * len(merged) :], _multiply(builder, r, r)
    integers = ir.VectorType(ir.IntType(64), WIDTH)
    bits = builder.shl(builder.bitcast(shifted, integers), ir.Constant(integers, [52] * WIDTH))
    value = _multiply(builder, terms[0], builder.bitcast(bits, _VECTOR))
    return _where_less(builder, _constant(_UNDERFLOW), lanes, value, _constant(0))


@_lowered(lambda builder, lanes: lanes)
def splat(value: float) -> Lanes:
    return np.full(WIDTH, value, dtype=np.float64).view(_Value)


@_lowered(_intrinsic("sqrt"))
def root(lanes: Lanes) -> Lanes:
    return np.sqrt(lanes)


@_lowered(_intrinsic("fabs"))
def magnitude(lanes: Lanes) -> Lanes:
    return np.abs(lanes)


@_lowered(_decay)
def decay(lanes: Lanes) -> Lanes:
    """exp of numbers that are at most 0. Tiny results become 0, since denormals are slow."""
    return np.where(lanes > _UNDERFLOW, np.exp(lanes), 0.0)


@_lowered(_where_less)
def where_less(a: Lanes, b: Lanes, then: Lanes, otherwise: Lanes) -> Lanes:
    return np.where(a < b, then, otherwise)


@_lowered(_smaller)
def smaller(a: Lanes, b: Lanes) -> Lanes:
    """The lesser in each lane, and `b` where `a` is NaN."""
    return np.where(a < b, a, b)


@_lowered(_larger)
def larger(a: Lanes, b: Lanes) -> Lanes:
    """The greater in each lane, and `b` where `a` is NaN."""
    return np.where(a > b, a, b)


@_lowered(_across(_add), types.float64)
def total(lanes: Lanes) -> float:
    return lanes.sum()


@_lowered(_across(_smaller), types.float64)
def lowest(lanes: Lanes) -> float:
    return lanes.min()


@_lowered(_across(_larger), types.float64)
def highest(lanes: Lanes) -> float:
    return lanes.max()


@_lowered(_first_at_most, types.int64)
def first_at_most(lanes: Lanes, bound: float) -> int:
    """The first lane that is at most `bound`, or `WIDTH` if there is none."""
    return int(np.append(lanes <= bound, True).argmax())
