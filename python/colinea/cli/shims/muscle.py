"""The stand-in for MUSCLE. Under either name it takes the flags of versions 3 and 5."""

from pathlib import Path

from colinea.cli.shims.flags import (
    HINT,
    HINT_WITH_VALUE,
    PROVENANCE,
    Call,
    Flag,
    GapCosts,
    collects,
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
from colinea.data.errors import OptionError

_VERSIONS = {
    "muscle": f"muscle 5.1.linux64 {PROVENANCE}",
    "muscle3": f"MUSCLE v3.8.31 {PROVENANCE}",
}
_TYPES = {"protein": "protein", "nucleo": "dna", "dna": "dna", "rna": "rna", "auto": None}
PERMUTATIONS = ("none", "abc", "acb", "bca")
_MOST_REPLICATES = 10_000


class MuscleCall(Call):
    """A command line of MUSCLE 3 or 5."""

    input = "-"
    output = ""  # until it is known whether a format has a file of its own
    threads: int | None = 0  # until the version is known: 5 takes all the cores, and 3 one
    is_version_5 = is_profile = False
    first_tree: str | None = None
    log: str | None = None
    log_mode = "w"
    protein_gap_open = 2.9  # each of MUSCLE 3's scoring functions has a scale of its own
    # MUSCLE 5's ensembles.
    ensemble: str | None = None
    replicates: int | None = None
    perturbation = 0
    permutation = "none"

    def __init__(self, program: str, method: str) -> None:
        super().__init__(program, method)
        self.formatted_outputs: list[tuple[str, str]] = []  # each path, and its format

    def default_costs(self, is_protein: bool) -> GapCosts:
        """Those of MUSCLE 3, which charges nothing for extending."""
        return GapCosts(self.protein_gap_open if is_protein else 400, 0)

    def has_costs_in_matrix_units(self) -> bool:
        """MUSCLE 3 takes a matrix as it is, and expects gap costs to suit it."""
        return True


def _output_in(format: str) -> Flag:
    return collects("formatted_outputs", lambda path: (path, format))


def _replicate_count(text: str) -> int:
    if not 1 <= int(text) <= _MOST_REPLICATES:
        raise ValueError(text)
    return int(text)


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
        "stratified": sets(ensemble="stratified"),
        "diversified": sets(ensemble="diversified"),
        "replicates": takes("replicates", _replicate_count),
        "perturb": takes("perturbation", int),
        "perm": one_of("permutation", {name: name for name in (*PERMUTATIONS, "all")}),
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
        "phyi": sets(format="phylip"),
        "phys": sets(format="phylip-sequential"),
        "fastaout": _output_in("fasta"),
        "clwout clwstrictout": _output_in("clustal"),
        "msfout": _output_in("msf"),
        "phyiout": _output_in("phylip"),
        "physout": _output_in("phylip-sequential"),
        "tree1": takes("first_tree"),
        "tree2": takes("tree_out"),
        "usetree usetree_nowarn": takes("tree_in"),
        "matrix": takes("protein_matrix"),
        "gapopen": takes("gap_open", cost),
        "gapextend": takes("gap_extend", cost),
        "le": sets(protein_gap_open=2.9),
        "sp": sets(protein_gap_open=1439),
        "sv": sets(protein_gap_open=300),
        "hydrofactor": idle(1, 1.2),
        "center": idle(0, -0.52),
        "log": takes("log", log_mode="w"),
        "loga": takes("log", log_mode="a"),
        # These spare MUSCLE its first stages. Aligning the rows afresh serves the same end.
        "refine refinew": HINT,
        "quiet verbose diags diags1 diags2 anchors noanchors spn": HINT,
        "maxiters maxhours maxmb maxtrees distance1 distance2 cluster1 cluster2": HINT_WITH_VALUE,
    }
)


def main(name: str, argv: list[str], method: str) -> int:
    """Runs a command line of MUSCLE. Returns the exit status."""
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
    if call.threads == 0:
        call.threads = None if call.is_version_5 else 1
    if call.is_version_5:
        call.line_length = 80
    else:
        call.case = bytes.upper
    call.nucleotide_matrix = call.protein_matrix
    if not call.output and call.formatted_outputs:
        call.output, call.format = call.formatted_outputs.pop(0)
    call.output = call.output or "-"
    if call.ensemble or call.replicates or call.perturbation or call.permutation != "none":
        from colinea.cli.shims.muscle_ensembles import write_replicates

        write_replicates(call)
    else:
        _run(call)
    if call.log:
        with Path(call.log).open(call.log_mode) as log:
            print(_VERSIONS[name], file=log)
    return 0


def _run(call: MuscleCall) -> None:
    from colinea.cli.shims.call import carry_out, leaf_names, open_outputs, tree_text, write_rows

    more_paths = [path for path, _ in call.formatted_outputs]
    with open_outputs(call, call.first_tree, call.log, *more_paths) as outputs:
        alignment = carry_out(call, outputs)
        for path, format in call.formatted_outputs:
            with outputs.open(path, "") as stream:
                write_rows(call, alignment, stream, format)
        if call.first_tree:
            outputs.write_text(call.first_tree, tree_text(alignment.tree, leaf_names(alignment)))
