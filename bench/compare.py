"""Colinea and its installed peers side by side: accuracy, CPU time, wall time and peak memory.

    python bench/compare.py SET_DIR [--sample 12] [--threads 2] [-m accurate muscle famsa ...]

It takes the options of `colinea benchmark`, with three differences. Runs are made one at a time,
each with --threads threads (default 1). Nothing is stored without -o. And -m also knows the
library peers: famsa, famsa-medoid, kalign4 and kalign4-accurate. A library is timed as Colinea is,
from sequences in memory to gapped rows; a program, from its start to its exit.
"""

import argparse
import shutil
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from importlib.metadata import version
from importlib.util import find_spec

from colinea.cli import benchmark
from colinea.data.alignment import Alignment
from colinea.data.errors import ColineaError, describe_failure
from colinea.data.records import Records
from colinea.evaluation.benchmark.aligners import Aligned, Aligner
from colinea.evaluation.benchmark.commands import KNOWN_COMMANDS, with_layout_of
from colinea.evaluation.benchmark.meter import metered
from colinea.methods.registry import METHODS


def famsa(records: Records, threads: int, **settings: object) -> list[bytes]:
    import pyfamsa

    # FAMSA refuses U and O.
    sequences = [
        pyfamsa.Sequence(b"%d" % index, residues.upper().translate(bytes.maketrans(b"UOJ", b"XXX")))
        for index, residues in enumerate(records.residues)
    ]
    aligned = pyfamsa.Aligner(threads=threads, **settings).align(sequences)
    return [row.sequence for row in sorted(aligned, key=lambda row: int(row.id))]


def kalign(records: Records, threads: int, **settings: object) -> list[bytes]:
    import kalign

    sequences = [residues.decode() for residues in records.residues]
    return [row.encode() for row in kalign.align(sequences, n_threads=threads, **settings)]


@dataclass(frozen=True)
class Library(Aligner):
    module: str
    package: str
    align: Callable[[Records, int], list[bytes]]

    @property
    def definition(self) -> str:
        return f"{self.package} {version(self.package)}"

    def run(self, records: Records, threads: int) -> Aligned:
        try:
            rows, cost = metered(lambda: self.align(records, threads))
        except (ValueError, RuntimeError) as error:
            raise ColineaError(str(error)) from error
        alignment = with_layout_of(records, Alignment.of_rows(records.names, rows))
        return Aligned({self.name: alignment}, cost)


LIBRARIES = [
    Library("famsa", "pyfamsa", "pyfamsa", famsa),
    Library("famsa-medoid", "pyfamsa", "pyfamsa", partial(famsa, tree_heuristic="medoid")),
    Library("kalign4", "kalign", "kalign-python", kalign),
    Library("kalign4-accurate", "kalign", "kalign-python", partial(kalign, mode="accurate")),
]
USUAL_PROGRAMS = ["muscle", "mafft", "mafft-linsi", "clustalo", "probalign", "clustalw"]


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    benchmark.add_arguments(parser)
    parser.set_defaults(results=None, threads=1)
    arguments = parser.parse_args()
    arguments.threads_each = arguments.threads
    libraries = {each.name: each for each in LIBRARIES if find_spec(each.module)}
    if arguments.sets and not arguments.method and not arguments.command:
        arguments.method = [
            *(name for name in ("fast", "accurate") if name in METHODS),
            *(name for name in USUAL_PROGRAMS if shutil.which(KNOWN_COMMANDS[name].split()[0])),
            *libraries,
        ]
    try:
        return benchmark.run(arguments, libraries)
    except (ColineaError, OSError) as error:
        sys.exit(f"compare.py: error: {describe_failure(error)}")


if __name__ == "__main__":
    sys.exit(main())
