"""What a student is told holds no path of the instructor's machine."""

import html
import os
import re

_ABSOLUTE = re.compile(r"(?<![\w.+/<\\-])(?:/|[A-Z]:\\)(?=[^\s/])[^\n<>\"]{1,1000}")


def without_folders(text: str) -> str:
    """Of each full path in a text or in its HTML, the folders that exist here are left out."""
    parts, end = [], 0
    while found := _ABSOLUTE.search(text, end):
        length = _length_of_the_folders(found[0])
        parts.append(text[end : found.start() if length else found.start() + 1])
        end = found.start() + (length or 1)
    return "".join([*parts, text[end:]])


def _length_of_the_folders(path: str) -> int:
    length = 0
    for separator in list(re.finditer(r"[/\\]", path))[1:]:
        if not os.path.isdir(html.unescape(path[: separator.end()])):  # noqa: PTH112 (any length)
            break
        length = separator.end()
    return length
