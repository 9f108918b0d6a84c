"""kalign."""

import sys
from functools import reduce

from colinea.cli.shims.flags import (
    HINT,
    PROVENANCE,
    Call,
    Flag,
    cost,
    idle,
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
_TYPES = {"protein": "protein", "divergent": "protein", "rna": "rna"}
_TYPES |= {"dna": "dna", "internal": "dna"}


class KalignCall(Call):
    def inputs(self) -> list[str]:
        return self.positionals or ["-"]


FLAGS = table(
    {
        "version v V": sets(probe="version"),
        "help h": sets(probe="help"),
        "i in input infile": Flag(True, lambda call, _, path: call.positionals.append(path)),
        "o out output outfile": takes("output"),
        "f format": one_of("format", _FORMATS),
        "type": one_of("type", _TYPES),
        "n nthreads": takes("threads", thread_count),
        # Kalign charges this at both ends of a gap.
        "gpo": cost("gap_open", [5.5], lambda value: 2 * abs(value)),
        "gpe": cost("gap_extend", [2]),
        "tgpe": idle(1),
        "q quiet": HINT,
    }
)


def main(name: str, argv: list[str], method: str) -> int:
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

    with open_outputs(call) as outputs:
        carry_out(call, outputs, reduce(Records.followed_by, map(load_records, call.inputs())))
    return 0
