"""How plain Python becomes machine code here.

A *kernel* is called from Python and cached on disk. A *helper*, or a method of a *compiled class*, is
inlined into the kernels that use it. Compiled code never allocates: Python hands it every array. That
lets Numba drop reference counting, which would otherwise cost more than the search itself.
"""

import functools
import inspect
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import filelock
import numba
import numpy as np
from llvmlite import ir
from numba.core import event, types
from numba.extending import intrinsic, overload_method, register_jitable

from solvers.search.cache import cache_folder, solver_fingerprint
from solvers.search.notices import announce

F = TypeVar("F", bound=Callable[..., Any])
C = TypeVar("C", bound=type)
Array = np.ndarray
Record = Any  # a NumPy record: named numbers that compiled code can change in place

# Casts. Numba turns a mix of signed and unsigned 64-bit numbers into floats, and checks each signed index
# for counting from the end; so arithmetic is done `signed`, and hot indexes are made `unsigned`.
signed: Any = np.int64
unsigned: Any = np.uint32

_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_method_names: set[str] = set()


class _CompileNotice(event.Listener):
    def on_start(self, _: object) -> None:
        announce("Compiling solvers that this batch needs. Each is compiled once, and kept for later runs.")

    def on_end(self, _: object) -> None:
        pass


class _StoredCode:
    """A kernel's files in the cache. Numba would run damaged machine code, so each has a checksum."""

    def __init__(self, folder: Path, name: str) -> None:
        self.folder, self.pattern, self.record = folder, f"*/*.{name}-*", folder / f"{name}.sums"

    def _checksums(self) -> bytes:
        return repr(
            sorted((file.name, zlib.crc32(file.read_bytes())) for file in self.folder.glob(self.pattern))
        ).encode()

    def _is_whole(self) -> bool:
        return self.record.exists() and self.record.read_bytes() == self._checksums()

    def discard_if_damaged(self) -> None:
        if not self._is_whole():
            for file in list(self.folder.glob(self.pattern)):
                file.unlink()

    def vouch(self) -> None:
        if not self._is_whole():
            self.record.write_bytes(self._checksums())


def kernel(function: F) -> F:
    # Numba notices a change only in the kernel's own file, so the folder is named after all the sources.
    sources = "".join(solver_fingerprint(kind)[:6] for kind in ("puzzle", "maze", "hunt"))
    folder = cache_folder() / f"code-{sources}"
    usual_folder, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
    try:
        dispatcher = numba.njit(cache=True, nogil=True, **_OPTIONS)(function)
    finally:
        numba.config.CACHE_DIR = usual_folder
    compile_or_load = dispatcher.compile

    def compile_alone(signature: object) -> object:
        # One process compiles while the others wait for its result; Numba's cache has no lock of its own.
        with filelock.FileLock(folder / f"{function.__name__}.lock"):
            stored = _StoredCode(folder, function.__name__)
            stored.discard_if_damaged()
            with event.install_listener("numba:compile", _CompileNotice()):
                try:
                    compiled = compile_or_load(signature)
                    stored.vouch()
                except OSError:  # a full disk: the code is compiled, and only the saving failed
                    compiled = compile_or_load(signature)
            return compiled

    dispatcher.compile = compile_alone
    return dispatcher


def helper(function: F) -> F:
    return register_jitable(forceinline=True, **_OPTIONS)(function)


def large_helper(function: F) -> F:
    """A helper that is called, not inlined: it does enough work to pay for the call."""
    return register_jitable(**_OPTIONS)(function)


def compiled_class(cls: C) -> C:
    """Let compiled code call the methods of a NamedTuple, so that one loop serves many such classes."""
    for name, method in vars(cls).items():
        if inspect.isfunction(method) and not name.startswith("_") and name not in _method_names:
            _method_names.add(name)
            _register_method(name, method)
    return cls


def _register_method(name: str, model: Callable[..., Any]) -> None:
    @functools.wraps(model)  # Numba reads the parameters from here; methods of one name share them
    def choose(self: Any, *_: object) -> object:
        return getattr(self.instance_class, name, None)

    options = {**_OPTIONS, "forceinline": True}
    overload_method(types.containers.BaseNamedTuple, name, strict=False, jit_options=options)(choose)


@functools.cache
def record_type(**fields: type) -> np.dtype:
    if hidden := [name for name in fields if hasattr(np.record, name)]:
        raise TypeError(f"in Python, NumPy's own attributes would hide the fields {hidden}")
    return np.dtype((np.record, np.dtype(list(fields.items()), align=True)))


def record(**fields: type) -> Record:
    return np.zeros(1, record_type(**fields))[0]


def enlarged(array: Array, length: int, zeroed: bool = False) -> Array:
    """A longer copy of the array."""
    longer = (np.zeros if zeroed else np.empty)((length, *array.shape[1:]), array.dtype)
    longer[: len(array)] = array
    return longer


@intrinsic
def lowest_bit(_context: Any, bits: Any) -> Any:
    """The position of the lowest set bit."""

    def emit(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], context.get_constant(types.boolean, True))

    return types.int64(types.int64), emit


@intrinsic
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


@intrinsic
def call_address(_context: Any, address: Any) -> Any:
    """Call the C function `double f(void)` at an address. Unlike a function argument, a number caches."""

    def emit(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        pointer = context.get_function_pointer_type(types.ExternalFunctionPointer(types.float64(), id))
        return builder.call(builder.inttoptr(arguments[0], pointer), [])

    return types.float64(types.int64), emit
