"""A user's Python file and the modules beside it that it imports, as text, so that a worker needs no copy of them."""

import ast
import functools
import importlib.abc
import importlib.util
import linecache
import sys
import sysconfig
import tokenize
import traceback
import types
import uuid
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.machinery import ModuleSpec
from pathlib import Path
from typing import Any, NamedTuple

from solvers.runtime.cache import PACKAGE, fingerprint
from solvers.runtime.errors import UserCodeError

IDLE, LOADING, BUSY = range(3)

# Modules that only compute. With any other, or with one of these names, the code may read what we cannot see.
_SELF_CONTAINED = frozenset([
    "__future__", "array", "bisect", "cmath", "collections", "copy", "dataclasses", "decimal", "enum", "fractions",
    "functools", "heapq", "itertools", "math", "numbers", "operator", "re", "statistics", "string", "typing",
])  # fmt: skip
_WAYS_OUT = frozenset([
    "open", "input", "eval", "exec", "getattr", "globals", "vars", "hash", "id", "sys", "_sys",
    "__import__", "__builtins__", "__file__", "__loader__", "__spec__", "__globals__", "__subclasses__",
])  # fmt: skip


class Activity:
    """What the user's code is doing. A host process puts this byte where its keeper can time it."""

    flag: Any = bytearray(1)


class Module(NamedTuple):
    name: str
    file: str
    source: str

    @property
    def is_package(self) -> bool:
        return Path(self.file).name == "__init__.py"


@dataclass(frozen=True)
class UserCode:
    main: Module
    neighbours: tuple[Module, ...]
    digest: str  # of its text
    key: str  # the same only where the code is sure to do the same
    base: str = ""  # the folder that its files' paths start from
    own: tuple[str, ...] = ()  # of a student's code: their files and folders, outside which no neighbour is read
    lacking: tuple[str, ...] = ()  # the other modules that it imports

    @classmethod
    def read(cls, file: str, own: tuple[str, ...] = ()) -> "UserCode":
        def is_allowed(path: str) -> bool:
            return not own or any(Path(path).resolve().is_relative_to(Path(one).resolve()) for one in own)

        source = _source(Path(file)) if is_allowed(file) else "raise ImportError('the file is a link to another')"
        main, found, is_sealed = Module("", file, source), dict[str, Module](), True
        waiting, imported = [main], set[str]()
        while waiting:
            module = waiting.pop()
            try:
                nodes = list(ast.walk(ast.parse(module.source)))
            except (SyntaxError, ValueError):  # loading it will tell
                continue
            is_sealed &= not any(getattr(node, "id", getattr(node, "attr", "")) in _WAYS_OUT for node in nodes)
            for name in _imported(nodes, module):
                imported.add(name.partition(".")[0])
                neighbour = None if name in found else _neighbour(name, Path(file).parent)
                if neighbour and is_allowed(neighbour.file):
                    found[name] = neighbour
                    waiting.append(neighbour)
                is_sealed &= name.partition(".")[0] in _SELF_CONTAINED | found.keys()
        neighbours = tuple(sorted(found.values()))
        digest = fingerprint((main.source, [(module.name, module.source) for module in neighbours]))
        key, lacking = (
            digest if is_sealed else fingerprint(uuid.uuid4()),
            imported - found.keys() - sys.stdlib_module_names,
        )
        return cls(main, neighbours, digest, key, str(Path.cwd()), own, tuple(sorted(lacking)))

    @property
    def modules(self) -> tuple[Module, ...]:
        return self.main, *self.neighbours

    def run(self) -> types.ModuleType:
        """For a process that serves this code alone. Raises whatever the code raises."""
        sys.meta_path.insert(0, _Finder(self.neighbours, self.base))
        sys.path.append(self.folder)  # for what it imports by other means
        module = types.ModuleType(f"pathfolio_own_{self.key}")
        sys.modules[module.__name__] = module
        _execute(self.main, module, self.base)
        return module

    @property
    def folder(self) -> str:
        return str(Path(self.base, self.main.file).resolve().parent)


@functools.cache
def loaded(code: UserCode) -> types.ModuleType:
    try:
        Activity.flag[0] = LOADING
        return code.run()
    except (Exception, SystemExit) as error:
        raise UserCodeError(f"{code.main.file} does not load:\n{their_traceback(error)}") from None
    finally:
        Activity.flag[0] = IDLE


def their_traceback(error: BaseException) -> str:
    """Without our own frames, and those of Python's library."""
    told, others = traceback.TracebackException.from_exception(error), {PACKAGE, Path(sysconfig.get_path("stdlib"))}
    told.stack[:] = [frame for frame in told.stack if others.isdisjoint(Path(frame.filename).parents)]
    return "".join(told.format()).rstrip()


def _source(file: Path) -> str:
    """Text that Python could not decode becomes code that says so, as it is only its owner's loss."""
    try:
        with tokenize.open(file) as stream:
            return stream.read()
    except (SyntaxError, UnicodeError) as error:
        return f"raise SyntaxError({f'{file} is not in UTF-8: {error}'!r})"


def _imported(nodes: list[ast.AST], module: Module) -> Iterator[str]:
    """Every name that may be a module, each package before what is in it."""
    for node in nodes:
        names = [alias.name for alias in node.names] if isinstance(node, ast.Import | ast.ImportFrom) else []
        if isinstance(node, ast.ImportFrom):
            parents = module.name.split(".")[: module.name.count(".") + 1 + module.is_package - node.level]
            names = [".".join(filter(None, [*parents * bool(node.level), node.module, name])) for name in names]
        for name in names:
            yield from (name.rsplit(".", cut)[0] for cut in range(name.count("."), -1, -1))


def _neighbour(name: str, folder: Path) -> Module | None:
    top, path = name.partition(".")[0], folder.joinpath(*name.split("."))
    if top in sys.stdlib_module_names or top in sys.modules:
        return None
    if not (folder / top).exists() and not (folder / f"{top}.py").exists():  # it may name the package that it lies in
        packages = (above for above in (folder.resolve(), *folder.resolve().parents) if above.name == top)
        path = next((package.parent.joinpath(*name.split(".")) for package in packages), path)
    for file in (path / "__init__.py", path.with_name(f"{path.name}.py")):
        if file.is_file():
            return Module(name, str(file), _source(file))
    is_bare_package = path.is_dir() and any(path.glob("*.py"))
    return Module(name, str(path / "__init__.py"), "") if is_bare_package else None


def _execute(own: Module, module: types.ModuleType, base: str) -> None:
    module.__file__ = str(Path(base, own.file))
    linecache.cache[own.file] = (len(own.source), None, own.source.splitlines(keepends=True), own.file)
    exec(compile(own.source, own.file, "exec"), vars(module))


class _Finder(importlib.abc.MetaPathFinder, importlib.abc.Loader):
    """Serves the neighbours from their text."""

    def __init__(self, neighbours: tuple[Module, ...], base: str) -> None:
        self.base = base
        self.modules = {module.name: module for module in neighbours}

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        own = self.modules.get(name)
        return importlib.util.spec_from_loader(name, self, is_package=own.is_package) if own else None

    def exec_module(self, module: types.ModuleType) -> None:
        _execute(self.modules[module.__name__], module, self.base)
