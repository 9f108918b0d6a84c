"""What a pipeline sees: the shims' start-up, a batch's use of the cores, and --codon's accuracy.

python bench/pipelines.py start-up FAMILY.fa      # needs mafft
python bench/pipelines.py batch [COUNT]
python bench/pipelines.py codon SET_DIR           # with in/ and ref/
"""

import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
import warnings
from pathlib import Path

from Bio.Seq import translate

import colinea

COLINEA = [sys.executable, "-m", "colinea"]


def measure(command):
    """CPU seconds, wall seconds and peak megabytes, with those of the children."""
    started = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{command} failed")
    return usage.ru_utime + usage.ru_stime, time.perf_counter() - started, usage.ru_maxrss / 1024


def start_up(folder, family):
    subprocess.run([*COLINEA, "shims", folder], check=True)
    programs = "mafft", folder / "mafft"
    runs = [[measure([each, "--auto", family])[0] for each in programs] for _ in range(21)]
    real, shim = map(statistics.median, zip(*runs, strict=True))
    print(f"mafft {real:.3f} s, shim {shim:.3f} s, ratio {shim / real:.2f}")


def batch(folder, count="10000"):
    generator, letters = random.Random(0), "ARNDCQEGHILKMFPSTWYV"
    (folder / "in").mkdir()
    for number in range(int(count)):
        root = generator.choices(letters, k=generator.randint(80, 300))
        rows = (
            "".join(
                generator.choice([*letters, ""]) if generator.random() < 0.3 else x for x in root
            )
            for _ in range(generator.randint(3, 8))
        )
        text = "".join(f">s{k}\n{row}\n" for k, row in enumerate(rows))
        (folder / "in" / f"{number}.fa").write_text(text)
    for label in ("first run", "resumed"):
        cpu, wall, peak = measure([*COLINEA, "batch", folder / "in", "-o", folder / "out", "-t2"])
        print(f"{label}: {wall:.1f} s, two cores {50 * cpu / wall:.0f}% busy, {peak:.0f} MB")


def by_translation(genes):
    """The alignment of the proteins, with each residue's codon put back."""
    proteins = colinea.align([translate(gene.decode()) for gene in genes.residues], type="protein")
    for name, gene, row in zip(genes.names, genes.residues, proteins.rows, strict=True):
        codons = (gene[at : at + 3].decode() for at in range(0, len(gene), 3))
        yield name, "".join("---" if letter == "-" else next(codons) for letter in row)


def codon(_, folder):
    warnings.simplefilter("ignore")
    scores, same = {"plain DNA": [], "--codon": [], "translations": []}, 0
    for path in sorted(Path(folder, "in").iterdir()):
        codons = colinea.align(path, codon=True)
        translated = colinea.read_alignment(by_translation(codons.records))
        same += codons == translated
        for found, each in zip(
            scores.values(), (colinea.align(path), codons, translated), strict=True
        ):
            found.append(colinea.score(each, Path(folder, "ref", path.name)))
    for label, found in scores.items():
        sp, tc = (100 * statistics.mean(getattr(s, name) for s in found) for name in ("sp", "tc"))
        print(f"{label}: {sp:.1f} / {tc:.1f}")
    print(f"{same} of {len(found)} families are the same as by translation")


if __name__ == "__main__":
    benchmarks = {"start-up": start_up, "batch": batch, "codon": codon}
    if len(sys.argv) < 2 or sys.argv[1] not in benchmarks:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as scratch:
        benchmarks[sys.argv[1]](Path(scratch), *sys.argv[2:])
