"""muscle and muscle3. Both take the flags of versions 3 and 5."""

from pathlib import Path

from colinea.cli.shims.flags import (
    HINT,
    HINT_WITH_VALUE,
    PROVENANCE,
    Call,
    idle,
    one_of,
    parse,
    sets,
    table,
    takes,
    thread_count,
    usage,
)
from colinea.data.errors import OptionError

_VERSIONS = {
    "muscle": f"muscle 5.1.linux64 {PROVENANCE}",
    "muscle3": f"MUSCLE v3.8.31 {PROVENANCE}",
}
_TYPES = {"protein": "protein", "nucleo": "dna", "dna": "dna", "rna": "rna", "auto": None}
_OUTPUTS = ("out", "fastaout", "clwout", "clwstrictout", "msfout", "phyiout", "physout")


class MuscleCall(Call):
    input = "-"
    threads: int | None = 0  # until the version is known: 5 takes all the cores, and 3 one
    is_version_5 = is_profile = False
    first_tree: str | None = None
    log: str | None = None
    log_mode = "w"


FLAGS = table(
    {
        "version": sets(probe="version"),
        "help h": sets(probe="help"),
        # Version 5.
        "align super5": takes("input", is_version_5=True),
        "output": takes("output"),
        "amino": sets(type="protein"),
        "nt": sets(type="dna"),
        "threads": takes("threads", thread_count),
        "guidetreein": takes("tree_in"),
        "guidetreeout": takes("tree_out"),
        "perturb": idle(0),
        "perm": idle("none"),
        "consiters refineiters randseed": HINT_WITH_VALUE,
        # Version 3.
        "in in1": takes("input"),
        "in2": takes("merge"),
        "profile": sets(is_profile=True),
        "out": takes("output"),
        "seqtype": one_of("type", _TYPES),
        "stable": sets(order="input"),
        "group": sets(order="tree"),
        "fasta": sets(format="fasta"),
        "clw clwstrict": sets(format="clustal"),
        "msf": sets(format="msf"),
        "phyi phys": sets(format="phylip"),
        "fastaout": takes("output", format="fasta"),
        "clwout clwstrictout": takes("output", format="clustal"),
        "msfout": takes("output", format="msf"),
        "phyiout physout": takes("output", format="phylip"),
        "tree1": takes("first_tree"),
        "tree2": takes("tree_out"),
        "usetree usetree_nowarn": takes("tree_in"),
        "matrix": takes("matrix"),
        "gapopen": takes("gap_open", lambda text: abs(float(text))),
        "gapextend": takes("gap_extend", lambda text: abs(float(text))),
        "hydrofactor": idle(1, 1.2),
        "center": idle(0),
        "log": takes("log", log_mode="w"),
        "loga": takes("log", log_mode="a"),
        "quiet verbose diags diags1 diags2 anchors noanchors le sp sv spn": HINT,
        "maxiters maxhours maxmb maxtrees distance1 distance2 cluster1 cluster2": HINT_WITH_VALUE,
    }
)


def main(name: str, argv: list[str], method: str) -> int:
    call = MuscleCall(name, method)
    parse(argv, FLAGS, call)
    if call.probe == "version":
        print(_VERSIONS[name])
        return 0
    if call.probe or (not argv and name == "muscle"):
        print(usage(_VERSIONS[name], f"{name} -align IN -output OUT", FLAGS, "-"))
        return 0
    if call.positionals:
        raise OptionError(
            f"{call.positionals[0]} follows no flag; give the input with -align or -in"
        )
    if call.is_profile != bool(call.merge):
        raise OptionError("-profile, -in1 and -in2 go together")
    if sum(word.startswith("-") and word.lstrip("-") in _OUTPUTS for word in argv) > 1:
        raise OptionError("only one of -out, -fastaout, -clwout, -msfout and -phyiout can be given")
    if call.threads == 0:
        call.threads = None if call.is_version_5 else 1
    call.line_length, call.case = (80, None) if call.is_version_5 else (60, bytes.upper)
    from colinea.cli.shims.call import carry_out, open_outputs, tree_text

    with open_outputs(call, call.first_tree, call.log) as outputs:
        alignment = carry_out(call, outputs)
        if call.first_tree:
            outputs.write_text(call.first_tree, tree_text(alignment))
        if call.log:
            with Path(call.log).open(call.log_mode) as log:
                print(_VERSIONS[name], file=log)
    return 0
