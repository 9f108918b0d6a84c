"""Large and long input: growth, threads, genomes beside MAFFT, and adding beside MAFFT.

python bench/scale.py growth 10000 100000
python bench/scale.py threads FAMILY.fa
python bench/scale.py genomes GENOMES.fa.gz ...
python bench/scale.py keep_length SET_DIR [EVERY_NTH]
python bench/scale.py add SET_DIR [EVERY_NTH]
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
import warnings
from collections import defaultdict
from difflib import SequenceMatcher
from pathlib import Path
from typing import NamedTuple

import numpy as np

import colinea
from colinea.data.alphabets import PROTEIN
from colinea.data.layout import Layout
from colinea.io.sources import load_records

COLINEA = [sys.executable, "-m", "colinea"]
MAFFT = ["mafft", "--quiet", "--thread", "1", "--anysymbol"]


class Usage(NamedTuple):
    cpu: float
    wall: float
    megabytes: float


def run(command, output):
    """GNU time measures the memory: a child of this process would report this one's."""
    with Path(output).open("wb") as stream, tempfile.NamedTemporaryFile("r") as report:
        timed = ["time", "-o", report.name, "-f", "%U %S %e %M", *map(str, command)]
        subprocess.run(timed, stdout=stream, check=True)
        user, system, wall, kilobytes = map(float, report.read().split())
    return Usage(user + system, wall, kilobytes / 1000)


def write(path, names, rows):
    path.write_text("".join(f">{name}\n{row}\n" for name, row in zip(names, rows, strict=True)))
    return path


def simulate(count, length=300, seed=0):
    """Each new protein copies a random earlier one, with 4% substitutions and maybe an indel."""
    generator = np.random.default_rng(seed)
    letters = np.frombuffer(PROTEIN.definite.encode(), np.uint8)
    rates = generator.gamma(1, 0.04, length)
    family = [generator.choice(letters, length)]
    for _ in range(count - 1):
        child = family[generator.integers(len(family))].copy()
        changed = generator.random(len(child)) < np.resize(rates, len(child))
        child[changed] = generator.choice(letters, changed.sum())
        if generator.random() < 0.3:
            at, size = generator.integers(len(child)), generator.geometric(0.4)
            inserted = generator.choice(letters, size * (grows := generator.integers(2)))
            child = np.concatenate([child[:at], inserted, child[at + size * (1 - grows) :]])
        family.append(child)
    return [sequence.tobytes().decode() for sequence in family]


def growth(counts, folder):
    for count in map(int, counts):
        path = write(folder / "in.fa", range(count), simulate(count))
        usage = run([*COLINEA, "align", path, "-t", 1], os.devnull)
        print(f"{count:,} proteins: {usage.cpu:.1f} s, {usage.megabytes:,.0f} MB", flush=True)


def threads(sources, _):
    """Through the library. A number stands for that many simulated proteins."""
    for source in sources:
        sequences = simulate(int(source)) if source.isdecimal() else load_records(source).residues
        walls = {1: [], 2: []}
        for count in (1, 2) * (2 if len(sequences) > 1000 else 5):
            start = time.perf_counter()
            colinea.align(sequences, threads=count)
            walls[count].append(time.perf_counter() - start)
        one, two = min(walls[1]), min(walls[2])
        print(f"{Path(source).name}: {one:.2f} s, and {two:.2f} s on two: {one / two:.2f} times")


def same_letter_pairs(alignment):
    letters = np.frombuffer(b"".join(alignment.records.residues).upper(), np.uint8)
    cells = alignment.layout.columns.astype(np.int64) * 128 + letters
    counts = np.bincount(cells[np.isin(letters, list(b"ACGTU"))])
    return int((counts * (counts - 1)).sum())


def genomes(paths, folder):
    print("| Set | Colinea, s | MAFFT, s | Same-letter pairs | Width |\n" + "|---" * 5 + "|")
    for path in map(Path, paths):
        records = load_records(path)
        plain = write(folder / "in.fa", records.names, map(bytes.decode, records.residues))
        ours = run([*COLINEA, "align", plain, "-t", 1], folder / "ours.fa")
        theirs = run([*MAFFT, "--auto", "--nomemsave", plain], folder / "theirs.fa")
        a, b = (colinea.read_alignment(folder / name) for name in ("ours.fa", "theirs.fa"))
        shares = f"{same_letter_pairs(a) / same_letter_pairs(b):.3%} | {a.width / b.width:.1%}"
        print(f"| {path.name} | {ours.cpu:.1f} | {theirs.cpu:.1f} | {shares} |", flush=True)


