"""Times the kernels beside their peers, on one thread.

python bench/kernel_speed.py --pairwise FAMILY.fa ... --posteriors FAMILY.fa ...

With COLINEA_SIMD=baseline, the peers still use the best instructions that the CPU has.
"""

import argparse
import random
import resource
import subprocess
import sys
import time
from functools import partial
from itertools import product
from pathlib import Path

import numpy as np
import parasail
import pyopal
from Bio.Align import PairwiseAligner, substitution_matrices
from Bio.Seq import Seq

import colinea
from colinea.data.alphabets import NUCLEOTIDE, PROTEIN
from colinea.data.family import Family
from colinea.data.runtime import Runtime
from colinea.evidence.base import Evidence
from colinea.evidence.context import shipped_context
from colinea.io.sources import load_records
from colinea.models.published import PairHmm
from colinea.pipeline.codons import translate
from colinea.pipeline.duplicates import encode_all, select_distinct
from colinea.pipeline.strands import odd_strands
from colinea.stages.posteriors import THRESHOLD, all_pairs, run_automaton
from interrupts import BASES, relatives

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
    """The least CPU time of three runs, or of as many as fit in 30 ms, and the result."""
    times = []
    while len(times) < 3 or sum(times) < 0.03:
        start = time.process_time()
        result = work()
        times.append(time.process_time() - start)
    return min(times), result


def print_heading(*columns):
    print("\n| " + " | ".join(columns) + " |\n" + "|---" * len(columns) + "|")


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


def parasail_rows(x, y, algorithm, kernel):
    align = getattr(parasail, f"{algorithm}_trace_{kernel}_16")
    return align(x, y, 11, 1, parasail.blosum62).traceback.query


def least_parasail_time(run, *arguments):
    return min(least_time(partial(run, *arguments, kernel))[0] for kernel in PARASAIL_KERNELS)


def compare_scores(name, sequences):
    """The peers are asked only for the upper triangle, which is all that Colinea computes."""
    lengths = np.array([len(sequence) for sequence in sequences], float)
    cells = (lengths.sum() ** 2 + (lengths**2).sum()) / 2
    for mode, (in_opal, in_parasail) in MODES.items():
        ours, scores = least_time(partial(colinea.pairwise_scores, sequences, mode=mode, threads=1))
        opal, expected = least_time(partial(opal_scores, sequences, in_opal))
        theirs = least_parasail_time(parasail_scores, sequences, in_parasail)
        same = scores[np.triu_indices(len(sequences))].tolist() == expected
        speeds = " | ".join(f"{cells / seconds / 1e9:.2f}" for seconds in (ours, opal, theirs))
        print(f"| {name} | {mode} | {speeds} | {same} |")


def compare_tracebacks(length, mode):
    x, y = relatives(2, length, 0.5)
    y = y[: length // 3] + y[length // 3 + length // 20 :]
    biopython = PairwiseAligner(
        mode=mode,
        substitution_matrix=substitution_matrices.load("BLOSUM62"),
        open_gap_score=-11,
        extend_gap_score=-1,
    )
    times = (
        least_time(lambda: colinea.pairwise(x, y, mode=mode, threads=1).rows)[0],
        least_parasail_time(parasail_rows, x, y, MODES[mode][1]),
        least_time(lambda: biopython.align(x, y)[0][0])[0],
    )
    print(f"| {length} | {mode} | " + " | ".join(f"{each * 1e6:,.0f}" for each in times) + " |")


def time_steps(count, length):
    """The work around a method, on genes without stops, beside the whole of `fast`."""
    genes = relatives(count, length, 0.1, BASES)
    genes = [gene.replace("TA", "CA").replace("TG", "CG") for gene in genes]
    records, runtime = load_records(genes), Runtime()
    steps = (
        lambda: select_distinct(encode_all(records, NUCLEOTIDE)),
        partial(odd_strands, records, False, runtime),
        partial(translate, records, 1, runtime),
        lambda: [Seq(gene).translate() for gene in genes],
        lambda: colinea.align(genes, "fast", threads=1).rows,
    )
    times = " | ".join(f"{least_time(step)[0] * 1e3:.2f}" for step in steps)
    print(f"| {count} of {length} | {times} |")


def compare_posteriors(paths):
    seconds, cells = {"pair-HMM": 0, "trained model": 0, "MUSCLE 5": 0}, 0
    for path in paths:
        family = Family.of_codes(PROTEIN, [PROTEIN.encode(s) for s in load_records(path).residues])
        pairs = all_pairs(len(family))
        cells += family.lengths[pairs].prod(axis=1).sum()
        trained = Evidence((shipped_context("protein"),))
        for name, model in ("pair-HMM", PairHmm()), ("trained model", trained):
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
    print_heading("Sequences", "Mode", "Colinea, G cells/s", "Opal", "parasail", "Same scores")
    generator = random.Random(0)
    for count, length in (4, 60), (12, 300), (200, 300), (12, 2000):
        lengths = [generator.randrange(length * 2 // 3, length * 4 // 3) for _ in range(count)]
        unrelated = ["".join(generator.choices(PROTEIN.definite, k=n)) for n in lengths]
        compare_scores(f"{count} unrelated, of {length}", unrelated)
    for path in arguments.pairwise:
        compare_scores(path.stem, [s.decode().upper() for s in load_records(path).residues])
    print_heading("Length of a pair", "Mode", "Colinea, microseconds", "parasail", "Biopython")
    for length, mode in product((30, 300, 3000), ("global", "local")):
        compare_tracebacks(length, mode)
    print_heading("Genes", "Distinct, ms", "Strands", "Translation", "Biopython's", "All of fast")
    for count, length in (4, 60), (50, 900), (500, 900):
        time_steps(count, length)
    print()
    if arguments.posteriors:
        compare_posteriors(arguments.posteriors)
    seconds, peak = child_time([sys.executable, "-c", LONG_PAIR])
    print(f"two sequences of 100,000: {seconds:.1f} s, {int(peak) / 1000:.0f} MB")


if __name__ == "__main__":
    main()
