"""The stand-in for Clustal W 2."""

import os
from collections.abc import Callable, Mapping

from colinea.cli.shims.flags import (
    HINT,
    HINT_WITH_VALUE,
    IDENTITY,
    PROVENANCE,
    Call,
    Flag,
    GapCosts,
    cost,
    idle,
    one_of,
    parse,
    sets,
    table,
    takes,
    usage,
)
from colinea.data.errors import OptionError

_BANNER = f"\n\n\n CLUSTAL 2.1 Multiple Sequence Alignments {PROVENANCE}\n\n"
# By its name for each format: Colinea's name, and the suffix of the default output.
_FORMATS = {
    "clustal": ("clustal", ".aln"),
    "fasta": ("fasta", ".fasta"),
    "gcg": ("msf", ".msf"),
    "phylip": ("phylip", ".phy"),
    "nexus": ("nexus", ".nxs"),
    "pir": ("pir", ".pir"),
    "gde": ("gde", ".gde"),
}
# Any other value is a file. The defaults, Gonnet's series and IUB, ask for nothing.
_PROTEIN_MATRICES = {"gonnet": None, "blosum": "BLOSUM62", "pam": "PAM250", "id": IDENTITY}
_NUCLEOTIDE_MATRICES = {"iub": None, "clustalw": IDENTITY}


class ClustalwCall(Call):
    """A command line of Clustal W."""

    output = ""
    order = "tree"
    format_and_suffix = _FORMATS["clustal"]
    adds_sequences = only_converts = aligns = is_quiet = False
    gde_case: Callable[[bytes], bytes] | None = None
    # What is made of the finished alignment.
    makes_phylogeny = writes_identities = writes_distances = tosses_gaps = uses_upgma = False

    def default_costs(self, is_protein: bool) -> GapCosts:
        """Those of its multiple alignment stage."""
        return GapCosts(10, 0.2) if is_protein else GapCosts(15, 6.66)


def _matrix(field: str, names: Mapping[str, str | None]) -> Flag:
    return takes(field, lambda text: names.get(text.lower(), text))


FLAGS = table(
    {
        "help fullhelp options check version": sets(probe="help"),
        "infile profile1": takes("input"),
        "profile2": takes("merge"),
        "align profile": sets(aligns=True),
        "sequences": sets(adds_sequences=True),
        "convert": sets(only_converts=True),
        "outfile": takes("output"),
        "output": one_of("format_and_suffix", _FORMATS),
        "outorder": one_of("order", {"input": "input", "aligned": "tree"}),
        "type": one_of("type", {"protein": "protein", "p": "protein", "dna": "dna", "d": "dna"}),
        "newtree": takes("tree_out"),
        "usetree": takes("tree_in"),
        "case": one_of("gde_case", {"lower": bytes.lower, "upper": bytes.upper}),
        "seqnos": one_of("residue_numbers", {"on": True, "off": False}),
        "quiet": sets(is_quiet=True),
        "tree": sets(makes_phylogeny=True),
        "pim": sets(writes_identities=True),
        "outputtree": one_of("writes_distances", {"phylip": False, "dist": True}),
        "tossgaps": sets(tosses_gaps=True),
        "clustering": one_of("uses_upgma", {"nj": False, "upgma": True}),
        "matrix": _matrix("protein_matrix", _PROTEIN_MATRICES),
        "dnamatrix": _matrix("nucleotide_matrix", _NUCLEOTIDE_MATRICES),
        "gapopen": takes("gap_open", cost),
        "gapext": takes("gap_extend", cost),
        "pwgapopen": idle(10, 15),
        "pwgapext": idle(0.1, 6.66),
        "pwmatrix pwdnamatrix": idle("gonnet", "iub"),
        "gapdist": idle(4),
        "transweight": idle(0.5),
        "endgaps nopgap nohgap novgap negative noweights": idle(takes_value=False),
        "quicktree batch": HINT,
        "iteration numiter ktuple window topdiags pairgap score": HINT_WITH_VALUE,
        "maxdiv seed": HINT_WITH_VALUE,
    }
)


