"""The figures in docs/papers.md.

    python bench/papers.py DATA_DIR [framework explore probpfp palign amps growth] [--sample N]

DATA_DIR holds the sets balibase3, balibase2-ref1, homstrad, oxbench and sabmark. Everything runs on
one thread, and times are CPU times. Comparisons of speed use --timed families of each set.
"""

import argparse
import gzip
import resource
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from xml.etree import ElementTree

import numpy as np

import colinea
from colinea.evaluation.benchmark.sets import Case, load_set
from colinea.evaluation.sheet import Sheet, fixed
from colinea.methods.registry import STRATEGIES
from evolution import simulate
from studies import publish

Loader = Callable[..., list[Case]]


def accuracy(label: str, cases: Sequence[Case], method: str, **settings: object) -> list:
    """Prints mean SP / TC and the summed time. A setting may be a function of the family."""
    alignments, scores, seconds = [], [], 0.0
    for case in cases:
        own = {name: v(case) if callable(v) else v for name, v in settings.items()}
        start = time.process_time()
        alignments.append(colinea.align(case.source, method, threads=1, **own))
        seconds += time.process_time() - start
        score = colinea.score(alignments[-1], case.reference)
        scores.append((score.sp, score.tc))
    sp, tc = 100 * np.mean(scores, axis=0)
    shown = "".join(f" {name}" if callable(v) else f" {name}={v}" for name, v in settings.items())
    print(f"{label}, {method}{shown}: {sp:.2f} / {tc:.2f}, {seconds:.1f} s", flush=True)
    return alignments


def race(label: str, cases: Sequence[Case], ours: str, peer: str) -> None:
    """Ours is timed in this process, and the peer from its start to its exit."""
    folder, names = cases[0].source.parent.parent, [case.name for case in cases]
    table = colinea.benchmark(folder, [ours, peer], only=names, threads=1)
    seconds = table["cpu_seconds"].sum(axis=0)
    print(f"{label}, {len(cases)} families: {ours} {seconds[0]:.2f} s, {peer} {seconds[1]:.2f} s")


