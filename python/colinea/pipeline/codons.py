"""Coding DNA as the protein that it spells, and the protein's alignment as one of codons."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import pairwise, product

import numpy as np

from colinea.data.alignment import Alignment
from colinea.data.alphabets import NUCLEOTIDE
from colinea.data.arrays import Codes, Floats, Indices, starts_of
from colinea.data.errors import OptionError
from colinea.data.layout import Layout
from colinea.data.records import Records
from colinea.data.runtime import Runtime
from colinea.models.scoring import load_scoring
from colinea.stages.pairwise import PairwiseAlignment, align_pair

_LETTERS = len(NUCLEOTIDE.letters)
# BLOSUM62 scores that a stretch needs to show its frame: alone, and beside one that already has.
# Unrelated proteins of 300 residues reach the first about once in 200 tries.
_CONVINCING_ALONE, _CONVINCING_BESIDE = 50, 40
_MOST_RELATIVES = 8
_FARTHEST_MOVE = 3 * 20  # bases


@cache
def genetic_code(code: int | str) -> Codes:
    """The amino acid of each codon of nucleotide codes; X where an ambiguous one has several."""
    from Bio.Data import CodonTable

    tables = {name.lower(): table for name, table in CodonTable.unambiguous_dna_by_name.items()}
    tables |= {str(number): table for number, table in CodonTable.unambiguous_dna_by_id.items()}
    if (table := tables.get(str(code).lower())) is None:
        raise OptionError(
            f"unknown genetic code {code!r}; give an NCBI number, such as 1, 2 or 11, or a name "
            "such as 'Vertebrate Mitochondrial'"
        )
    meanings = [*NUCLEOTIDE.definite, *NUCLEOTIDE.ambiguous.values()]
    letters = []
    for bases in product(meanings, repeat=3):
        options = {table.forward_table.get("".join(codon), "*") for codon in product(*bases)}
        letters.append(options.pop() if len(options) == 1 else "X")
    return np.frombuffer("".join(letters).encode(), np.uint8)


def _translate(codes: Codes, table: Codes) -> bytes:
    """Whole codons only."""
    first, second, third = codes[: len(codes) // 3 * 3].reshape(-1, 3).T.astype(np.int16)
    return table[(first * _LETTERS + second) * _LETTERS + third].tobytes()


@dataclass(frozen=True, eq=False)
class Translation:
    """Each residue of `proteins` stands for one to three bases. A part of a codon is an X."""

    proteins: Records
    sizes: Codes  # the bases of each residue, end to end
    warnings: tuple[str, ...]

    def spread(self, layout: Layout) -> Layout:
        """From a layout of the proteins, that of the bases."""
        sizes, offsets = self._fill_lone_codons(layout)
        bounds = starts_of(sizes)
        shifts = 3 * layout.columns + offsets - bounds[:-1]
        columns = (np.arange(bounds[-1]) + shifts.repeat(sizes)).astype(np.int32)
        return Layout(columns, bounds[layout.starts], 3 * layout.width).without_empty_columns()

    def spread_confidence(self, proteins: Alignment) -> Floats:
        return proteins.require_confidence().repeat(self._fill_lone_codons(proteins.layout)[0])

    def _fill_lone_codons(self, layout: Layout) -> tuple[Indices, Indices]:
        """Each residue's count of bases, and the gaps before them within its codon.

        A column that holds only parts of codons would leave an empty column of bases, whose
        removal would put every row out of frame. One part there takes bases from its neighbour.
        """
        sizes, offsets = self.sizes.astype(np.int64), np.zeros(len(self.sizes), np.int64)
        whole = np.bincount(layout.columns[sizes == 3], minlength=layout.width)
        parts = np.flatnonzero(sizes < 3)
        rows = np.searchsorted(layout.starts, parts, "right") - 1
        for part, row in zip(parts.tolist(), rows.tolist(), strict=True):
            column, missing = layout.columns[part], 3 - self.sizes[part]
            start, end = layout.starts[row : row + 2]
            if part == start and part + 1 < end:
                offsets[part] = missing
            if whole[column] or column == layout.width - 1:
                continue
            for neighbour in (part + 1, part - 1):
                is_in_row = start <= neighbour < end
                if is_in_row and sizes[neighbour] == 3 and whole[layout.columns[neighbour]] > 1:
                    sizes[part], offsets[part], whole[column] = 3, 0, 1
                    sizes[neighbour] -= missing
                    offsets[neighbour] = missing if neighbour > part else 0
                    whole[layout.columns[neighbour]] -= 1
                    break
        return sizes, offsets


def translate(records: Records, code: int | str, runtime: Runtime) -> Translation:
    """A sequence is read from its first base, unless that gives a stop or a part of a codon.

    Then its frames are compared with a sound relative, which finds ragged starts and frameshifts.
    """
    table = genetic_code(code)
    encoded = [np.frombuffer(NUCLEOTIDE.encode(each), np.uint8) for each in records.residues]
    proteins = [_translate(codes, table) for codes in encoded]
    sizes = [b"\3" * len(protein) for protein in proteins]
    doubtful = [k for k, codes in enumerate(encoded) if len(codes) % 3 or b"*" in proteins[k][:-1]]
    sound = {protein for protein in proteins if protein and b"*" not in protein[:-1]}
    relatives = _spread_sample(sound - {proteins[k] for k in doubtful} or sound)
    causes: dict[str, list[int]] = {}
    for index in doubtful:
        codes = encoded[index]
        others = [relative for relative in relatives if relative != proteins[index]]
        stretches = _frames(codes, table, others, runtime)
        proteins[index], sizes[index] = _read_in_frames(codes, table, stretches)
        causes.setdefault(_cause(len(stretches), proteins[index]), []).append(index)
    return Translation(
        Records(records.names, proteins, records.source),
        np.frombuffer(b"".join(sizes), np.uint8),
        tuple(f"{records.describe(*indices)}: {cause}" for cause, indices in causes.items()),
    )


def _spread_sample(proteins: set[bytes]) -> list[bytes]:
    """Chosen by content, so that the order of the records changes nothing."""
    ordered = sorted(proteins, key=lambda protein: (-len(protein), protein))
    return ordered[:: max(1, len(ordered) // _MOST_RELATIVES)][:_MOST_RELATIVES]


def _cause(stretches: int, protein: bytes) -> str:
    if stretches > 1:
        return "looks frameshifted, and was read in more than one frame; every base is kept"
    if b"*" in protein.rstrip(b"X")[:-1]:
        return "has a stop inside; it may be frameshifted, or need another --genetic-code"
    return "is not whole codons, so it has a ragged end or a frameshift; every base is kept"


def _frames(codes: Codes, table: Codes, relatives: Sequence[bytes], runtime: Runtime) -> list[int]:
    """Where each stretch of whole codons starts. The next one, or the end, stops it."""
    scoring = load_scoring("BLOSUM62", 11, 1)

    def best_match(start: int, end: int, relative: bytes) -> tuple[PairwiseAlignment, int]:
        readings = [(_translate(codes[at:end], table), at) for at in range(start, start + 3)]
        matches = [(align_pair(x, relative, scoring, "local", runtime), at) for x, at in readings]
        return max(matches, key=lambda match: match[0].score)

    found = []
    best = max(relatives, key=lambda each: best_match(0, len(codes), each)[0].score, default=b"")
    pending = [(0, len(codes), best, _CONVINCING_ALONE)]
    while pending:
        start, end, relative, least = pending.pop()
        match, at = best_match(start, end, relative)
        if match.score >= least:
            (first, last), (before, after) = match.spans
            found.append(at + 3 * first)
            pending.append((start, found[-1], relative[:before], _CONVINCING_BESIDE))
            pending.append((at + 3 * last, end, relative[after:], _CONVINCING_BESIDE))
    if not found:
        stops = [_translate(codes[frame:], table)[:-1].count(b"*") for frame in range(3)]
        # One stop in whole codons is more likely read through than a sign of another frame.
        return [stops.index(0) if 0 in stops and (stops[0] > 1 or len(codes) % 3) else 0]
    found.sort()
    starts = [found[0] % 3] + [later for earlier, later in pairwise(found) if (later - earlier) % 3]

    def fit(index: int, start: int) -> float:
        protein, _ = _read_in_frames(codes, table, [*starts[:index], start, *starts[index + 1 :]])
        return align_pair(protein, best, scoring, "local", runtime).score

    # A local alignment may run some way past a shift by chance, so each is moved to its best place.
    for index in range(1, len(starts)):
        low, high = starts[index - 1], [*starts, len(codes)][index + 1]
        nearby = range(starts[index] - _FARTHEST_MOVE, starts[index] + _FARTHEST_MOVE + 1, 3)
        starts[index] = max((at for at in nearby if low < at < high), key=partial(fit, index))
    return starts


def _read_in_frames(codes: Codes, table: Codes, starts: list[int]) -> tuple[bytes, bytes]:
    """The protein, and the count of bases of each of its residues."""
    protein, sizes = bytearray(), bytearray()
    for start, end in pairwise([0, *starts, len(codes)]):
        stretch = codes[start:end]
        protein += _translate(stretch, table)
        sizes += b"\3" * (len(stretch) // 3)
        if spare := len(stretch) % 3:
            protein += b"X"
            sizes.append(spare)
    return bytes(protein), bytes(sizes)
