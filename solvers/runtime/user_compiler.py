"""Compiles a user's functions, and the methods of their object, for our loops to call by address.

So the loops are compiled once for all users. The object's numbers and arrays are passed at each call, so one
compiled class serves every level of a folder.
"""

import dis
import enum
import functools
import hashlib
import inspect
import linecache
import math
import re
import types
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numba
import numpy as np
from numba.extending import intrinsic, is_jitted, overload_attribute, overload_method, register_model

from solvers.runtime.cache import fingerprint
from solvers.runtime.compiled import Array, cached_callback, helper
from solvers.runtime.instructions import call_method
from solvers.runtime.structs import Pointer, Struct

NO_ANSWER = -1.0  # stands for None. NaN stands for an exception, and for a number below 0
_OPTIONS = {"boundscheck": True, "forceinline": True, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}
_SIGNATURE = "float64(int64, CPointer(int64), int64, int64)"
_CONSTANT = int | float | complex | str | bytes | np.generic | enum.Enum | None
_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
_PLACE = re.compile(r'(?:File "|(?:at|from) )([^"\s]+)(?:", line | \()(\d+)')


class NotCompiled(Exception):
    """The message gives the user's line, and why."""


class _Names(NamedTuple):
    of_globals: tuple[str, ...]
    of_attributes: tuple[str, ...]


@functools.lru_cache(maxsize=1024)
def _names_in(code: types.CodeType) -> _Names:
    of_globals, of_attributes = set[str](), set[str]()
    for instruction in dis.get_instructions(code):
        if instruction.opname == "LOAD_GLOBAL":
            of_globals.add(instruction.argval)
        elif instruction.opcode in dis.hasname:
            of_attributes.add(instruction.argval)
        elif isinstance(instruction.argval, types.CodeType):
            inner = _names_in(instruction.argval)
            of_globals.update(inner.of_globals)
            of_attributes.update(inner.of_attributes)
    return _Names(tuple(sorted(of_globals)), tuple(sorted(of_attributes)))


def _globals_of(function: types.FunctionType) -> dict[str, Any]:
    """Those that it uses."""
    known = function.__globals__
    return {name: _uncompiled(known[name]) for name in _names_in(function.__code__).of_globals if name in known}


def _is_the_users(value: object) -> bool:
    """Numba has its own versions of the functions of the libraries that it knows."""
    return inspect.isfunction(value) and str(value.__module__).partition(".")[0] not in ("numpy", "numba", "heapq")


def _uncompiled(value: Any) -> Any:
    """A function that the user has given to Numba would check no index."""
    return value.py_func if is_jitted(value) else value


def _copy_of(function: types.FunctionType, namespace: dict[str, Any], suffix: str) -> types.FunctionType:
    namespace["__name__"] = __name__  # a process that loads it from the cache must be able to import that
    copy = types.FunctionType(function.__code__, namespace, None, function.__defaults__, function.__closure__)
    copy.__qualname__ += suffix  # or machine code from the cache could be linked to a namesake
    return copy


def with_its_helpers(function: types.FunctionType, suffix: str = "", copies: dict | None = None) -> Any:
    """A compiled copy that checks its indexes, and calls such copies of the user's other functions."""
    copies = {} if copies is None else copies
    if function not in copies:
        namespace: dict[str, Any] = {}
        if "flat" in _names_in(function.__code__).of_attributes:
            raise NotCompiled(f"{_place_of(function)}: Numba does not check an index into `flat`. Use `ravel()`.")
        copies[function] = numba.njit(**_OPTIONS)(_copy_of(function, namespace, suffix))
        for name, value in _globals_of(function).items():
            namespace[name] = with_its_helpers(value, suffix, copies) if _is_the_users(value) else value
    return copies[function]


def _place_of(function: types.FunctionType) -> str:
    return f"{function.__code__.co_filename}:{function.__code__.co_firstlineno}"


@functools.lru_cache(maxsize=1024)
def _digest_of(code: types.CodeType) -> str:
    constants = (_digest_of(one) if isinstance(one, types.CodeType) else one for one in code.co_consts)
    return fingerprint(code.co_code, code.co_names, code.co_varnames, *constants)


