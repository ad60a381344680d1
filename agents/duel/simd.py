"""Sums over short rows, eight numbers at a time.

LLVM will not reorder a sum of floats by itself, and its own vector loops only pay on long rows.
The order here is fixed, so every processor gets the same result. Rows are padded to whole blocks.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, overload

from salle.envs.records import Array, Floats

LANES = 8
_BLOCK = ir.VectorType(ir.FloatType(), LANES)
_INLINED = {"_nrt": False, "forceinline": True}


def blocks_for(numbers: int) -> int:
    return -(-int(numbers) // LANES)


def dot(first: Array, second: Floats, blocks: int) -> float:
    """Of the first `blocks` blocks. `first` may hold counts."""
    return float(first[: blocks * LANES] @ second[: blocks * LANES])


def add_scaled(target: Floats, scale: float, row: Floats, blocks: int) -> None:
    target[: blocks * LANES] += np.float32(scale) * row[: blocks * LANES]


def _address(context: Any, builder: Any, kind: Any, row: Any, block: Any) -> Any:
    start = context.make_array(kind)(context, builder, row).data
    lanes = ir.VectorType(context.get_data_type(kind.dtype), LANES)
    return builder.gep(builder.bitcast(start, lanes.as_pointer()), [block])


def _load(context: Any, builder: Any, kind: Any, row: Any, block: Any) -> Any:
    numbers = builder.load(_address(context, builder, kind, row, block), align=1)
    return numbers if kind.dtype == types.float32 else builder.sitofp(numbers, _BLOCK)


def _pick(builder: Any, block: Any, lanes: list[int]) -> Any:
    return builder.shuffle_vector(block, block, ir.VectorType(cgutils.int32_t, LANES)(lanes))


@intrinsic  # type: ignore[untyped-decorator]
def _dot(_: Any, first: Any, second: Any, blocks: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        sums = cgutils.alloca_once_value(builder, _BLOCK(None))
        with cgutils.for_range(builder, given[2]) as loop:
            left = _load(context, builder, first, given[0], loop.index)
            right = _load(context, builder, second, given[1], loop.index)
            builder.store(builder.fadd(builder.load(sums), builder.fmul(left, right)), sums)
        total = builder.load(sums)
        for apart in (4, 2, 1):
            partners = _pick(builder, total, [lane ^ apart for lane in range(LANES)])
            total = builder.fadd(total, partners)
        return builder.extract_element(total, cgutils.int32_t(0))

    return types.float32(first, second, types.intp), generate


@intrinsic  # type: ignore[untyped-decorator]
def _add_scaled(_: Any, target: Any, scale: Any, row: Any, blocks: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        first_lane = builder.insert_element(_BLOCK(None), given[1], cgutils.int32_t(0))
        scales = _pick(builder, first_lane, [0] * LANES)
        with cgutils.for_range(builder, given[3]) as loop:
            address = _address(context, builder, target, given[0], loop.index)
            added = builder.fmul(scales, _load(context, builder, row, given[2], loop.index))
            builder.store(builder.fadd(builder.load(address, align=1), added), address, align=1)
        return context.get_dummy_value()

    return types.none(target, types.float32, row, types.intp), generate


@overload(dot, jit_options=_INLINED)  # type: ignore[untyped-decorator]
def _compiled_dot(first: Any, second: Any, blocks: Any) -> Any:
    def compiled(first: Any, second: Any, blocks: Any) -> Any:
        return _dot(first, second, blocks)

    return compiled


@overload(add_scaled, jit_options=_INLINED)  # type: ignore[untyped-decorator]
def _compiled_add_scaled(target: Any, scale: Any, row: Any, blocks: Any) -> Any:
    def compiled(target: Any, scale: Any, row: Any, blocks: Any) -> None:
        _add_scaled(target, scale, row, blocks)

    return compiled
