"""The width of `auto`'s alignments, over that of MUSCLE 5's.

python bench/width.py FAMILY.fa ...
"""

import io
import subprocess
import sys
from statistics import mean

import colinea


def widths(path):
    command = ["muscle", "-align", path, "-output", "/dev/stdout", "-quiet", "-threads", "1"]
    output = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    return colinea.align(path).width, colinea.read_alignment(io.StringIO(output)).width


if __name__ == "__main__":
    ours, theirs = zip(*map(widths, sys.argv[1:]), strict=True)
    print(
        f"mean width {mean(ours):.0f}, against {mean(theirs):.0f}: {mean(ours) / mean(theirs):.2f}"
    )
