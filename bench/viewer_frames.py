"""How quickly a page of `colinea view` opens, draws and searches in Chromium.

python bench/viewer_frames.py PAGE.html
"""

import shutil
import sys
from pathlib import Path

from playwright.sync_api import sync_playwright

# Reading a pixel back makes the browser finish painting.
FRAMES = """() => {
  const times = [];
  for (let k = 0; k < 100; k++) {
    scroller.scrollTo(scroller.scrollWidth * (k % 7) / 7, scroller.scrollHeight * k / 100);
    const start = performance.now();
    redraw();
    context.getImageData(0, 0, 1, 1);
    times.push(performance.now() - start);
  }
  return times.sort((a, b) => a - b)[50];
}"""
SEARCH = """() => {
  element("search").value = "G.[LI]A";
  const start = performance.now();
  search();
  return performance.now() - start;
}"""

with sync_playwright() as playwright:
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
    page = browser.new_page(viewport={"width": 1920, "height": 1080})
    page.goto(Path(sys.argv[1]).resolve().as_uri())
    page.wait_for_selector("body[data-ready]")
    print(page.inner_text("#summary"))
    print(f"opened in {page.evaluate('performance.now()'):.0f} ms")
    print(f"median frame {page.evaluate(FRAMES):.1f} ms")
    print(f"search {page.evaluate(SEARCH):.0f} ms")
    page.evaluate("zoom(-5)")
    print(f"median frame, zoomed out {page.evaluate(FRAMES):.1f} ms")
