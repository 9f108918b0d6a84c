"""The settings of a training run, and those behind each shipped model."""

from dataclasses import dataclass, fields, replace

from colinea.data.errors import OptionError


@dataclass(frozen=True, kw_only=True)
class Augmentation:
    """The chance of each change. Flanks and fragments are drawn for each end of each sequence."""

    simulated: float = 0  # a simulated pair in place of a reference
    closer: float = 0.5
    second_domain: float = 0.2
    insertion: float = 0.15
    flank: float = 0.25
    fragment: float = 0.04
    unknown_run: float = 0.03
    mutation: float = 0.1  # at most, per residue


# A teacher's pairs are of whole proteins, which have flanks and insertions of their own.
SLIGHT = Augmentation(closer=0.15, second_domain=0, insertion=0.05, flank=0.05, mutation=0.15)
UNCHANGED = Augmentation(**{field.name: 0 for field in fields(Augmentation)})


@dataclass(frozen=True, kw_only=True)
class Recipe(Augmentation):
    window: int = 11  # residues that the first layer sees
    channels: int = 48
    spacings: tuple[int, ...] = (1, 3, 7)  # of the three taps in each later layer
    features: int = 24
    language_model: str = ""
    embedded_layers: tuple[int, ...] = (8, 12)

    reward_bits: float = 4  # for each core match
    unrelated_bits: float = 1  # taken from a match of a residue known to be unrelated
    steps: int = 3000
    pairs_per_step: int = 32
    learning_rate: float = 6e-3
    weight_decay: float = 0.1
    dropout: float = 0.1
    held_out: float = 0.12  # the share of the groups that are kept for validation
    seed: int = 0

    # These apply when there is a teacher.
    taught: float = 0.5  # the share of each step's pairs that it aligned
    imitation: float = 1  # the weight of predicting its descriptions
    lessons_per_step: int = 28  # sequences
    lesson_steps: int = 1500  # of that prediction alone, before the others

    # Applied to the fitted model, as in ContextModel.tempered.
    sharpness: float = 1
    match_bits: float = 0
    gap_bits: float = 0

    def __post_init__(self) -> None:
        chances = [getattr(self, field.name) for field in fields(Augmentation)]
        counts: tuple[int, ...] = self.steps, self.pairs_per_step, self.lessons_per_step
        counts += *self.spacings, *self.embedded_layers
        amounts = self.weight_decay, self.imitation, self.lesson_steps, self.seed
        rules = {
            "window must be odd": self.window > 0 and self.window % 2 == 1,
            "channels must be a multiple of 16": self.channels > 0 and self.channels % 16 == 0,
            "features must be even, from 4 to 128": self.features in range(4, 129, 2),
            "counts, spacings and layers must be at least 1": min(counts) >= 1,
            "chances, dropout, taught and held_out must be from 0 to 1": all(
                0 <= p <= 1 for p in (*chances, self.dropout, self.held_out, self.taught)
            ),
            "reward_bits must be above 0 and at most 10": 0 < self.reward_bits <= 10,
            "learning_rate and sharpness must be positive": min(self.learning_rate, self.sharpness)
            > 0,
            "weight_decay, imitation, lesson_steps and seed must not be negative": min(amounts)
            >= 0,
        }
        for rule, holds in rules.items():
            if not holds:
                raise OptionError(rule)


_NUCLEOTIDE = Recipe(
    closer=0.15, second_domain=0.05, insertion=0.05, flank=0.08, channels=16, learning_rate=0.01
)
_CLOSE = replace(
    _NUCLEOTIDE,
    closer=1,
    insertion=0.08,
    flank=0.1,
    mutation=0,
    window=3,
    spacings=(),
    steps=900,
    dropout=0,
)
_HEAD = Recipe(
    closer=0.2,
    flank=0.17,
    mutation=0,
    window=3,
    channels=128,
    spacings=(1, 2),
    features=64,
    language_model="facebook/esm2_t30_150M_UR50D",
    embedded_layers=(18, 24, 30),
    steps=700,
    learning_rate=0.002,
    dropout=0.25,
    imitation=0,
    sharpness=0.9,
    match_bits=-0.15,
    gap_bits=0.5,
)

# By the name of the weight file that each makes.
RECIPES = {
    "protein": Recipe(
        closer=0.4,
        mutation=0.5,
        window=5,
        channels=32,
        spacings=(1, 2, 4, 8),
        steps=4000,
        pairs_per_step=24,
        sharpness=0.95,
        match_bits=-0.135,
        gap_bits=0.75,
    ),
    "deep": replace(
        _HEAD,
        channels=256,
        spacings=(1, 2, 4),
        language_model="facebook/esm2_t12_35M_UR50D",
        embedded_layers=(6, 9, 12),
        steps=2000,
        dropout=0.1,
        taught=0.75,
        sharpness=0.88,
        match_bits=-0.25,
        gap_bits=0.7,
    ),
    "deep_large": _HEAD,
    "nucleotide": replace(
        _NUCLEOTIDE,
        simulated=0.15,
        window=7,
        spacings=(1, 3),
        features=10,
        steps=1600,
        sharpness=0.85,
    ),
    "close_protein": replace(_CLOSE, simulated=0.4, features=24, learning_rate=0.03),
    "close_nucleotide": replace(_CLOSE, simulated=0.8, features=8, learning_rate=0.02),
}
