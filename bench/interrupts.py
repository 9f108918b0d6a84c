"""The longest that Ctrl-C would wait, in each kind of work.

python bench/interrupts.py [--seconds 5] [--threads 1] [NAME ...]

A timer sends signals throughout, and the wait is the most CPU time between two runs of the handler.
"""

import argparse
import signal
import time
import warnings
from functools import partial

import numpy as np

import colinea

AMINO_ACIDS, BASES = b"ARNDCQEGHILKMFPSTWYV", b"ACGT"


def relatives(count, length, change, letters=AMINO_ACIDS):
    generator, letters = np.random.default_rng(0), np.frombuffer(letters, np.uint8)
    rows = np.tile(generator.choice(letters, length), (count, 1))
    is_changed = generator.random(rows.shape, np.float32) < change
    rows[is_changed] = generator.choice(letters, is_changed.sum())
    return [row.tobytes().decode() for row in rows]


def aligning(method, *shape, **options):
    return lambda: partial(colinea.align, relatives(*shape), method, **options)


def adding(**options):
    sequences = relatives(100_000, 200, 0.3)
    return partial(colinea.add, sequences[:500], sequences[500:], **options)


# Each makes its input, and returns the work.
WORK = {
    "pairwise": lambda: partial(colinea.pairwise, *relatives(2, 1_000_000, 0.3)),
    "pairwise_scores": lambda: partial(colinea.pairwise_scores, relatives(5000, 500, 0.3)),
    "auto-many": aligning("auto", 100_000, 100, 0.3),
    "auto-long": aligning("auto", 6, 30_000, 0.6),
    "auto-genomes": aligning("auto", 4, 5_000_000, 0.01, BASES),
    "auto-strands": aligning("auto", 5000, 1500, 0.5, BASES, adjust_direction=True),
    "auto-codons": aligning("auto", 2000, 1501, 0.1, BASES, codon=True),
    "fast-million": aligning("fast", 1_000_000, 30, 0.3),
    "fast-unrelated": aligning("fast", 2, 200_000, 1),
    "accurate-many": aligning("accurate", 300, 60, 0.7, rounds=2),
    "accurate-long": aligning("accurate", 3, 8000, 0.6),
    "probpfp": aligning("probpfp", 60, 300, 0.6),
    "palign": aligning("palign", 4, 3000, 0.6),
    "amps": aligning("amps", 100, 1000, 0.6),
    "F.NJ.CI": aligning("F.NJ.CI", 100, 300, 0.6),
    "Q.UPGMA.P": aligning("Q.UPGMA.P", 10, 50_000, 0.3, BASES),
    "K.NJ.P": aligning("K.NJ.P", 3000, 100, 0.3),
    "L.SLMIN.I": aligning("L.SLMIN.I", 2000, 300, 0.3),
    "add": adding,
    "add-keep-length": partial(adding, keep_length=True),
    "merge": lambda: partial(colinea.merge, relatives(2, 100_000, 0), relatives(2, 100_000, 1)),
}


def longest_wait(work, seconds):
    """The wait and where it ended, and the time that the work ran, which is cut at `seconds`."""
    start = last = time.process_time()
    longest, is_stopping = (0, ""), False

    def note(_, frame):
        nonlocal last, longest, is_stopping
        now = time.process_time()
        longest, last = max(longest, (now - last, frame.f_code.co_qualname)), now
        if now - start > seconds and not is_stopping:
            is_stopping = True
            raise KeyboardInterrupt

    signal.signal(signal.SIGALRM, note)
    signal.setitimer(signal.ITIMER_REAL, 0.01, 0.01)
    try:
        work()
    except KeyboardInterrupt:
        longest = max(longest, (time.process_time() - start - seconds, "stopping"))
    signal.setitimer(signal.ITIMER_REAL, 0)
    return *longest, time.process_time() - start


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("names", nargs="*", default=list(WORK), metavar="NAME")
    parser.add_argument("--seconds", type=float, default=5, help="of CPU time, for each")
    parser.add_argument("--threads", type=int, default=1)
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", colinea.ColineaWarning)
    print("| Work | Ran for, s | Longest wait, s | In |\n|---|---|---|---|")
    for name in arguments.names:
        work = partial(WORK[name](), threads=arguments.threads)
        wait, place, ran = longest_wait(work, arguments.seconds)
        print(f"| {name} | {ran:.1f} | {wait:.2f} | {place} |", flush=True)


if __name__ == "__main__":
    main()
