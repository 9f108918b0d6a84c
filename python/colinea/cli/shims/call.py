"""Carrying out what any shim's command line asks for."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

from colinea.cli.shims.flags import Call
from colinea.data.alignment import Alignment
from colinea.data.errors import OptionError
from colinea.data.records import Records
from colinea.data.runtime import Runtime
from colinea.data.sequence_type import MixtureError, SequenceType, detect_type
from colinea.data.tree import Tree
from colinea.io.fasta import write_fasta
from colinea.io.sources import load_alignment, load_records, load_tree, stream_records
from colinea.io.streams import Outputs, check_writable, encode_text
from colinea.io.targets import check_distinct, identity
from colinea.methods.base import Method
from colinea.methods.registry import resolve_method
from colinea.pipeline.align import align_records, arrange
from colinea.pipeline.options import Options


class ShimOutputs(Outputs):
    """A client may hold an output open already, so one that exists is written in place.

    If that fails, the file is left empty. An output that is also an input is replaced whole.
    """

    def __init__(self, call: Call) -> None:
        super().__init__()
        self._inputs = {identity(path) for path in call.inputs()}

    @contextmanager
    def open_file(self, target: Path) -> Iterator[BinaryIO]:
        if identity(target) in (None, *self._inputs):
            with super().open_file(target) as stream:
                yield stream
            return
        with ExitStack() as on_failure:
            with target.open("wb") as stream:
                on_failure.callback(os.truncate, target, 0)
                yield stream
            on_failure.pop_all()

    def write_text(self, path: str, text: str) -> None:
        with self.open(path, compression="") as stream:
            stream.write(encode_text(text))


def open_outputs(call: Call, *others: str | None) -> ShimOutputs:
    """Checks the call's outputs, and any others. Only the alignment may replace an input."""
    extras = [path for path in (call.tree_out, *others) if path]
    paths = [*filter(None, [call.output]), *extras]
    for path in paths:
        if not identity(path):
            check_writable(path)
    check_distinct(paths)
    check_distinct(extras, call.inputs())
    return ShimOutputs(call)


def _method(call: Call) -> Method:
    """The trained methods have no matrix or gap costs, so a call that gives them runs `fast`."""
    settings = call.costs()
    if call.matrix and Path(call.matrix).exists():
        from colinea.io.matrices import read_matrix

        settings["matrix"] = read_matrix(call.matrix)
    return resolve_method("fast" if settings else call.method, settings)


def _type(call: Call, records: Records) -> SequenceType:
    """The programs that are stood in for do not stop at a mixture."""
    try:
        return call.type or detect_type(records)
    except MixtureError as mixture:
        call.warn(f"{mixture.args[0]}; all are aligned as protein")
        return "protein"


def read_input(call: Call) -> Records:
    if call.input is None:
        raise OptionError("no input file is given")
    return load_records(call.input)


def align(call: Call, records: Records | None = None, tree: Tree | None = None) -> Alignment:
    """Reads the call's input, unless the records are given. Rows are in input order."""
    runtime, method = Runtime.using(call.threads), _method(call)
    guide = load_tree(call.tree_in) if call.tree_in else tree
    options = Options(tree=guide, adjust_direction=call.adjust_direction)
    if call.add or call.merge:
        if guide or call.costs():
            raise OptionError(
                "a tree, a matrix or gap costs cannot be given when adding to an alignment"
            )
        alignment = _extend(call, runtime)
    else:
        records = records or read_input(call)
        alignment = align_records(records, method, _type(call, records), runtime, options)
    for warning in alignment.warnings:
        call.warn(warning)
    return alignment


def _extend(call: Call, runtime: Runtime) -> Alignment:
    from colinea.pipeline.adding import Extender

    if call.input is None or (call.add and call.merge):
        raise OptionError("expected an alignment, and either sequences or another alignment")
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


def write_alignment(call: Call, outputs: Outputs, alignment: Alignment) -> None:
    if call.added_first and call.order == "input":
        old = alignment.details["old_rows"]
        alignment = alignment[[*range(old, len(alignment)), *range(old)]]
    alignment = arrange(alignment, Options(order=call.order))
    if call.case:
        records = replace(
            alignment.records, residues=list(map(call.case, alignment.records.residues))
        )
        alignment = replace(alignment, records=records)
    with outputs.open(call.output, ".gz" if call.gzip else "") as stream:
        if call.format == "fasta":
            write_fasta(alignment, stream, call.line_length)
            return
        from colinea.io.formats import write_format

        for warning in write_format(alignment, stream, call.format):
            call.warn(warning)


def tree_text(alignment: Alignment, labels: list[str] | None = None) -> str:
    """Leaves are named by their first words, unless labels are given."""
    from colinea.io.names import one_word_names, quoted
    from colinea.io.newick import format_newick

    assert alignment.tree is not None
    labels = labels or list(map(quoted, one_word_names(alignment.records.names)))
    return format_newick(alignment.tree, labels, "{:.5f}".format)


def carry_out(
    call: Call, outputs: ShimOutputs, records: Records | None = None, tree: Tree | None = None
) -> Alignment:
    """Aligns, and writes the tree and the alignment if they have a path. Gives the input order."""
    alignment = align(call, records, tree)
    if call.tree_out:
        outputs.write_text(call.tree_out, tree_text(alignment))
    if call.output:
        write_alignment(call, outputs, alignment)
    return alignment
