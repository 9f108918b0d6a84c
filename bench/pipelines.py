"""What a pipeline sees: a batch's use of the cores and --codon's accuracy.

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
from contextlib import suppress
from pathlib import Path

from Bio.Seq import translate

import colinea

COLINEA = [sys.executable, "-m", "colinea"]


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
        watch(label, [*COLINEA, "batch", folder / "in", "-o", folder / "out", "-t2"])


def watch(label, command):
    """A worker that waits only for a core has work, so other load does not change that share."""
    started, nanoseconds, megabytes = time.perf_counter(), {}, []
    with subprocess.Popen(command) as process:
        while process.poll() is None:
            with suppress(OSError):
                workers = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text()
                pages = 0
                for pid in [process.pid, *map(int, workers.split())]:
                    running, waiting, _ = Path(f"/proc/{pid}/schedstat").read_text().split()
                    nanoseconds[pid] = int(running), int(waiting)
                    pages += int(Path(f"/proc/{pid}/statm").read_text().split()[1])
                megabytes.append(pages * os.sysconf("SC_PAGE_SIZE") >> 20)
            time.sleep(0.1)
    wall = time.perf_counter() - started
    cpu = sum(running for running, _ in nanoseconds.values()) / 1e9
    ready = sum(sum(times) for pid, times in nanoseconds.items() if pid != process.pid) / 1e9
    print(
        f"{label}: {wall:.1f} s, {cpu:.1f} s of CPU, cores {50 * cpu / wall:.0f}% busy, workers "
        f"with work {50 * ready / wall:.0f}% of the time; {megabytes[len(megabytes) // 10]} MB "
        f"after a tenth, {max(megabytes)} MB at most"
    )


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
    benchmarks = {"batch": batch, "codon": codon}
    if len(sys.argv) < 2 or sys.argv[1] not in benchmarks:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as scratch:
        benchmarks[sys.argv[1]](Path(scratch), *sys.argv[2:])
