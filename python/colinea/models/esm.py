"""The ESM-2 network (Lin et al. 2023), from its published weights. It needs the `deep` extra."""

import json
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from huggingface_hub import hf_hub_download
from safetensors import SafetensorError
from safetensors.torch import load_file
from torch.nn import functional

from colinea import _core
from colinea.data.alphabets import PROTEIN
from colinea.data.arrays import Codes, Indices, starts_of
from colinea.data.errors import InputError
from colinea.data.runtime import Runtime
from colinea.runtime.machine import cpu_has

# The commits on the hub that the shipped heads go with. A later upload cannot change a result.
_REVISIONS = {
    "facebook/esm2_t12_35M_UR50D": "6fbf070e65b0b7291e7bbcd451118c216cff79d8",
    "facebook/esm2_t30_150M_UR50D": "a695f6045e2e32885fa60af20c13cb35398ce30c",
}
_UNMASKED = 0.88  # the share of embeddings that training did not set to 0
_ROTARY_BASE = 10_000
# A batch is filled up to a multiple of this. PyTorch keeps half a megabyte of code for each size.
_TOKEN_UNIT = 32

_Affine = tuple[torch.Tensor, torch.Tensor]  # weight and bias


class _Config(NamedTuple):
    """The entries of config.json that are used."""

    hidden_size: int
    intermediate_size: int
    num_attention_heads: int
    num_hidden_layers: int
    layer_norm_eps: float
    position_embedding_type: str
    token_dropout: bool


class _Layer(NamedTuple):
    attention_norm: _Affine
    heads: _Affine  # gives the queries, then the keys, then the values
    mixer: _Affine
    feedforward_norm: _Affine
    widen: _Affine
    narrow: _Affine


def _path_of(source: str, name: str) -> Path:
    """A file of the model. A copy on disk is used without asking the hub."""
    if Path(source).is_dir():
        return Path(source, name)
    revision = _REVISIONS.get(source, "main")
    with suppress(FileNotFoundError):
        return Path(hf_hub_download(source, name, revision=revision, local_files_only=True))
    return Path(hf_hub_download(source, name, revision=revision))


def _read_weights(source: str) -> dict[str, torch.Tensor]:
    """The largest models come in several files, with an index."""
    try:
        return dict(load_file(_path_of(source, "model.safetensors")))
    except OSError:
        index = json.loads(_path_of(source, "model.safetensors.index.json").read_bytes())
    parts = (load_file(_path_of(source, name)) for name in set(index["weight_map"].values()))
    return {name: each for part in parts for name, each in part.items()}


def _read(source: str) -> tuple[_Config, list[str], dict[str, torch.Tensor]]:
    """The configuration, the vocabulary and the weights."""
    try:
        entries = json.loads(_path_of(source, "config.json").read_bytes())
        config = _Config(*(entries[name] for name in _Config._fields))
        vocabulary = _path_of(source, "vocab.txt").read_text("utf-8").split()
        weights = _read_weights(source)
    except (OSError, LookupError, TypeError, ValueError, SafetensorError) as error:
        raise InputError(
            f"{source}: cannot load this language model; connect to huggingface.co once, or name a "
            "folder that has its safetensors with --set language_model=FOLDER"
        ) from error
    return config, vocabulary, {_plain(name): each for name, each in weights.items()}


def _plain(name: str) -> str:
    """A weight's name, whether it was published or saved again by the transformers library."""
    return name.removeprefix("esm.").replace(".gamma", ".weight").replace(".beta", ".bias")


def _has_bfloat16(device: str) -> bool:
    """Whether the device computes in bfloat16 itself. Emulation is slower than float32."""
    if device == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return cpu_has("avx512_bf16")


def _attend_by_torch(heads: torch.Tensor, starts: Indices) -> torch.Tensor:
    """What `_core.attend` does, on any device."""
    means = [
        functional.scaled_dot_product_attention(*own.permute(1, 2, 0, 3)[:, None])[0]
        for own in heads.split(np.diff(starts).tolist())
    ]
    return torch.cat(means, dim=1).transpose(0, 1)


