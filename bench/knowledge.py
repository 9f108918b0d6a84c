"""What structures, seeds and base pairs add.

    python bench/knowledge.py structures SET_DIR [--mustang]   LDDT; SET_DIR has in/ and structures/
    python bench/knowledge.py seeds SET_DIR                    SP of the rows that are in no seed
    python bench/knowledge.py pairs SEEDS.sto.gz TRAINING_DIR  F1 of SS_cons, beside RNAalifold

Each line gives the mean, the means of the families that chose settings and of the others, and the
CPU seconds on one thread.
"""

import argparse
import gzip
import io
import os
import subprocess
import tempfile
import warnings
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

import colinea
from colinea.data.base_pairs import base_pairs
from colinea.io.sources import load_records


def report(title: str, cases: Sequence[Any], align: Callable, judge: Callable) -> None:
    started = sum(os.times()[:4])
    results = list(map(align, cases))
    seconds = sum(os.times()[:4]) - started
    scores = 100 * np.array(list(map(judge, cases, results)))
    means = (f"{part.mean():.1f}" for part in (scores, scores[::2], scores[1::2]))
    print(title, *means, f"{seconds:.1f} s", sep="\t", flush=True)


def structures(arguments: argparse.Namespace) -> None:
    folder, families = arguments.set / "structures", sorted((arguments.set / "in").iterdir())

    def files_of(family: Path) -> list[Path]:
        return [next(folder.glob(f"{name}.*")) for name in load_records(family).names]

    def lddt(family: Path, alignment: colinea.Alignment) -> float:
        return colinea.score_structures(alignment, folder).lddt

    def mustang(family: Path) -> dict[str, str]:
        with tempfile.TemporaryDirectory() as work:
            names = load_records(family).names
            for name, path in zip(names, files_of(family), strict=True):
                Path(work, f"{name}.pdb").write_bytes(gzip.decompress(path.read_bytes()))
            command = ["mustang", "-i", *(f"{n}.pdb" for n in names), "-F", "fasta", "-s", "OFF"]
            subprocess.run(command, cwd=work, check=True, capture_output=True)
            rows = colinea.read_alignment(Path(work, "results.afasta")).rows
        return dict(zip(names, rows, strict=True))

    report("sequences", families, lambda f: colinea.align(f, threads=1), lddt)
    report("structures", families, lambda f: colinea.align(f, threads=1, structures=folder), lddt)
    for first in range(3):

        def with_three(family: Path, first: int = first) -> colinea.Alignment:
            return colinea.align(family, threads=1, structures=files_of(family)[first:9:3])

        report(f"rows {first + 1}, {first + 4} and {first + 7}", families, with_three, lddt)
    if arguments.mustang:
        report("MUSTANG", families, mustang, lddt)


def seeds(arguments: argparse.Namespace) -> None:
    references = map(colinea.read_alignment, sorted((arguments.set / "ref").iterdir()))
    inputs = sorted((arguments.set / "in").iterdir())
    cases = [case for case in zip(inputs, references, strict=True) if len(case[1]) > 3]

    def judge(case: Any, alignment: colinea.Alignment) -> float:
        return colinea.score(alignment, case[1][1::2]).sp

    report("no seed", cases, lambda case: colinea.align(case[0], threads=1), judge)
    report("seed", cases, lambda c: colinea.align(c[0], threads=1, constraints=c[1][::2]), judge)


def _row_pairs(alignment: colinea.Alignment, structure: str) -> set[tuple[int, int, int]]:
    found, pairs = set(), base_pairs(structure)
    for row in range(len(alignment)):
        at = {column: k for k, column in enumerate(alignment.layout[row].tolist())}
        found |= {(row, at[a], at[b]) for a, b in pairs if a in at and b in at}
    return found


def pairs(arguments: argparse.Namespace) -> None:
    import RNA

    trained_on = {path.name.partition(".")[0] for path in arguments.training.iterdir()}
    texts = gzip.decompress(arguments.seeds.read_bytes()).decode().split("//\n")[:-1]
    cases = [
        seed
        for seed in (colinea.read_alignment(io.StringIO(f"{text}//\n")) for text in texts[5::6])
        if dict(seed.annotation.file)["AC"] not in trained_on
        if 5 <= len(seed) <= 40 and seed.records.lengths.max() <= 300
        if len(base_pairs(seed.annotation.columns["SS_cons"])) >= 5
    ]

    def f1(seed: colinea.Alignment, result: tuple[colinea.Alignment, str]) -> float:
        true, found = _row_pairs(seed, seed.annotation.columns["SS_cons"]), _row_pairs(*result)
        return 2 * len(true & found) / (len(true) + len(found))

    def own(seed: colinea.Alignment) -> tuple[colinea.Alignment, str]:
        alignment = colinea.align(seed.rows, "rna", threads=1, keep_direction=True)
        return alignment, alignment.annotation.columns["SS_cons"]

    def alifold(seed: colinea.Alignment) -> tuple[colinea.Alignment, str]:
        text = "".join(f">{k}\n{row.decode()}\n" for k, row in enumerate(seed.records.residues))
        command = ["mafft", "--quiet", "--localpair", "--maxiterate", "1000", "/dev/stdin"]
        output = subprocess.run(command, input=text, capture_output=True, text=True, check=True)
        alignment = colinea.read_alignment(io.StringIO(output.stdout.upper()))
        return alignment, RNA.alifold(alignment.rows)[0]

    print(len(cases), "seeds")
    report("rna", cases, own, f1)
    report("RNAalifold on L-INS-i", cases, alifold, f1)


if __name__ == "__main__":
    warnings.simplefilter("ignore", colinea.ColineaWarning)
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    commands = parser.add_subparsers(required=True)
    for study, names in (structures, ["set"]), (seeds, ["set"]), (pairs, ["seeds", "training"]):
        command = commands.add_parser(study.__name__)
        command.set_defaults(study=study)
        for name in names:
            command.add_argument(name, type=Path)
    commands.choices["structures"].add_argument("--mustang", action="store_true")
    given = parser.parse_args()
    given.study(given)
