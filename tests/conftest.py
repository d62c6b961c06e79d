import pytest

from tests.support import Site


@pytest.fixture
def site(tmp_path):
    return Site(tmp_path)


@pytest.fixture
def scratch(tmp_path_factory, monkeypatch):
    """Where the commands of this test keep their temporary files."""
    folder = tmp_path_factory.mktemp("scratch")
    monkeypatch.setenv("TMPDIR", str(folder))
    return folder
