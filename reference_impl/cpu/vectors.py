"""64-byte vectors of signed integers for Numba, as portable LLVM IR.

LLVM splits a vector into whatever registers the CPU has. A comparison gives a mask: an int64
with one bit per lane, lane 0 lowest. Where two operands are taken, the second may be a scalar.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

VECTOR_BYTES = 64
WORD = 64  # The elements that one mask can cover.
_PREFETCH_BYTES = 8192
I32, I64 = ir.IntType(32), ir.IntType(64)


class Vector(types.Type):
    def __init__(self, dtype: Any) -> None:
        self.dtype = dtype
        self.ir = ir.VectorType(ir.IntType(dtype.bitwidth), 8 * VECTOR_BYTES // dtype.bitwidth)
        super().__init__(f"Vector({dtype})")


@register_model(Vector)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, vector: Vector) -> None:
        super().__init__(manager, vector, vector.ir)


def emits(result: Any, operands: tuple[Any, ...], build: Callable[..., Any]) -> Any:
    """An intrinsic's signature and code generator. `build` takes the IR builder and operands."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        unpacked = [
            context.make_array(kind)(context, builder, value)
            if isinstance(kind, types.Array)
            else value
            for kind, value in zip(signature.args, values)
        ]
        built = build(builder, *unpacked)
        return context.get_dummy_value() if result is types.none else built

    return result(*operands), generate


def fit(builder: Any, value: Any, kind: Any) -> Any:
    """Convert a Python or IR integer to the IR type `kind`, repeating it in every lane."""
    if isinstance(value, int):
        value = I64(value)
    if value.type == kind:
        return value
    if isinstance(kind, ir.VectorType):
        first = builder.insert_element(kind(None), fit(builder, value, kind.element), I32(0))
        return builder.shuffle_vector(first, first, ir.VectorType(I32, kind.count)(None))
    return (builder.trunc if value.type.width > kind.width else builder.sext)(value, kind)


def _call(builder: Any, name: str, result: Any, *operands: Any) -> Any:
    kind = ir.FunctionType(result, [operand.type for operand in operands])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), operands)


def _suffix(kind: Any) -> str:
    return f"v{kind.count}i{kind.element.width}"


def _positions(kind: Any) -> Any:
    return kind(list(range(kind.count)))


def _lanes_below(builder: Any, kind: Any, count: Any) -> Any:
    return builder.icmp_signed("<", _positions(kind), fit(builder, count, kind))


def _window(builder: Any, kind: Any, row: Any, start: Any) -> tuple[Any, Any, Any]:
    """A pointer to `row[start]`, the elements left from there, and whether they fill a vector."""
    pointer = builder.bitcast(builder.gep(row.data, [start]), kind.as_pointer())
    left = builder.sub(row.nitems, start)
    return pointer, left, builder.icmp_signed(">=", left, I64(kind.count))


def emit_whole_load(builder: Any, kind: Any, row: Any, start: Any) -> Any:
    return builder.load(_window(builder, kind, row, start)[0], align=1, typ=kind)


def emit_load(
    builder: Any, kind: Any, row: Any, start: Any, fill: Any, convert: Callable[[Any], Any]
) -> Any:
    """Load and convert a vector. Lanes past the end of `row` are not read, and get `fill`."""
    pointer, left, whole = _window(builder, kind, row, start)
    slot = cgutils.alloca_once(builder, kind)
    with builder.if_else(whole, likely=True) as (full, partial):
        with full:
            builder.store(convert(emit_whole_load(builder, kind, row, start)), slot)
        with partial:
            live = _lanes_below(builder, kind, left)
            name = f"llvm.masked.load.{_suffix(kind)}.p0"
            loaded = _call(builder, name, kind, pointer, I32(1), live, kind(None))
            builder.store(builder.select(live, convert(loaded), fit(builder, fill, kind)), slot)
    return builder.load(slot)


@intrinsic
def load(_: Any, row: Any, start: Any) -> Any:
    """The vector at `row[start]`, with zeros past the end of `row`."""
    vector = Vector(row.dtype)
    return emits(
        vector,
        (row, types.int64),
        lambda builder, row, start: emit_load(builder, vector.ir, row, start, 0, lambda raw: raw),
    )


@intrinsic
def store(_: Any, row: Any, start: Any, vector: Any) -> Any:
    """Write a vector at `row[start]`, stopping at the end of `row`."""

    def build(builder: Any, row: Any, start: Any, value: Any) -> None:
        pointer, left, whole = _window(builder, value.type, row, start)
        with builder.if_else(whole, likely=True) as (full, partial):
            with full:
                builder.store(value, pointer, align=1)
            with partial:
                name = f"llvm.masked.store.{_suffix(value.type)}.p0"
                live = _lanes_below(builder, value.type, left)
                _call(builder, name, ir.VoidType(), value, pointer, I32(1), live)

    return emits(types.none, (row, types.int64, vector), build)


@intrinsic
def lanes(_: Any, array: Any) -> Any:
    """How many of the array's elements fill a vector."""
    return emits(types.int64, (array,), lambda *_: I64(Vector(array.dtype).ir.count))


@intrinsic
def ceiling(_: Any, array: Any) -> Any:
    """The largest value of the array's dtype. Its complement is the smallest."""
    return emits(types.int64, (array,), lambda *_: I64(array.dtype.maxval))


