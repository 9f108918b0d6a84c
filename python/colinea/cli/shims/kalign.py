"""The stand-in for Kalign 3."""

import sys
from functools import reduce
from typing import NamedTuple

from colinea.cli.shims.flags import (
    HINT,
    PROVENANCE,
    Call,
    GapCosts,
    collects,
    cost,
    one_of,
    parse,
    sets,
    table,
    takes,
    thread_count,
    usage,
)

_VERSION = f"kalign 3.3.5 {PROVENANCE}"
_FORMATS = {"fasta": "fasta", "fa": "fasta", "afa": "fasta", "msf": "msf"}
_FORMATS |= {"clu": "clustal", "clustal": "clustal"}


class Preset(NamedTuple):
    """What one value of --type means."""

    type: str
    costs: GapCosts
    terminal_extend: float


_PRESETS = {
    "protein": Preset("protein", GapCosts(5.5, 2), 1),
    "divergent": Preset("protein", GapCosts(55, 8), 4),
    "rna": Preset("rna", GapCosts(217, 39.4), 292.6),
    "dna": Preset("dna", GapCosts(8, 6), 0),
    "internal": Preset("dna", GapCosts(8, 6), 8),
}


class KalignCall(Call):
    """A command line of Kalign."""

    preset: Preset | None = None
    terminal_extend: float | None = None

    def inputs(self) -> list[str]:
        """The files whose sequences are aligned together, or else standard input."""
        return self.positionals or ["-"]

    def preset_for(self, is_protein: bool) -> Preset:
        """The preset of --type. Without one, Kalign takes any nucleotides for RNA."""
        return self.preset or _PRESETS["protein" if is_protein else "rna"]

    def default_costs(self, is_protein: bool) -> GapCosts:
        """Those of the preset."""
        return self.preset_for(is_protein).costs


FLAGS = table(
    {
        "version v V": sets(probe="version"),
        "help h": sets(probe="help"),
        "i in input infile": collects("positionals"),
        "o out output outfile": takes("output"),
        "f format": one_of("format", _FORMATS),
        "type": one_of("preset", _PRESETS),
        "n nthreads": takes("threads", thread_count),
        "gpo": takes("gap_open", cost),
        "gpe": takes("gap_extend", cost),
        "tgpe": takes("terminal_extend", cost),
        "q quiet": HINT,
    }
)


def main(name: str, argv: list[str], method: str) -> int:
    """Runs a command line of Kalign. Returns the exit status."""
    call = KalignCall(name, method)
    parse(argv, FLAGS, call)
    if call.probe == "version":
        print(_VERSION)
        return 0
    if call.probe or (not call.positionals and sys.stdin.isatty()):
        print(usage(_VERSION, f"{name} -i IN -o OUT", FLAGS, "--"))
        return 0 if call.probe else 1
    from colinea.cli.shims.call import carry_out, open_outputs
    from colinea.data.records import Records
    from colinea.io.sources import load_records

    if call.preset:
        call.type = call.preset.type
    with open_outputs(call) as outputs:
        records = reduce(Records.followed_by, map(load_records, call.inputs()))
        alignment = carry_out(call, outputs, records)
    usual = call.preset_for(alignment.type == "protein").terminal_extend
    if call.terminal_extend not in (None, usual):
        call.warn_of_idle("--tgpe")
    return 0
