"""Carrying out what any shim's command line asks for."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from colinea.cli.shims.flags import Call
from colinea.cli.shims.scoring import choose_method, scales_for_adding
from colinea.data.alignment import Alignment
from colinea.data.errors import OptionError
from colinea.data.records import Records
from colinea.data.runtime import Runtime
from colinea.data.sequence_type import MixtureError, SequenceType, detect_type
from colinea.data.tree import Tree
from colinea.io.fasta import write_fasta
from colinea.io.sources import load_alignment, load_records, load_tree
from colinea.io.streams import Outputs, check_writable, encode_text
from colinea.io.targets import check_distinct, identity
from colinea.pipeline.align import align_records, arrange
from colinea.pipeline.options import Constraint, Options

if TYPE_CHECKING:
    from colinea.pipeline.adding import Extender


class ShimOutputs(Outputs):
    """A call's output files. A client may hold one open, so one that exists is written in place.

    If that fails, the file is left empty. An output that is also an input is replaced whole.
    """

    def __init__(self, call: Call) -> None:
        super().__init__()
        self._inputs = {identity(path) for path in call.inputs()}

    @contextmanager
    def open_file(self, target: Path) -> Iterator[BinaryIO]:
        """Opens a regular file, in place if it exists and is no input."""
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
        """Writes a whole file, uncompressed whatever its name."""
        with self.open(path, compression="") as stream:
            stream.write(encode_text(text))


def open_outputs(call: Call, *others: str | None) -> ShimOutputs:
    """Checks the call's outputs, and any others. Only `call.output` may replace an input."""
    extras = [path for path in (call.tree_out, *others) if path]
    paths = [*filter(None, [call.output]), *extras]
    for path in paths:
        if not identity(path):
            check_writable(path)
    check_distinct(paths)
    check_distinct(extras, call.inputs())
    return ShimOutputs(call)


def type_of(call: Call, records: Records) -> SequenceType:
    """The type that the call gives, or else the records'. A mixture counts as protein."""
    try:
        return call.type or detect_type(records)
    except MixtureError as mixture:
        call.warn(f"{mixture.args[0]}; all are aligned as protein")
        call.type = "protein"  # so that it is said once
        return "protein"


def read_input(call: Call) -> Records:
    """Reads the call's input as unaligned sequences."""
    if call.input is None:
        raise OptionError("no input file is given")
    return load_records(call.input)


def align_afresh(
    call: Call, records: Records, tree: Tree | None = None, constraints: Sequence[Constraint] = ()
) -> Alignment:
    """Aligns records as the call asks, in input order. Its own tree overrides `tree`."""
    sequence_type = type_of(call, records)
    method = choose_method(call, sequence_type)
    guide = load_tree(call.tree_in) if call.tree_in else tree
    adjust = call.adjust_direction
    options = Options(
        tree=guide, adjust_direction=adjust, keep_direction=not adjust, constraints=constraints
    )
    return align_records(records, method, sequence_type, Runtime.using(call.threads), options)


def extender_of(call: Call, given: Alignment) -> "Extender":
    """What adds to this alignment, or merges another with it, as the call asks."""
    from colinea.pipeline.adding import Extender

    if call.tree_in:
        raise OptionError("a tree cannot be given when adding to an alignment")
    sequence_type, runtime = type_of(call, given.records), Runtime.using(call.threads)
    scales = scales_for_adding(call, sequence_type)
    adjust = call.adjust_direction
    return Extender(given, sequence_type, runtime, call.fragments, adjust, scales, not adjust)


def warn_of(call: Call, warnings: Iterable[str]) -> None:
    """Prints each warning."""
    for warning in warnings:
        call.warn(warning)


def align(call: Call, records: Records | None = None, tree: Tree | None = None) -> Alignment:
    """Aligns, adds or merges. It reads the call's input, unless the records are given."""
    if call.input and call.merge:
        alignment = extender_of(call, load_alignment(call.input)).merge(load_alignment(call.merge))
    elif call.input and call.add:
        alignment = extender_of(call, load_alignment(call.input)).add(load_records(call.add))
    else:
        alignment = align_afresh(call, records or read_input(call), tree)
    warn_of(call, alignment.warnings)
    return alignment


def write_rows(call: Call, alignment: Alignment, stream: BinaryIO, format: str) -> None:
    """Writes the alignment in a format, with the order and the case that the call asks for."""
    if call.added_first and call.order == "input":
        old = alignment.details["old_rows"]
        alignment = alignment[[*range(old, len(alignment)), *range(old)]]
    alignment = arrange(alignment, Options(order=call.order))
    if call.case:
        residues = list(map(call.case, alignment.records.residues))
        alignment = replace(alignment, records=replace(alignment.records, residues=residues))
    if format == "fasta":
        write_fasta(alignment, stream, call.line_length)
    else:
        from colinea.cli.shims.formats import write_as_program

        warn_of(call, write_as_program(call, alignment, stream, format))


def write_alignment(call: Call, outputs: Outputs, alignment: Alignment) -> None:
    """Writes the alignment to the call's main output."""
    with outputs.open(call.output, ".gz" if call.gzip else "") as stream:
        write_rows(call, alignment, stream, call.format)


def tree_text(tree: Tree | None, labels: list[str]) -> str:
    """A tree in Newick, with five decimals. The labels are written as they are."""
    from colinea.io.newick import format_newick

    assert tree is not None
    return format_newick(tree, labels, "{:.5f}".format)


def leaf_names(alignment: Alignment) -> list[str]:
    """Each row's first word, as a Newick label."""
    from colinea.io.names import one_word_names, quoted

    return list(map(quoted, one_word_names(alignment.records.names)))


def carry_out(
    call: Call, outputs: ShimOutputs, records: Records | None = None, tree: Tree | None = None
) -> Alignment:
    """Aligns, and writes the tree and the alignment if they have a path. Gives the input order."""
    alignment = align(call, records, tree)
    if call.tree_out:
        outputs.write_text(call.tree_out, tree_text(alignment.tree, leaf_names(alignment)))
    if call.output:
        write_alignment(call, outputs, alignment)
    return alignment
