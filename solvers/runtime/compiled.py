"""How plain Python becomes machine code here. Only it and the files beside it touch Numba's private parts.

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
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeVar

import filelock
import numba
import numpy as np
from numba.core import event
from numba.core import types as _types
from numba.extending import (
    overload_method,
    register_jitable,
    typeof_impl,
)

from solvers.runtime.code_cache import OF_USERS, StoredCode, code_folder
from solvers.runtime.notices import COMPILING, announce
from solvers.runtime.structs import struct_type

types: Any = _types  # its stubs leave out most of it
F = TypeVar("F", bound=Callable[..., Any])
C = TypeVar("C", bound=type)
Array = np.ndarray
Record = Any  # named numbers that compiled code can change in place

IS_INTERPRETED = bool(numba.config.DISABLE_JIT)

# Casts. Numba turns a mix of signed and unsigned 64-bit numbers into floats, and checks each signed index
# for counting from the end; so arithmetic is done `signed`, and hot indexes are made `unsigned`. In plain
# Python a small number from an array would wrap round, unless it is cast first.
signed: Any = int if IS_INTERPRETED else np.int64
unsigned: Any = int if IS_INTERPRETED else np.uint32

_IN_ROWS_AND_WRITEABLE = 0x401  # of an array's flags
_STEPS_WORTH_COMPILING = 2000
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_CALLED = {**_OPTIONS, "no_cpython_wrapper": True}
_INLINED = {**_CALLED, "forceinline": True}


class _CompileNotice(event.Listener):
    def on_start(self, _: object) -> None:
        announce(COMPILING)

    def on_end(self, _: object) -> None:
        pass


@contextlib.contextmanager
def _cached_in(folder: Path) -> Iterator[None]:
    usual_folder, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
    try:
        yield
    finally:
        numba.config.CACHE_DIR = usual_folder


def cached_callback(function: Callable[..., Any], signature: str, digest: str) -> Any:
    """A C function. `digest` stands for all that it calls, as Numba's cache does not look at that."""
    folder = code_folder() / OF_USERS / digest
    folder.mkdir(parents=True, exist_ok=True)
    stored = StoredCode(folder, function.__qualname__)
    with filelock.FileLock(stored.lock), _cached_in(folder):
        stored.discard_if_damaged()
        callback = numba.cfunc(signature, cache=True)(function)
        stored.vouch()
    return callback


def kernel(function: F) -> F:
    if IS_INTERPRETED:
        return np.errstate(over="ignore")(function)  # hashes wrap round on purpose
    folder = code_folder()
    with _cached_in(folder):
        dispatcher = numba.njit(cache=True, nogil=True, **_OPTIONS)(function)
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


@functools.cache
def _record_class(**fields: type) -> type:
    layout = [(name, np.ctypeslib.as_ctypes_type(kind)) for name, kind in fields.items()]
    cls = type("Record", (ctypes.Structure,), {"_fields_": layout, "data": property(memoryview)})  # Numba reads `data`
    numba_type = numba.from_dtype(record_type(**fields))
    typeof_impl.register(cls)(lambda *_: numba_type)
    return cls


def record(**fields: type) -> Record:
    """One by itself, of zeros. Python reads the fields of a C struct ten times as fast as those of a NumPy record."""
    return _record_class(**fields)()


def enlarged(array: Array, length: int, zeroed: bool = False) -> Array:
    """A longer copy of the array."""
    longer = (np.zeros if zeroed else np.empty)((length, *array.shape[1:]), array.dtype)
    longer[: len(array)] = array
    return longer
