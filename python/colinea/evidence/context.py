"""Evidence from a residue's neighbours in its sequence, by a small convolutional network."""

from dataclasses import dataclass

import numpy as np

from colinea import _core
from colinea.data.alphabets import PROTEIN, Alphabet
from colinea.data.arrays import Floats, Indices
from colinea.data.errors import InputError
from colinea.data.family import Family
from colinea.data.runtime import Runtime
from colinea.data.stretches import stretch_blocks
from colinea.evidence.base import Evidence, Terms
from colinea.io.streams import PathLike
from colinea.models.automaton import flank_lengths
from colinea.models.context import EXTRAS, ContextModel, flank_knots, letter_inputs, shipped_model
from colinea.runtime.threads import for_each

_BLOCK = 2048  # residues, whose layers stay in cache


@dataclass(frozen=True, eq=False)
class Context:
    """A source of evidence."""

    model: ContextModel
    name: str = ""

    def embed(self, family: Family, runtime: Runtime, prior: Floats | None = None) -> Floats:
        """Embeds each residue from its neighbourhood. `prior` is added to the first layer."""
        embeddings = np.empty((len(family.codes), len(self.model.arrays["gains"])), np.float32)
        alone = runtime.on_one_thread

        def embed_block(rows: tuple[int, int]) -> None:
            starts = family.starts[rows[0] : rows[1] + 1]
            own = slice(starts[0], starts[-1])
            block = Family(family.alphabet, family.codes[own], starts - starts[0])
            embeddings[own] = self._run(block, alone, None if prior is None else prior[own])

        for_each(embed_block, list(stretch_blocks(family.starts, _BLOCK)), runtime.threads)
        return embeddings

    def _run(self, family: Family, runtime: Runtime, prior: Floats | None) -> Floats:
        arrays = self.model.arrays

        def add(weights: Floats, spacing: float, source: Floats, sums: Floats) -> None:
            _core.convolve(runtime.native, weights, int(spacing), source, family.starts, sums)

        letters = letter_inputs(family.alphabet).take(family.codes, axis=0)
        hidden = np.tile(arrays["window_bias"], (len(letters), 1))
        if prior is not None:
            hidden += prior
        add(arrays["window"], 1, letters, hidden)
        for weights, spacing in zip(arrays["layers"], arrays["spacings"], strict=True):
            add(weights, spacing, hidden, hidden)
        output = np.zeros((len(letters), arrays["output"].shape[-1]), np.float32)
        add(arrays["own_letter"], 1, letters, output)
        add(arrays["output"], 1, hidden, output)
        output[family.codes == len(family.alphabet.letters) - 1] = 0  # N and X say nothing
        return output[:, : len(arrays["gains"])]

    def terms(self, embeddings: Floats, starts: Indices, sharpness: Floats | float) -> Terms:
        """Scales embeddings into bits, and adds the cost of the flank on each side of a residue."""
        arrays = self.model.arrays
        extras = embeddings[:, -EXTRAS:] * arrays["gains"][-EXTRAS:] + arrays["offsets"]
        for end, lengths in enumerate(flank_lengths(starts)):
            flanks = arrays["flanks"][end]
            knots, past = flank_knots(np.arange(lengths.max() + 1), len(flanks))
            extras[:, end - 2] += (flanks[knots] * (1 - past) + flanks[knots + 1] * past)[lengths]

        # Two more features add both residues' biases to the product.
        x, y = np.ones((2, len(extras), embeddings.shape[1] - EXTRAS + 2), np.float32)
        x[:, :-2] = embeddings[:, :-EXTRAS] * sharpness
        y[:, :-2] = x[:, :-2] * arrays["gains"][:-EXTRAS]
        x[:, -2] = y[:, -1] = extras[:, 0]
        return Terms(x, y, extras[:, 1:], arrays["extend"])


def shipped_context(name: str) -> Context:
    """The source of a model that comes with Colinea."""
    return Context(shipped_model(name), name)


def load_model(path: PathLike, alphabet: Alphabet) -> ContextModel:
    """Reads a user's model, and checks it by a trial run."""
    try:
        model = ContextModel.read(path)
        if not all(np.isfinite(array).all() for array in model.arrays.values()):
            raise ValueError("it has weights that are not numbers")
        Evidence((Context(model),)).automaton(Family.of_codes(model.alphabet, [b"\0", b"\1"]))
    except (LookupError, ValueError, TypeError) as error:
        raise InputError(f"{path}: is not a usable Colinea model: {error}") from error
    if model.alphabet is not alphabet:
        kind = "proteins" if model.alphabet is PROTEIN else "DNA and RNA"
        raise InputError(f"{path}: is a model for {kind}, which these sequences are not")
    return model


def load_context(path: PathLike, alphabet: Alphabet) -> Context:
    """The source of a user's model. One that would need a download is refused."""
    model = load_model(path, alphabet)
    if model.language_model:
        raise InputError(f"{path}: is a head for a language model; use --method deep")
    return Context(model, str(path))
