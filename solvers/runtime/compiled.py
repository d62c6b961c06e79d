"""How plain Python becomes machine code here. With structs.py and pipeline.py, it alone touches Numba's insides.

A *kernel* is called from Python and cached on disk. A *helper*, or a method of a *compiled class*, is
inlined into the kernels that use it. Compiled code never allocates: Python hands it every array. That
lets Numba drop reference counting, which would otherwise cost more than the search itself.

With NUMBA_DISABLE_JIT=1 all of them stay plain Python, for a debugger to step through.
"""

import contextlib
import ctypes
import functools
import inspect
import operator
from collections import Counter
from collections.abc import Callable
from typing import Any, TypeVar

import filelock
import numba
import numpy as np
from llvmlite import ir
from numba.core import event
from numba.core import types as _types
from numba.extending import (
    intrinsic,
    overload,
    overload_method,
    register_jitable,
)

from solvers.runtime.code_cache import StoredCode, code_folder
from solvers.runtime.notices import announce
from solvers.runtime.pipeline import HelperCompiler, KernelCompiler
from solvers.runtime.structs import struct_type

types: Any = _types  # its stubs leave out most of it
F = TypeVar("F", bound=Callable[..., Any])
C = TypeVar("C", bound=type)
Array = np.ndarray
Record = Any  # a NumPy record: named numbers that compiled code can change in place

IS_INTERPRETED = bool(numba.config.DISABLE_JIT)

# Casts. Numba turns a mix of signed and unsigned 64-bit numbers into floats, and checks each signed index
# for counting from the end; so arithmetic is done `signed`, and hot indexes are made `unsigned`. In plain
# Python a small number from an array would wrap round, unless it is cast first.
signed: Any = int if IS_INTERPRETED else np.int64
unsigned: Any = int if IS_INTERPRETED else np.uint32

_IN_ROWS_AND_WRITEABLE = 0x401  # of an array's flags
_STEPS_WORTH_COMPILING = 2000
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_CALLED = {**_OPTIONS, "pipeline_class": HelperCompiler}
_INLINED = {**_CALLED, "forceinline": True}


class _CompileNotice(event.Listener):
    def on_start(self, _: object) -> None:
        announce("Compiling solvers that this batch needs. Each is compiled once, and kept for later runs.")

    def on_end(self, _: object) -> None:
        pass


def kernel(function: F) -> F:
    if IS_INTERPRETED:
        return np.errstate(over="ignore")(function)  # hashes wrap round on purpose
    folder = code_folder()
    usual_folder, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
    try:
        dispatcher = numba.njit(cache=True, nogil=True, pipeline_class=KernelCompiler, **_OPTIONS)(function)
    finally:
        numba.config.CACHE_DIR = usual_folder
    cache, stored = dispatcher._cache, StoredCode(folder, function.__name__)
    compile_or_load, save = dispatcher.compile, cache.save_overload

    # Numba's cache has no lock of its own.
    def load_alone(*arguments: object) -> object:
        with filelock.FileLock(stored.lock):
            stored.discard_if_damaged()
            # load_overload would first import all that compiling needs, which takes a quarter of a second.
            return cache._load_overload(*arguments)

    def save_alone(*arguments: object) -> None:
        with filelock.FileLock(stored.lock), contextlib.suppress(OSError):  # a full disk costs only the saving
            save(*arguments)
            stored.vouch()

    def compile_alone(signature: object) -> object:
        """One process compiles it while the others wait, or compile the kernel for other types."""
        turn = filelock.FileLock(stored.lock_for(str(signature)))
        with turn, event.install_listener("numba:compile", _CompileNotice()):
            return compile_or_load(signature)

    cache.load_overload, cache.save_overload = load_alone, save_alone
    dispatcher.compile = compile_alone
    return dispatcher


_steps_in_python: Counter[object] = Counter()


def compiled_if_worth_it(function: F, steps: int) -> F:
    """A kernel, or its plain Python while the steps of all its calls so far are too few to pay for compiling."""
    _steps_in_python[function] += steps
    if IS_INTERPRETED or _steps_in_python[function] > _STEPS_WORTH_COMPILING:
        return function
    return np.errstate(over="ignore")(function.py_func)  # type: ignore[attr-defined]


def helper(function: F) -> F:
    return register_jitable(**_INLINED)(function)


def large_helper(function: F) -> F:
    """A helper that is called, not inlined: it does enough work to pay for the call."""
    return register_jitable(**_CALLED)(function)


