"""The stand-in for MAFFT, under its own name and those of its strategies."""

import sys
from typing import TYPE_CHECKING

from colinea.cli.shims.flags import (
    HINT,
    HINT_WITH_VALUE,
    PROVENANCE,
    Call,
    GapCosts,
    collects,
    cost,
    idle,
    number,
    one_of,
    parse,
    sets,
    share,
    table,
    takes,
    thread_count,
    usage,
)
from colinea.data.errors import OptionError

if TYPE_CHECKING:
    from colinea.data.alignment import Alignment

_VERSION = f"v7.505 (2022/Apr/10) {PROVENANCE}"
_MANUAL_OFFSET = 0.123  # the default of --ep in MAFFT's manual; the program's own is 0
_SHIFT_LEVEL = 0.8  # the --unalignlevel that --allowshift stands for


class MafftCall(Call):
    """A command line of MAFFT."""

    default_matrix = "BLOSUM62"
    keeps_symbols = writes_tree = writes_distances = allows_shift = False
    unalign_level: float | None = None
    most_ambiguous = 1.0  # the share of an added sequence's residues
    groups_file: str | None = None
    progress_file: str | None = None
    passes = 2  # with 0, only the tree is wanted, so `fast` will do
    merges_file: str | None = None
    map_style: str | None = None
    map_file: str | None = None

    def __init__(self, program: str, method: str) -> None:
        super().__init__(program, method)
        self.seeds: list[str] = []

    def inputs(self) -> list[str]:
        """The paths that the call reads, its tables and seed alignments included."""
        tables = filter(None, [self.merges_file, self.groups_file])
        return [*super().inputs(), *tables, *self.seeds]

    def default_costs(self, is_protein: bool) -> GapCosts:
        """MAFFT scales its matrices, so that one pair of costs serves both types."""
        return GapCosts(1.53, 0)


def _offset(text: str) -> float:
    """Reads --ep, which acts as a cost of extending. From one default to the other it is 0."""
    value = number(text)
    return value if value < 0 else max(0, value - _MANUAL_OFFSET)


FLAGS = table(
    {
        "version": sets(probe="version"),
        "help h man": sets(probe="help"),
        "out": takes("output"),
        "thread": takes("threads", lambda text: 1 if int(text) == 0 else thread_count(text)),
        "amino": sets(type="protein"),
        "nuc": sets(type="dna"),
        "anysymbol preservecase": sets(keeps_symbols=True),
        "inputorder": sets(order="input"),
        "reorder": sets(order="tree"),
        "adjustdirection adjustdirectionaccurately": sets(adjust_direction=True),
        "clustalout": sets(format="clustal"),
        "phylipout": sets(format="phylip"),
        "linelength": takes("line_length", lambda text: max(0, int(text))),
        "namelength": takes("name_length", lambda text: int(number(text, 1, 1000))),
        "distout": sets(writes_distances=True),
        "progress": takes("progress_file"),
        "treeout": sets(writes_tree=True),
        "treein": takes("merges_file"),
        "retree": takes("passes", int),
        "add addfull addlong": takes("add"),
        "addfragments": takes("add", fragments=True),
        "addprofile": takes("merge"),
        "merge": takes("groups_file"),
        "seed": collects("seeds"),
        "maxambiguous": takes("most_ambiguous", share),
        "keeplength": sets(keep_length=True),
        "mapout": sets(map_style="full", keep_length=True),
        "compactmapout": sets(map_style="compact", keep_length=True),
        "mapoutfile": takes("map_file", map_style="full", keep_length=True),
        "compactmapoutfile": takes("map_file", map_style="compact", keep_length=True),
        "aamatrix": takes("protein_matrix"),
        "bl": one_of("protein_matrix", {n: f"BLOSUM{n}" for n in ("30", "45", "50", "62", "80")}),
        "op": takes("gap_open", cost),
        "ep": takes("gap_extend", _offset),
        "allowshift": sets(allows_shift=True),
        "unalignlevel": takes("unalign_level", share),
        "lop": idle(-2),
        "lep": idle(0.1),
        "lexp": idle(-0.1),
        "kimura": idle(200),
        "weighti": idle(2.7),
        "leavegappyregion legacygappenalty nwildcard nzero fmodel": idle(takes_value=False),
        "auto quiet localpair globalpair genafpair oldgenafpair 6merpair 10merpair multipair": HINT,
        "6mermultipair 10mermultipair parttree dpparttree fastaparttree fft nofft noscore": HINT,
        "memsave nomemsave memsavetree large": HINT,
        "maxiterate threadtb threadit randomseed partsize groupsize": HINT_WITH_VALUE,
    }
)


