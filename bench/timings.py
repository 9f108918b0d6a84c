"""CPU time of the commands, shims, library, readers and writers, beside peers, at three sizes.

python bench/timings.py commands FAMILY.fa     # needs mafft, muscle, clustalo, clustalw and kalign
python bench/timings.py library FAMILY.fa
python bench/timings.py formats FAMILY.fa

The inputs are drawn from the family, which needs 220 proteins or more. One thread is used.
"""

import io
import os
import pickle
import random
import resource
import statistics
import subprocess
import sys
import tempfile
import time
import warnings
from functools import partial
from itertools import combinations, cycle, islice
from pathlib import Path

from Bio import Align, AlignIO, Phylo, SeqIO
from Bio.Phylo.TreeConstruction import DistanceCalculator

import colinea
from colinea.io.formats import FORMATS
from colinea.io.sources import load_records, load_tree

SIZES = 4, 20, 200
FORMAT_SIZES = 4, 1000, 10_000
_MOST_RUNS, _ENOUGH_SECONDS, _MOST_SECONDS = 15, 0.7, 20

# FAMSA's own command is in neither Debian nor conda-forge, so its peer is its Python binding.
_FAMSA = (
    "import pyfamsa as f; records = (r.split(None, 1) for r in open('in.fa', 'rb').read()[1:]"
    ".split(b'>')); list(f.Aligner(threads=1).align([f.Sequence(n, b''.join(s.split())) for n, s "
    "in records]))"
)
SHIM_CALLS = [
    "mafft --auto --thread 1 in.fa",
    "linsi --thread 1 in.fa",
    "muscle -align in.fa -output out -threads 1",
    "clustalo -i in.fa --threads 1",
    "clustalw -infile=in.fa",
    "kalign -i in.fa -o out -n 1",
    "mafft --add new.fa --thread 1 aligned.fa",
    "clustalo --p1 aligned.fa --p2 other.fa --threads 1",
    "mafft --version",
]


def cpu_seconds(command):
    """With those of its children."""
    quiet = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.DEVNULL)
    with subprocess.Popen(command, **quiet) as process:
        resource.prlimit(process.pid, resource.RLIMIT_CPU, (_MOST_SECONDS + 1,) * 2)
        _, status, usage = os.wait4(process.pid, 0)
    seconds = usage.ru_utime + usage.ru_stime
    if status and seconds < _MOST_SECONDS:
        sys.exit(f"{command} failed")
    return seconds


def milliseconds(work):
    """The median over a few runs of a command or a function, or the one run of a slow one."""
    times = []
    while len(times) < _MOST_RUNS and sum(times) < _ENOUGH_SECONDS:
        if isinstance(work, list):
            times.append(cpu_seconds(work))
        else:
            started = time.process_time()
            work()
            times.append(time.process_time() - started)
    median = 1000 * statistics.median(times)
    if median > 1000 * _MOST_SECONDS:
        return f"over {1000 * _MOST_SECONDS:,}"
    return f"{median:,.0f}" if median >= 10 else f"{median:.2g}"


def print_table(cases_of, family, sizes):
    """`cases_of` yields a label, our work, and perhaps a peer's."""
    rows = {}
    for size in sizes:
        for label, ours, *peer in cases_of(family, size):
            rows.setdefault(label, []).append(" / ".join(map(milliseconds, [ours, *peer])))
    print("| ms, ours / the peer's |", " | ".join(f"{size:,}" for size in sizes), "|")
    print("|---" * (len(sizes) + 1) + "|")
    for label, cells in rows.items():
        print(f"| {label} |", " | ".join(cells), "|")