def add(arguments, folder):
    """Every second row of a reference is the alignment, and the others are added to it."""
    results = defaultdict(list)
    for path in sorted(Path(arguments[0], "ref").iterdir())[:: step_of(arguments)]:
        reference = colinea.read_alignment(path)
        names, rows = reference.names, [row.upper() for row in reference.rows]
        old = write(folder / "old.fa", names[::2], rows[::2])
        new = write(folder / "new.fa", names[1::2], [row.replace("-", "") for row in rows[1::2]])
        for name, command in {
            "colinea": [*COLINEA, "add", old, new, "-t", 1, "-q"],
            "mafft --add": [*MAFFT, "--add", new, old],
        }.items():
            usage = run(command, folder / "out.fa")
            score = colinea.score(folder / "out.fa", reference)
            results[name].append((100 * score.sp, 100 * score.tc, usage.cpu))
    for name, rows in results.items():
        (sp, tc, _), seconds = np.mean(rows, axis=0), np.sum(rows, axis=0)[2]
        print(f"{name}: {len(rows)} families, {sp:.1f} / {tc:.1f}, {seconds:.1f} s")


def step_of(arguments):
    return int(arguments[1]) if arguments[1:] else 1


def keep_length(arguments, folder):
    """The backbone is 100 sequences without a reference, aligned by Colinea; the rest are added.

    A residue that is deleted to keep the length counts as wrongly aligned.
    """
    results = defaultdict(list)
    for path in sorted(Path(arguments[0], "in").iterdir())[:: step_of(arguments)]:
        reference = colinea.read_alignment(Path(arguments[0], "ref", path.name.removesuffix(".gz")))
        records = load_records(path)
        sequences = dict(zip(records.names, map(bytes.decode, records.residues), strict=True))
        others = [name for name in sequences if name not in reference.names]
        old = {name: sequences.pop(name) for name in others[:: max(len(others) // 100, 2)]}
        colinea.write_alignment(colinea.align(old), backbone := folder / "old.fa")
        new = write(folder / "new.fa", sequences, sequences.values())
        for name, command in {
            "colinea": [*COLINEA, "add", backbone, new, "--keep-length", "-t", 1, "-q"],
            "mafft --add": [*MAFFT, "--keeplength", "--add", new, backbone],
        }.items():
            usage = run(["sh", "-c", '"$@" 2>/dev/null', "sh", *command], folder / "out.fa")
            rows = dict(colinea.read_alignment(folder / "out.fa"))
            whole = {key: restore(rows[key], sequences[key]) for key in reference.names}
            results[name].append((100 * score_kept(whole, reference), usage.cpu))
    for name, rows in results.items():
        print(f"{name}: SP {np.mean(rows, axis=0)[0]:.1f}, {np.sum(rows, axis=0)[1]:.1f} s")


def restore(row, sequence):
    """The column of each residue, or -1 if it was deleted. Kept runs are found by matching."""
    kept = [column for column, letter in enumerate(row) if letter != "-"]
    columns = np.full(len(sequence), -1)
    matcher = SequenceMatcher(None, sequence.upper(), row.replace("-", "").upper(), autojunk=False)
    for start, at, size in matcher.get_matching_blocks():
        columns[start : start + size] = kept[at : at + size]
    return columns


def score_kept(columns_of, reference):
    columns = np.concatenate([columns_of[name] for name in reference.names])
    is_deleted = columns < 0
    columns[is_deleted] = columns.max() + 1 + np.arange(is_deleted.sum())
    layout = Layout(np.int32(columns), reference.layout.starts, int(columns.max()) + 1)
    return colinea.score(colinea.Alignment(reference.records, layout), reference).sp


if __name__ == "__main__":
    tasks = {task.__name__: task for task in (growth, threads, genomes, add, keep_length)}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("task", choices=tasks)
    parser.add_argument("arguments", nargs="+")
    options = parser.parse_args()
    warnings.simplefilter("ignore", colinea.ColineaWarning)
    with tempfile.TemporaryDirectory() as scratch:
        tasks[options.task](options.arguments, Path(scratch))