def main(name: str, argv: list[str], method: str) -> int:
    """Runs a command line of MAFFT. Returns the exit status."""
    call, banner = MafftCall(name, method), f"  MAFFT {_VERSION}"
    try:
        parse(argv, FLAGS, call)
    except OptionError:
        print(banner, file=sys.stderr)
        raise
    if call.probe == "version":
        print(_VERSION, file=sys.stderr)
        return 0
    if call.probe or len(call.positionals) != 1:
        print(usage(banner, f"{name} [flags] IN > OUT", FLAGS, "--"), file=sys.stderr)
        return 1
    call.input = call.positionals[0]
    _check_combination(call)
    if call.unalign_level is None:
        call.unalign_level = _SHIFT_LEVEL if call.allows_shift else 0
    call.unalign = call.unalign_level / _SHIFT_LEVEL
    if call.passes == 0:
        call.method = "fast"
    if call.writes_tree:
        call.tree_out = f"{call.input}.tree"
    if call.map_style:
        call.map_file = call.map_file or f"{call.add}.map"
    _run(call, banner)
    return 0


def _check_combination(call: MafftCall) -> None:
    """Refuses flags that contradict each other, and warns of those that others make idle."""
    modes = [call.add, call.merge, call.groups_file, call.seeds]
    if sum(map(bool, modes)) > 1:
        raise OptionError("only one of --add, --addprofile, --merge and --seed can be given")
    if any(modes) and call.merges_file:
        raise OptionError("--treein cannot be given when adding to an alignment")
    if call.keep_length and not call.add:
        raise OptionError("--keeplength and --mapout need --add or --addfragments")
    if call.most_ambiguous < 1 and not call.add:
        call.warn("--maxambiguous has an effect only on added sequences, as in MAFFT")
    if call.name_length != Call.name_length and call.format != "phylip":
        call.warn("--namelength has an effect only on PHYLIP; no other format cuts names")


def _run(call: MafftCall, banner: str) -> None:
    from colinea.cli.shims.call import open_outputs, tree_text, warn_of, write_alignment
    from colinea.cli.shims.mafft_modes import align_by_mode

    distances_file = f"{call.input}.hat2" if call.writes_distances else None
    with open_outputs(call, call.map_file, distances_file, call.progress_file) as outputs:
        alignment = align_by_mode(call)
        warn_of(call, alignment.warnings)
        if call.map_file:
            from colinea.io.mafft import compact_map, full_map

            format_map = compact_map if call.map_style == "compact" else full_map
            outputs.write_text(call.map_file, format_map(alignment))
        alignment = _with_flips_marked(alignment)
        if call.tree_out:
            from colinea.io.mafft import leaf_labels

            labels = leaf_labels(alignment.names)
            outputs.write_text(call.tree_out, tree_text(alignment.tree, labels))
        if distances_file:
            from colinea.cli.shims.distances import mafft_distances
            from colinea.cli.shims.formats import hat2_text

            distances = mafft_distances(call, alignment.records)
            outputs.write_text(distances_file, hat2_text(alignment.names, distances))
        if call.progress_file:
            outputs.write_text(call.progress_file, banner + "\n")
        if not call.keeps_symbols:
            call.case = bytes.upper if alignment.type == "protein" else bytes.lower
        write_alignment(call, outputs, alignment)


def _with_flips_marked(alignment: "Alignment") -> "Alignment":
    """Puts _R_ before the name of each row that was reverse-complemented."""
    from dataclasses import replace

    if not alignment.flipped:
        return alignment
    names = list(alignment.records.names)
    for row in alignment.flipped:
        names[row] = "_R_" + names[row]
    return replace(alignment, records=replace(alignment.records, names=names))
