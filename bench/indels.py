"""How well indels are told, on simulated families: precision, width, and the error of their trees.

python bench/indels.py SET_DIR ...   # each with in/, ref/ and trees/; needs prank, mafft, FastTree

Every third family is used, since PRANK is slow.
"""

import subprocess
import sys
import tempfile
import warnings
from pathlib import Path

import numpy as np

import colinea


def output_of(*command: object) -> str:
    return subprocess.run(
        list(map(str, command)), capture_output=True, text=True, check=True
    ).stdout


def prank(family: Path, out: Path) -> None:
    output_of("prank", f"-d={family}", f"-o={out}", "-F", "-once")
    Path(f"{out}.best.fas").rename(out)


LINSI = "mafft", "--localpair", "--maxiterate", 1000, "--quiet", "--preservecase"
ALIGNERS = {
    "auto": lambda family, out: colinea.write_alignment(colinea.align(family), out),
    "unalign=0.3": lambda f, out: colinea.write_alignment(colinea.align(f, unalign=0.3), out),
    "PRANK +F": prank,
    "L-INS-i": lambda f, out: out.write_text(output_of(*LINSI, f)),
}


def measures(out: Path, reference: Path, tree: Path) -> list[float]:
    found, true = colinea.read_alignment(out), colinea.read_alignment(reference)
    flags = [] if found.known_type() == "protein" else ["-nt", "-gtr"]
    inferred = output_of("FastTree", "-quiet", *flags, out).strip()
    scores, error = colinea.score(found, true), colinea.robinson_foulds(inferred, tree).normalised
    return [100 * scores.sp, 100 * scores.modeler, found.width / true.width, error]


if __name__ == "__main__":
    warnings.simplefilter("ignore", colinea.ColineaWarning)
    print("| Set | Aligner | SP | Precision | Width over the true | Tree error |")
    with tempfile.TemporaryDirectory() as work:
        for folder in map(Path, sys.argv[1:]):
            for name, align in ALIGNERS.items():
                rows = []
                for family in sorted((folder / "in").iterdir())[::3]:
                    align(family, out := Path(work, "out.fa"))
                    [tree] = (folder / "trees").glob(f"{family.stem}.*")
                    rows.append(measures(out, folder / "ref" / family.name, tree))
                means = (f"{mean:.3g}" for mean in np.mean(rows, axis=0))
                print("|", " | ".join([folder.name, name, *means]), "|", flush=True)
