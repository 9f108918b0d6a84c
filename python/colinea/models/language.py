"""Embeddings from a protein language model of the ESM-2 family. It needs the `deep` extra."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from colinea.data.alphabets import PROTEIN
from colinea.data.arrays import Floats
from colinea.data.errors import ColineaError, InputError
from colinea.data.family import Family
from colinea.data.runtime import Runtime
from colinea.runtime.machine import cpu_has
from colinea.runtime.threads import for_each

try:
    import torch
    import transformers
    from safetensors import SafetensorError
except ImportError as error:
    raise ColineaError(
        f'the deep method needs {error.name}; in Colinea\'s folder, run: pip install ".[deep]"'
    ) from error

# The commits on the hub that the shipped heads go with. A later upload cannot change a result.
_REVISIONS = {
    "facebook/esm2_t12_35M_UR50D": "6fbf070e65b0b7291e7bbcd451118c216cff79d8",
    "facebook/esm2_t30_150M_UR50D": "a695f6045e2e32885fa60af20c13cb35398ce30c",
}
_WINDOW = 1022  # residues; the models were trained on no more
_OVERLAP = 256
# Residues in a batch. On a CPU, small batches stay in cache and keep Ctrl-C prompt.
_BATCH = {"cpu": 512, "cuda": 32768}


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
    """Groups pieces of like length, longest first, so that little is padding."""
    batches: list[list[_Piece]] = []
    room = 0
    for piece in sorted(_pieces(family), key=lambda piece: piece.start - piece.end):
        if room == 0:
            batches.append([])
            room = max(1, residues // (piece.end - piece.start))
        batches[-1].append(piece)
        room -= 1
    return batches


@contextmanager
def _without_reports() -> Iterator[None]:
    """Silences the list of unused weights. A download's own progress bar still shows."""
    logging: Any = transformers.utils.logging
    verbosity = logging.get_verbosity()
    logging.set_verbosity_error()
    previous = logging.set_tqdm_hook(
        lambda make, args, options: make(*args, **options | {"disable": True})
    )
    try:
        yield
    finally:
        logging.set_tqdm_hook(previous)
        logging.set_verbosity(verbosity)


def _read(source: str, local_only: bool) -> tuple[Any, Any]:
    options = {
        "revision": _REVISIONS.get(source, "main"),
        "local_files_only": local_only,
        "trust_remote_code": False,
    }
    with _without_reports():
        model, report = transformers.EsmModel.from_pretrained(
            source,
            use_safetensors=True,
            add_pooling_layer=False,
            output_loading_info=True,
            ignore_mismatched_sizes=True,  # so that they are reported with the missing ones
            **options,
        )
        tokenizer = transformers.EsmTokenizer.from_pretrained(source, **options)
    # The library fills in what it cannot load with random numbers. The contact head is never run.
    unloaded = [*report["missing_keys"], *(name for name, *_ in report["mismatched_keys"])]
    if needed := sorted(name for name in unloaded if not name.startswith("contact_head.")):
        raise InputError(
            f"{source}: {len(needed)} of the model's weights are missing or of the wrong shape, "
            f"such as {needed[0]}; use an ESM-2 model as it was published"
        )
    return tokenizer, model


def _load(source: str) -> tuple[Any, Any]:
    """Loads the tokenizer and the model. A copy on disk is used without asking the hub."""
    for local_only in (True, False):
        try:
            return _read(source, local_only)
        except InputError:
            raise
        except (OSError, ValueError, TypeError, SafetensorError) as error:
            failure = error
    raise InputError(
        f"{source}: cannot load this language model; connect to huggingface.co once, or name a "
        "folder that has its safetensors with --set language_model=FOLDER"
    ) from failure


def _has_bfloat16(device: str) -> bool:
    """Whether the device computes in bfloat16 itself. Emulation is slower than float32."""
    if device == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return cpu_has("avx512_bf16")


class LanguageModel:
    """Embeds each residue as the normalised outputs of the chosen layers, side by side."""

    def __init__(self, source: str, layers: Sequence[int]) -> None:
        self._tokenizer, model = _load(source)
        if not 0 < min(layers) <= max(layers) <= len(model.encoder.layer):
            raise InputError(f"{source}: has {len(model.encoder.layer)} layers, not {max(layers)}")
        del model.encoder.layer[max(layers) :]
        model.encoder.emb_layer_norm_after = None
        self.device = "cuda" if torch.cuda.is_available() else "cpu"
        self._uses_bfloat16 = _has_bfloat16(self.device)
        self._model = model.to(self.device).eval().requires_grad_(False)
        for module in model.modules() if self._uses_bfloat16 else ():
            if isinstance(module, torch.nn.Linear):
                module.to(torch.bfloat16)  # or autocast would convert it for every batch
        self._layers = layers
        self._tokens = np.array(
            self._tokenizer.convert_tokens_to_ids(list(PROTEIN.letters.replace("J", "L")))
        )
        if self._tokenizer.unk_token_id in self._tokens:
            raise InputError(f"{source}: its vocabulary lacks some of the amino acids")
        self.width: int = model.config.hidden_size * len(layers)

    def _embed_batch(self, family: Family, batch: list[_Piece]) -> list[torch.Tensor]:
        tokenizer = self._tokenizer
        tokens = np.full((len(batch), batch[0].end - batch[0].start + 2), tokenizer.pad_token_id)
        for row, (start, end, _) in zip(tokens, batch, strict=True):
            residues = self._tokens[family.codes[start:end]]
            row[: end - start + 2] = np.r_[tokenizer.cls_token_id, residues, tokenizer.eos_token_id]
        ids = torch.from_numpy(tokens).to(self.device)
        precision = torch.autocast(self.device, torch.bfloat16, enabled=self._uses_bfloat16)
        with torch.no_grad(), precision:
            mask = ids != tokenizer.pad_token_id
            states = self._model(ids, attention_mask=mask, output_hidden_states=True).hidden_states
        chosen = torch.stack([states[layer] for layer in self._layers], dim=2).float()
        rows = torch.nn.functional.layer_norm(chosen, chosen.shape[-1:]).flatten(2)
        return [
            row[1 + kept.start - start : 1 + kept.stop - start]
            for row, (start, _, kept) in zip(rows, batch, strict=True)
        ]

    def embed(self, family: Family) -> torch.Tensor:
        """Embeds each residue for training, where the embeddings stay on the device."""
        whole = torch.empty(len(family.codes), self.width, device=self.device)
        for batch in _batches(family, _BATCH[self.device] // 4):
            for piece, rows in zip(batch, self._embed_batch(family, batch), strict=True):
                whole[piece.kept] = rows
        return whole

    def project(self, family: Family, projection: Floats, runtime: Runtime) -> Floats:
        """Embeds each residue, and multiplies by a matrix. A thread holds one batch at a time."""
        result = np.empty((len(family.codes), projection.shape[1]), np.float32)
        matrix = torch.from_numpy(projection).to(self.device)

        batches, finished = _batches(family, _BATCH[self.device]), []

        def run(batch: list[_Piece]) -> None:
            # One thread to a batch, so that the thread count cannot change the order of any sum.
            torch.set_num_threads(1)
            for piece, rows in zip(batch, self._embed_batch(family, batch), strict=True):
                result[piece.kept] = (rows @ matrix).cpu().numpy()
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
