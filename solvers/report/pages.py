"""Jinja, and the templates' folder."""

import functools
from pathlib import Path
from typing import Any

import jinja2

from solvers.report import words
from solvers.report.palette import colour_of
from solvers.search.algorithm import Algorithm
from solvers.search.cache import PACKAGE, fingerprint, fingerprint_files
from solvers.search.catalogue import heuristic_title
from solvers.search.result import format_cost

# Inside the package when installed, and beside it in a checkout.
TEMPLATES = next(folder for folder in (PACKAGE / "templates", PACKAGE.parent / "templates") if folder.is_dir())


@functools.cache
def report_fingerprint() -> str:
    """Changes with any file that can change a problem's pages."""
    sources = [*Path(__file__).parent.glob("*.py"), PACKAGE / "formats" / "entries.py"]
    return fingerprint(fingerprint_files(sources), fingerprint_files(TEMPLATES.glob("*.html")))


def assets() -> dict[str, bytes]:
    files = sorted(file for file in (TEMPLATES / "assets").iterdir() if file.suffix in (".css", ".js"))
    return {f"assets/{file.name}": file.read_bytes() for file in files}


def as_bytes(text: str) -> bytes:
    return text.encode("utf-8", "replace")  # a file's name may hold bytes that are no text


def _milliseconds(seconds: float) -> str:
    return f"{seconds * 1000:,.2f}"


@functools.cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    environment.filters.update(
        number=format_cost,
        milliseconds=_milliseconds,
        percent=lambda share: f"{share:.1%}",
        counted=words.counted,
        audit_answer=words.audit_answer,
        colour=colour_of,
        figures=words.figures,
        algorithm_title=lambda name: Algorithm.named(name).title,
        heuristic_title=heuristic_title,
    )
    return environment


def render(template: str, **values: Any) -> bytes:
    return as_bytes(_environment().get_template(template).render(**values))