def _with_dash(word: str) -> str:
    """Respells a word as a flag. Its dash may be a slash, or missing; any other is the input."""
    if word.startswith("-"):
        return word
    bare = word.removeprefix("/")
    return "-" + bare if bare.partition("=")[0].lower() in FLAGS else f"-infile={word}"


def main(name: str, argv: list[str], method: str) -> int:
    """Runs a command line of Clustal W. Returns the exit status."""
    call = ClustalwCall(name, method)
    parse(list(map(_with_dash, argv)), FLAGS, call, fold_case=True)
    if call.probe or call.input is None:
        print(usage(_BANNER, f"{name} -infile=IN [flags]", FLAGS, "-"))
        return 0 if call.probe else 1
    print(_BANNER, flush=True)
    if (call.writes_distances or call.tosses_gaps) and not call.makes_phylogeny:
        raise OptionError("-outputtree=dist and -tossgaps need -tree")
    call.format, suffix = call.format_and_suffix
    if call.format == "gde":
        call.case = call.gde_case or bytes.lower
    else:
        call.case = bytes.upper
        if call.gde_case is bytes.lower:
            call.warn("-case has an effect only on GDE, as in Clustal W")
    # Outputs are named after the last input.
    stem = os.path.splitext(call.merge or call.input)[0]  # noqa: PTH122
    takes_as_aligned = call.only_converts or (
        call.makes_phylogeny and not (call.aligns or call.merge)
    )
    _name_outputs(call, stem + suffix, stem + ".dnd", takes_as_aligned)
    if call.adds_sequences:
        call.add, call.merge = call.merge, None
    _run(call, stem, takes_as_aligned)
    return 0


def _name_outputs(
    call: ClustalwCall, usual_output: str, usual_tree: str, takes_as_aligned: bool
) -> None:
    """Gives the alignment and the guide tree their default paths, where they are to be written."""
    is_told_to_write = call.aligns or call.merge or call.only_converts
    if not is_told_to_write and (call.tree_out or call.makes_phylogeny):
        if call.output:
            call.warn("-outfile has no effect without -align, since only a tree is asked for")
        call.output = ""
    elif not call.output:
        call.output = usual_output
        if call.output in call.inputs():
            raise OptionError(f"{call.output}: the output would replace the input; use -outfile")
    if takes_as_aligned and (call.tree_in or call.tree_out):
        raise OptionError("-newtree and -usetree are about aligning; add -align")
    makes_guide_tree = not (takes_as_aligned or call.tree_in or call.merge)
    if makes_guide_tree and not call.tree_out and not usual_tree.startswith("/dev/"):
        call.tree_out = usual_tree


def _run(call: ClustalwCall, stem: str, takes_as_aligned: bool) -> None:
    from colinea.cli.shims.call import carry_out, open_outputs, write_alignment
    from colinea.io.sources import load_alignment

    assert call.input
    phylogeny = stem + ".ph" if call.makes_phylogeny else None
    identities = stem + ".pim" if call.writes_identities else None
    distances = stem + ".dst" if call.writes_distances else None
    with open_outputs(call, phylogeny, identities, distances) as outputs:
        if takes_as_aligned:
            alignment = load_alignment(call.input)
            if call.output:
                write_alignment(call, outputs, alignment)
        else:
            alignment = carry_out(call, outputs)
        if identities:
            from colinea.cli.shims.clustalw_reports import identity_matrix

            outputs.write_text(identities, identity_matrix(alignment))
        if phylogeny:
            from colinea.cli.shims import clustalw_reports as reports

            table = reports.row_distances(alignment, call.tosses_gaps)
            outputs.write_text(phylogeny, reports.phylogeny(alignment, table, call.uses_upgma))
            if distances:
                outputs.write_text(distances, reports.distance_matrix(alignment, table))
    # Clustal W compares pairs only when it has a guide tree to make.
    if not (call.is_quiet or takes_as_aligned or call.tree_in or call.merge):
        from colinea.cli.shims.clustalw_reports import print_pair_scores

        print_pair_scores(alignment)
