"""An alignment as the objects of other libraries, each imported only when it is asked for."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from colinea.data.errors import InputError, excerpt
from colinea.data.records import split_header

if TYPE_CHECKING:
    from colinea.data.alignment import Alignment


def _seq_record(name: str, letters: str | bytes, molecule: str) -> Any:
    from Bio.Seq import Seq
    from Bio.SeqRecord import SeqRecord

    identifier, _ = split_header(name)
    annotations: dict[str, str | int] = {"molecule_type": molecule}
    return SeqRecord(Seq(letters), identifier, identifier, name, annotations=annotations)


def _molecule(alignment: "Alignment") -> str:
    return {"protein": "protein", "dna": "DNA", "rna": "RNA"}[alignment.known_type()]


def _annotated(converted: Any, alignment: "Alignment") -> Any:
    if alignment.annotation:
        from colinea.data.biopython_markup import annotate

        annotate(converted, alignment.annotation, alignment.layout)
    return converted


def to_biopython(alignment: "Alignment") -> Any:
    """Converts to a Bio.Align.Alignment, with the annotation."""
    from Bio import Align

    molecule, records = _molecule(alignment), alignment.records
    sequences = [
        _seq_record(name, residues, molecule)
        for name, residues in zip(records.names, records.residues, strict=True)
    ]
    _, coordinates = Align.Alignment.parse_printed_alignment([row.encode() for _, row in alignment])
    return _annotated(Align.Alignment(sequences, coordinates), alignment)


def seq_records(alignment: "Alignment") -> Iterator[Any]:
    """Converts each gapped row to a SeqRecord."""
    molecule = _molecule(alignment)
    return (_seq_record(name, row, molecule) for name, row in alignment)


def to_multiple_seq_alignment(alignment: "Alignment") -> Any:
    """Converts to a MultipleSeqAlignment, with the annotation."""
    from Bio.Align import MultipleSeqAlignment

    return _annotated(MultipleSeqAlignment(seq_records(alignment)), alignment)


def _each_sequence(alignment: "Alignment", library: str, make: Any, items: Any) -> list[Any]:
    """These libraries have closed alphabets, so a letter may have no place in one."""
    sequences: list[Any] = []
    for item in items:
        try:
            sequences.append(make(item))
        except Exception as error:  # Biotite's AlphabetError is no ValueError
            record = alignment.records.describe(len(sequences))
            raise InputError(f"{record}: {library} cannot hold it: {excerpt(error)}") from error
    return sequences


def to_skbio(alignment: "Alignment") -> Any:
    """Converts to a TabularMSA in upper case, indexed by the names' first words."""
    import skbio

    kind = {"protein": skbio.Protein, "dna": skbio.DNA, "rna": skbio.RNA}[alignment.known_type()]

    def make(item: tuple[str, str]) -> Any:
        identifier, description = split_header(item[0])
        return kind(item[1].upper(), metadata={"id": identifier, "description": description})

    return skbio.TabularMSA(_each_sequence(alignment, "scikit-bio", make, alignment), minter="id")


def to_biotite(alignment: "Alignment") -> Any:
    """Converts to Biotite's Alignment, in upper case and without names."""
    from biotite.sequence import NucleotideSequence, ProteinSequence, align

    is_protein = alignment.known_type() == "protein"

    def make(residues: bytes) -> Any:
        letters = residues.decode().upper()
        # Biotite writes RNA with T.
        return (
            ProteinSequence(letters)
            if is_protein
            else NucleotideSequence(letters.replace("U", "T"))
        )

    sequences = _each_sequence(alignment, "Biotite", make, alignment.records.residues)
    trace = np.full((alignment.width, len(alignment)), -1, np.int64)
    for row, sequence in enumerate(sequences):
        trace[alignment.layout[row], row] = np.arange(len(sequence))
    return align.Alignment(sequences, trace)
