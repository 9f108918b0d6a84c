"""SP of calls with gap costs, matrices or given alignments, through a shim and the real program.

python bench/shims.py DATA_DIR [CACHE_DIR]

It takes 20 small families each from DATA_DIR/balibase3 and DATA_DIR/bralibase. Settings are chosen
on the even ones. The real programs come from PATH, and FAMSA from pyfamsa; their alignments are
kept in CACHE_DIR. The exit status is 1 if a required call scores below the real program, or more
than 3 below the shim without flags.
"""

import contextlib
import hashlib
import io
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import mean

import colinea
from colinea.cli import shims
from colinea.io.sources import load_records

SETS = {"protein": "balibase3", "RNA": "bralibase"}
FAMILIES, MOST_RESIDUES, MOST_LOSS = 20, 2500, 3
# How each program is told to align IN into OUT.
PLAIN = {
    "mafft": "--quiet --out OUT IN",
    "muscle3": "-quiet -in IN -out OUT",
    "clustalw": "-quiet -infile=IN -output=fasta -outfile=OUT",
    "kalign": "-i IN -o OUT",
    "famsa": "IN OUT",
}
# Each call, and the types that it is for.
REQUIRED = {
    "famsa -go 14.85 -ge 1.25": "protein",
    "muscle3 -gapopen -400": "RNA",
    "muscle3 -gapopen -2.9 -gapextend 0": "protein",
    "kalign --type rna --gpo 217 --gpe 39.4 --tgpe 292.6": "RNA",
    "mafft --localpair --maxiterate 1000 --op 3": "protein RNA",
}
OTHERS = {
    "mafft --op 0.75": "protein RNA",
    "mafft --op 5": "protein RNA",
    "mafft --op 0 --ep 1": "protein RNA",
    "mafft --ep 3": "protein RNA",
    "mafft --globalpair --allowshift": "protein RNA",
    "mafft --bl 45": "protein",
    "mafft --merge TABLE": "protein RNA",
    "mafft --seed SEED": "protein RNA",
    "muscle3 -gapopen -12 -gapextend -1": "protein",
    "clustalw -gapopen=10 -gapext=0.2": "RNA",
    "clustalw -gapopen=25": "protein RNA",
    "clustalw -matrix=id": "protein",
    "clustalw -dnamatrix=clustalw": "RNA",
    "kalign --gpo 11": "protein",
}


def small_families(folder):
    """Pairs of records and reference, spread evenly over the small families of a set."""
    paths = sorted((folder / "in").iterdir())
    small = [
        (records, folder / "ref" / path.name)
        for path, records in zip(paths, map(load_records, paths), strict=True)
        if 4 <= len(records) <= 20 and records.lengths.sum() <= MOST_RESIDUES
    ]
    return [small[k * len(small) // FAMILIES] for k in range(FAMILIES)]


def fasta(pairs):
    return "".join(f">{name}\n{row.upper().replace('.', '-')}\n" for name, row in pairs)


def write_inputs(call, records, reference):
    """For --merge and --seed, the reference's first third or so is given as an alignment."""
    rows = list(colinea.read_alignment(reference))
    given = rows[: max(2, len(rows) // 3)] if "TABLE" in call or "SEED" in call else []
    pairs = zip(records.names, map(bytes.decode, records.residues), strict=True)
    others = [pair for pair in pairs if pair[0] not in dict(given)]
    Path("SEED").write_text(fasta(given))
    Path("TABLE").write_text(" ".join(str(k + 1) for k in range(len(given))) + "\n")
    Path("IN").write_text(fasta(given + others if "TABLE" in call else others))


def run_shim(name, argv):
    with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
        assert shims.main(name, argv) == 0, argv
    return Path("OUT").read_text()


def run_famsa():
    """pyfamsa takes no gap costs, so it stands only for calls that spell out the defaults."""
    import pyfamsa

    records = load_records("IN")
    pairs = zip(records.names, records.residues, strict=True)
    sequences = [pyfamsa.Sequence(name.encode(), residues) for name, residues in pairs]
    rows = pyfamsa.Aligner(threads=1).align(sequences)
    return fasta((row.id.decode(), row.sequence.decode()) for row in rows)


def run_real(name, argv, cache):
    inputs = [name, *argv, Path("IN").read_text(), Path("SEED").read_text()]
    kept = cache / hashlib.sha256("\0".join(inputs).encode()).hexdigest()
    if not kept.exists():
        if name == "famsa":
            kept.write_text(run_famsa())
        else:
            subprocess.run([name, *argv], check=True, input=b"", capture_output=True)
            shutil.copy("OUT", kept)
    return kept.read_text()


def scores(call, families, run, *more):
    name, *flags = call.split()
    found = []
    for records, reference in families:
        write_inputs(call, records, reference)
        text = run(name, flags + PLAIN[name].split(), *more).replace(">_seed_", ">")
        found.append(100 * colinea.score(colinea.read_alignment(io.StringIO(text)), reference).sp)
    return found


def cell(values):
    return f"{mean(values):.1f} ({mean(values[::2]):.1f}, {mean(values[1::2]):.1f})"


def compare(data, cache):
    """Prints the table. Returns the required calls that fall short."""
    print("| Call | Type | Shim: all (even, odd) | Real program |\n|---|---|---|---|")
    failures = []
    for kind, folder in SETS.items():
        families = small_families(data / folder)
        plain = scores("mafft", families, run_shim)
        print(f"| No flags | {kind} | {cell(plain)} | |")
        for call, kinds in (REQUIRED | OTHERS).items():
            if kind in kinds:
                ours = scores(call, families, run_shim)
                theirs = scores(call, families, run_real, cache)
                print(f"| `{call}` | {kind} | {cell(ours)} | {cell(theirs)} |", flush=True)
                if call in REQUIRED and mean(ours) < max(mean(theirs), mean(plain) - MOST_LOSS):
                    failures.append(f"{call} ({kind})")
    return failures


def main(data, cache="build/real-aligners"):
    data, cache = Path(data).resolve(), Path(cache).resolve()
    cache.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        failures = compare(data, cache)
    if failures:
        sys.exit("below the bar: " + "; ".join(failures))


if __name__ == "__main__":
    main(*sys.argv[1:])
