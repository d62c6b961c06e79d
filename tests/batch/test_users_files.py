"""Nothing that the user wrote is lost."""

import errno
import io
from pathlib import Path

import pytest

from solvers.batch import store
from solvers.batch.store import Folder
from solvers.console import Console

QUICK = ("--pictures", "none", "--algorithms", "bfs")


@pytest.mark.parametrize(
    "options",
    [
        ("--junit", "a.txt", "b.txt"),
        ("a.txt", "--summary", "a.txt"),
        ("list.txt", "--summary", "map.md"),
        ("a.txt", "--summary", "b.txt"),
        ("a.txt", "--junit", "out/results.csv"),
        ("a.txt", "--summary", "out/index.html"),
        ("a.txt", "--junit", "report", "--summary", "report"),
    ],
)
def test_a_report_for_ci_never_takes_another_files_place(site, options):
    files = [site.write(name, "S.E") for name in ("a.txt", "b.txt", "map.md")]
    site.write("list.txt", "maze map.md")
    assert "pathfolio: error: --" in site.run("", *options, *QUICK, status=2)
    assert {file.read_text() for file in files} == {"S.E"} and not site.out.exists()


def test_reports_for_ci_may_follow_their_own_kind(site):
    for _ in range(2):
        site.run("S.E", "--junit", "out/junit.xml", "--summary", "notes", *QUICK)
    assert (site.folder / "notes").read_text("utf-8").count("## Pathfolio") == 2


def test_any_edited_file_of_a_report_is_kept(site):
    site.run("maze random size=5x5", *QUICK)
    (maze,) = site.out.glob("*/maze.csv")
    maze.write_text("S,.,E")
    for _ in range(2):
        site.run("", site.write("list.txt", "maze random size=5x5"), maze, *QUICK, "--prune")
        assert maze.read_text() == "S,.,E" and site.rows()[1]["cost"] == "2"
    assert "maze-edited-" in site.run("maze random size=5x5", *QUICK)
    assert [file.read_text() for file in maze.parent.glob("maze-edited-*.csv")] == ["S,.,E"]


@pytest.mark.parametrize("lose", [Path.unlink, lambda file: file.write_text("")])
def test_with_no_manifest_whatever_differs_is_kept(site, lose):
    site.run("S.E", *QUICK)
    site.write("out/results.csv", "my notes")
    lose(site.out / "pathfolio.json")
    site.run("S.E", *QUICK)
    assert [file.read_text() for file in site.out.glob("*-edited-*")] == ["my notes"] and len(site.rows()) == 1


@pytest.mark.parametrize("content", [b"old", b"edited"])
def test_a_file_that_is_held_open_costs_only_itself(tmp_path, monkeypatch, content):
    old, new = ({"index.html": store._PAGE_OPENING + age, "results.csv": age} for age in (b"old", b"new"))
    Folder(tmp_path).write(old)
    (tmp_path / "results.csv").write_bytes(content)
    replace = Path.replace

    def unless_held(source, target):
        if "results.csv" in (source.name, Path(target).name):
            raise PermissionError(errno.EACCES, "Permission denied", str(source))
        return replace(source, target)

    with monkeypatch.context() as patch, pytest.raises(PermissionError, match="close it") as refusal:
        patch.setattr(Path, "replace", unless_held)
        Folder(tmp_path).write(new)
    assert refusal.value.filename == str(tmp_path / "results.csv")
    left = {file.name: file.read_bytes() for file in tmp_path.iterdir() if file.name != store.MANIFEST}
    assert left == {**new, "results.csv": content}
    Folder(tmp_path).write(new)
    assert Folder(tmp_path).read("results.csv") == b"new"


def test_a_closed_pipe_on_windows_stops_only_the_console(tmp_path):
    class Closed(io.TextIOWrapper):
        def write(self, text):
            raise OSError(errno.EINVAL, "Invalid argument")

    with Closed((tmp_path / "pipe").open("wb")) as stream:
        Console(False).say("hello", stream)
        stream.buffer.write(b"the rest")
    assert (tmp_path / "pipe").read_bytes() == b""
