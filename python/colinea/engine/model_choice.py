"""Which models may score a family's pairs, by how identical the two sequences are."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from colinea.data.alphabets import PROTEIN, Alphabet
from colinea.data.arrays import Doubles, Indices, evenly_spaced
from colinea.data.family import Family
from colinea.data.runtime import Runtime
from colinea.data.tracks import BACKBONE, PAIRING
from colinea.engine.pair_choice import divergence_table
from colinea.engine.parameters import Evolution, ModelChoice
from colinea.evidence.base import Evidence, Source, Structure
from colinea.evidence.context import load_context, shipped_context
from colinea.evidence.predictor import context_log_odds
from colinea.evidence.substitution import Substitution
from colinea.models.automaton import GapScales
from colinea.stages.posteriors import all_pairs


class Level(NamedTuple):
    least_identity: float  # of the pairs that it scores
    evidence: Evidence
    tile_side: int  # residues


@dataclass(frozen=True, eq=False)
class PairModels:
    """A model for each range of identity, the closest first."""

    levels: tuple[Level, ...]
    # For diverged stretches in close pairs, such as duplicated exons.
    holes: Evidence | None = None

    @classmethod
    def of(cls, evidence: Evidence) -> "PairModels":
        """One model for every pair."""
        return cls((Level(0, evidence, ModelChoice.largest_tile),))

    @property
    def names(self) -> list[str]:
        """The names of the levels' evidence."""
        return list(dict.fromkeys(" + ".join(level.evidence.names) for level in self.levels))

    @property
    def structure(self) -> Structure | None:
        """What is known of the distant pairs' structures, if anything."""
        return self.levels[-1].evidence.structure

    def level_of(self, identities: Doubles) -> Indices:
        """The number of the level that scores each pair."""
        limits = [-level.least_identity for level in self.levels[:-1]]
        return np.searchsorted(limits, -identities)


def is_distant(identity: float, alphabet: Alphabet) -> bool:
    """Whether a pair is so far apart that more than its letters should score it."""
    return identity < ModelChoice.context_below[alphabet]


def _substitution(alphabet: Alphabet, distance: float) -> Substitution:
    indels = max(distance, Evolution.least_indel_distance) * Evolution.indel_rate[alphabet]
    short, long = indels * (1 - Evolution.long_share), indels * Evolution.long_share
    lengths, flanks = Evolution.indel_lengths, Evolution.flank_bits
    return Substitution(
        alphabet, distance, (short, long), lengths, Evolution.transition_bias, flanks
    )


def models_around(
    distant: Source | None, alphabet: Alphabet, gap_scales: GapScales, with_kmers: bool = False
) -> PairModels:
    """Letters alone score the closer pairs, and this source the rest, unless it is None."""

    def level(identity: float, source: Source, side: int) -> Level:
        return Level(identity, Evidence((source,), gap_scales, ModelChoice.jump), side)

    levels = [
        level(identity, _substitution(alphabet, distance), side)
        for identity, distance, side in ModelChoice.levels[alphabet]
        if distant is None or not is_distant(identity, alphabet)
    ]
    if distant:
        side = ModelChoice.context_tile[alphabet]
        if with_kmers:
            evidence = Evidence((distant,), gap_scales, ModelChoice.jump, ModelChoice.kmer_odds)
            levels.append(Level(ModelChoice.kmers_from, evidence, side))
        levels.append(level(0, distant, side))
    _, farthest, side = ModelChoice.levels[alphabet][-1]
    holes = level(0, _substitution(alphabet, farthest), side).evidence
    return PairModels(tuple(levels), holes)


def choose_models(
    family: Family, runtime: Runtime, model: str = "", gap_scales: GapScales = GapScales()
) -> PairModels:
    """The model in this file, or else the shipped ones that suit the family."""
    alphabet = family.alphabet
    if model:
        source = load_context(model, alphabet)
        models = PairModels.of(Evidence((source,), gap_scales, ModelChoice.jump))
        return with_structure(models, family, runtime)
    context = None
    if context_log_odds(family, runtime) >= ModelChoice.least_context_odds[alphabet]:
        context = shipped_context("protein" if alphabet is PROTEIN else "nucleotide")
    with_kmers = alphabet is PROTEIN and len(family) <= ModelChoice.most_with_kmers
    models = models_around(context, alphabet, gap_scales, with_kmers)
    if alphabet is not PROTEIN:
        models = _with_translation(models, family, runtime)
    return with_structure(models, family, runtime)


def with_structure(models: PairModels, family: Family, runtime: Runtime) -> PairModels:
    """If the family has backbones or base pairs, they also score its distant pairs."""
    structure: Structure
    if BACKBONE in family.tracks:
        from colinea.evidence.shape import Shape

        structure = Shape()
    elif PAIRING in family.tracks:
        from colinea.evidence.pairing import Pairing

        sample = family.take(evenly_spaced(len(family), ModelChoice.sampled))
        divergences = divergence_table(sample, runtime)[*all_pairs(len(sample)).T]
        identities = guess_identities(divergences, family.alphabet)
        structure = Pairing.at_identity(float(identities.mean()))
    else:
        return models
    levels = (
        level._replace(evidence=replace(level.evidence, structure=structure))
        if is_distant(level.least_identity, family.alphabet)
        else level
        for level in models.levels
    )
    return replace(models, levels=tuple(levels))


def _with_translation(models: PairModels, family: Family, runtime: Runtime) -> PairModels:
    """If the family codes, each level also gets a model of proteins that are as far apart."""
    from colinea.evidence.frame_parameters import Frames
    from colinea.evidence.frames import gene_finder

    if (finder := gene_finder(family, runtime)) is None:
        return models
    from colinea.evidence.coding import Coding

    levels = []
    for level in models.levels:
        (bases,) = level.evidence.sources
        protein: Source = shipped_context("protein")
        is_close = not is_distant(level.least_identity, family.alphabet)
        if is_close and isinstance(bases, Substitution):
            protein = _substitution(PROTEIN, round(bases.distance * Frames.protein_distance, 2))
        evidence = replace(level.evidence, sources=(Coding(bases, protein, finder),))
        levels.append(level._replace(evidence=evidence))
    return replace(models, levels=tuple(levels))


def guess_identities(divergences: Doubles, alphabet: Alphabet) -> Doubles:
    """Estimates the identity of pairs that are not aligned. Long gaps make it too low."""
    identities: Doubles = np.interp(divergences, *ModelChoice.identity_by_divergence[alphabet])
    return identities