def compiled_class(cls: C) -> C:
    """Let compiled code call the methods of a NamedTuple, so that one loop serves many such classes."""
    own_type = struct_type(cls)
    for name, method in vars(cls).items():
        if inspect.isfunction(method) and not name.startswith("_"):
            choose = functools.wraps(method)(lambda *_, method=method: method)  # Numba reads the parameters from here
            overload_method(own_type, name, strict=False, jit_options=_INLINED)(choose)
    return cls


def _shape(values: tuple) -> tuple:
    """All that decides their types in compiled code."""
    return type(values), *[
        (one.dtype, one.ndim, one.flags.num & _IN_ROWS_AND_WRITEABLE) if (kind := type(one)) is np.ndarray
        else _shape(one) if isinstance(one, tuple) else kind
        for one in values
    ]  # fmt: skip


_specialised: dict[tuple, Callable[..., Any]] = {}


def specialised(function: F, *arguments: object) -> F:
    """A kernel's code for arguments of just these types. Numba takes longer to find that than a short search to run."""
    key = function, _shape(arguments)
    if key not in _specialised:
        _specialised[key] = function if IS_INTERPRETED else function.compile(tuple(map(numba.typeof, arguments)))  # type: ignore[attr-defined]
    return _specialised[key]  # type: ignore[return-value]


@functools.cache
def record_type(**fields: type) -> np.dtype:
    """Its fields are attributes in Python too, as those of np.record are at ten times the cost."""

    def attribute(name: str) -> property:
        return property(operator.itemgetter(name), lambda record, value: record.__setitem__(name, value))

    scalar = type("Record", (np.void,), {name: attribute(name) for name in fields})
    return np.dtype((scalar, np.dtype(list(fields.items()), align=True)))


def record(**fields: type) -> Record:
    return np.zeros(1, record_type(**fields))[0]


def enlarged(array: Array, length: int, zeroed: bool = False) -> Array:
    """A longer copy of the array."""
    longer = (np.zeros if zeroed else np.empty)((length, *array.shape[1:]), array.dtype)
    longer[: len(array)] = array
    return longer


def _instruction(in_python: F) -> Callable[[Callable[..., Any]], F]:
    """For what only the processor can do quickly. `in_python` means the same."""
    return lambda definition: in_python if IS_INTERPRETED else intrinsic(definition)


@_instruction(lambda bits: (int(bits) & -int(bits)).bit_length() - 1)
def lowest_bit(_context: Any, bits: Any) -> Any:
    """The position of the lowest set bit."""

    def emit(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], context.get_constant(types.boolean, True))

    return types.int64(types.int64), emit


@_instruction(lambda array, place: None)
def prefetch(_context: Any, array: Any, place: Any) -> Any:
    """Start to fetch an element from memory, so that a later read need not wait."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
        address, word = builder.bitcast(builder.gep(data, [arguments[1]]), ir.IntType(8).as_pointer()), ir.IntType(32)
        shape = ir.FunctionType(ir.VoidType(), [address.type, word, word, word])
        to_read, keep_close, as_data = word(0), word(3), word(1)
        builder.call(
            builder.module.declare_intrinsic("llvm.prefetch.p0", fnty=shape), [address, to_read, keep_close, as_data]
        )
        return context.get_dummy_value()

    return types.void(array, place), emit


def call_address(address: int) -> float:
    """Call the C function `double f(void)` at an address. Unlike a function argument, a number caches."""
    return ctypes.CFUNCTYPE(ctypes.c_double)(address)()


@intrinsic
def _call(_context: Any, address: Any) -> Any:
    def emit(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        pointer = context.get_function_pointer_type(types.ExternalFunctionPointer(types.float64(), id))
        return builder.call(builder.inttoptr(arguments[0], pointer), [])

    return types.float64(types.int64), emit


overload(call_address, jit_options=_INLINED)(lambda address: lambda address: _call(address))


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


def larger(first: float, second: float) -> float:
    """Of two floats that are numbers. Compiled, it needs no branch, as `max` does."""
    return max(first, second)


@intrinsic
def _maximum(_context: Any, first: Any, second: Any) -> Any:
    def emit(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        shape = ir.FunctionType(ir.DoubleType(), [ir.DoubleType()] * 2)
        return builder.call(builder.module.declare_intrinsic("llvm.maxnum.f64", fnty=shape), arguments)

    return types.float64(types.float64, types.float64), emit


overload(larger, jit_options=_INLINED)(lambda first, second: lambda first, second: _maximum(first, second))
