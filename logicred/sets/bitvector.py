"""Attribute sets of any width inside Numba kernels.

A kernel takes a packed family as `Sets` and works on its items with ``& | ^ ~``, as if they were
integers. The number of words is part of the Numba type, so one source compiles to plain registers
for up to 64 attributes and to vector registers for up to 512.

Wider sets share one type. They are cut into `segments` of 512 attributes, and an item is then one
segment of a set, in the `part` of the family that it is taken from. For sets of up to 512 the
compiler knows that there is one segment, so a loop over the segments costs nothing.

The Python bodies below say what each operation means. They run when NUMBA_DISABLE_JIT is set, and
only then is each index checked. There a complement has endless members, so a kernel must meet it
with another set before it tests or counts it.

Importing this module imports Numba: only ``*_kernel`` modules do.
"""

import operator
from collections.abc import Callable
from copy import copy
from typing import Any, TypeAlias

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import (
    NativeValue,
    lower_builtin,
    models,
    register_model,
    type_callable,
    typeof_impl,
    unbox,
)

from logicred.runtime.workers import FEW_WORDS
from logicred.sets.bitsets import Packed

Set: TypeAlias = int

SEGMENT_WIDTH = 64 * FEW_WORDS


class Sets:
    """A packed family as a kernel sees it. What it writes shows in `packed`, and in `rows`."""

    def __init__(self, packed: Packed) -> None:
        self.length, words = packed.shape
        if words < _padded(words):
            packed = np.pad(packed, ((0, 0), (0, _padded(words) - words)))
        self.rows = np.ascontiguousarray(packed)
        self.packed, self.address = self.rows[:, :words], self.rows.ctypes.data
        self.words, self.segments = min(words, FEW_WORDS), -(-words // FEW_WORDS)

    @classmethod
    def blank(cls, length: int, words: int) -> "Sets":
        family = cls(np.empty((length, _padded(words)), np.uint64))
        family.packed = family.packed[:, :words]
        return family

    @classmethod
    def starting_with(cls, packed: Packed, length: int) -> "Sets":
        family = cls.blank(length, packed.shape[1])
        family.rows[: len(packed)] = 0
        family.packed[: len(packed)] = packed
        return family

    def __len__(self) -> int:
        return self.length

    def __getitem__(self, index: int) -> Set:
        return int.from_bytes(self._item(index).tobytes(), "little")

    def __setitem__(self, index: int, item: Set) -> None:
        octets = (item % (1 << 64 * self.words)).to_bytes(8 * self.words, "little")
        self._item(index)[:] = np.frombuffer(octets, np.uint64)

    def _item(self, index: int) -> Packed:
        row = index if index >= 0 else self.length  # compiled code does not count from the end
        return self.rows[row, : self.words]


def _padded(words: int) -> int:
    return words if words <= FEW_WORDS else words + -words % FEW_WORDS


def segments(family: Sets) -> int:
    """The number of segments in each set."""
    return family.segments


def part(family: Sets, segment: int) -> Sets:
    """The family whose items are this segment of each set."""
    view = copy(family)
    view.rows = family.rows[:, segment * FEW_WORDS :]
    return view


def index(item: Set) -> int:
    """The place in its segment of the attribute that `pick` picks."""
    return (pick(item).bit_length() - 1) ^ 63  # attribute 0 is the top bit of its word


def size(item: Set) -> int:
    """The number of members."""
    return item.bit_count()


def pick(item: Set) -> Set:
    """The set of one member, or the empty set if there is none."""
    return item & -item


def only_if(condition: bool, item: Set) -> Set:
    """The set, or the empty set where the condition fails, without a branch."""
    return item if condition else 0


def nothing(family: Sets) -> Set:
    """The empty set, as wide as the family's items."""
    return 0


class _SetType(types.Type):
    def __init__(self, words: int) -> None:
        self.words = words
        super().__init__(f"Set{words}")


class _SetsType(types.Type):
    def __init__(self, words: int, wide: bool) -> None:
        self.words, self.wide = words, wide
        super().__init__("WideSets" if wide else f"Sets{words}")


_WORD = ir.IntType(64)


def _register(words: int) -> Any:
    return _WORD if words == 1 else ir.VectorType(_WORD, words)


@register_model(_SetType)
class _SetModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: _SetType) -> None:
        super().__init__(manager, kind, _register(kind.words))


@register_model(_SetsType)
class _SetsModel(models.StructModel):
    def __init__(self, manager: Any, kind: _SetsType) -> None:
        fields = [("address", types.CPointer(types.uint64)), ("length", types.intp)]
        if kind.wide:
            fields.append(("segments", types.intp))
        super().__init__(manager, kind, fields)


@typeof_impl.register(Sets)
def _type_of(family: Sets, _context: Any) -> _SetsType:
    return _SetsType(family.words, family.segments > 1)


@unbox(_SetsType)
def _unbox(kind: _SetsType, family: Any, context: Any) -> Any:
    def field(name: str) -> Any:
        boxed = context.pyapi.object_getattr_string(family, name)
        value = context.unbox(types.intp, boxed).value
        context.pyapi.decref(boxed)
        return value

    native = cgutils.create_struct_proxy(kind)(context.context, context.builder)
    native.address = context.builder.inttoptr(field("address"), _WORD.as_pointer())
    native.length = field("length")
    if kind.wide:
        native.segments = field("segments")
    return NativeValue(native._getvalue())