def _content(value: Any, attributes: tuple[str, ...], seen: list[int]) -> object:
    """All that Numba would build into the code. Of a module or a class, that is these attributes."""
    if isinstance(value, _CONSTANT):
        return value
    if isinstance(value, tuple | enum.EnumMeta):
        return getattr(value, "_fields", ()), [_content(part, attributes, seen) for part in value]
    if isinstance(value, np.ndarray):
        return value.dtype.str, value.shape, hashlib.sha256(value.tobytes()).digest()
    if isinstance(value, types.CodeType):
        return _digest_of(value)
    if id(value) in seen:
        return "again", seen.index(id(value))
    seen.append(id(value))
    if _is_the_users(value := _uncompiled(value)):
        enclosed = (cell.cell_contents for cell in value.__closure__ or ())
        parts = value.__code__, value.__defaults__, *_globals_of(value).values(), *enclosed
        return _content(parts, _names_in(value.__code__).of_attributes, seen)
    own = getattr(value, "__dict__", {})
    named = {name: _content(own[name], attributes, seen) for name in attributes if name in own}
    return getattr(value, "__name__", type(value).__name__), named


class _Field(NamedTuple):
    """A value on the user's object, as compiled code holds it."""

    kind: Any  # Numba's type
    words: list[int]  # of 64 bits


def _field_of(value: object) -> _Field | None:
    """For a number, or a tuple of them at any depth. A list counts as a tuple."""
    if isinstance(value, int | np.integer | np.bool_):
        return _Field(numba.int64, [int(value)]) if -(2**63) <= int(value) < 2**63 else None
    if isinstance(value, float | np.floating):
        return _Field(numba.float64, [int(np.float64(value).view(np.int64))])
    if not isinstance(value, tuple | list | range):
        return None
    parts = [part for part in map(_field_of, value) if part]
    if len(parts) < len(value):
        return None
    words = [word for part in parts for word in part.words]
    if not parts:  # so that a loop over it has a type
        return _Field(numba.types.UniTuple(numba.int64, 0), words)
    return _Field(numba.types.Tuple([part.kind for part in parts]), words)