@intrinsic
def splat(_: Any, array: Any, value: Any) -> Any:
    """A vector of the array's dtype, with `value` in every lane."""
    vector = Vector(array.dtype)
    return emits(vector, (array, value), lambda builder, _, value: fit(builder, value, vector.ir))


@intrinsic
def ramp(_: Any, array: Any, first: Any) -> Any:
    """A vector of the array's dtype that counts up from `first`."""
    vector = Vector(array.dtype)

    def build(builder: Any, _: Any, first: Any) -> Any:
        return builder.add(_positions(vector.ir), fit(builder, first, vector.ir))

    return emits(vector, (array, types.int64), build)


@intrinsic
def stack_word(_: Any, array: Any) -> Any:
    """An array of `WORD` elements of this array's dtype, on the stack and aligned for vectors."""
    kind, size = types.Array(array.dtype, 1, "C"), array.dtype.bitwidth // 8

    def generate(context: Any, builder: Any, *_: Any) -> Any:
        data = cgutils.alloca_once(builder, ir.IntType(8 * size), size=WORD)
        data.align = VECTOR_BYTES
        made = context.make_array(kind)(context, builder)
        context.populate_array(
            made, data=data, shape=[I64(WORD)], strides=[I64(size)], itemsize=size, meminfo=None
        )
        return made._getvalue()

    return kind(array), generate


@intrinsic
def frozen(_: Any, array: Any) -> Any:
    """The array typed as read-only, so that a helper compiles once for inputs and scratch."""
    return emits(array.copy(readonly=True), (array,), lambda _, array: array._getvalue())


@intrinsic
def prefetch(_: Any, row: Any, start: Any) -> Any:
    """Ask for the memory some way after `row[start]`. Beyond the array, this does nothing."""

    def build(builder: Any, row: Any, start: Any) -> None:
        here = builder.bitcast(builder.gep(row.data, [start]), ir.IntType(8).as_pointer())
        ahead = builder.gep(here, [I64(_PREFETCH_BYTES)])
        _call(builder, "llvm.prefetch.p0", ir.VoidType(), ahead, I32(0), I32(3), I32(1))

    return emits(types.none, (row, types.int64), build)


def _lanewise(name: str) -> Any:
    def build(builder: Any, a: Any, b: Any) -> Any:
        return _call(builder, f"llvm.{name}.{_suffix(a.type)}", a.type, a, fit(builder, b, a.type))

    return intrinsic(lambda _, a, b: emits(a, (a, b), build))


def _reduction(name: str) -> Any:
    def build(builder: Any, a: Any) -> Any:
        function = f"llvm.vector.reduce.{name}.{_suffix(a.type)}"
        return fit(builder, _call(builder, function, a.type.element, a), I64)

    return intrinsic(lambda _, a: emits(types.int64, (a,), build))


def _comparison(operator: str) -> Any:
    def build(builder: Any, a: Any, b: Any) -> Any:
        holds = builder.icmp_signed(operator, a, fit(builder, b, a.type))
        return builder.zext(builder.bitcast(holds, ir.IntType(a.type.count)), I64)

    return intrinsic(lambda _, a, b: emits(types.int64, (a, b), build))


minimum, maximum = _lanewise("smin"), _lanewise("smax")
least, greatest = _reduction("smin"), _reduction("smax")
below, above, equal = _comparison("<"), _comparison(">"), _comparison("==")
not_below = _comparison(">=")


def _flags(builder: Any, mask: Any, kind: Any) -> Any:
    narrow = fit(builder, mask, ir.IntType(kind.count))
    return builder.bitcast(narrow, ir.VectorType(ir.IntType(1), kind.count))


@intrinsic
def choose(_: Any, mask: Any, a: Any, b: Any) -> Any:
    """The lanes of `a` where `mask` is set, and of `b` elsewhere."""

    def build(builder: Any, mask: Any, a: Any, b: Any) -> Any:
        return builder.select(_flags(builder, mask, a.type), a, b)

    return emits(a, (types.int64, a, b), build)


@intrinsic
def increment(_: Any, mask: Any, a: Any) -> Any:
    """`a`, plus one in the lanes where `mask` is set."""

    def build(builder: Any, mask: Any, a: Any) -> Any:
        return builder.add(a, builder.zext(_flags(builder, mask, a.type), a.type))

    return emits(a, (types.int64, a), build)


@intrinsic
def count_bits(_: Any, mask: Any) -> Any:
    return emits(types.int64, (types.int64,), lambda builder, mask: builder.ctpop(mask))


@intrinsic
def lowest_bit(_: Any, mask: Any) -> Any:
    """The position of the lowest set bit, or 64."""
    return emits(
        types.int64, (types.int64,), lambda builder, mask: builder.cttz(mask, cgutils.false_bit)
    )


@intrinsic
def highest_bit(_: Any, mask: Any) -> Any:
    """The position of the highest set bit, or -1."""

    def build(builder: Any, mask: Any) -> Any:
        return builder.sub(I64(63), builder.ctlz(mask, cgutils.false_bit))

    return emits(types.int64, (types.int64,), build)


@intrinsic
def first_bits(_: Any, count: Any) -> Any:
    """A mask of the lowest `count` bits, where `count` may exceed 64."""

    def build(builder: Any, count: Any) -> Any:
        partial = builder.not_(builder.shl(I64(-1), count))
        return builder.select(builder.icmp_signed("<", count, I64(64)), partial, I64(-1))

    return emits(types.int64, (types.int64,), build)
