import shutil

import pytest

from simulate import fasta, true_alignment


@pytest.fixture
def small_set(tmp_path):
    """Six families, in two subsets."""
    root = tmp_path / "small"
    for folder in ("in", "ref"):
        (root / folder).mkdir(parents=True)
    for k in range(6):
        rows = true_alignment(3 + k % 2, 30 + 5 * k, k, change=0.1 * k, indel=0.08)
        name = f"{'sup' if k < 4 else 'twi'}_{k}.fa"
        (root / "ref" / name).write_text(fasta(rows))
        (root / "in" / name).write_text(fasta(rows).replace("-", ""))
    return root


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
