"""The context model in PyTorch. evidence/context.py runs the same arrays without it."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import conv1d, dropout

from colinea.data.alphabets import Alphabet
from colinea.data.arrays import Indices
from colinea.data.errors import OptionError
from colinea.data.family import Family
from colinea.models.automaton import flank_lengths
from colinea.models.context import EXTRAS, ContextModel, flank_knots, letter_inputs

_FLANK_KNOTS = 11
_CHANNEL_UNIT = 16


class Network:
    def __init__(
        self,
        alphabet: Alphabet,
        window: int,
        channels: int,
        spacings: Sequence[int],
        features: int,
        device: str,
        embedded_width: int,
    ) -> None:
        inputs, width = len(alphabet.definite) + 1, features - 2 + EXTRAS
        outputs = -(-width // _CHANNEL_UNIT) * _CHANNEL_UNIT
        own_letter = 0.25 * torch.randn(1, inputs, outputs)
        own_letter[:, :, width - EXTRAS :] = 0
        # Some products start negative, as some eigenvalues of a substitution matrix are.
        gains = torch.ones(width)
        gains[: features // 10] = -0.5
        initial = {
            "window": torch.randn(window, inputs, channels) * 0.5 / window**0.5,
            "window_bias": torch.zeros(channels),
            "layers": torch.randn(len(spacings), 3, channels, channels) * 0.4 / channels**0.5,
            "output": torch.randn(1, channels, outputs) * 0.05 / channels**0.5,
            "own_letter": own_letter,
            "gains": gains,
            "offsets": torch.tensor([-0.1, -5.5, -8.5, 0, 0]),
            "flanks": -0.7 * torch.arange(_FLANK_KNOTS).repeat(2, 1),
            "extend": torch.tensor([-0.8, -0.08]).neg().log(),  # as log(-bits), to stay below 1
        }
        if embedded_width:
            initial["projection"] = (
                torch.randn(embedded_width, channels) * 0.5 / embedded_width**0.5
            )
        self.weights = {name: value.to(device).requires_grad_() for name, value in initial.items()}
        self._spacings, self._device = spacings, device

    def start_from(self, model: ContextModel) -> None:
        """Takes a model's weights. Channels that it lacks keep theirs, but start with no effect."""
        arrays = {**model.arrays, "extend": np.log(-model.arrays["extend"])}
        channels = len(arrays["window_bias"])
        with torch.no_grad():
            self.weights["layers"][:, :, channels:, :channels] = 0
            self.weights["output"][:, channels:] = 0
            for name, weights in self.weights.items():
                given = arrays.get(name, np.empty(0))
                sizes = weights.shape
                if given.ndim != len(sizes) or any(np.greater(given.shape, sizes)):
                    raise OptionError(f"the starting model's {name} does not fit the recipe")
                weights[tuple(map(slice, given.shape))] = self.tensor(given)

    def tensor(self, array: np.ndarray) -> Tensor:
        """The array on the network's device."""
        return torch.from_numpy(array).to(self._device)

    def embed(self, family: Family, embedded: Tensor | None, dropped: float) -> Tensor:
        """Embeds each residue. `embedded` is from a language model; `dropped` is the dropout."""
        weights = self.weights
        readout = torch.cat([weights["output"][0], weights["own_letter"][0]])
        return self.last_layer(family, embedded, dropped) @ readout[:, : len(weights["gains"])]

    def last_layer(self, family: Family, embedded: Tensor | None, dropped: float) -> Tensor:
        """For each residue, its channels and then its letter.

        The sequences run as one, with blanks between them that no tap reaches across.
        """
        weights = self.weights
        blank = max(len(weights["window"]) // 2, *self._spacings, 0)
        places = np.arange(len(family.codes)) + blank * np.repeat(
            range(len(family)), family.lengths
        )
        # A few fixed sizes let PyTorch reuse its plans.
        spread = np.zeros((weights["window"].shape[1], (places[-1] // 1024 + 1) * 1024), np.float32)
        spread[:, places] = letter_inputs(family.alphabet)[family.codes].T
        letters = self.tensor(spread)
        is_residue = letters.sum(dim=0) > 0

        def convolved(source: Tensor, taps: Tensor, spacing: int = 1) -> Tensor:
            return conv1d(source, taps.permute(2, 1, 0), padding="same", dilation=spacing)

        hidden = convolved(letters, weights["window"]) + weights["window_bias"][:, None]
        if embedded is not None:
            projected = dropout(embedded, dropped) @ weights["projection"]
            hidden = hidden.index_add(1, self.tensor(places), projected.T)
        for taps, spacing in zip(weights["layers"], self._spacings, strict=True):
            hidden = hidden + convolved(dropout(hidden.relu() * is_residue, dropped), taps, spacing)
        return torch.cat([hidden.relu(), letters]).T[self.tensor(places)]

    def automaton_bits(
        self, embeddings: Tensor, starts: Indices
    ) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        """Each residue's features as x and as y, its weights, and the extensions."""
        gained = embeddings * (self.weights["gains"])
        extras = gained[:, -EXTRAS:] + self.weights["offsets"]
        flanks = []
        for end, lengths in enumerate(flank_lengths(starts)):
            knots, past = flank_knots(lengths, _FLANK_KNOTS)
            shares = np.maximum(1 - abs(np.arange(_FLANK_KNOTS) - (knots + past)[:, None]), 0)
            flanks.append(self.tensor(shares.astype(np.float32)) @ self.weights["flanks"][end])
        bias, one = extras[:, :1], torch.ones_like(extras[:, :1])
        return (
            torch.cat([embeddings[:, :-EXTRAS], bias, one], dim=1),
            torch.cat([gained[:, :-EXTRAS], one, bias], dim=1),
            torch.cat([extras[:, 1:3], extras[:, 3:] + torch.stack(flanks, dim=1)], dim=1),
            -self.weights["extend"].exp(),
        )

    def export(self) -> ContextModel:
        """The weights as a model that needs no PyTorch."""
        arrays = {name: value.detach().cpu().numpy().copy() for name, value in self.weights.items()}
        arrays["extend"] = -np.exp(arrays["extend"])
        # Every path begins and ends once, so these two cancel, and drift upwards in training. Left
        # high, they overflow single precision, and the kernel reruns the pair at half the speed.
        arrays["offsets"][-2:] = 0
        arrays["spacings"] = np.array(self._spacings, np.float32)
        return ContextModel(arrays)
