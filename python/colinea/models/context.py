"""The weights of a trained pair model, and their file. evidence/context.py runs them."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Self

import numpy as np

from colinea.data.alphabets import NUCLEOTIDE, PROTEIN, Alphabet
from colinea.data.arrays import Floats, Indices
from colinea.io.streams import PathLike, open_output

FORMAT_VERSION = 2
# The fields of a file that are not weights. Version 1 lacks the last.
_LABELS = "format", "language_model", "recipe"

# The last columns of an embedding: the match bias, then the automaton's four weights. Before them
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
    """Places flank lengths among knots at powers of two: the knot below each, and how far past."""
    position = np.minimum(np.log2(1 + lengths), count - 1.001)
    return position.astype(np.int64), (position % 1).astype(np.float32)


@dataclass(frozen=True, eq=False)
class ContextModel:
    """A network that embeds each residue from its neighbours. docs/training.md lists the arrays."""

    arrays: Mapping[str, Floats]
    language_model: str = ""  # the name or folder of one whose embeddings are a further input
    recipe: str = ""  # how it was trained, and from which weights
    name: str = ""  # of a shipped model

    def __reduce__(self) -> tuple[object, ...]:
        """Results carry their model between processes, so a shipped one travels as its name."""
        if self.name:
            return shipped_model, (self.name,)
        return ContextModel, (self.arrays, self.language_model, self.recipe)

    @classmethod
    def read(cls, path: PathLike) -> Self:
        """Reads a file, and trusts it to hold a sound model."""
        with Path(path).open("rb") as file:
            record = np.lib.format.read_array(file)
        if (version := int(record["format"])) not in (1, FORMAT_VERSION):
            raise ValueError(f"it has format {version}; this release reads up to {FORMAT_VERSION}")
        names = [name for name in record.dtype.names or () if name not in _LABELS]
        arrays = {name: record[name].astype(np.float32) for name in names}
        recipe = str(record["recipe"]) if version > 1 else ""
        return cls(arrays, str(record["language_model"]), recipe)

    def save(self, path: PathLike) -> None:
        """Writes one record, which loads several milliseconds sooner than an archive."""
        labels = np.array(FORMAT_VERSION), np.array(self.language_model), np.array(self.recipe)
        fields = dict(zip(_LABELS, labels, strict=True))
        fields |= {name: array.astype(np.float16) for name, array in self.arrays.items()}
        layout = [(name, array.dtype, array.shape) for name, array in fields.items()]
        with open_output(path) as stream:
            np.lib.format.write_array(stream, np.array(tuple(fields.values()), layout))

    @property
    def alphabet(self) -> Alphabet:
        """The alphabet that it was trained on."""
        return _ALPHABETS[self.arrays["window"].shape[1] - 1]

    def tempered(self, sharpness: float, match_bits: float, gap_bits: float = 0) -> Self:
        """Scales every weight's bits, and then adds to those of each match and each gap."""
        names = "gains", "offsets", "flanks", "extend"
        changed = {name: self.arrays[name] * np.float32(sharpness) for name in names}
        changed["offsets"][0] += match_bits / 2
        changed["offsets"][1:3] += gap_bits
        return replace(self, arrays={**self.arrays, **changed}, name="")


@cache
def shipped_model(name: str) -> ContextModel:
    """Reads a model that comes with Colinea."""
    return replace(ContextModel.read(Path(__file__).parent / "weights" / f"{name}.npy"), name=name)