class Esm:
    """The first `depth` layers of a model, from a folder or by its name on the Hugging Face hub."""

    def __init__(self, source: str, depth: int) -> None:
        self.device = "cuda" if torch.cuda.is_available() else "cpu"
        self._precision = torch.bfloat16 if _has_bfloat16(self.device) else torch.float32
        self._source = source
        config, vocabulary, self._weights = _read(source)
        self.width, self._heads = config.hidden_size, config.num_attention_heads
        if config.position_embedding_type != "rotary" or self.width % (4 * self._heads):
            raise InputError(f"{source}: is not an ESM-2 model")
        if depth > config.num_hidden_layers:
            raise InputError(f"{source}: has {config.num_hidden_layers} layers, not {depth}")
        tokens = [*PROTEIN.letters.replace("J", "L"), "<cls>", "<eos>"]
        if not set(tokens) <= set(vocabulary):
            raise InputError(f"{source}: its vocabulary lacks some of the amino acids")
        self._epsilon = config.layer_norm_eps
        table = self._take("embeddings.word_embeddings.weight", len(vocabulary), self.width)
        scale = _UNMASKED if config.token_dropout else 1
        self._embeddings = table[[vocabulary.index(token) for token in tokens]] * scale
        self._layers = [self._layer(k, config.intermediate_size) for k in range(depth)]
        del self._weights

    def _take(self, name: str, *shape: int) -> torch.Tensor:
        if name not in self._weights or self._weights[name].shape != shape:
            raise InputError(
                f"{self._source}: the model's weights are missing or of the wrong shape, such as "
                f"{name}; use an ESM-2 model as it was published"
            )
        return self._weights.pop(name).to(self.device, torch.float32)

    def _layer(self, number: int, inner: int) -> _Layer:
        width = self.width

        def affine(name: str, *shape: int) -> _Affine:
            name = f"encoder.layer.{number}.{name}"
            kind = self._precision if len(shape) == 2 else torch.float32
            weight, bias = (
                self._take(f"{name}.weight", *shape),
                self._take(f"{name}.bias", shape[0]),
            )
            return weight.to(kind), bias.to(kind)

        parts = [
            affine(f"attention.self.{each}", width, width) for each in ("query", "key", "value")
        ]
        weights, biases = zip(*parts, strict=True)
        return _Layer(
            affine("attention.LayerNorm", width),
            (torch.cat(weights), torch.cat(biases)),
            affine("attention.output.dense", width, width),
            affine("LayerNorm", width),
            affine("intermediate.dense", inner, width),
            affine("output.dense", width, inner),
        )

    def run(self, sequences: Sequence[Codes], runtime: Runtime) -> list[torch.Tensor]:
        """Each layer's output. Its rows are the sequences end to end, each between two tokens."""
        opening, closing = [len(PROTEIN.letters)], [len(PROTEIN.letters) + 1]
        lengths = [len(each) + 2 for each in sequences]
        filler = opening * (1 + -(sum(lengths) + 1) % _TOKEN_UNIT)
        parts = (part for each in sequences for part in (opening, each, closing))
        tokens, starts = np.concatenate([*parts, filler]), starts_of([*lengths, len(filler)])
        rotation = self._rotation(starts)
        state, outputs = self._embeddings[torch.from_numpy(tokens).to(self.device)], []
        for layer in self._layers:
            heads = functional.linear(self._normalised(state, layer.attention_norm), *layer.heads)
            means = self._attend(heads, rotation, starts, runtime)
            state = state + functional.linear(means.to(self._precision), *layer.mixer)
            wide = functional.linear(self._normalised(state, layer.feedforward_norm), *layer.widen)
            state += functional.linear(functional.gelu(wide), *layer.narrow)
            outputs.append(state[: -len(filler)])
        return outputs

    def _normalised(self, state: torch.Tensor, norm: _Affine) -> torch.Tensor:
        return functional.layer_norm(state, (self.width,), *norm, self._epsilon).to(self._precision)

    def _rotation(self, starts: Indices) -> tuple[torch.Tensor, torch.Tensor]:
        """Rotary position embedding (Su et al. 2021): each token's cosines and sines."""
        half = self.width // self._heads // 2
        positions = np.arange(starts[-1]) - starts[:-1].repeat(np.diff(starts))
        angles = np.outer(positions, _ROTARY_BASE ** (-np.arange(half) / half))[:, None, None]
        cosines, sines = torch.from_numpy(np.stack([np.cos(angles), np.sin(angles)])).float()
        return cosines.to(self.device), sines.to(self.device)

    def _attend(
        self,
        heads: torch.Tensor,
        rotation: tuple[torch.Tensor, torch.Tensor],
        starts: Indices,
        runtime: Runtime,
    ) -> torch.Tensor:
        heads = heads.float().view(len(heads), 3, self._heads, -1)
        (first, second), (cosines, sines) = heads[:, :2].chunk(2, dim=-1), rotation
        turned = first * sines
        first.mul_(cosines).addcmul_(second, sines, value=-1)
        second.mul_(cosines).add_(turned)
        if self.device == "cpu":
            return torch.from_numpy(_core.attend(runtime.native, heads.numpy(), starts)).flatten(1)
        return _attend_by_torch(heads.to(self._precision), starts).flatten(1)
