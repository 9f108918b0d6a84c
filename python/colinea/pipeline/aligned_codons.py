"""Reading an alignment of coding DNA codon by codon."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np

from colinea.data.alignment import Alignment
from colinea.data.alphabets import NUCLEOTIDE
from colinea.data.arrays import Codes, Indices, Mask, starts_of
from colinea.data.errors import InputError
from colinea.data.family import Family
from colinea.data.layout import Layout
from colinea.data.records import Records
from colinea.data.stretches import count_in_stretches, split_stretches
from colinea.evidence.genetic_codes import genetic_code
from colinea.pipeline.duplicates import encode_all


def require_nucleotides(alignment: Alignment) -> None:
    """Refuses proteins where codons were asked for."""
    if alignment.known_type() == "protein":
        source = alignment.records.source
        raise InputError(f"{source}: looks like protein, but codons need DNA or RNA")


@dataclass(frozen=True, eq=False)
class Codons:
    """The codons of each row, end to end. A codon is a row's bases in three columns of a frame."""

    proteins: Alignment  # a residue for each codon; X for one that is not whole
    amino_acids: Codes
    sizes: Indices  # each one's count of bases

    @classmethod
    def of(cls, alignment: Alignment, code: int | str) -> Self:
        """Translates the rows, in the frame of the alignment's first column."""
        layout, records = alignment.layout, alignment.records
        sites = layout.columns // 3
        is_first = np.diff(sites, prepend=-1) != 0
        is_first[layout.starts[:-1][records.lengths > 0]] = True
        firsts = np.flatnonzero(is_first)
        sizes = np.diff(firsts, append=len(sites))

        bases, whole = encode_all(records, NUCLEOTIDE).codes, firsts[sizes == 3]
        table = genetic_code(code)
        amino_acids = np.full(len(firsts), ord("X"), np.uint8)
        amino_acids[sizes == 3] = table[bases[whole], bases[whole + 1], bases[whole + 2]]

        starts = starts_of(count_in_stretches(is_first, layout.starts))
        residues = split_stretches(amino_acids.tobytes(), starts)
        proteins = Alignment(
            Records(records.names, residues, records.source),
            Layout(sites[firsts], starts, (layout.width + 2) // 3),
            "protein",
        )
        return cls(proteins, amino_acids, sizes)

    @property
    def is_stop(self) -> Mask:
        """Which codons are stops."""
        is_stop: Mask = self.amino_acids == ord("*")
        return is_stop

    @property
    def is_partial(self) -> Mask:
        """Which codons lack a base, at a frameshift or a ragged end."""
        return self.sizes < 3

    def genes(self, alignment: Alignment) -> Family:
        """Of each row of the alignment that was translated, the longest run of codons to a stop."""
        bases, is_stop = encode_all(alignment.records, NUCLEOTIDE).codes, self.is_stop
        firsts, is_whole, genes = starts_of(self.sizes), ~self.is_partial, []
        for start, end in pairwise(self.proteins.layout.starts.tolist()):
            bounds = np.r_[start, start + np.flatnonzero(is_stop[start:end]) + 1, end]
            longest = np.diff(bounds).argmax()
            sites = np.arange(*bounds[longest : longest + 2])
            genes.append(bases[firsts[sites[is_whole[sites]], None] + np.arange(3)].tobytes())
        return Family.of_codes(NUCLEOTIDE, genes)

    def warn_of_broken_frames(self) -> list[str]:
        """Warns if most rows have stops or partial codons inside, as in a plain DNA alignment."""
        starts, lengths = self.proteins.layout.starts, self.proteins.records.lengths
        is_broken = self.is_stop | self.is_partial
        is_broken[starts[:-1][lengths > 0]] = is_broken[starts[1:][lengths > 0] - 1] = False
        broken = np.count_nonzero(count_in_stretches(is_broken, starts))
        if 2 * broken <= len(lengths):
            return []
        return [
            f"{self.proteins.records.source}: {broken:,} of {len(lengths):,} rows have a stop or a "
            "partial codon inside; was it aligned with --codon, and in this genetic code?"
        ]
