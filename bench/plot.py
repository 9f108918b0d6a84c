"""Draws accuracy against time, from what `colinea benchmark` or compare.py stored.

    python bench/plot.py RESULTS.sqlite ... [--sets balibase3 homfam] [-m auto fast muscle]

Each set of each file is a panel. It covers the families that all its methods finished.
"""

import argparse
from pathlib import Path

import colinea
from colinea.evaluation.benchmark.report import accuracy_against_time
from colinea.evaluation.plots import BLUE, ORANGE, plot
from colinea.methods.registry import METHODS
from studies import DOCS

NAMES = {
    "balibase3": "BAliBASE 3",
    "homfam": "HomFam",
    "homstrad": "HOMSTRAD",
    "oxbench": "OXBench",
    "rfam": "Rfam",
    "sabmark": "SABmark",
    "clustalo": "Clustal Omega",
    "clustalw": "Clustal W",
    "famsa": "FAMSA 2",
    "famsa-medoid": "FAMSA 2 medoid",
    "kalign": "Kalign 3",
    "kalign4": "Kalign 4",
    "kalign4-accurate": "Kalign 4 accurate",
    "mafft": "MAFFT FFT-NS-2",
    "mafft-auto": "MAFFT auto",
    "mafft-linsi": "MAFFT L-INS-i",
    "muscle": "MUSCLE 5",
    "probalign": "Probalign",
    "probcons": "ProbCons",
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", nargs="+")
    parser.add_argument("--sets", nargs="+", help="default: all")
    parser.add_argument("-m", "--method", nargs="+", help="default: all")
    parser.add_argument("--measure", default="sp")
    parser.add_argument("--across", type=int, default=2, help="panels in a row")
    parser.add_argument("-o", "--output", type=Path, default=DOCS / "accuracy_time.svg")
    arguments = parser.parse_args()
    panels = []
    for table in map(colinea.read_results, arguments.results):
        for name in (name for name in arguments.sets or table.sets if name in table.sets):
            part = table.of_set(name)
            methods = [m for m in part.methods if m in (arguments.method or part.methods)]
            if not (panel := accuracy_against_time(part.of_methods(methods), arguments.measure)):
                parser.error(f"{name}: no family has a time and a score for all of {methods}")
            series = [
                each._replace(label=f"Colinea {each.label}", colour=BLUE)
                if each.label in METHODS
                else each._replace(label=NAMES.get(each.label, each.label), colour=ORANGE)
                for each in panel.series
            ]
            panels.append(panel._replace(title=NAMES.get(name, name), series=series))
            print(f"{name}: {panel.x_label}: {', '.join(methods)}")
    if not panels:
        parser.error("the results have none of those sets")
    arguments.output.write_text(plot(panels, arguments.across))


if __name__ == "__main__":
    main()
