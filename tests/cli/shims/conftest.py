import pytest

from colinea.cli import main
from colinea.cli.shims import main as shim_main


@pytest.fixture(scope="session")
def shims(tmp_path_factory):
    folder = tmp_path_factory.mktemp("shims") / "it's a folder"
    assert main(["shims", str(folder)]) == 0
    return folder


@pytest.fixture
def call(capsysbinary):
    """Runs a shim in this process, checks its exit status, and gives its output and messages."""

    def run(line, status=0, method="auto"):
        name, *argv = line.split()
        found = shim_main(name, argv, method)
        output, messages = capsysbinary.readouterr()
        assert found == status, messages
        return output.decode(errors="replace"), messages.decode()

    return run
