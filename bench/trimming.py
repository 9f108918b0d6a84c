"""The speed of trimming and concatenating, and the trees that trimming leads to.

python bench/trimming.py trim             # needs pytrimal
python bench/trimming.py concat
python bench/trimming.py trees SET_DIR    # with in/ and trees/; needs pytrimal, clipkit, FastTree
"""

import io
import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
import warnings
from collections import defaultdict
from functools import partial
from pathlib import Path

import numpy as np
from Bio import Phylo

import colinea
from colinea.io.sources import load_records

COLINEA = [sys.executable, "-m", "colinea"]
AMINO_ACIDS = b"ARNDCQEGHILKMFPSTWYV"
RECOMMENDED = {"drop_outliers": True, "mask_residues_below": 0.5, "max_gaps": 0.9}
TRIMAL = """
import sys, pytrimal
trimmer = pytrimal.ManualTrimmer(gap_threshold=0.5)
trimmer.trim(pytrimal.Alignment.load(sys.argv[1])).dump(sys.argv[2], "fasta")
"""


def write_rows(path, count, width, seed=0, gappy=0.5):
    """Rows a third away from one root. A share of the columns is mostly gaps."""
    generator, letters = np.random.default_rng(seed), np.frombuffer(AMINO_ACIDS, np.uint8)
    is_changed = generator.random((count, width)) < 1 / 3
    rows = np.where(is_changed, *(generator.choice(letters, n) for n in ((count, width), width)))
    gaps = np.where(generator.random(width) < gappy, 0.95, 0.05)
    rows[generator.random((count, width)) < gaps] = ord("-")
    path.write_bytes(b"".join(b">t%d\n%b\n" % (k, row.tobytes()) for k, row in enumerate(rows)))


def least_seconds(work, repeats=3):
    """Of CPU, with that of any child process."""
    seconds = []
    for _ in range(repeats):
        before = time.process_time() + sum(os.times()[2:4])
        work()
        seconds.append(time.process_time() + sum(os.times()[2:4]) - before)
    return min(seconds)


def command(*words):
    return partial(subprocess.run, list(map(str, words)), check=True)


def trim(folder):
    import pytrimal

    source, target = folder / "in.fa", folder / "out.fa"

    def ours(**limits):
        colinea.write_alignment(colinea.trim(source, threads=1, **limits), target)

    def theirs():
        trimmer = pytrimal.ManualTrimmer(gap_threshold=0.5)
        trimmer.trim(pytrimal.Alignment.load(source)).dump(target, "fasta")

    for count, width in (20, 500), (10_000, 500), (10_000, 3000):
        write_rows(source, count, width)
        ours(max_gaps=0.5)
        expected = colinea.read_alignment(target)
        theirs()
        print(f"{count:,} x {width:,}; the same rows: {colinea.read_alignment(target) == expected}")
        works = {
            "max_gaps": partial(ours, max_gaps=0.5),
            "pytrimal": theirs,
            "--max-gaps": command(*COLINEA, "trim", source, "--max-gaps", 0.5, "-o", target),
            "pytrimal, as a process": command(sys.executable, "-c", TRIMAL, source, target),
            "convert": command(*COLINEA, "convert", source, "-o", folder / "out.phy"),
            "min_coverage": partial(ours, min_coverage=0.5),
            "drop_outliers": partial(ours, drop_outliers=True),
            "max_identity": partial(ours, max_identity=0.9),
        }
        for label, work in works.items():
            print(f"  {label}: {least_seconds(work):.3f} s", flush=True)


def concat(folder):
    for count, taxa in (10, 20), (2000, 200):
        (genes := folder / str(count)).mkdir()
        for number in range(count):
            write_rows(genes / f"g{number}.fa", taxa, 400, number, gappy=0)
        outputs = "-o", folder / "all.fa", "--partitions", folder / "all.txt"
        whole = least_seconds(command(*COLINEA, "concat", genes, *outputs), 2)
        library = least_seconds(partial(colinea.concat, genes), 2)
        print(
            f"{count:,} genes of {taxa} x 400: {whole:.2f} s; in Python, unwritten, {library:.2f} s"
        )


