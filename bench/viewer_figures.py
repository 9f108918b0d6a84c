"""The CPU time and file size of `colinea view --logo --no-confidence`, for each kind of figure.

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


def cost(source: Path, target: Path) -> str:
    command = [sys.executable, "-m", "colinea", "view", source, "-o", target]
    before = os.times()
    subprocess.run([*command, "--logo", "--no-confidence"], check=True)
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
        costs = [cost(source, source.with_suffix(each)) for each in (".svg", ".pdf", ".png")]
        print("| {:,} by {} | {} | {} | {} |".format(*full.shape, *costs))
