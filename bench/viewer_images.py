"""Makes the two pictures of docs/viewer.md, from a simulated family. Needs Chromium.

python bench/viewer_images.py
"""

import shutil
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

import colinea
from evolution import simulate

DOCS = Path(__file__).parents[1] / "docs"


def shrink(source: Path, target: Path, width: int) -> None:
    with Image.open(source) as image:
        size = width, round(image.height * width / image.width)
        small = image.convert("RGB").resize(size, Image.Resampling.BOX)
    small.quantize(256, Image.Quantize.MAXCOVERAGE).save(target, optimize=True)


def screenshot(source: Path, target: Path, query: str) -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1120, "height": 440})
        page.goto(source.as_uri())
        page.wait_for_selector("body[data-ready]")
        page.select_option("#gaps", "90")
        page.fill("#search", query)
        page.mouse.move(600, 260)
        page.screenshot(path=target)


def family(count: int, length: int, mean_branch: float) -> colinea.Alignment:
    rows = simulate(count, length, mean_branch, seed=1).rows
    return colinea.align({name: row.replace("-", "") for name, row in rows.items()})


with tempfile.TemporaryDirectory() as name:
    folder = Path(name)
    colinea.view(family(10, 200, 0.25), folder / "figure.png", columns="41-120", logo=True)
    shrink(folder / "figure.png", DOCS / "figure.png", 1000)

    aligned = family(40, 400, 0.1)
    (folder / "simulated.fa").write_text("".join(f">{name}\n{row}\n" for name, row in aligned))
    colinea.view(folder / "simulated.fa", folder / "page.html")
    motif = aligned[0].replace("-", "")[150:155]
    screenshot(folder / "page.html", folder / "page.png", f"{motif[:3]}.{motif[4]}")
    shrink(folder / "page.png", DOCS / "view.png", 1120)
