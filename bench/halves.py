"""Each set's SP / TC and time, and the SP of its even and its odd families, from stored runs.

python bench/halves.py RESULTS.sqlite

Settings are chosen on the even families, counted from 0 in the order of their names.
"""

import sys

import numpy as np

import colinea

if __name__ == "__main__":
    table = colinea.read_results(sys.argv[1])
    print("| Set | Method | SP / TC | Even, odd | Seconds |")
    for name in table.sets:
        part = table.of_set(name)
        order = np.argsort(part.families["name"])
        for column, method in enumerate(part.methods):
            sp, tc, seconds = (part[key][order, column] for key in ("sp", "tc", "cpu_seconds"))
            if np.isnan(sp).all():
                continue
            means = [f"{100 * np.nanmean(each):.2f}" for each in (sp, tc, sp[::2], sp[1::2])]
            cells = " / ".join(means[:2]), ", ".join(means[2:]), f"{np.nansum(seconds):.1f}"
            print("|", " | ".join([name, method, *cells]), "|")
