"""The command beside other aligners' commands: CPU seconds on one thread, start-up included.

    python bench/peers.py DATA_DIR [FILE ...]

Each further file is also aligned beside MAFFT. A library peer is run as a small Python program.
"""

import argparse
import os
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

import colinea
from colinea.io.sources import load_records

ROOT = Path(__file__).parents[1]
_FAMSA = """import sys, pyfamsa
rows = open(sys.argv[1], "rb").read().upper().translate(bytes.maketrans(b"UOJ", b"XXX")).split()
given = [pyfamsa.Sequence(name[1:], row) for name, row in zip(rows[::2], rows[1::2])]
for row in pyfamsa.Aligner(threads=1).align(given):
    sys.stdout.buffer.write(b">%b\\n%b\\n" % (row.id, row.sequence))"""
COMMANDS = {
    "Colinea": [Path(sys.executable).with_name("colinea"), "align", "-t", "1", "-q"],
    "MUSCLE 5": ["muscle", "-threads", "1", "-output", "/dev/stdout", "-align"],
    "FAMSA 2": [sys.executable, "-c", _FAMSA],
    "MAFFT": ["mafft", "--quiet", "--anysymbol"],
    "`mafft --auto`": ["mafft", "--quiet", "--auto"],
}


def cpu_seconds(name: str, path: Path) -> float:
    def used() -> float:
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    before = used()
    with Path(os.devnull).open("wb") as nowhere:
        subprocess.run([*COMMANDS[name], path], stdout=nowhere, stderr=nowhere, check=True)
    return used() - before


def compare(title: str, paths: list[Path], peer: str, work: Path) -> None:
    ours = theirs = 0.0
    for path in paths:
        rows = load_records(path).residues
        work.write_bytes(b"".join(b">%d\n%b\n" % each for each in enumerate(rows)))
        ours += cpu_seconds("Colinea", work)
        theirs += cpu_seconds(peer, work)
    cells = title, len(paths), f"{ours:.2f}", f"{peer}: {theirs:.2f}", f"{theirs / ours:.1f}"
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("files", nargs="*", type=Path)
    arguments = parser.parse_args()

    def of(name: str, pattern: str = "*") -> tuple[str, list[Path]]:
        return name, sorted((arguments.data / name / "in").glob(pattern))

    cases = [
        ("examples/family.fa", [ROOT / "examples" / "family.fa"] * 20, "`mafft --auto`"),
        *((path.name, [path], "MAFFT") for path in arguments.files),
        (*of("full-length"), "FAMSA 2"),
        (*of("balifam100"), "FAMSA 2"),
        (*of("evolved-dna"), "MAFFT"),
        (*of("evolved-long"), "MAFFT"),
        (*of("viruses"), "MAFFT"),
        (*of("balibase3", "BB*0[01]7.*"), "MUSCLE 5"),
    ]
    print(f"Colinea {colinea.__version__}\n| Input | Families | Colinea | Peer | Ratio |")
    with tempfile.TemporaryDirectory() as folder:
        for case in cases:
            compare(*case, Path(folder, "in.fa"))


if __name__ == "__main__":
    main()
