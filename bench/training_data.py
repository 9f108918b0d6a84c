"""Makes the protein training set from a sequence database such as Swiss-Prot.

    python bench/training_data.py PROTEINS.fa OUT --exclude BENCHMARK_FILES...

It needs MMseqs2 and DIAMOND. OUT gets `proteins.fa`, which is the database less its redundancy and
less every homologue of the excluded sequences, and `families/`, whose upper case marks the residues
that `accurate` is confident of. A step whose file is already in OUT is not run again.
"""

import argparse
import random
import subprocess
from collections import defaultdict
from pathlib import Path

import numpy as np

import colinea
from colinea.io.sources import load_records

LENGTHS = range(50, 801)
MOST_IDENTICAL = 0.6  # of two sequences that are both kept
E_VALUE = "0.001"
FAMILY_SIZES = 3, 24
CONFIDENT = 0.9


def write_fasta(path, records):
    path.write_text("".join(f">{name}\n{text}\n" for name, text in records))


def read_fasta(path):
    records = load_records(path)
    return {n.split()[0]: r.decode() for n, r in zip(records.names, records.residues, strict=True)}


def search(queries, targets, table, *options):
    """The pairs of names that DIAMOND finds homologous."""
    if not table.exists():
        command = ["diamond", "blastp", "-q", queries, "-d", targets, "-e", E_VALUE, "--quiet"]
        columns = ["--outfmt", "6", "qseqid", "sseqid"]
        subprocess.run([*command, *columns, *options, "-o", table, "-p", "1"], check=True)
    return [line.split() for line in table.read_text().splitlines()]


def without_redundancy(database, folder):
    if not (path := folder / "distinct_rep_seq.fasta").exists():
        texts = [each.decode() for each in load_records(database).residues if len(each) in LENGTHS]
        write_fasta(folder / "all.fa", enumerate(texts))
        files = [folder / name for name in ("all.fa", "distinct", "scratch")]
        options = ["--min-seq-id", str(MOST_IDENTICAL), "--threads", "1", "-v", "1"]
        subprocess.run(["mmseqs", "easy-linclust", *files, *options], check=True)
    return path


def without_homologues(proteins, excluded, folder):
    texts = {each.decode().upper() for path in excluded for each in load_records(path).residues}
    write_fasta(folder / "excluded.fa", enumerate(sorted(texts - {""})))
    hits = search(
        proteins, folder / "excluded.fa", folder / "excluded.tsv", "--very-sensitive", "-k1"
    )
    related = {query for query, _ in hits}
    return {name: text for name, text in read_fasta(proteins).items() if name not in related}


def families_of(hits, generator):
    """Each sequence not yet taken gathers its hits. Large families so come as several samples."""
    relatives, taken = defaultdict(list), set()
    for query, target in hits:
        relatives[query] += [target] * (query != target)
    for centre in generator.sample(sorted(relatives), len(relatives)):
        fresh = [name for name in relatives[centre] if name not in taken]
        if centre not in taken and len(fresh) >= FAMILY_SIZES[0] - 1:
            others = generator.sample(fresh, min(len(fresh), FAMILY_SIZES[1] - 1))
            taken.update([centre, *others])
            yield [centre, *others]


def labelled(texts):
    """The family's rows, with its doubtful residues in lower case."""
    alignment = colinea.align(texts, "accurate", threads=1, type="protein")
    letters = alignment.to_ascii()
    letters[~(alignment.residue_confidence >= CONFIDENT)] |= np.uint8(ord(" "))
    return [(name, row.tobytes().decode()) for name, row in zip(texts, letters, strict=True)]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("database", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--exclude", type=Path, nargs="+", required=True)
    arguments = parser.parse_args()
    folder = arguments.folder
    (folder / "families").mkdir(parents=True, exist_ok=True)
    distinct = without_redundancy(arguments.database, folder)
    proteins = without_homologues(distinct, arguments.exclude, folder)
    write_fasta(path := folder / "proteins.fa", proteins.items())
    hits = search(path, path, folder / "relatives.tsv", "--sensitive", "-k", "100")
    for names in families_of(hits, random.Random(0)):
        if not (path := folder / "families" / f"{names[0]}.fa").exists():
            write_fasta(path, labelled({name: proteins[name] for name in names}))


if __name__ == "__main__":
    main()