def draw(family, size):
    """That many sequences, and a tenth as many others."""
    drawn = random.Random(size).sample(family, size + max(2, size // 10))
    named = [(f"s{number}", residues.decode()) for number, residues in enumerate(drawn)]
    return dict(named[:size]), dict(named[size:])


def write_fasta(path, sequences):
    Path(path).write_text("".join(f">{name}\n{row}\n" for name, row in sequences.items()))


def small_families(family, count):
    """Writes that many families of four, and gives their folder."""
    (folder := Path(f"families{count}")).mkdir()
    for number in range(count):
        drawn = random.Random(number).sample(family, 4)
        write_fasta(folder / f"{number}.fa", {k: row.decode() for k, row in enumerate(drawn)})
    return folder


def commands(family, size):
    sequences, new = draw(family, size)
    write_fasta("in.fa", sequences)
    write_fasta("new.fa", new)
    colinea.write_alignment(colinea.align(sequences), "aligned.fa")
    colinea.write_alignment(colinea.align(new), "other.fa")
    command = [Path(sys.executable).with_name("colinea")]
    subprocess.run([*command, "shims", "shims"], check=True)
    yield "Python and NumPy alone", [sys.executable, "-c", "import numpy, os; os._exit(0)"]
    for line in (
        "align in.fa",
        "align in.fa -m fast",
        "add aligned.fa new.fa",
        "merge aligned.fa other.fa",
    ):
        yield f"`colinea {line}`", [*command, *line.split(), "-t1"]
    fresh = f'exec "$0" batch {small_families(family, size)} -t1 -o out$$'
    yield "`colinea batch`, as many families of four", ["sh", "-c", fresh, *command]
    for line in SHIM_CALLS:
        peer = line.replace("linsi", "mafft --localpair --maxiterate 1000")
        yield f"`{line}`", f"shims/{line}".split(), peer.split()
    line = "famsa -t 1 in.fa out"
    yield f"`{line}`", f"shims/{line}".split(), [sys.executable, "-c", _FAMSA]


def library(family, size):
    sequences, new = draw(family, size)
    alignment, other = colinea.align(sequences), colinea.align(new)
    records = alignment.to_multiple_seq_alignment()
    one = {"threads": 1}
    yield "`align`", partial(colinea.align, sequences, **one)
    folder = small_families(family, size)
    yield (
        "`align_many`, as many families of four",
        lambda: list(colinea.align_many(folder.iterdir(), **one)),
    )
    yield (
        "`align_files`, the same",
        lambda: colinea.align_files(folder, tempfile.mkdtemp(dir="."), **one),
    )
    yield "`add`", partial(colinea.add, alignment, new, **one)
    yield "`add_in_parts`", lambda: list(colinea.add_in_parts(alignment, new, **one))
    yield "`merge`", partial(colinea.merge, alignment, other, **one)
    aligner = Align.PairwiseAligner(scoring="blastp", mode="global")
    pairs = list(combinations(sequences.values(), 2))
    yield (
        "`pairwise`, as many pairs",
        lambda: [colinea.pairwise(*pair).rows for pair in pairs[:size]],
        lambda: [aligner.align(*pair)[0][0] for pair in pairs[:size]],
    )
    yield "`k_best_pairwise`, k as many", partial(colinea.k_best_pairwise, *pairs[0], size)
    yield (
        "`pairwise_scores`",
        partial(colinea.pairwise_scores, sequences, **one),
        lambda: [aligner.score(*pair) for pair in pairs],
    )
    calculator = DistanceCalculator("identity")
    yield (
        "`distances`",
        partial(colinea.distances, alignment),
        partial(calculator.get_distance, records),
    )
    yield (
        "`with_confidence`",
        lambda: colinea.with_confidence(colinea.read_alignment(alignment.rows), **one).confidence,
    )
    yield "`write_confidence`", lambda: colinea.write_confidence(alignment, io.BytesIO())
    yield (
        "Every column in turn",
        lambda: [alignment[:, column] for column in range(alignment.width)],
        lambda: [records[:, column] for column in range(alignment.width)],
    )
    yield (
        "Every row in turn",
        lambda: [alignment[row] for row in range(size)],
        lambda: [str(records[row].seq) for row in range(size)],
    )
    yield "Twenty columns", lambda: alignment[:, 20:40], lambda: records[:, 20:40]
    yield "Pickling", lambda: pickle.dumps(alignment), lambda: pickle.dumps(records)
    for name in ("numpy", "biopython", "multiple_seq_alignment", "skbio", "biotite"):
        getattr(alignment, f"to_{name}")()
        yield f"`to_{name}`", getattr(alignment, f"to_{name}")


def formats(family, size):
    rows = islice(cycle(colinea.align(draw(family, min(size, 200))[0]).rows), size)
    alignment = colinea.read_alignment(list(rows))
    records = alignment.to_multiple_seq_alignment()

    def write(format):
        colinea.write_alignment(alignment, stream := io.BytesIO(), format)
        return stream.getvalue()

    def parsed(parse, data, format):
        return list(parse(io.StringIO(data.decode()), format))

    for format in FORMATS:
        theirs = {"phylip": "phylip-relaxed", "a2m": "fasta", "modeller": "pir"}.get(format, format)
        can_write, can_read = format not in ("msf", "a2m", "a3m"), format != "a3m"
        peer = [lambda theirs=theirs: AlignIO.write(records, io.StringIO(), theirs)] * can_write
        yield f"Write {format}", partial(write, format), *peer
        data = write(format)
        peer = [partial(parsed, AlignIO.parse, data, theirs)] * can_read
        yield f"Read {format}", lambda data=data: colinea.read_alignment(io.BytesIO(data)), *peer
    for record in records:
        record.seq = record.seq.replace("-", "")
        record.letter_annotations["phred_quality"] = [30] * len(record)
    for format in ("fasta", "genbank", "embl", "fastq"):
        data = "".join(record.format(format) for record in records).encode()
        yield (
            f"Read sequences from {format}",
            lambda data=data: load_records(io.BytesIO(data)),
            partial(parsed, SeqIO.parse, data, format),
        )
    with_tree = colinea.align(list(islice(cycle(family), size)), "fast")
    colinea.write_tree(with_tree, newick := io.StringIO())
    tree = Phylo.read(io.StringIO(text := newick.getvalue()), "newick")
    yield (
        "Write Newick",
        lambda: colinea.write_tree(with_tree, io.BytesIO()),
        lambda: tree.format("newick"),
    )
    yield (
        "Read Newick",
        partial(load_tree, text),
        partial(parsed, Phylo.parse, text.encode(), "newick"),
    )


if __name__ == "__main__":
    tables = {"commands": commands, "library": library, "formats": formats}
    if len(sys.argv) != 3 or sys.argv[1] not in tables:
        sys.exit(__doc__)
    warnings.simplefilter("ignore")
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    cases, family = tables[sys.argv[1]], load_records(sys.argv[2]).residues
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        print_table(cases, family, FORMAT_SIZES if cases is formats else SIZES)
