"""The CPU time and file size of `colinea view`, for each kind of figure and for a page.

python bench/viewer_figures.py
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import colinea
from evolution import simulate

WIDTH = 300


def cost(source: Path, target: Path, *options: str) -> str:
    command = [sys.executable, "-m", "colinea", "view", source, "-o", target]
    before = os.times()
    subprocess.run([*command, *options], check=True)
    after = os.times()
    seconds = sum(after[2:4]) - sum(before[2:4])  # the children's user and system time
    return f"{seconds:.1f} s, {target.stat().st_size / 1e6:.1f} MB"


with tempfile.TemporaryDirectory() as folder:
    source = Path(folder, "family.fa")
    for count in (30, 300, 1000):
        family = colinea.read_alignment(simulate(count, 2 * WIDTH, 0.05, seed=1).rows)
        # Full columns cost the most.
        full = family[:, (family.to_ascii() != ord("-")).mean(axis=0) > 0.5][:, :WIDTH]
        source.write_text("".join(f">{name}\n{row}\n" for name, row in full))
        targets = [source.with_suffix(each) for each in (".svg", ".pdf", ".png")]
        costs = [cost(source, target, "--logo", "--no-confidence") for target in targets]
        print("| {:,} by {} | {} | {} | {} |".format(*full.shape, *costs))
    family = colinea.read_alignment(simulate(10_000, WIDTH, 0.01, seed=1).rows)
    colinea.write_alignment(family, source)
    page = source.with_suffix(".html")
    costs = cost(source, page), cost(source, page, "--no-confidence")
    print("A page of {:,} by {:,}: {}; without confidence, {}".format(*family.shape, *costs))