def _operation(function: Any, takes: tuple[Any, ...], gives: Any, emit: Callable[..., Any]) -> None:
    """Teach Numba a function. `emit` gets the IR builder, the number of words and the arguments."""

    def words_of(kinds: Any) -> int:
        return next(kind.words for kind in kinds if isinstance(kind, _SetType | _SetsType))

    def result(*kinds: Any) -> Any:
        if not all(map(isinstance, kinds, takes)):
            return None
        if gives is _SetsType:
            return kinds[0]
        return _SetType(words_of(kinds)) if gives is _SetType else gives

    # Numba reads a typer's signature, so each arity needs its own.
    typers = {
        1: lambda a: result(a),
        2: lambda a, b: result(a, b),
        3: lambda a, b, c: result(a, b, c),
    }
    type_callable(function)(lambda _context: typers[len(takes)])

    @lower_builtin(function, *takes)
    def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        values = [
            context.cast(builder, value, kind, types.intp) if taken is types.Integer else value
            for value, kind, taken in zip(arguments, signature.args, takes, strict=True)
        ]
        value = emit(builder, words_of(signature.args), *values)
        return context.get_dummy_value() if gives is types.none else value


def _number(builder: Any, words: int, item: Any) -> Any:
    return builder.bitcast(item, ir.IntType(64 * words))


def _compare_to_empty(test: str) -> Callable[..., Any]:
    def emit(builder: Any, words: int, item: Any) -> Any:
        number = _number(builder, words, item)
        return builder.icmp_unsigned(test, number, number.type(0))

    return emit


def _emit_size(builder: Any, words: int, item: Any) -> Any:
    return builder.trunc(builder.ctpop(_number(builder, words, item)), _WORD)


def _emit_pick(builder: Any, words: int, item: Any) -> Any:
    number = _number(builder, words, item)
    return builder.bitcast(builder.and_(number, builder.neg(number)), item.type)


def _emit_only_if(builder: Any, words: int, condition: Any, item: Any) -> Any:
    mask = builder.sext(condition, _WORD)
    if words > 1:
        first = builder.insert_element(item.type(None), mask, ir.IntType(32)(0))
        mask = builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), words)(None))
    return builder.and_(item, mask)


def _emit_index(builder: Any, words: int, item: Any) -> Any:
    zeros = builder.cttz(_number(builder, words, item), cgutils.true_bit)
    return builder.xor(builder.trunc(zeros, _WORD), _WORD(63))


def _is_wide(family: Any) -> bool:
    return len(family.type.elements) > 2


def _emit_segments(builder: Any, _words: int, family: Any) -> Any:
    return builder.extract_value(family, 2) if _is_wide(family) else _WORD(1)


def _emit_part(builder: Any, words: int, family: Any, segment: Any) -> Any:
    if not _is_wide(family):
        return family
    address = builder.gep(builder.extract_value(family, 0), [builder.mul(segment, _WORD(words))])
    return builder.insert_value(family, address, 0)


def _slot(builder: Any, words: int, family: Any, index: Any) -> Any:
    offset = builder.mul(index, builder.mul(_emit_segments(builder, words, family), _WORD(words)))
    address = builder.gep(builder.extract_value(family, 0), [offset], inbounds=True)
    return builder.bitcast(address, _register(words).as_pointer())


def _emit_load(builder: Any, words: int, family: Any, index: Any) -> Any:
    return builder.load(_slot(builder, words, family, index), align=8)


def _emit_store(builder: Any, words: int, family: Any, index: Any, item: Any) -> Any:
    return builder.store(item, _slot(builder, words, family, index), align=8)


_ONE, _TWO = (_SetType,), (_SetType, _SetType)
for _function in (operator.and_, operator.iand):
    _operation(_function, _TWO, _SetType, lambda builder, _, a, b: builder.and_(a, b))
for _function in (operator.or_, operator.ior):
    _operation(_function, _TWO, _SetType, lambda builder, _, a, b: builder.or_(a, b))
for _function in (operator.xor, operator.ixor):
    _operation(_function, _TWO, _SetType, lambda builder, _, a, b: builder.xor(a, b))
_operation(operator.invert, _ONE, _SetType, lambda builder, _, item: builder.not_(item))
_operation(bool, _ONE, types.boolean, _compare_to_empty("!="))
_operation(operator.not_, _ONE, types.boolean, _compare_to_empty("=="))
_operation(size, _ONE, types.intp, _emit_size)
_operation(index, _ONE, types.intp, _emit_index)
_operation(segments, (_SetsType,), types.intp, _emit_segments)
_operation(part, (_SetsType, types.Integer), _SetsType, _emit_part)
_operation(pick, _ONE, _SetType, _emit_pick)
_operation(only_if, (types.Boolean, _SetType), _SetType, _emit_only_if)
_operation(nothing, (_SetsType,), _SetType, lambda _, words, _family: _register(words)(None))
_operation(len, (_SetsType,), types.intp, lambda builder, _, sets: builder.extract_value(sets, 1))
_operation(operator.getitem, (_SetsType, types.Integer), _SetType, _emit_load)
_operation(operator.setitem, (_SetsType, types.Integer, _SetType), types.none, _emit_store)
