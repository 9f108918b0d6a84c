import pytest

from colinea.cli import main


@pytest.fixture(scope="session")
def shims(tmp_path_factory):
    folder = tmp_path_factory.mktemp("shims") / "it's a folder"
    assert main(["shims", str(folder)]) == 0
    return folder
