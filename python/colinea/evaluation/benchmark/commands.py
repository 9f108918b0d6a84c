"""Outside aligners, run as programs."""

import os
import shlex
import shutil
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from colinea.data.alignment import Alignment
from colinea.data.errors import ColineaError, OptionError
from colinea.data.layout import Layout
from colinea.data.records import Records
from colinea.evaluation.benchmark.aligners import Aligned, Aligner
from colinea.evaluation.benchmark.meter import Cost, peak_bytes
from colinea.evaluation.matching import identifier
from colinea.io.sources import load_alignment

_MAFFT = "mafft {} --anysymbol --quiet --thread {{extra_threads}} {{in}}"
KNOWN_COMMANDS = {
    "muscle": "muscle -align {in} -output {out} -threads {threads}",
    "mafft": _MAFFT.format("--retree 2"),
    "mafft-auto": _MAFFT.format("--auto --nomemsave"),
    "mafft-linsi": _MAFFT.format("--localpair --maxiterate 1000"),
    "mafft-ginsi": _MAFFT.format("--globalpair --maxiterate 1000"),
    "mafft-einsi": _MAFFT.format("--genafpair --maxiterate 1000"),
    "mafft-fftnsi": _MAFFT.format("--maxiterate 1000"),
    "mafft-parttree": _MAFFT.format("--parttree"),
    "clustalo": "clustalo -i {in} -o {out} --threads {threads}",
    "clustalw": "clustalw -infile={in} -outfile={out} -output=fasta -quiet",
    "kalign": "kalign -i {in} -o {out} --nthreads {threads}",
    "probalign": "probalign {in}",
    "probcons": "probcons {in}",
}


def _kill(group: int) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(group, signal.SIGKILL)


def with_layout_of(records: Records, rows: Alignment) -> Alignment:
    """Gaps the records as the rows are gapped. Some aligners change case, or write X for U."""
    for index, (given, returned) in enumerate(
        zip(records.residues, rows.records.residues, strict=True)
    ):
        if len(given) != len(returned):
            raise ColineaError(
                f"{records.describe(index)}: has {len(given)} residues, but came back with "
                f"{len(returned)}"
            )
    return Alignment(records, rows.layout)


@dataclass(frozen=True)
class Command(Aligner):
    """An outside aligner, run from a template of its command line, which no shell reads.

    Without {in} the input is piped, and so without {out}.

    {threads} is the thread count, and {extra_threads} the same but 0 for 1, as MAFFT wants it.
    """

    template: str
    timeout: float | None = None  # seconds

    def __post_init__(self) -> None:
        if self.timeout is not None and not 0 < self.timeout < threading.TIMEOUT_MAX:
            raise OptionError(f"timeout is a number of seconds above 0, not {self.timeout}")
        try:
            words = shlex.split(self.template)
        except ValueError as error:
            raise OptionError(f"{self.name}: cannot read the command: {error}") from None
        if not words or not shutil.which(words[0]):
            raise OptionError(f"{self.name}: there is no program {''.join(words[:1])!r}")
        if {">", "<", "|", "&&", "2>"} & set(words):
            raise OptionError(f"{self.name}: no shell reads the command; use {{in}} and {{out}}")

    @property
    def definition(self) -> str:
        """The template of the command line."""
        return self.template

    def warm_up(self, records: Records) -> None:
        """Makes a worker that is stopped clear up after the program. There is nothing to load."""
        signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))

    def run(self, records: Records, threads: int) -> Aligned:
        """Runs the program on one family, in a temporary folder and under plain names."""
        # Plain names, since programs cut, rewrite or refuse many others.
        names = [f"s{index:07}" for index in range(len(records))]
        with TemporaryDirectory(prefix="colinea-") as folder:
            source, target = Path(folder, "in.fa"), Path(folder, "out.fa")
            entries = zip(names, records.residues, strict=True)
            source.write_bytes(b"".join(b">%b\n%b\n" % (n.encode(), r) for n, r in entries))
            cost = self._execute(source, target, threads)
            if not target.exists() or not target.stat().st_size:
                raise ColineaError("wrote no alignment")
            output = load_alignment(target)
        places = {identifier(name): row for row, name in enumerate(output.names)}
        if lost := [index for index, name in enumerate(names) if name not in places]:
            raise ColineaError(f"{records.describe(*lost)}: missing from the output")
        rows = [places[name] for name in names]
        ordered = Alignment(
            Records(names, [output.records.residues[row] for row in rows]),
            Layout.of_rows([output.layout[row] for row in rows], output.width),
        )
        return Aligned({self.name: with_layout_of(records, ordered)}, cost)

    def _execute(self, source: Path, target: Path, threads: int) -> Cost:
        words = shlex.split(self.template)
        values = {"in": source, "out": target, "threads": threads}
        for name, value in {**values, "extra_threads": threads if threads > 1 else 0}.items():
            words = [word.replace(f"{{{name}}}", str(value)) for word in words]
        log = source.with_name("log")
        with (
            Path(os.devnull if "{in}" in self.template else source).open("rb") as given,
            Path(os.devnull if "{out}" in self.template else target).open("wb") as output,
            log.open("wb") as messages,
        ):
            started = time.perf_counter()
            process = subprocess.Popen(
                words, stdin=given, stdout=output, stderr=messages, start_new_session=True
            )
        timer = threading.Timer(self.timeout or threading.TIMEOUT_MAX, _kill, [process.pid])
        try:
            timer.start()
            _, status, usage = os.wait4(process.pid, 0)
        finally:
            timer.cancel()
            _kill(process.pid)
            process.wait()
        wall = time.perf_counter() - started
        if code := os.waitstatus_to_exitcode(status):
            if self.timeout and wall >= self.timeout:
                raise ColineaError(f"stopped after {self.timeout:g} s")
            last_words = log.read_text(errors="replace").strip().splitlines()[-1:]
            raise ColineaError(": ".join([f"exit status {code}", *last_words]))
        return Cost(usage.ru_utime + usage.ru_stime, wall, peak_bytes(usage))
