"""Embeddings from a protein language model of the ESM-2 family. It needs the `deep` extra."""

import math
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from colinea.data.arrays import Floats
from colinea.data.errors import ColineaError
from colinea.data.family import Family
from colinea.data.runtime import Runtime
from colinea.runtime.threads import for_each

try:
    import torch

    from colinea.models.esm import Esm
except ImportError as error:
    raise ColineaError(
        f'the deep method needs {error.name}; in Colinea\'s folder, run: pip install ".[deep]"'
    ) from error

_WINDOW = 1022  # residues; the models were trained on no more
_OVERLAP = 256
# Residues in a batch. On a CPU, small batches stay in cache and keep Ctrl-C prompt.
_BATCH = {"cpu": 384, "cuda": 32768}


class _Piece(NamedTuple):
    """Positions within the family: the stretch that is embedded, and the part that is kept."""

    start: int
    end: int
    kept: slice


def _pieces(family: Family) -> Iterator[_Piece]:
    """Cuts long sequences into overlapping windows. Each keeps its half of an overlap."""
    for start, length in zip(family.starts.tolist(), family.lengths.tolist(), strict=False):
        count = max(1, math.ceil((length - _OVERLAP) / (_WINDOW - _OVERLAP)))
        cuts = [start + (length - _OVERLAP) * k // count for k in range(count + 1)]
        for k in range(count):
            first, end = cuts[k], cuts[k + 1] + _OVERLAP
            kept_start = first if k == 0 else first + _OVERLAP // 2
            kept_end = end if k == count - 1 else end - _OVERLAP // 2
            yield _Piece(first, end, slice(kept_start, kept_end))


def _batches(family: Family, residues: int) -> list[list[_Piece]]:
    """Groups pieces into batches of at least so many residues, the longest pieces first."""
    batches: list[list[_Piece]] = []
    room = 0
    for piece in sorted(_pieces(family), key=lambda piece: piece.start - piece.end):
        if room <= 0:
            batches.append([])
            room = residues
        batches[-1].append(piece)
        room -= piece.end - piece.start
    return batches


class LanguageModel:
    """Embeds each residue as the normalised outputs of the chosen layers, side by side."""

    def __init__(self, source: str, layers: Sequence[int]) -> None:
        self._network, self._layers = Esm(source, max(layers)), layers
        self.device, self.width = self._network.device, self._network.width * len(layers)

    def _embed_batch(
        self, family: Family, batch: list[_Piece], runtime: Runtime
    ) -> Iterator[tuple[slice, torch.Tensor]]:
        """The embeddings of each piece's kept residues, and where in the family those are."""
        states = self._network.run([family.codes[start:end] for start, end, _ in batch], runtime)
        chosen = torch.stack([states[layer - 1] for layer in self._layers], dim=1)
        rows = torch.nn.functional.layer_norm(chosen, chosen.shape[-1:]).flatten(1)
        by_piece = rows.split([end - start + 2 for start, end, _ in batch])
        for own, (start, _, kept) in zip(by_piece, batch, strict=True):
            yield kept, own[1 + kept.start - start : 1 + kept.stop - start]

    def embed(self, family: Family) -> torch.Tensor:
        """Embeds each residue for training, where the embeddings stay on the device."""
        whole = torch.empty(len(family.codes), self.width, device=self.device)
        runtime = Runtime(torch.get_num_threads())
        for batch in _batches(family, _BATCH[self.device] // 4):
            for kept, rows in self._embed_batch(family, batch, runtime):
                whole[kept] = rows
        return whole

    def project(self, family: Family, projection: Floats, runtime: Runtime) -> Floats:
        """Embeds each residue, and multiplies by a matrix. A thread holds one batch at a time."""
        result = np.empty((len(family.codes), projection.shape[1]), np.float32)
        matrix = torch.from_numpy(projection).to(self.device)
        batches, finished = _batches(family, _BATCH[self.device]), []

        def run(batch: list[_Piece]) -> None:
            # One thread to a batch, so that the thread count cannot change the order of any sum.
            torch.set_num_threads(1)
            for kept, rows in self._embed_batch(family, batch, runtime.on_one_thread):
                result[kept] = (rows @ matrix).cpu().numpy()
            finished.append(batch)

        def report() -> None:
            runtime.report("embedding", len(finished), len(batches))

        host_threads = torch.get_num_threads()
        try:
            for_each(run, batches, runtime.threads if self.device == "cpu" else 1, report)
        finally:
            torch.set_num_threads(host_threads)
        return result


@lru_cache(maxsize=2)
def language_model(source: str, layers: tuple[int, ...]) -> LanguageModel:
    """Loads a model from a folder or the hub, or finds it already loaded."""
    return LanguageModel(source, layers)
