"""Evidence from the protein that DNA spells, where it does, beside that of the bases."""

from dataclasses import dataclass

import numpy as np

from colinea.data.alphabets import NUCLEOTIDE, PROTEIN
from colinea.data.arrays import Floats, Indices
from colinea.data.caching import cached_property
from colinea.data.family import Family
from colinea.data.runtime import Runtime
from colinea.evidence.base import Source, Terms
from colinea.evidence.frame_parameters import Frames
from colinea.evidence.frames import GeneFinder, centred_codons
from colinea.evidence.genetic_codes import codon_letters
from colinea.models.automaton import OPEN_LONG, OPEN_SHORT


@dataclass(frozen=True, eq=False)
class Coding:
    """A source of evidence. The middle base of each codon stands for its amino acid."""

    bases: Source
    protein: Source
    finder: GeneFinder

    @property
    def name(self) -> str:
        """What `--details` calls it."""
        return f"{self.bases.name} + {self.protein.name} in genetic code {self.finder.code}"

    @cached_property
    def _base_features(self) -> int:
        return self.bases.embed(Family.of_text(NUCLEOTIDE, ["A"]), Runtime()).size

    def embed(self, family: Family, runtime: Runtime) -> Floats:
        """Joins each base's frames, its own embedding, and its amino acid's times its frame."""
        frames = self.finder.frames(family, runtime)
        middles, strands, starts = _genes(frames, family.starts)
        amino_acids = np.frombuffer(PROTEIN.encode(codon_letters(self.finder.code)), np.uint8)
        proteins = Family(PROTEIN, amino_acids[centred_codons(family)[middles, strands]], starts)
        residues = self.protein.embed(proteins, runtime) * frames[middles, strands][:, None]
        spelled = np.zeros((len(frames), residues.shape[1]), np.float32)
        for strand in range(2):
            spelled[middles[strands == strand]] += residues[strands == strand]
        return np.hstack([frames, self.bases.embed(family, runtime), spelled])

    def terms(self, embeddings: Floats, starts: Indices, sharpness: Floats | float) -> Terms:
        """Blends the two sources by how surely each base codes, and favours keeping the phase."""
        frames, own, spelled = np.split(embeddings, [2, 2 + self._base_features], axis=1)
        before, after = _neighbours(frames, starts)
        read = frames.sum(axis=1, keepdims=True)
        coding = np.minimum(read + (before + after).sum(axis=1, keepdims=True), 1)
        bases = self.bases.terms(own, starts, sharpness)
        protein = self.protein.terms(spelled / read.clip(Frames.least_read), starts, sharpness)
        # A match's score is a product, so each side takes the root of its share.
        base_share = np.sqrt(1 - (1 - Frames.base_share) * coding)
        protein_share = np.sqrt(read * (read >= Frames.least_read))

        # A phase is a direction in a plane, as long as it is sure. Equal ones score 0.
        cosines, sines = frames - (before + after) / 2, (before - after) * np.float32(0.75**0.5)
        phases = np.hstack([cosines, sines, np.sqrt(cosines**2 + sines**2)])
        costs = np.array([1, 1, 1, 1, -1, -1], np.float32) * (Frames.phase_bits / 1.5)
        # A gene scores about 0 against other DNA, which would else beat a distant relative.
        kinds = np.hstack([coding, 1 - coding])
        by_kind = Frames.kind_bits * np.hstack([2 * coding - 1, -coding])
        x = np.hstack([bases.x * base_share, protein.x * protein_share, phases, kinds])
        y = np.hstack([bases.y * base_share, protein.y * protein_share, phases * costs, by_kind])

        # A codon ends one base after its middle, on either strand. A gap of one codon is extended
        # twice, by a third of an amino acid each time.
        ends, opens = before.sum(axis=1, keepdims=True), [OPEN_SHORT, OPEN_LONG]
        between = _neighbours(protein.weights[:, opens], starts)[0] - 2 / 3 * protein.extend
        weights = bases.weights.copy()
        weights[:, opens] += ends * (between - weights[:, opens])
        weights[:, opens] -= (coding - ends) * Frames.split_codon_bits
        share = np.float32(coding.mean(dtype=np.float64))
        extend = bases.extend + share * (protein.extend / 3 - bases.extend)
        return Terms(x, y, weights, extend.astype(np.float32))


def _neighbours(values: Floats, starts: Indices) -> tuple[Floats, Floats]:
    """The values of the base before each one, and after it; 0 past a sequence's end."""
    before, after = np.roll(values, 1, axis=0), np.roll(values, -1, axis=0)
    before[starts[:-1] % len(values)] = after[starts[1:] - 1] = 0
    return before, after


def _genes(frames: Floats, starts: Indices) -> tuple[Indices, Indices, Indices]:
    """The middle base and strand of each likely codon, run by run; and where each run starts."""
    middles, strands = np.nonzero(frames >= Frames.least_read)
    along = np.where(strands, -middles, middles)
    order = np.lexsort((along, middles % 3, strands))
    middles, strands, along = middles[order], strands[order], along[order]
    rows = np.searchsorted(starts, middles, "right")
    is_first = (np.diff(along, prepend=along[:1]) != 3) | (np.diff(rows, prepend=0) != 0)
    return middles, strands, np.append(np.flatnonzero(is_first), len(middles))
