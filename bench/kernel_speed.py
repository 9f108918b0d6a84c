"""Times the kernels beside their peers, on one thread.

python bench/kernel_speed.py --pairwise FAMILY.fa ... --posteriors FAMILY.fa ...
"""

import argparse
import random
import resource
import subprocess
import sys
import time
from functools import partial
from itertools import pairwise
from pathlib import Path

import numpy as np
import parasail
import pyopal

import colinea
from colinea.data.alphabets import PROTEIN
from colinea.data.family import Family
from colinea.data.runtime import Runtime
from colinea.io.sources import load_records
from colinea.models.context import shipped_model
from colinea.models.published import PairHmm
from colinea.stages.posteriors import THRESHOLD, all_pairs, run_automaton

# Each mode's name in Opal and in parasail.
MODES = {"global": ("nw", "nw"), "semi-global": ("ov", "sg"), "local": ("sw", "sw")}
PARASAIL_KERNELS = "scan", "striped"
LONG_PAIR = """
import random, colinea
first = random.Random(0).choices("ACGT", k=100_000)
second = [random.choice("ACGT") if random.random() < 0.2 else base for base in first]
colinea.pairwise("".join(first), "".join(second), matrix="NUC.4.4", threads=1).rows
print(next(line for line in open("/proc/self/status") if "VmHWM" in line).split()[1])
"""


def least_time(work):
    """The least CPU time of three runs, and the result."""
    times = []
    for _ in range(3):
        start = time.process_time()
        result = work()
        times.append(time.process_time() - start)
    return min(times), result


def child_time(command):
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    output = subprocess.run(command, check=True, capture_output=True).stdout
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, output


def opal_scores(sequences, algorithm):
    database, aligner = pyopal.Database(sequences), pyopal.Aligner("BLOSUM62", 11, 1)
    rows = (
        aligner.align(x, database, algorithm=algorithm, start=k) for k, x in enumerate(sequences)
    )
    return [result.score for row in rows for result in row]


def parasail_scores(sequences, algorithm, kernel):
    """Local scores start in 8 bits and widen; the others would always have to."""
    compare = getattr(
        parasail, f"{algorithm}_{kernel}_profile_{'sat' if algorithm == 'sw' else 16}"
    )
    profiles = (parasail.profile_create_sat(x, parasail.blosum62) for x in sequences)
    return [compare(x, y, 11, 1).score for k, x in enumerate(profiles) for y in sequences[k:]]


def parasail_rows(pairs, algorithm, kernel):
    align = getattr(parasail, f"{algorithm}_trace_{kernel}_16")
    return [align(x, y, 11, 1, parasail.blosum62).traceback.query for x, y in pairs]


def our_rows(pairs, mode):
    return [colinea.pairwise(x, y, mode=mode, threads=1).rows for x, y in pairs]


def compare_pairwise(name, sequences):
    """The peers are asked only for the upper triangle, which is all that Colinea computes."""
    lengths = np.array([len(sequence) for sequence in sequences], float)
    cells, pairs = (lengths.sum() ** 2 + (lengths**2).sum()) / 2, list(pairwise(sequences[:21]))
    for mode, (in_opal, in_parasail) in MODES.items():
        ours, scores = least_time(partial(colinea.pairwise_scores, sequences, mode=mode, threads=1))
        opal, expected = least_time(partial(opal_scores, sequences, in_opal))
        table, traced = (
            min(
                least_time(partial(run, data, in_parasail, kernel))[0]
                for kernel in PARASAIL_KERNELS
            )
            for run, data in ((parasail_scores, sequences), (parasail_rows, pairs))
        )
        same = scores[np.triu_indices(len(sequences))].tolist() == expected
        speeds = " | ".join(f"{cells / seconds / 1e9:.1f}" for seconds in (ours, opal, table))
        lead = traced / least_time(partial(our_rows, pairs, mode))[0]
        print(f"| {name} | {mode} | {speeds} | {same} | {lead:.1f} |")


def compare_posteriors(paths):
    seconds, cells = {"pair-HMM": 0, "trained model": 0, "MUSCLE 5": 0}, 0
    for path in paths:
        family = Family.of_codes(PROTEIN, [PROTEIN.encode(s) for s in load_records(path).residues])
        pairs = all_pairs(len(family))
        cells += family.lengths[pairs].prod(axis=1).sum()
        for name, model in ("pair-HMM", PairHmm()), ("trained model", shipped_model("protein")):
            run = partial(
                run_automaton, family, model.automaton(family), pairs, THRESHOLD, Runtime()
            )
            seconds[name] += least_time(run)[0]
        seconds["MUSCLE 5"] += child_time(
            ["muscle", "-align", path, "-output", "/dev/null", "-threads", "1"]
        )[0]
    for name, total in seconds.items():
        print(f"forward-backward, {name}: {cells / total / 1e6:,.1f} million cells/s")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--pairwise", nargs="*", type=Path, default=[], metavar="FAMILY")
    parser.add_argument("--posteriors", nargs="*", type=Path, default=[], metavar="FAMILY")
    arguments = parser.parse_args()
    print(
        "| Family | Mode | Colinea, G cells/s | Opal | parasail | Same scores | Traceback, lead |"
    )
    print("|---" * 7 + "|")
    generator = random.Random(0)
    lengths = [generator.randrange(200, 400) for _ in range(200)]
    compare_pairwise(
        "200 unrelated", ["".join(generator.choices(PROTEIN.definite, k=n)) for n in lengths]
    )
    for path in arguments.pairwise:
        compare_pairwise(path.stem, [s.decode().upper() for s in load_records(path).residues])
    if arguments.posteriors:
        compare_posteriors(arguments.posteriors)
    seconds, peak = child_time([sys.executable, "-c", LONG_PAIR])
    print(f"two sequences of 100,000: {seconds:.1f} s, {int(peak) / 1000:.0f} MB")


if __name__ == "__main__":
    main()
