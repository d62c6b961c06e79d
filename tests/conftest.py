import os
from pathlib import Path

import pytest

from tests.support import Site

# Some containers set this, and then each start of the command compiles all of our Python again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

# What --quick leaves out. Most of these start many commands or a browser, or compile for themselves.
SLOW = [
    "test_cli.py",
    "test_docs.py",
    "batch/test_cluster.py",
    "batch/test_faults.py",
    "classroom/test_confinement.py",
    "classroom/test_course.py",
    "classroom/test_late_work.py",
    "classroom/test_term.py",
    "classroom/test_zoo.py",
    "formats/test_properties.py",
    "formats/test_public_data.py",
    "formats/test_random_mazes.py",
    "judge/test_heuristics.py",
    "judge/test_orders.py",
    "judge/test_programs.py",
    "kinds/custom",
    "kinds/hunt",
    "kinds/level/test_rules.py",
    "kinds/maze/test_jumps.py",
    "reports",
]


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="leave out the slow tests")


def pytest_ignore_collect(collection_path, config):
    """They are not even imported, as some need libraries that the quick tests do not."""
    if config.getoption("--quick") and collection_path in {Path(__file__).parent / name for name in SLOW}:
        return True
    return None


@pytest.fixture
def site(tmp_path):
    return Site(tmp_path)


@pytest.fixture
def scratch(tmp_path_factory, monkeypatch):
    """Where the commands of this test keep their temporary files."""
    folder = tmp_path_factory.mktemp("scratch")
    monkeypatch.setenv("TMPDIR", str(folder))
    return folder