class Members:
    """One method of an object, and all that it uses of the object."""

    def __init__(self, thing: object, method: str, takes_a_number: bool) -> None:
        self.method, self.takes_a_number = method, takes_a_number
        self.methods: dict[str, types.FunctionType] = {}
        self.functions: dict[str, types.FunctionType] = {}  # those that take no `self`
        self.arrays: dict[str, Array] = {}
        self.fields: dict[str, _Field] = {}
        self.unusable: dict[str, str] = {}  # each one's type
        waiting, seen = [method], {method}
        while waiting:
            name = waiting.pop()
            if function := self._add(name, getattr(thing, name), thing):
                new = {
                    one for one in _names_in(function.__code__).of_attributes if one not in seen and hasattr(thing, one)
                }
                waiting += sorted(new)
                seen |= new
        self.words = np.array([word for field in self.fields.values() for word in field.words], np.int64)

    def _add(self, name: str, value: Any, thing: object) -> types.FunctionType | None:
        if inspect.ismethod(value) and value.__self__ is thing:
            return self.methods.setdefault(name, value.__func__)  # type: ignore[arg-type]
        if inspect.isfunction(value):
            self.functions[name] = value
        elif isinstance(value, np.ndarray) and value.ndim and value.dtype.kind in "biuf" and value.dtype.isnative:
            array = self.arrays[name] = np.require(value, requirements=["C", "A", "W"])
            self.fields[f"{name} data"] = _Field(
                numba.types.CPointer(numba.from_dtype(array.dtype)), [array.ctypes.data]
            )
            self.fields[f"{name} shape"] = _Field(numba.types.UniTuple(numba.int64, array.ndim), list(array.shape))
        elif field := _field_of(value):
            self.fields[name] = field
        else:
            self.unusable[name] = type(value).__name__
        return None

    @functools.cached_property
    def digest(self) -> str:
        """The same for two objects only if the same machine code serves both."""
        code = _content((*self.methods.values(), *self.functions.values()), (), [])
        kinds = [(name, field.kind.name) for name, field in self.fields.items()]
        return fingerprint(list(self.methods), list(self.functions), code, kinds)

    @property
    def compiled(self) -> Any:
        """A C function of `words`, a row, its length and a number. It calls the method, and raises nothing."""
        if self.digest not in _compiled:
            try:
                _compiled[self.digest] = self._compile(_call_with_a_number if self.takes_a_number else _call)
            except NotCompiled as refusal:
                _compiled[self.digest] = str(refusal)
            except Exception as error:  # Numba has many ways to say no
                _compiled[self.digest] = self._why_not(error)
        if isinstance(_compiled[self.digest], str):
            raise NotCompiled(_compiled[self.digest])
        return _compiled[self.digest]

    @property
    def place(self) -> str:
        return _place_of((self.methods | self.functions)[self.method])

    def call(self, row: Array, number: int = 0) -> float | None:
        """The compiled method, from Python."""
        answer = call_method(self.compiled.address, self.words.ctypes.data, row.ctypes.data, len(row), number)
        return None if answer == NO_ANSWER else answer

    def _compile(self, caller: Any) -> Any:
        own_type, copies = type(f"Own{self.digest}", (Struct,), {}), dict[object, Any]()
        register_model(own_type)(Pointer)
        for name in self.arrays:
            overload_attribute(own_type, name, inline="always")(_array_reader(name))
        methods = {name: with_its_helpers(one, self.digest, copies).py_func for name, one in self.methods.items()}
        for name, function in self.functions.items():
            methods[name] = _as_a_method(with_its_helpers(function, self.digest, copies))
        for name, method in methods.items():
            choose = functools.wraps(method)(lambda *_, method=method, **__: method)
            overload_method(own_type, name, strict=False, jit_options=_OPTIONS)(choose)
        namespace = {
            "method": numba.njit(**_OPTIONS)(methods[self.method]),
            "object_at": _reader_of(own_type({name: field.kind for name, field in self.fields.items()})),
        }
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return cached_callback(_copy_of(caller, globals() | namespace, self.digest), _SIGNATURE, self.digest)

    def _why_not(self, error: Exception) -> str:
        """Numba's message nests one failure in another, and gives the innermost place first."""
        told, own = _COLOUR.sub("", str(error)), (self.methods | self.functions)[self.method].__code__
        lines = (int(line) for file, line in _PLACE.findall(told) if Path(file).name == Path(own.co_filename).name)
        line = next(lines, own.co_firstlineno)
        place = f"{own.co_filename}:{line}, `{linecache.getline(own.co_filename, line).strip()}`"
        if unknown := re.search(r"Unknown attribute '(\w+)'", told):
            if unknown[1] in self.unusable:
                return f"{place}: {unknown[1]} is a {self.unusable[unknown[1]]}. Make it a number, a tuple or an array"
            return f"{place}: Numba does not know {unknown[1]} here"
        if f"lowering Own{self.digest}" in told:
            return f"{place}: compiled code cannot set an attribute of self"
        if "yield in a closure" in told:
            return f"{place}: Numba takes no generator expression, so write a loop"
        calls = [call for call in re.findall(r">>> (\w+\(.*)", told) if self.digest not in call]
        if calls:
            return f"{place}: " + ("it gives no number" if calls[0][0] == "_" else f"Numba has no {calls[0]}")
        return f"{place}: " + next(line for line in [*told.splitlines(), "Numba failed"] if "mode pipeline" not in line)


_compiled: dict[str, Any] = {}  # by digest; or why there is none


def _array_reader(name: str) -> Callable[..., Any]:
    data, shape = f"{name} data", f"{name} shape"
    return lambda own: lambda own: numba.carray(getattr(own, data), getattr(own, shape))


def _as_a_method(function: Any) -> Callable[..., Any]:
    return lambda own, *arguments: function(*arguments)


def _reader_of(own_type: Struct) -> Any:
    """A compiled function that gives the object whose words lie at an address."""

    def emit(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        return builder.inttoptr(arguments[0], context.get_value_type(own_type))

    return intrinsic(lambda _, address: (own_type(address), emit))


method: Any  # each copy of the next two gets its own of these
object_at: Any


def _call(words: int, row: Any, length: int, _: int) -> float:
    try:
        return _as_an_answer(method(object_at(words), numba.carray(row, length)))  # noqa: F821
    except Exception:
        return math.nan


def _call_with_a_number(words: int, row: Any, length: int, number: int) -> float:
    try:
        return _as_an_answer(method(object_at(words), numba.carray(row, length), number))  # noqa: F821
    except Exception:
        return math.nan


@helper
def _as_an_answer(value: Any) -> float:
    if value is None:
        return NO_ANSWER
    return 1.0 * value if value >= 0 else math.nan
