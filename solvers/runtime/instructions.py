"""What only the processor can do quickly. Each is a plain function, and beside it the LLVM code that means the same."""

import ctypes
import functools
from collections.abc import Callable
from typing import Any, SupportsIndex

import numba
from llvmlite import ir
from numba.extending import intrinsic, lower_builtin, type_callable

from solvers.runtime.compiled import Array
from solvers.runtime.structs import types


def _in_compiled_code(function: Callable[..., Any], returns: Any) -> Callable[[Callable[..., Any]], Any]:
    type_callable(function)(lambda _context: functools.wraps(function)(lambda *_: returns))
    return lower_builtin(function, types.VarArg(types.Any))


def lowest_bit(bits: int) -> int:
    """The position of the lowest set bit."""
    return (int(bits) & -int(bits)).bit_length() - 1


@_in_compiled_code(lowest_bit, types.int64)
def _lowest_bit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    bits = context.cast(builder, arguments[0], signature.args[0], types.int64)
    return builder.cttz(bits, context.get_constant(types.boolean, True))


def prefetch(array: Array, place: SupportsIndex) -> None:
    """Start to fetch an element from memory, so that a later read need not wait."""


@_in_compiled_code(prefetch, types.void)
def _prefetch(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
    address, word = builder.bitcast(builder.gep(data, [arguments[1]]), ir.IntType(8).as_pointer()), ir.IntType(32)
    shape = ir.FunctionType(ir.VoidType(), [address.type, word, word, word])
    to_read, keep_close, as_data = word(0), word(3), word(1)
    instruction = builder.module.declare_intrinsic("llvm.prefetch.p0", fnty=shape)
    builder.call(instruction, [address, to_read, keep_close, as_data])
    return context.get_dummy_value()


def larger(first: float, second: float) -> float:
    """Of two floats that are numbers. Compiled, it needs no branch, as `max` does."""
    return max(first, second)


@_in_compiled_code(larger, types.float64)
def _larger(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
    shape = ir.FunctionType(ir.DoubleType(), [ir.DoubleType()] * 2)
    return builder.call(builder.module.declare_intrinsic("llvm.maxnum.f64", fnty=shape), arguments)


def call_address(address: int) -> float:
    """Call the C function `double f(void)` at an address. Unlike a function argument, a number caches."""
    return ctypes.CFUNCTYPE(ctypes.c_double)(address)()


def call_method(address: int, owner: int, row: int, length: int, number: int) -> float:
    """The same, with four whole numbers as its arguments. A function that takes none ignores them."""
    return ctypes.CFUNCTYPE(ctypes.c_double, *[ctypes.c_int64] * 4)(address)(owner, row, length, number)


@_in_compiled_code(call_address, types.float64)
@_in_compiled_code(call_method, types.float64)
def _call_address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    address, *numbers = (context.cast(builder, *given, types.int64) for given in zip(arguments, signature.args))
    shape = ir.FunctionType(ir.DoubleType(), [number.type for number in numbers])
    return builder.call(builder.inttoptr(address, shape.as_pointer()), numbers)


def tuple_reader(question: Array, columns: int) -> Any:
    """A compiled function that gives the array's present content as a tuple of row tuples."""
    row_type = types.UniTuple(numba.int64, columns)
    board_type = types.UniTuple(row_type, len(question) // columns)

    @intrinsic
    def read(_: Any) -> Any:
        def emit(context: Any, builder: Any, *_: Any) -> Any:
            def tile(cell: int) -> Any:
                address = context.get_constant(numba.intp, question[cell:].ctypes.data)
                pointer = builder.inttoptr(address, context.get_value_type(types.CPointer(numba.uint16)))
                return context.cast(builder, builder.load(pointer), numba.uint16, numba.int64)

            rows = [map(tile, range(first, first + columns)) for first in range(0, len(question), columns)]
            return context.make_tuple(
                builder, board_type, [context.make_tuple(builder, row_type, list(row)) for row in rows]
            )

        return board_type(), emit

    return read