def command_seconds(*arguments: object) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    words = [sys.executable, "-m", "colinea", *map(str, arguments), "--threads", "1"]
    subprocess.run(words, check=True, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def framework(load: Loader, timed: int) -> None:
    for kind in ("P", "I", "C", "CI"):
        accuracy("BB1*", load("balibase3", "BB1*"), f"F.NJ.{kind}")
        accuracy("RV11", load("balibase3", "RV11"), f"F.NJ.{kind}")
    race("BB1*", load("balibase3", "BB1*"), "F.NJ.P", "clustalw")


def explore(load: Loader, timed: int) -> None:
    table, picks = [], []
    for case in load("homstrad"):
        alignments = colinea.explore(case.source, threads=1).alignments
        reference = colinea.read_alignment(case.reference)
        scores = {name: colinea.score(each, reference).sp for name, each in alignments.items()}
        table.append([scores[name] for name in STRATEGIES])
        picks.append(next(iter(scores.values())))
    means = dict(zip(STRATEGIES, 100 * np.mean(table, axis=0), strict=True))
    best = max(means, key=means.__getitem__)
    print(f"homstrad SP: pick {100 * np.mean(picks):.2f}, {best} {means[best]:.2f}", end=", ")
    print(f"chosen with the reference {100 * np.max(table, axis=1).mean():.2f}", flush=True)

    seconds = np.zeros((2, 2))  # by command and library; together and alone
    for case in load("homstrad", sample=timed // 4):
        with TemporaryDirectory() as name:
            folder = Path(name)
            seconds[0, 0] += command_seconds("explore", case.source, "-o", folder)
            for strategy in STRATEGIES:
                alone = folder / "alone.fa"
                seconds[0, 1] += command_seconds("align", case.source, "-m", strategy, "-o", alone)
                assert alone.read_bytes() == (folder / f"{strategy}.fa").read_bytes()
        start = time.process_time()
        colinea.explore(case.source, threads=1)
        middle = time.process_time()
        for strategy in STRATEGIES:
            colinea.align(case.source, strategy, threads=1)
        seconds[1] += middle - start, time.process_time() - middle
    for way, (together, apart) in zip(("command", "library"), seconds, strict=True):
        print(f"homstrad, {timed // 4} families, {way}: {together:.2f} s, alone {apart:.2f} s")


def probpfp(load: Loader, timed: int) -> None:
    for name, pattern in (("sabmark", "*"), ("balibase3", "BB1*"), ("oxbench", "*")):
        accuracy(name, load(name, pattern), "probpfp", swarm=False)
        details = [each.details for each in accuracy(name, load(name, pattern), "probpfp")]
        wins = sum(each["fitness"][-1] > each["published_fitness"] for each in details)
        print(f"{name}: the swarm is fitter than the published parameters on {wins}/{len(details)}")
        race(name, load(name, pattern, sample=timed), "probpfp", "muscle")


def secondary_structure(case: Case) -> dict[str, str]:
    """From BAliBASE's annotation. A sequence that has none is unknown throughout."""
    path = case.source.parent.parent / "xml" / f"{case.name}.xml.gz"
    structures = {}
    for sequence in ElementTree.fromstring(gzip.decompress(path.read_bytes())).iter("sequence"):
        states = ["C" for letter in sequence.findtext("seq-data") if letter.isalpha()]
        for feature in sequence.iter("fitem"):
            if state := {"HELIX": "H", "STRAND": "E"}.get(feature.findtext("fnote")):
                first, last = int(feature.findtext("fstart")), int(feature.findtext("fstop"))
                states[first - 1 : last] = [state] * len(states[first - 1 : last])
        text = "".join(states)
        structures[sequence.findtext("seq-name")] = text if text.strip("C") else "X" * len(text)
    return structures


def palign(load: Loader, timed: int) -> None:
    cases, closest, slowest = load("balibase2-ref1"), [], 0.0
    for k in (1, 5, 10):
        accuracy("balibase2-ref1", cases, "palign", k=k)
    for case in cases:
        start = time.process_time()
        colinea.align(case.source, "palign", k=10, threads=1)
        slowest = max(slowest, time.process_time() - start)
        if not case.name.startswith("1idy"):  # the one that the paper's Table 3 lacks
            lists = [colinea.align(case.source, "palign", k=k) for k in range(1, 6)]
            listed = [each for best in lists for each in (best, *best.alternatives)]
            closest.append(max(colinea.score(each, case.reference).sp for each in listed))
    print(f"chosen with the reference: {np.mean(closest):.3f}; slowest at k=10: {slowest:.3f} s")
    rv11 = load("balibase3", "RV11")
    accuracy("RV11", rv11, "palign")
    for match in (1, 10, 20):
        accuracy(
            "RV11", rv11, "palign", secondary_structure=secondary_structure, structure_match=match
        )


def amps(load: Loader, timed: int) -> None:
    for settings in (
        {},
        {"ordering": "nas"},
        {"ordering": "identity"},
        {"merging": "single"},
        {"merging": "single", "iterations": 2},
        {"merging": "single", "matrix": "PAM250", "gap_penalty": 8},
    ):
        accuracy("oxbench", load("oxbench"), "amps", **settings)


def growth(load: Loader, timed: int) -> None:
    """On simulated families. It rewrites the page's table."""
    shapes = [(4, 60), (10, 300), (100, 300), (10, 3000)]
    methods = ["clustalw", "F.NJ.P", "F.NJ.I", "F.NJ.C", "F.NJ.CI", "probpfp", "palign", "amps"]
    with TemporaryDirectory() as folder:
        Path(folder, "in").mkdir()
        for index, shape in enumerate(shapes):
            rows = simulate(*shape, mean_branch=0.1, seed=index).rows
            colinea.write_alignment(colinea.read_alignment(rows), Path(folder, "in", f"{index}.fa"))
        seconds = colinea.benchmark(folder, methods, threads=1)["cpu_seconds"]
    rows = [[f"`{m}`", *(fixed(s, 3) for s in seconds[:, k])] for k, m in enumerate(methods)]
    header = ["Method", *(f"{count} x {length:,}" for count, length in shapes)]
    publish(Sheet("CPU seconds", header, rows), "papers.md")


def main() -> None:
    parts = {part.__name__: part for part in (framework, explore, probpfp, palign, amps, growth)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("parts", nargs="*", help=f"of {', '.join(parts)}; default: all")
    parser.add_argument("--sample", type=int, help="families of each set; default: all")
    parser.add_argument("--timed", type=int, default=16)
    arguments = parser.parse_args()

    def load(name: str, pattern: str = "*", sample: int | None = arguments.sample) -> list[Case]:
        return load_set(arguments.data / name, [pattern], sample)

    for name in arguments.parts or parts:
        parts[name](load, arguments.timed)


if __name__ == "__main__":
    main()
