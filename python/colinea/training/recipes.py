"""The settings of a training run, and those behind each shipped model."""

from dataclasses import dataclass, fields, replace
from typing import Annotated

from colinea.data.errors import OptionError
from colinea.data.settings import Count, Positive, Range, Settings, Share

_Amount = Annotated[float, Range(0)]
_Rate = Annotated[float, Range(1e-9)]


@dataclass(frozen=True, kw_only=True)
class Augmentation(Settings):
    """The chance of each change. Flanks and fragments are drawn for each end of each sequence."""

    simulated: Share = 0  # a simulated pair in place of a reference
    closer: Share = 0.5
    second_domain: Share = 0.2
    insertion: Share = 0.15
    flank: Share = 0.25
    fragment: Share = 0.04
    unknown_run: Share = 0.03
    mutation: Share = 0.1  # at most, per residue


# A teacher's pairs are of whole proteins, which have flanks and insertions of their own.
SLIGHT = Augmentation(closer=0.15, second_domain=0, insertion=0.05, flank=0.05, mutation=0.15)
UNCHANGED = Augmentation(**{field.name: 0 for field in fields(Augmentation)})


@dataclass(frozen=True, kw_only=True)
class Recipe(Augmentation):
    window: Positive = 11  # residues that the first layer sees
    channels: Positive = 48
    spacings: tuple[Positive, ...] = (1, 3, 7)  # of the three taps in each later layer
    features: Annotated[int, Range(4, 128)] = 24
    language_model: str = ""
    embedded_layers: tuple[Positive, ...] = (8, 12)

    reward_bits: Annotated[float, Range(0.01, 10)] = 4  # for each core match
    unrelated_bits: float = 1  # taken from a match of a residue known to be unrelated
    steps: Positive = 3000
    pairs_per_step: Positive = 32
    learning_rate: _Rate = 6e-3
    weight_decay: _Amount = 0.1
    dropout: Share = 0.1
    held_out: Share = 0.12  # the share of the groups that are kept for validation
    seed: Count = 0

    # These apply when there is a teacher.
    taught: Share = 0.5  # the share of each step's pairs that it aligned
    imitation: _Amount = 1  # the weight of predicting its embeddings
    lessons_per_step: Positive = 28  # sequences
    lesson_steps: Count = 1500  # of that prediction alone, before the others

    averaged: Share = 0  # the share of the starting weights in the result, which often beats both

    # Applied to the fitted model, as in ContextModel.tempered.
    sharpness: _Rate = 1
    match_bits: float = 0
    gap_bits: float = 0

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.window % 2 == 0:
            raise OptionError("window must be odd")
        if self.channels % 16:
            raise OptionError("channels must be a multiple of 16")
        if self.features % 2:
            raise OptionError("features must be even")


_PROTEIN = Recipe(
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
)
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

# docs/training.md says which make the shipped files.
RECIPES = {
    "protein": _PROTEIN,
    "refined_protein": replace(
        _PROTEIN,
        channels=48,
        steps=3000,
        learning_rate=0.002,
        dropout=0.03,
        taught=0.7,
        averaged=0.7,
        held_out=0,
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
