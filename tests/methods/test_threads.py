"""Inputs large enough that each threaded driver starts threads. `.ci/check thread` runs these."""

from functools import partial

import pytest

import colinea
from simulate import BASES, family, true_alignment

VARIED = family(16, 200, change=0.6)
MANY = family(1200, 50, change=0.3)
GENOMES = family(12, 9000, change=0.01, indel=0.002, letters=BASES)
LONG = family(3, 2600, change=0.4)


def aligned(sequences, method, **settings):
    def work(threads):
        alignment = colinea.align(sequences, method, threads=threads, **settings)
        return alignment.rows, alignment.confidence.tobytes()

    return work


def added(keep_length, threads):
    old = true_alignment(40, 50, change=0.3)
    return colinea.add(old, MANY[:300], keep_length=keep_length, threads=threads).rows


WORK = {
    "accurate": aligned(VARIED, "accurate", rounds=2, refinements=2),
    "merges in Python's threads": aligned(family(45, 120, change=0.5), "accurate"),
    "auto, in clusters": aligned(MANY[:200], "auto", effort=0.01),
    "fast": aligned(MANY, "fast"),
    "genomes": aligned(GENOMES, "auto", effort=0.01),
    "probpfp": aligned(VARIED[:8], "probpfp", particles=2, iterations=2),
    "palign": aligned(VARIED[:6], "palign"),
    "amps": aligned(VARIED[:8], "amps"),
    "long pairs within threads": aligned(LONG, "F.NJ.P"),
    "word chains": aligned(VARIED, "Q.NJ.C"),
    "shared words": aligned(MANY[:90], "K.NJ.P"),
    "subsequences": aligned(MANY[:170], "L.NJ.P"),
    "posterior similarity": aligned(VARIED, "P.NJ.I", passes=2),
    "add": partial(added, False),
    "add, keeping the length": partial(added, True),
    "pairwise": lambda threads: colinea.pairwise(*LONG[:2], threads=threads).rows,
    "scores": lambda threads: colinea.pairwise_scores(VARIED * 3, threads=threads).tolist(),
}


@pytest.mark.filterwarnings("ignore::colinea.ColineaWarning")
@pytest.mark.parametrize("name", WORK)
def test_threads_change_nothing(name):
    assert WORK[name](4) == WORK[name](1)
