"""Loading a language model. These tests make a tiny one of their own, and download nothing."""

import re

import numpy as np
import pytest

from colinea.data.alphabets import PROTEIN
from colinea.data.errors import InputError
from colinea.data.family import Family
from colinea.training.recipes import RECIPES

transformers = pytest.importorskip("transformers")

import torch  # noqa: E402
from safetensors.torch import load_file, save_file  # noqa: E402

from colinea.models import language  # noqa: E402

TOKENS = ["<cls>", "<pad>", "<eos>", "<unk>", *"LAGVSERTIDPKQNFYMHWCXBUZO", "<mask>"]
QUERY = "encoder.layer.0.attention.self.query.weight"


@pytest.fixture
def folder(tmp_path):
    config = transformers.EsmConfig(
        vocab_size=len(TOKENS),
        hidden_size=8,
        num_hidden_layers=2,
        num_attention_heads=2,
        intermediate_size=16,
        position_embedding_type="rotary",
        pad_token_id=1,
        mask_token_id=len(TOKENS) - 1,
    )
    transformers.EsmModel(config, add_pooling_layer=False).save_pretrained(tmp_path)
    (tmp_path / "vocab.txt").write_text("\n".join(TOKENS))
    return tmp_path


def rewrite(folder, change):
    path = folder / "model.safetensors"
    weights = {name: each.clone() for name, each in load_file(path).items()}
    save_file(change(weights), path, {"format": "pt"})


def embed(folder):
    model = language.LanguageModel(str(folder), [1, 2])
    return model.embed(Family.of_text(PROTEIN, ["MKVLAW", "MKW"])).cpu().numpy()


def test_a_model_loads_without_the_weights_that_never_run(folder):
    expected = embed(folder)
    rewrite(folder, lambda weights: {k: w for k, w in weights.items() if "contact" not in k})
    assert expected.shape == (9, 16)
    assert np.array_equal(embed(folder), expected)


@pytest.mark.parametrize(
    "change",
    [
        lambda weights: {f"other.{name}": each for name, each in weights.items()},
        lambda weights: {name: each for name, each in weights.items() if name != QUERY},
        lambda weights: weights | {QUERY: torch.zeros(3, 3)},
    ],
    ids=["renamed", "missing", "misshapen"],
)
def test_weights_that_do_not_load_are_refused(folder, change):
    rewrite(folder, change)
    with pytest.raises(InputError, match="weights are missing or of the wrong shape"):
        embed(folder)


@pytest.mark.parametrize("name", ["model.safetensors", "vocab.txt"])
@pytest.mark.parametrize("is_deleted", [False, True])
def test_a_file_that_is_cut_short_or_absent_is_refused(folder, name, is_deleted):
    path = folder / name
    path.write_bytes(path.read_bytes()[:40])
    if is_deleted:
        path.unlink()
    with pytest.raises(InputError, match=re.escape(str(folder))):
        embed(folder)


@pytest.mark.parametrize("recipe", ["deep", "deep_large"])
def test_a_shipped_heads_model_is_asked_for_by_commit(recipe, monkeypatch):
    revisions = []

    def refuse(_, revision, **__):
        revisions.append(revision)
        raise OSError

    monkeypatch.setattr(transformers.EsmModel, "from_pretrained", refuse)
    with pytest.raises(InputError):
        language.LanguageModel(RECIPES[recipe].language_model, [1])
    assert [bool(re.fullmatch("[0-9a-f]{40}", each)) for each in revisions] == [True, True]


def test_a_gpu_that_only_emulates_bfloat16_does_not_use_it(monkeypatch):
    monkeypatch.setattr(
        torch.cuda, "is_bf16_supported", lambda including_emulation=True: including_emulation
    )
    assert not language._has_bfloat16("cuda")
