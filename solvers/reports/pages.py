"""Jinja, and the templates' folder."""

import contextlib
import functools
import re
import zlib
from collections.abc import Iterable, MutableMapping
from pathlib import Path
from typing import Any

import jinja2

from solvers.reports import words
from solvers.reports.markup import DrawnStates, board_markup, number
from solvers.reports.palette import colour_of
from solvers.reports.recordings import stem_of
from solvers.runtime.cache import PACKAGE, cache_folder, fingerprint, fingerprint_files
from solvers.search.algorithm import Algorithm
from solvers.search.catalogue import heuristic_title

# Inside the package when installed, and beside it in a checkout.
TEMPLATES = next(folder for folder in (PACKAGE / "templates", PACKAGE.parent / "templates") if folder.is_dir())
_SOURCES = ("reports/**/*.py", "kinds/*/pages/*.py", "kinds/*/pages.py", "kinds/mechanics.py", "formats/entries.py")
_ASSETS = TEMPLATES / "assets"


@functools.cache
def report_fingerprint() -> str:
    """Changes with any file that can change a problem's pages."""
    sources = [file for pattern in _SOURCES for file in PACKAGE.glob(pattern)]
    scripts = list(map(_script, _script_names()))
    return fingerprint(fingerprint_files(sources), fingerprint_files(_templates()), scripts)


def _templates() -> list[Path]:
    """Each goes by its file's name alone, whichever folder it lies in."""
    return [*TEMPLATES.rglob("*.html"), *PACKAGE.glob("kinds/*/templates/*.html"), *PACKAGE.glob("*/templates/*.html")]


@functools.cache
def template_of(kind: str, part: str = "") -> str:
    """A kind that has none of its own gets that of a plain problem."""
    own = f"{kind}{part}.html"
    return own if (PACKAGE / "kinds" / kind / "templates" / own).exists() else f"plain{part}.html"


def _script_names() -> list[str]:
    return sorted(file.stem for file in _ASSETS.glob("*.js"))


@functools.cache
def _script(name: str) -> str:
    """Its path in the site holds a hash, so that the pages of an earlier version keep the scripts that suit them."""
    return f"assets/{name}-{fingerprint_files([_ASSETS / f'{name}.js'])[:8]}.js"


def assets() -> dict[str, bytes]:
    scripts = {_script(name): (_ASSETS / f"{name}.js").read_bytes() for name in _script_names()}
    return scripts | {"assets/style.css": (_ASSETS / "style.css").read_bytes()}


def as_bytes(text: str) -> bytes:
    return text.encode("utf-8", "replace")  # a file's name may hold bytes that are no text


def printable(text: str) -> str:
    """XML has no way to write most control characters."""
    return re.sub("[\0-\b\v-\x1f\ud800-\udfff\ufffe\uffff]", "?", text)


class _CompiledTemplates(jinja2.FileSystemBytecodeCache):
    """It only saves time, so a damaged file or a full disk is no matter."""

    def get_source_checksum(self, source: str) -> str:
        return fingerprint(source, report_fingerprint(), jinja2.__version__)

    def load_bytecode(self, bucket: jinja2.bccache.Bucket) -> None:
        with contextlib.suppress(OSError, zlib.error):
            bucket.bytecode_from_string(zlib.decompress(Path(self._get_cache_filename(bucket)).read_bytes()))

    def dump_bytecode(self, bucket: jinja2.bccache.Bucket) -> None:
        with contextlib.suppress(OSError):
            Path(self._get_cache_filename(bucket)).write_bytes(zlib.compress(bucket.bytecode_to_string(), 1))


class _Environment(jinja2.Environment):
    def make_globals(self, own: MutableMapping[str, Any] | None) -> MutableMapping[str, Any]:
        """A plain dict. Jinja's chain of them takes a tenth of a short page's time."""
        return {**self.globals, **(own or {})}


@functools.cache
def _environment() -> jinja2.Environment:
    environment = _Environment(
        loader=jinja2.FileSystemLoader(sorted({file.parent for file in _templates()})),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        lstrip_blocks=True,
        auto_reload=False,
        bytecode_cache=_CompiledTemplates(str(cache_folder()), "template-%s.cache"),
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    environment.globals.update(
        script=_script,
        template_of=template_of,
        enumerate=enumerate,
        map=map,
        board_markup=board_markup,
        drawn_states=DrawnStates,
        style_sheet=lambda name: (_ASSETS / name).read_text("utf-8"),
    )
    environment.filters.update(
        number=number,
        spaced=" ".join,
        milliseconds=lambda seconds: words.figure(seconds, 2, 1000),
        figure=words.figure,
        percent=lambda share: f"{share:.1%}",
        counted=words.counted,
        soft_lock_sentence=words.soft_lock_sentence,
        calls=words.calls_sentence,
        stem=stem_of,
        audit_answer=words.audit_answer,
        share_distances=words.share_distances,
        colour=colour_of,
        figures=words.figures,
        algorithm_title=lambda name: Algorithm.named(name).title,
        heuristic_title=heuristic_title,
    )
    return environment


def compile_templates(kinds: Iterable[str]) -> None:
    """Those of these kinds' pages and of the index, so that other processes find them in the cache."""
    folders = {TEMPLATES, TEMPLATES / "problem", TEMPLATES / "site"}
    folders |= {PACKAGE / "kinds" / kind / "templates" for kind in kinds}
    for file in _templates():
        if file.parent in folders:
            _environment().get_template(file.name)


def render(template: str, **values: Any) -> bytes:
    text = _environment().get_template(template).render(**values)
    return as_bytes(printable(text) if text.lstrip().startswith("<svg") else text)
