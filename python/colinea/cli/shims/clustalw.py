"""clustalw."""

import os

from colinea.cli.shims.flags import (
    HINT,
    HINT_WITH_VALUE,
    PROVENANCE,
    Call,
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
}
_MATRICES = {"gonnet": None, "iub": None, "blosum": "BLOSUM62", "pam": "PAM250"}


class ClustalwCall(Call):
    output = ""
    order = "tree"
    format_and_suffix = _FORMATS["clustal"]
    adds_sequences = only_converts = aligns = False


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
        "matrix dnamatrix": takes("matrix", lambda text: _MATRICES.get(text.lower(), text)),
        # The defaults for protein and for DNA.
        "gapopen": cost("gap_open", [10, 15]),
        "gapext": cost("gap_extend", [0.2, 6.66]),
        "pwgapopen": idle(10, 15),
        "pwgapext": idle(0.1, 6.66),
        "pwmatrix pwdnamatrix": idle("gonnet", "iub"),
        "gapdist": idle(4),
        "transweight": idle(0.5),
        "seqnos": idle("off"),
        "endgaps nopgap nohgap novgap negative noweights": idle(takes_value=False),
        "quiet quicktree batch": HINT,
        "iteration numiter clustering ktuple window topdiags pairgap score": HINT_WITH_VALUE,
        "maxdiv seed": HINT_WITH_VALUE,
    }
)


def _with_dash(word: str) -> str:
    """A flag may have a slash, or nothing, in place of its dash. Any other word is the input."""
    if word.startswith("-"):
        return word
    bare = word.removeprefix("/")
    return "-" + bare if bare.partition("=")[0].lower() in FLAGS else f"-infile={word}"


def main(name: str, argv: list[str], method: str) -> int:
    call = ClustalwCall(name, method)
    parse(list(map(_with_dash, argv)), FLAGS, call, fold_case=True)
    if call.probe or call.input is None:
        print(usage(_BANNER, f"{name} -infile=IN [flags]", FLAGS, "-"))
        return 0 if call.probe else 1
    print(_BANNER, flush=True)
    call.format, suffix = call.format_and_suffix
    call.case = bytes.upper
    if call.tree_out and not (call.aligns or call.merge or call.only_converts):
        call.output = ""
    elif not call.output:
        call.output = _beside(call.merge or call.input, suffix)
        if call.output in call.inputs():
            raise OptionError(f"{call.output}: the output would replace the input; use -outfile")
    if call.adds_sequences:
        call.add, call.merge = call.merge, None
    is_plain = not (call.tree_in or call.add or call.merge or call.only_converts)
    if is_plain and not call.tree_out and not call.input.startswith("/dev/"):
        call.tree_out = _beside(call.input, ".dnd")
    from colinea.cli.shims.call import carry_out, open_outputs, write_alignment
    from colinea.io.sources import load_alignment

    with open_outputs(call) as outputs:
        if call.only_converts:
            write_alignment(call, outputs, load_alignment(call.input))
        else:
            carry_out(call, outputs)
    return 0


def _beside(path: str, suffix: str) -> str:
    return os.path.splitext(path)[0] + suffix  # noqa: PTH122
