"""Loading and running a language model. These tests make a tiny one, and download nothing."""

import re

import numpy as np
import pytest

from colinea import _core
from colinea.data.alphabets import PROTEIN
from colinea.data.errors import InputError
from colinea.data.family import Family
from colinea.data.runtime import Runtime
from colinea.training.recipes import RECIPES

transformers = pytest.importorskip("transformers")

import torch  # noqa: E402
from safetensors.torch import load_file, save_file  # noqa: E402

from colinea.models import esm, language  # noqa: E402

TOKENS = ["<cls>", "<pad>", "<eos>", "<unk>", *"LAGVSERTIDPKQNFYMHWCXBUZO", "<mask>"]
QUERY = "encoder.layer.0.attention.self.query.weight"


@pytest.fixture
def folder(tmp_path):
    config = transformers.EsmConfig(
        vocab_size=len(TOKENS),
        hidden_size=16,
        initializer_range=0.4,
        token_dropout=True,
        num_hidden_layers=2,
        num_attention_heads=2,
        intermediate_size=16,
        position_embedding_type="rotary",
        pad_token_id=1,
        mask_token_id=len(TOKENS) - 1,
    )
    torch.manual_seed(0)
    model = transformers.EsmModel(config, add_pooling_layer=False)
    for parameter in model.parameters():  # biases start at 0, and norms at 1
        parameter.data += 0.1 * torch.randn_like(parameter)
    model.save_pretrained(tmp_path)
    (tmp_path / "vocab.txt").write_text("\n".join(TOKENS))
    return tmp_path


def rewrite(folder, change):
    path = folder / "model.safetensors"
    weights = {name: each.clone() for name, each in load_file(path).items()}
    save_file(change(weights), path, {"format": "pt"})


def embed(folder):
    model = language.LanguageModel(str(folder), [1, 2])
    return model.embed(Family.of_text(PROTEIN, ["MKVLAW", "MKW"])).cpu().numpy()


@pytest.mark.parametrize("by_torch", [False, True])
def test_the_network_is_that_of_transformers(folder, monkeypatch, by_torch):
    monkeypatch.setattr(esm, "_has_bfloat16", lambda _: False)
    if by_torch:  # as on a GPU

        def attend(_, heads, starts):
            return esm._attend_by_torch(torch.from_numpy(heads), starts).numpy()

        monkeypatch.setattr(_core, "attend", attend)
    texts = ["MKVLAWDE" * 5, "M", "CHXBYPQ"]
    family = Family.of_text(PROTEIN, texts)
    found = esm.Esm(str(folder), 2).run([family[k] for k in range(3)], Runtime())
    oracle = transformers.EsmModel.from_pretrained(folder, add_pooling_layer=False).eval()
    oracle.encoder.emb_layer_norm_after = None
    tokens = [torch.tensor([[0, *map(TOKENS.index, text), 2]]) for text in texts]
    with torch.no_grad():
        states = [oracle(each, output_hidden_states=True).hidden_states for each in tokens]
    for layer, output in enumerate(found, 1):
        expected = torch.cat([each[layer][0] for each in states])
        np.testing.assert_allclose(output.cpu(), expected, atol=1e-4 if by_torch else 0.03)


def test_a_model_in_several_files_loads(folder):
    expected = embed(folder)
    model = transformers.EsmModel.from_pretrained(folder, add_pooling_layer=False)
    model.save_pretrained(folder / "parts", max_shard_size="4KB")
    (folder / "vocab.txt").rename(folder / "parts" / "vocab.txt")
    assert not (folder / "parts" / "model.safetensors").exists()
    assert np.array_equal(embed(folder / "parts"), expected)


def test_a_model_of_another_kind_is_refused(folder):
    path = folder / "config.json"
    path.write_text(path.read_text().replace("rotary", "absolute"))
    with pytest.raises(InputError, match="is not an ESM-2 model"):
        embed(folder)


def test_a_model_loads_without_the_weights_that_never_run(folder):
    expected = embed(folder)
    rewrite(folder, lambda weights: {k: w for k, w in weights.items() if "contact" not in k})
    assert expected.shape == (9, 32)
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


@pytest.mark.parametrize("name", ["model.safetensors", "vocab.txt", "config.json"])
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

    def refuse(*_, revision, **__):
        revisions.append(revision)
        raise FileNotFoundError

    monkeypatch.setattr(esm, "hf_hub_download", refuse)
    with pytest.raises(InputError):
        language.LanguageModel(RECIPES[recipe].language_model, [1])
    assert [bool(re.fullmatch("[0-9a-f]{40}", each)) for each in revisions] == [True, True]


def test_a_gpu_that_only_emulates_bfloat16_does_not_use_it(monkeypatch):
    monkeypatch.setattr(
        torch.cuda, "is_bf16_supported", lambda including_emulation=True: including_emulation
    )
    assert not esm._has_bfloat16("cuda")
