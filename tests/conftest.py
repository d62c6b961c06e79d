import os

import pytest

from tests.support import Site

# Some containers set this, and then each start of the command compiles all of our Python again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)


@pytest.fixture
def site(tmp_path):
    return Site(tmp_path)


@pytest.fixture
def scratch(tmp_path_factory, monkeypatch):
    """Where the commands of this test keep their temporary files."""
    folder = tmp_path_factory.mktemp("scratch")
    monkeypatch.setenv("TMPDIR", str(folder))
    return folder
