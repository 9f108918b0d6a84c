"""The seam between what is known of residues and the kernel that aligns them.

A source gives each residue a vector and its gap weights. The sources' vectors are joined, so their
scores add, and the kernel knows nothing of where they came from.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar, NamedTuple, Protocol

import numpy as np

from colinea.data.arrays import Floats, Indices
from colinea.data.family import Family
from colinea.data.layout import Layout
from colinea.data.runtime import Runtime
from colinea.models.automaton import OPEN_LONG, OPEN_SHORT, Automaton, Features, GapScales

if TYPE_CHECKING:
    from colinea.evidence.contacts import Contacts


class Terms(NamedTuple):
    """One source's part of a path's score, in bits. Arrays have a row for each residue."""

    # A match scores the dot product of one residue's x and the other's y. For proteins they end in
    # (bias, 1) and (1, bias), which adds both residues' biases.
    x: Floats
    y: Floats
    weights: Floats  # the columns of Automaton.weights
    extend: Floats  # of each class of gap


class Source(Protocol):
    @property
    def name(self) -> str:
        """What `--details` calls it."""

    def embed(self, family: Family, runtime: Runtime) -> Floats:
        """Embeds each residue, from the family's codes and tracks. Embeddings may be averaged."""

    def terms(self, embeddings: Floats, starts: Indices, sharpness: Floats | float) -> Terms:
        """Turns embeddings into scores. `sharpness` scales each one's part in a match."""


class Structure(Source, Protocol):
    """A source that reads a track, and also knows which residues touch."""

    rounds: ClassVar[int]  # of aligning again by the contacts
    # Whether contacts are matched by the last round's posteriors, or by its alignment.
    follows_posteriors: ClassVar[bool]

    def contacts(self, family: Family, layout: Layout) -> "Contacts":
        """The contacts within each sequence. They may depend on how the family is aligned."""


@dataclass(frozen=True)
class Evidence:
    """Several sources as one pair model. It pickles if they do."""

    sources: tuple[Source, ...]
    gap_scales: GapScales = GapScales()
    # Both as in an Automaton.
    jump: float = 0
    kmer_odds: float = 1
    structure: Structure | None = None  # a cluster has one member's, and not the mean of all

    @property
    def names(self) -> list[str]:
        """The name of each source."""
        return [source.name for source in (*self.sources, self.structure) if source]

    def embed(self, family: Family, runtime: Runtime) -> list[Floats]:
        """Each source's embeddings."""
        return [source.embed(family, runtime) for source in self.sources]

    def automaton_of(
        self,
        embeddings: Sequence[Floats],
        family: Family,
        runtime: Runtime,
        sharpness: Floats | float = 1,
        biases: Floats | float = 0,
    ) -> Automaton:
        """The automaton for embeddings of the family's residues, or for means that stand for them.

        `biases` are bits that each amino acid adds to its matches.
        """
        parts = [
            source.terms(each, family.starts, sharpness)
            for source, each in zip(self.sources, embeddings, strict=True)
        ]
        if self.structure:
            known = self.structure.embed(family, runtime)
            parts.insert(0, self.structure.terms(known, family.starts, 1))
        xs, ys, weights, extends = zip(*parts, strict=True)
        bits = np.sum(weights, axis=0)
        bits[:, [OPEN_SHORT, OPEN_LONG]] *= self.gap_scales.open
        # Rounding from double precision hides the last bit, in which CPUs' exponentials differ.
        factors = np.exp2(bits, dtype=np.float64).astype(np.float32, order="C")
        short, long = (
            2 ** (each * self.gap_scales.extend) for each in np.sum(extends, axis=0).tolist()
        )
        # The kernel takes features two by two.
        padding = np.zeros((len(bits), sum(each.shape[1] for each in xs) % 2), np.float32)
        x, y = np.hstack([padding, *xs]), np.hstack([padding, *ys])
        x[:, -2] += biases
        y[:, -1] += biases
        features = Features.of_bits(x, y)
        return Automaton(features, factors, (short, long), True, self.jump, self.kmer_odds)

    def automaton(self, family: Family, runtime: Runtime | None = None) -> Automaton:
        """The automaton for the family's residues."""
        runtime = runtime or Runtime()
        return self.automaton_of(self.embed(family, runtime), family, runtime)