def spoiled(records, generator):
    """A quarter of the sequences get a wrong stretch, and two foreign ones are added."""
    sequences = dict(zip(records.names, records.residues, strict=True))
    letters = b"".join(records.residues)

    def junk(length):
        return bytes(generator.choices(letters, k=length))

    for name in generator.sample(records.names, len(records) // 4):
        own = sequences[name]
        length = int(len(own) * generator.uniform(0.1, 0.3))
        start = generator.randrange(len(own) - length)
        sequences[name] = own[:start] + junk(length) + own[start + length :]
    return sequences | {f"foreign{k}": junk(len(letters) // len(records)) for k in range(2)}


def trimmers():
    """Each takes the path of an alignment, and that of its trimmed form."""
    import pytrimal
    from clipkit import clipkit

    def ours(limits, source, target):
        colinea.write_alignment(colinea.trim(source, threads=1, **limits), target)

    def trimal(mode, source, target):
        pytrimal.AutomaticTrimmer(mode).trim(pytrimal.Alignment.load(source)).dump(target, "fasta")

    def clip(mode, source, target):
        clipkit(input_file_path=str(source), output_file_path=str(target), mode=mode)

    return {
        "untrimmed": shutil.copy,
        "recommended": partial(ours, RECOMMENDED),
        "--mask-below 0.8": partial(ours, {"mask_below": 0.8}),
        **{f"trimAl {mode}": partial(trimal, mode) for mode in ("automated1", "gappyout")},
        **{f"ClipKIT {mode}": partial(clip, mode) for mode in ("smart-gap", "kpic-smart-gap")},
    }


def tree_error(alignment, is_protein, truth, names):
    """The normalised Robinson-Foulds distance of FastTree's tree, without the foreign leaves.

    A true member that trimming lost is put at the root.
    """
    model = ["-lg"] if is_protein else ["-nt", "-gtr"]
    text = subprocess.check_output(
        ["FastTree", "-nosupport", *model, alignment], stderr=subprocess.DEVNULL, text=True
    )
    tree = Phylo.read(io.StringIO(text), "newick")
    for leaf in tree.get_terminals():
        if leaf.name.startswith("foreign"):
            tree.prune(leaf)
    for name in set(names) - {leaf.name for leaf in tree.get_terminals()}:
        tree.root.clades.append(Phylo.Newick.Clade(name=name))
    return colinea.robinson_foulds(tree, truth).normalised


def trees(folder, data, draws="3"):
    warnings.simplefilter("ignore")
    errors, source, target = defaultdict(list), folder / "in.fa", folder / "out.fa"
    for path in sorted(Path(data, "in").iterdir()):
        (truth,) = Path(data, "trees").glob(f"{path.stem}.*")
        records = load_records(path)
        for draw in range(int(draws)):
            sequences = spoiled(records, random.Random(f"{path.name} {draw}"))
            colinea.write_alignment(alignment := colinea.align(sequences, threads=1), source)
            for label, trimmer in trimmers().items():
                trimmer(source, target)
                is_protein = alignment.type == "protein"
                errors[label].append(tree_error(target, is_protein, truth, records.names))
    for label, found in errors.items():
        differences = np.subtract(found, errors["recommended"])
        error = statistics.stdev(differences) / len(found) ** 0.5
        print(f"{label}: {np.mean(found):.3f}, {differences.mean():+.3f} +- {error:.3f}")


if __name__ == "__main__":
    benchmarks = {"trim": trim, "concat": concat, "trees": trees}
    if len(sys.argv) < 2 or sys.argv[1] not in benchmarks:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as scratch:
        benchmarks[sys.argv[1]](Path(scratch), *sys.argv[2:])
