"""What the user chose for the index's figures."""

from pathlib import Path
from typing import NamedTuple


class FigureChoices(NamedTuple):
    as_pdf: bool = False  # beside SVG
    effort: str = "expanded"  # or generated
    style: Path | None = None  # matplotlib's, for the PDFs
