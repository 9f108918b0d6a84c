"""A trained pair model, in which a residue's scores and gap costs depend on its neighbourhood.

A small convolutional network describes each residue, and the descriptions give the automaton its
numbers. They can be averaged over a column first, so the same model aligns profiles.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Self

import numpy as np

from colinea import _core
from colinea.data.alphabets import NUCLEOTIDE, PROTEIN, Alphabet
from colinea.data.arrays import Floats, Indices
from colinea.data.errors import InputError
from colinea.data.family import Family
from colinea.data.runtime import Runtime
from colinea.io.streams import PathLike, open_output
from colinea.models.automaton import Automaton, Features, flank_lengths

if TYPE_CHECKING:
    from colinea.models.language import LanguageModel

FORMAT_VERSION = 1
_LABELS = "format", "language_model"  # the fields of a file that are not weights

# The last columns of a description: the match bias, then the automaton's four weights. Before them
# is the vector whose products score a match. All are in bits.
EXTRAS = 5

_ALPHABETS = {len(alphabet.definite): alphabet for alphabet in (PROTEIN, NUCLEOTIDE)}


@cache
def letter_inputs(alphabet: Alphabet) -> Floats:
    """The network's input for each code. "Any letter" has a channel of its own."""
    inputs = np.pad(alphabet.meanings, ((0, 0), (0, 1))).astype(np.float32)
    inputs[-1] = np.eye(inputs.shape[1])[-1]
    return inputs


def flank_knots(lengths: Indices, count: int) -> tuple[Indices, Floats]:
    """Flank weights are piecewise linear in log2(1 + length). Gives each knot and how far past."""
    position = np.minimum(np.log2(1 + lengths), count - 1.001)
    return position.astype(np.int64), (position % 1).astype(np.float32)


@dataclass(frozen=True, eq=False)
class ContextModel:
    """docs/training.md lists the arrays."""

    arrays: Mapping[str, Floats]
    language_model: str = ""  # the name or folder of one whose embeddings are a further input

    @classmethod
    def read(cls, path: PathLike) -> Self:
        """Trusts the file to hold a sound model. `load_model` does not."""
        with Path(path).open("rb") as file:
            record = np.lib.format.read_array(file)
        if (version := int(record["format"])) != FORMAT_VERSION:
            raise ValueError(f"it has format {version}; this release reads {FORMAT_VERSION}")
        names = [name for name in record.dtype.names or () if name not in _LABELS]
        arrays = {name: record[name].astype(np.float32) for name in names}
        return cls(arrays, str(record["language_model"]))

    def save(self, path: PathLike) -> None:
        """As one record, which loads several milliseconds sooner than an archive."""
        labels = np.array(FORMAT_VERSION), np.array(self.language_model)
        fields = dict(zip(_LABELS, labels, strict=True))
        fields |= {name: array.astype(np.float16) for name, array in self.arrays.items()}
        layout = [(name, array.dtype, array.shape) for name, array in fields.items()]
        with open_output(path) as stream:
            np.lib.format.write_array(stream, np.array(tuple(fields.values()), layout))

    @property
    def alphabet(self) -> Alphabet:
        return _ALPHABETS[self.arrays["window"].shape[1] - 1]

    def embedder(self) -> "LanguageModel":
        """Loads the language model, or finds it already loaded."""
        from colinea.models.language import language_model

        layers = tuple(map(int, self.arrays["embedded_layers"]))
        embedder = language_model(self.language_model, layers)
        if embedder.width != len(self.arrays["projection"]):
            raise InputError(
                f"{self.language_model}: is not the model that the head was trained on"
            )
        return embedder

    def describe(self, family: Family, runtime: Runtime) -> Floats:
        """A row for each residue."""
        arrays = self.arrays

        def add(weights: Floats, spacing: float, source: Floats, sums: Floats) -> None:
            _core.convolve(runtime.native, weights, int(spacing), source, family.starts, sums)

        letters = letter_inputs(family.alphabet)[family.codes]
        hidden = np.tile(arrays["window_bias"], (len(letters), 1))
        if self.language_model:
            hidden += self.embedder().project(family, arrays["projection"], runtime)
        add(arrays["window"], 1, letters, hidden)
        for weights, spacing in zip(arrays["layers"], arrays["spacings"], strict=True):
            add(weights, spacing, hidden, hidden)
        output = np.zeros((len(letters), arrays["output"].shape[-1]), np.float32)
        add(arrays["own_letter"], 1, letters, output)
        add(arrays["output"], 1, hidden, output)
        return output[:, : len(arrays["gains"])]

    def automaton_of(self, descriptions: Floats, starts: Indices) -> Automaton:
        """For descriptions of residues, or their means over columns."""
        gained = descriptions * self.arrays["gains"]
        extras = gained[:, -EXTRAS:] + self.arrays["offsets"]
        for end, lengths in enumerate(flank_lengths(starts)):
            flanks = self.arrays["flanks"][end]
            knots, past = flank_knots(np.arange(lengths.max() + 1), len(flanks))
            extras[:, end - 2] += (flanks[knots] * (1 - past) + flanks[knots + 1] * past)[lengths]

        # Two more features add both residues' biases to the product.
        x, y = np.ones((2, len(extras), descriptions.shape[1] - EXTRAS + 2), np.float32)
        x[:, :-2], y[:, :-2] = descriptions[:, :-EXTRAS], gained[:, :-EXTRAS]
        x[:, -2] = y[:, -1] = extras[:, 0]
        # Rounding from double precision hides the last bit, in which CPUs' exponentials differ.
        weights = np.exp2(extras[:, 1:], dtype=np.float64).astype(np.float32, order="C")
        short, long = (2**bits for bits in self.arrays["extend"].tolist())
        return Automaton(Features.of_bits(x, y), weights, (short, long), local=True)

    def automaton(self, family: Family, runtime: Runtime | None = None) -> Automaton:
        return self.automaton_of(self.describe(family, runtime or Runtime()), family.starts)

    def tempered(self, sharpness: float, match_bits: float, gap_bits: float = 0) -> Self:
        """Scales every weight's bits, and then adds to those of each match and each gap."""
        names = "gains", "offsets", "flanks", "extend"
        changed = {name: self.arrays[name] * np.float32(sharpness) for name in names}
        changed["offsets"][0] += match_bits / 2
        changed["offsets"][1:3] += gap_bits
        return replace(self, arrays={**self.arrays, **changed})


def load_model(path: PathLike, alphabet: Alphabet) -> ContextModel:
    """A user's file, checked by a trial run."""
    try:
        model = ContextModel.read(path)
        if not all(np.isfinite(array).all() for array in model.arrays.values()):
            raise ValueError("it has weights that are not numbers")
        probe = Family.of_codes(model.alphabet, [b"\0", b"\1"])
        ContextModel(model.arrays).automaton(probe)
    except (LookupError, ValueError, TypeError) as error:
        raise InputError(f"{path}: is not a usable Colinea model: {error}") from error
    if model.alphabet is not alphabet:
        kind = "proteins" if model.alphabet is PROTEIN else "DNA and RNA"
        raise InputError(f"{path}: is a model for {kind}, which these sequences are not")
    return model


@cache
def shipped_model(name: str) -> ContextModel:
    return ContextModel.read(Path(__file__).parent / "weights" / f"{name}.npy")
