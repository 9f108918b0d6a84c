"""Evidence from the base pairs of RNA, which outlast its letters."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from colinea.data.arrays import Doubles, Floats, Indices
from colinea.data.family import Family
from colinea.data.layout import Layout
from colinea.data.runtime import Runtime
from colinea.data.tracks import PAIRING, count_known, is_known
from colinea.evidence.base import Terms
from colinea.evidence.contacts import Contacts
from colinea.evidence.structure_parameters import BasePairs


@dataclass(frozen=True)
class Pairing:
    """A source of evidence."""

    strength: float  # multiplies all its scores

    name: ClassVar[str] = "base pairs"
    rounds: ClassVar[int] = BasePairs.rounds
    # A base has one partner, so one alignment would only confirm itself.
    follows_posteriors: ClassVar[bool] = True

    @classmethod
    def at_identity(cls, identity: float) -> "Pairing":
        """The source for a family of this mean identity. In a close one, folding errs more."""
        strength = 1 + BasePairs.per_identity * (BasePairs.usual_identity - identity)
        return cls(round(float(np.clip(strength, *BasePairs.strengths)), 2))

    def embed(self, family: Family, runtime: Runtime) -> Floats:
        """How much likelier than usual each base opens a pair, closes one or neither; and then 1.

        A base that was not folded has zeros.
        """
        offsets, probabilities = family.tracks[PAIRING].transpose(2, 0, 1)
        opens, closes = ((probabilities * side).sum(axis=1) for side in (offsets > 0, offsets < 0))
        states = np.column_stack([opens, closes, 1 - opens - closes, np.ones(len(opens))])
        centred = (states - (*BasePairs.usual, 0)) * is_known(family.tracks[PAIRING])[:, None]
        return centred.astype(np.float32)

    def terms(self, embeddings: Floats, starts: Indices, sharpness: Floats | float) -> Terms:
        """Scores two bases by how alike their states are."""
        bits = np.array([BasePairs.state_bits] * 3 + [BasePairs.match_bits], np.float32)
        no_gaps = np.zeros((len(embeddings), 4), np.float32), np.zeros(2, np.float32)
        return Terms(embeddings, embeddings * bits * self.strength, *no_gaps)

    def contacts(self, family: Family, layout: Layout) -> Contacts:
        """Each base's likely partners. One ahead fits only one ahead."""
        bases, partners, probabilities = supported_pairs(family, layout)
        weights = np.sqrt(probabilities * BasePairs.pair_bits * self.strength)
        return Contacts(bases, partners, weights, (partners > bases).astype(np.float64))


def supported_pairs(family: Family, layout: Layout) -> tuple[Indices, Indices, Doubles]:
    """Each base's partners and their probabilities, reweighted by the other rows' as aligned."""
    track = family.tracks[PAIRING]
    bases, ranks = np.nonzero(track[:, :, 0])
    offsets, own = track[bases, ranks].astype(np.float64).T
    partners = bases + offsets.astype(np.int64)
    # A stretch of a sequence may have lost a partner.
    rows = np.searchsorted(family.starts, bases, "right")
    is_within = (partners >= family.starts[rows - 1]) & (partners < family.starts[rows])
    bases, partners, own = bases[is_within], partners[is_within], own[is_within]

    cells = (layout.columns[bases].astype(np.int64) << 32) + layout.columns[partners]
    numbers = np.unique(cells, return_inverse=True)[1]
    other_rows = max(np.count_nonzero(count_known(track, family.starts)) - 1, 1)
    odds = own * ((np.bincount(numbers, own)[numbers] - own) / other_rows + BasePairs.unsupported)
    unpaired = (1 - np.bincount(bases, own, len(track))).clip(0) * BasePairs.unsupported
    totals = np.bincount(bases, odds, len(track)) + unpaired
    probabilities = odds / np.maximum(totals[bases], totals[partners])
    is_likely = probabilities > BasePairs.least_probability
    return bases[is_likely], partners[is_likely], probabilities[is_likely]
