import os
import shutil
import signal
import time
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from colinea.data.runtime import SIMD_TARGETS, Runtime

pytest.register_assert_rewrite("oracles")

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_configure(config):
    # A shell's background job ignores Ctrl-C, which several tests send.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    if config.getoption("--sanitized"):
        # Before GCC 14, a child inherits ASan's lock from a thread that is just ending.
        os.register_at_fork(before=lambda: time.sleep(0.1))


def pytest_runtest_setup(item):
    if item.config.getoption("--sanitized"):
        if "memory_cap" in item.name:
            pytest.skip("a sanitizer reserves terabytes of addresses")
        if "shell" in getattr(item, "fixturenames", ()):
            pytest.skip("its empty environment would not preload the sanitizer")


def pytest_addoption(parser):
    parser.addoption("--sanitized", action="store_true", help="a sanitizer is preloaded")
    parser.addoption(
        "--inputs",
        type=int,
        default=500,
        help="how many generated inputs go through tests/methods/test_generated.py",
    )
    parser.addoption(
        "--data", type=Path, help="a folder of benchmark sets, for the tests that use one"
    )
    parser.addoption(
        "--clients",
        type=lambda text: Path(text).absolute(),
        help="a virtual environment with augur and AlphaFold, for the tests of the shims",
    )


@pytest.fixture
def benchmark_data(request):
    return request.config.getoption("--data") or pytest.skip("needs --data")


@pytest.fixture(params=SIMD_TARGETS, scope="session")
def runtime(request):
    """One thread, on each instruction set that this CPU has."""
    return Runtime(1, simd=request.param)


@pytest.fixture
def colinea_main(capsysbinary):
    """Runs the command in this process, and returns its exit status, output and messages."""
    from colinea.cli import main

    def run(*arguments):
        try:
            status = main([os.fspath(a) if isinstance(a, Path) else str(a) for a in arguments])
        except SystemExit as exit:
            status = exit.code
        output, messages = capsysbinary.readouterr()
        return status, output, messages.decode()

    return run


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs Chromium")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def open_page(browser):
    """Opens a file. The test fails if the page throws, or asks for anything else."""
    page, faults = browser.new_page(viewport={"width": 1000, "height": 500}), []
    page.on("pageerror", faults.append)
    page.on("request", lambda request: request.is_navigation_request() or faults.append(request))

    def open_file(path):
        page.goto(path.as_uri())
        return page

    yield open_file
    page.close()
    assert not faults
