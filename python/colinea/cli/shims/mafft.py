"""mafft, linsi, ginsi and einsi."""

import sys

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
    thread_count,
    usage,
)
from colinea.data.errors import OptionError

_VERSION = f"v7.505 (2022/Apr/10) {PROVENANCE}"
# MAFFT's default opening cost of 1.53 stands for `fast`'s default of 16.
_UNIT = 16 / 1.53


class MafftCall(Call):
    keeps_case = writes_tree = False
    passes = 2  # with 0, only the tree is wanted, so `fast` will do
    merges_file: str | None = None
    map_style: str | None = None
    map_file: str | None = None

    def inputs(self) -> list[str]:
        return [*super().inputs(), *filter(None, [self.merges_file])]


FLAGS = table(
    {
        "version": sets(probe="version"),
        "help h man": sets(probe="help"),
        "out": takes("output"),
        "thread": takes("threads", lambda text: 1 if int(text) == 0 else thread_count(text)),
        "amino": sets(type="protein"),
        "nuc": sets(type="dna"),
        "anysymbol preservecase": sets(keeps_case=True),
        "inputorder": sets(order="input"),
        "reorder": sets(order="tree"),
        "adjustdirection adjustdirectionaccurately": sets(adjust_direction=True),
        "clustalout": sets(format="clustal"),
        "phylipout": sets(format="phylip"),
        "linelength": takes("line_length", lambda text: max(0, int(text))),
        "treeout": sets(writes_tree=True),
        "treein": takes("merges_file"),
        "retree": takes("passes", int),
        "add addfull addlong": takes("add"),
        "addfragments": takes("add", fragments=True),
        "addprofile": takes("merge"),
        "keeplength": sets(keep_length=True),
        "mapout": sets(map_style="full", keep_length=True),
        "compactmapout": sets(map_style="compact", keep_length=True),
        "mapoutfile": takes("map_file", map_style="full", keep_length=True),
        "compactmapoutfile": takes("map_file", map_style="compact", keep_length=True),
        "aamatrix": takes("matrix"),
        "bl": one_of("matrix", {"62": None} | {n: f"BLOSUM{n}" for n in ("30", "45", "50", "80")}),
        "op": cost("gap_open", [1.53], lambda value: _UNIT * value),
        # An offset on each match is worth half as much on each residue of a gap.
        "ep": cost("gap_extend", [0, 0.123], lambda value: 0.8 + _UNIT * value / 2),
        "lop": idle(-2),
        "lep": idle(0.1),
        "lexp": idle(-0.1),
        "kimura": idle(200),
        "weighti": idle(2.7),
        "unalignlevel": idle(0),
        "namelength": idle(),
        "leavegappyregion legacygappenalty nwildcard nzero fmodel": idle(takes_value=False),
        "auto quiet localpair globalpair genafpair oldgenafpair 6merpair 10merpair multipair": HINT,
        "6mermultipair 10mermultipair parttree dpparttree fastaparttree fft nofft noscore": HINT,
        "memsave nomemsave memsavetree large": HINT,
        "maxiterate threadtb threadit randomseed partsize groupsize": HINT_WITH_VALUE,
    }
)


def main(name: str, argv: list[str], method: str) -> int:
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
    if call.keep_length and not call.add:
        raise OptionError("--keeplength and --mapout need --add or --addfragments")
    call.input = call.positionals[0]
    _run(call)
    return 0


def _run(call: MafftCall) -> None:
    from dataclasses import replace

    from colinea.cli.shims.call import align, open_outputs, tree_text, write_alignment

    if call.passes == 0:
        call.method = "fast"
    if call.writes_tree:
        call.tree_out = f"{call.input}.tree"
    if call.map_style:
        call.map_file = call.map_file or f"{call.add}.map"
    with open_outputs(call, call.map_file) as outputs:
        tree = None
        if call.merges_file:
            from colinea.io.mafft import read_merges

            tree = read_merges(call.merges_file)
        alignment = align(call, tree=tree)
        if call.map_file:
            from colinea.io.mafft import compact_map, full_map

            format_map = compact_map if call.map_style == "compact" else full_map
            outputs.write_text(call.map_file, format_map(alignment))
        if alignment.flipped:
            names = list(alignment.records.names)
            for row in alignment.flipped:
                names[row] = "_R_" + names[row]
            alignment = replace(alignment, records=replace(alignment.records, names=names))
        if call.tree_out:
            from colinea.io.mafft import leaf_labels

            outputs.write_text(call.tree_out, tree_text(alignment, leaf_labels(alignment.names)))
        if not call.keeps_case:
            call.case = bytes.upper if alignment.type == "protein" else bytes.lower
        write_alignment(call, outputs, alignment)
