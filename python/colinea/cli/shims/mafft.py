"""mafft, linsi, ginsi and einsi."""

import re
import sys
from dataclasses import replace
from typing import TYPE_CHECKING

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
from colinea.data.errors import InputError, OptionError

if TYPE_CHECKING:
    from colinea.data.alignment import Alignment
    from colinea.data.tree import Tree

_VERSION = f"v7.505 (2022/Apr/10) {PROVENANCE}"
# MAFFT's default opening cost of 1.53 stands for `fast`'s default of 16.
_UNIT = 16 / 1.53


class MafftCall(Call):
    keeps_case = writes_tree = False
    passes = 2  # with 0, only the tree is wanted, so `fast` will do
    merges_file: str | None = None
    map_style: str | None = None
    map_file: str | None = None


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
    from colinea.cli.shims.call import align, write_alignment, write_tree

    if call.passes == 0:
        call.method = "fast"
    alignment = align(call, tree=_read_merges(call.merges_file) if call.merges_file else None)
    if call.map_style:
        _write_map(call, alignment)
    if alignment.flipped:
        names = list(alignment.records.names)
        for row in alignment.flipped:
            names[row] = "_R_" + names[row]
        alignment = replace(alignment, records=replace(alignment.records, names=names))
    if call.writes_tree:
        plain = (re.sub(r"[^A-Za-z0-9.+-]", "_", name) for name in alignment.records.names)
        labels = [f"\n{number}_{name}\n" for number, name in enumerate(plain, 1)]
        write_tree(f"{call.input}.tree", alignment, labels)
    if not call.keeps_case:
        call.case = bytes.upper if alignment.type == "protein" else bytes.lower
    write_alignment(call, alignment)


def _read_merges(path: str) -> "Tree":
    """Each line joins the clusters of two record numbers, and gives their branch lengths."""
    from colinea.data.tree_builder import TreeBuilder
    from colinea.io.streams import read_text

    lines = [line.split() for line in read_text(path).split("\n") if line.strip()]
    builder, tops = TreeBuilder(len(lines) + 1), {str(k + 1): k for k in range(len(lines) + 1)}
    try:
        for first, second, *lengths in lines:
            children = tops.pop(first), tops.pop(second)
            for child, length in zip(children, lengths[:2], strict=True):
                builder.branch_lengths[child] = max(0.0, float(length))
            tops[min(first, second, key=int)] = builder.join_all(children)
    except (KeyError, ValueError):
        raise InputError(f"{path}: is not a tree in MAFFT's format, 'i j length length'") from None
    return builder.finish()


def _write_map(call: MafftCall, alignment: "Alignment") -> None:
    """Where each added residue went or, if compact, only where the deleted ones were."""
    from colinea.cli.shims.call import write_text

    first = alignment.details["old_rows"]
    deleted: dict[int, list[tuple[int, int, str]]] = {}
    for record, _, position, column, residues in alignment.details["deleted"]:
        deleted.setdefault(first + record - 1, []).append((position, column, residues))
    lines = []
    if call.map_style == "compact":
        lines.append("# Insertion in added sequence > Position in reference")
        for row, insertions in deleted.items():
            lines.append(">" + alignment.names[row])
            lines += (
                f"{at}{text[0]} - {at + len(text) - 1}{text[-1]} > {column}v{column + 1}"
                for at, column, text in insertions
            )
    for row in range(first, len(alignment)) if call.map_style == "full" else ():
        letters = alignment.records.residues[row].decode()
        places = list(zip(letters, map(str, (alignment.layout[row] + 1).tolist()), strict=True))
        for at, _, text in deleted.get(row, []):
            places[at - 1 : at - 1] = [(letter, "-") for letter in text]
        lines.append(">" + alignment.names[row])
        lines.append(
            "# letter, position in the original sequence, position in the reference alignment"
        )
        lines += (f"{letter}, {at}, {column}" for at, (letter, column) in enumerate(places, 1))
    write_text(call.map_file or f"{call.add}.map", "\n".join(lines) + "\n")
