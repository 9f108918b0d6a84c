"""Carrying out what any shim's command line asks for."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

from colinea.cli.shims.flags import Call
from colinea.data.alignment import Alignment
from colinea.data.errors import InputError, OptionError
from colinea.data.records import Records
from colinea.data.runtime import Runtime
from colinea.data.sequence_type import SequenceType, detect_type
from colinea.data.tree import Tree
from colinea.io.fasta import write_fasta
from colinea.io.sources import load_alignment, load_records, load_tree, stream_records
from colinea.io.streams import check_writable, compressing, encode_text, is_stream
from colinea.methods.base import Method
from colinea.methods.options import Options
from colinea.methods.pipeline import align_records, arrange
from colinea.methods.registry import resolve_method


@contextmanager
def open_in_place(path: str, gzip: bool = False) -> Iterator[BinaryIO]:
    """A client may hold the file open already, so it is never replaced by a rename."""
    if path == "-":
        with compressing(sys.stdout.buffer, ".gz" * gzip) as stream:
            yield stream
        sys.stdout.buffer.flush()
        return
    with (
        Path(path).open("ab") if is_stream(Path(path)) else Path(path).open("wb") as raw,
        compressing(raw, ".gz" * gzip) as stream,
    ):
        yield stream


def write_text(path: str, text: str) -> None:
    with open_in_place(path) as stream:
        stream.write(encode_text(text))


def _method(call: Call) -> Method:
    """The trained methods have no matrix or gap costs, so a call that gives them runs `fast`."""
    costs = {"matrix": call.matrix, "gap_open": call.gap_open, "gap_extend": call.gap_extend}
    settings: dict[str, object] = {name: cost for name, cost in costs.items() if cost is not None}
    if call.matrix and Path(call.matrix).exists():
        from colinea.io.matrices import read_matrix

        settings["matrix"] = read_matrix(call.matrix)
    return resolve_method("fast" if settings else call.method, settings)


def _type(call: Call, records: Records) -> SequenceType:
    """The programs that are stood in for do not stop at a mixture."""
    try:
        return call.type or detect_type(records)
    except InputError as error:
        call.warn(str(error).partition("; remove it")[0] + "; all are aligned as protein")
        return "protein"


def read_input(call: Call) -> Records:
    if call.input is None:
        raise OptionError("no input file is given")
    return load_records(call.input)


def align(call: Call, records: Records | None = None, tree: Tree | None = None) -> Alignment:
    """Reads the call's input, unless the records are given. Rows are in input order."""
    for path in (call.output, call.tree_out):
        if path and not Path(path).is_file():
            check_writable(path)
    runtime, method = Runtime.using(call.threads), _method(call)
    guide = load_tree(call.tree_in) if call.tree_in else tree
    options = Options(tree=guide, adjust_direction=call.adjust_direction)
    if call.add or call.merge:
        alignment = _extend(call, runtime)
    else:
        records = records or read_input(call)
        alignment = align_records(records, method, _type(call, records), runtime, options)
    for warning in alignment.warnings:
        call.warn(warning)
    return alignment


def _extend(call: Call, runtime: Runtime) -> Alignment:
    from colinea.methods.extending import Extender

    if call.input is None or (call.add and call.merge):
        raise OptionError("expected an alignment, and either sequences or another alignment")
    if call.tree_in or call.matrix or (call.gap_open, call.gap_extend) != (None, None):
        raise OptionError(
            "a tree, a matrix or gap costs cannot be given when adding to an alignment"
        )
    given = load_alignment(call.input)
    extender = Extender(
        given, _type(call, given.records), runtime, call.fragments, call.adjust_direction
    )
    if call.merge:
        return extender.merge(load_alignment(call.merge))
    assert call.add
    if not call.keep_length:
        return extender.add(load_records(call.add))
    alignment = extender.gather(list(extender.place(stream_records(call.add))))
    if count := len(alignment.details["deleted"]):
        call.warn(f"deleted {count:,} insertions to keep the length; --mapout says where")
    return alignment


def write_alignment(call: Call, alignment: Alignment) -> None:
    if call.added_first and call.order == "input":
        old = alignment.details["old_rows"]
        alignment = alignment[[*range(old, len(alignment)), *range(old)]]
    alignment = arrange(alignment, Options(order=call.order))
    if call.case:
        records = replace(
            alignment.records, residues=list(map(call.case, alignment.records.residues))
        )
        alignment = replace(alignment, records=records)
    with open_in_place(call.output, call.gzip) as stream:
        if call.format == "fasta":
            write_fasta(alignment, stream, call.line_length)
            return
        from colinea.io.formats import write_format

        for warning in write_format(alignment, stream, call.format):
            call.warn(warning)


def write_tree(path: str, alignment: Alignment, labels: list[str] | None = None) -> None:
    """Leaves are named by their first words, unless labels are given."""
    from colinea.io.newick import format_newick, quoted
    from colinea.io.writers import one_word_names

    assert alignment.tree is not None
    labels = labels or list(map(quoted, one_word_names(alignment.records.names)))
    write_text(path, format_newick(alignment.tree, labels, "{:.5f}".format))


def carry_out(call: Call, records: Records | None = None, tree: Tree | None = None) -> Alignment:
    """Aligns and writes. The result is in input order, whatever order was written."""
    alignment = align(call, records, tree)
    if call.tree_out:
        write_tree(call.tree_out, alignment)
    write_alignment(call, alignment)
    return alignment
