"""Fixed-size NumPy records, declared as annotated classes.

A `Record` class is never instantiated. It gives the type checker the names of the fields, and
`dtype_of` gives NumPy and Numba their layout. `int` and `bool` fields take 16 bits, and `Bits` 64.
An array field is `Annotated[Shorts, 2, 128]`, or `Annotated[list[Card], 128]` for records.
"""

from functools import cache
from typing import Annotated, Any, TypeVar, get_args, get_origin, get_type_hints

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, overload
from numpy.typing import NDArray

Array = NDArray[Any]
Bytes = NDArray[np.uint8]
Bools = NDArray[np.bool_]
Floats = NDArray[np.float32]
Doubles = NDArray[np.float64]
Ints = NDArray[np.int64]
Mask = NDArray[np.int8]
Shorts = NDArray[np.int16]
Bits = Annotated[int, "a set of numbers below 64"]

CACHE_LINE = 64  # bytes
_SCALARS = {int: np.int16, bool: np.int16, float: np.float32}
_ELEMENTS = {Shorts: np.int16, Floats: np.float32, Mask: np.int8, Bytes: np.uint8, Ints: np.int64}


class Record:
    pass


class FlatRecord(Record):
    """A record that can also be read and written whole, as 16-bit `words`."""

    words: Shorts


SameRecord = TypeVar("SameRecord", bound=Record)


@cache
def dtype_of(record: type) -> np.dtype[Any]:
    hints = get_type_hints(record, include_extras=True)
    overlaid = hints.pop("words", None)
    dtype = np.dtype([(name, _field_type(hint)) for name, hint in hints.items()], align=True)
    if not overlaid:
        return dtype
    fields = {name: field[:2] for name, field in (dtype.fields or {}).items()}
    fields["words"] = (np.dtype((np.int16, dtype.itemsize // 2)), 0)
    return np.dtype(fields, align=True)  # type: ignore[call-overload,no-any-return]


def _field_type(hint: Any) -> Any:
    if hint == Bits:
        return np.int64
    if get_origin(hint) is Annotated:
        array, *shape = get_args(hint)
        is_list = get_origin(array) is list
        return (dtype_of(get_args(array)[0]) if is_list else _ELEMENTS[array]), tuple(shape)
    return dtype_of(hint) if issubclass(hint, Record) else _SCALARS.get(hint, hint)


def zeros(record: type, count: int = 1) -> Array:
    """Blank records. Their elements have attribute access in Python too, as in compiled code."""
    return np.zeros(count, _attribute_dtype(record))


@cache  # Numba compares dtypes at every call, which is slow unless they are the same object
def _attribute_dtype(record: type) -> np.dtype[Any]:
    return np.dtype((np.record, dtype_of(record)))


def assign(target: SameRecord, source: SameRecord) -> None:
    """Copy a record. Compiled, `a.b = c` moves one byte at a time; this is one `memcpy`."""
    np.asarray(target)[()] = source


@intrinsic  # type: ignore[untyped-decorator]
def _memcpy(_: Any, target: Any, source: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, pointers: Any) -> Any:
        cgutils.raw_memcpy(builder, *pointers, cgutils.intp_t(target.size), 1)
        return context.get_dummy_value()

    return (types.none(target, source), generate) if target == source else None


@overload(assign, jit_options={"_nrt": False})  # type: ignore[untyped-decorator]
def _compiled_assign(target: Any, source: Any) -> Any:
    def compiled(target: Any, source: Any) -> None:
        _memcpy(target, source)

    return compiled


def prefetch(array: Array, offset: int) -> None:
    """Have the processor start loading what lies so many bytes into an array."""


@intrinsic  # type: ignore[untyped-decorator]
def _prefetch(_: Any, array: Any, offset: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *[cgutils.int32_t] * 3])
        hint = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        data = context.make_array(array)(context, builder, values[0]).data
        address = cgutils.pointer_add(builder, data, values[1], cgutils.voidptr_t)
        to_read, keep_near, is_data = map(cgutils.int32_t, (0, 3, 1))
        builder.call(hint, [address, to_read, keep_near, is_data])
        return context.get_dummy_value()

    return types.none(array, types.intp), generate


@overload(prefetch, jit_options={"_nrt": False})  # type: ignore[untyped-decorator]
def _compiled_prefetch(array: Any, offset: Any) -> Any:
    def compiled(array: Any, offset: Any) -> None:
        _prefetch(array, offset)

    return compiled


def word_names(record: type[Record]) -> list[str]:
    """The dotted name of each field of a record that is made of 16-bit numbers alone."""
    names: list[str] = []
    for name, hint in get_type_hints(record, include_extras=True).items():
        if isinstance(hint, type) and issubclass(hint, Record):
            names += [f"{name}.{inner}" for inner in word_names(hint)]
        elif name != "words" and (shape := np.dtype(_field_type(hint)).shape):
            names += [f"{name}.{index}" for index in range(shape[0])]
        elif hint in (int, bool):
            names.append(name)
    return names
