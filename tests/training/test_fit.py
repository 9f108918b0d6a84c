import numpy as np
import pytest

import colinea
from colinea.data.alphabets import PROTEIN
from colinea.data.family import Family
from colinea.data.runtime import Runtime
from colinea.evidence.base import Evidence
from colinea.evidence.context import Context
from colinea.models.automaton import X_UNITS, Y_UNITS
from colinea.models.context import ContextModel, shipped_model
from colinea.training.distillation import Distillation
from simulate import family, fasta, random_sequence, true_alignment

torch = pytest.importorskip("torch")

# Swaps letters for ones that no published matrix thinks alike.
CIPHER = str.maketrans("ARNDCQEGHILKMFPSTWYV", "LKMFPSTWYVARNDCQEGHI")


def enciphered(seed):
    first, second = true_alignment(2, 60, seed, change=0.1, indel=0.04)
    return [first, second.translate(CIPHER)]


def test_the_exported_model_computes_what_the_network_does():
    from colinea.training.network import Network

    torch.manual_seed(0)
    network = Network(PROTEIN, 5, 16, (1, 4), 8, "cpu", 0)
    sequences = Family.of_text(PROTEIN, [*family(2, 40), "B", "ZW"])
    bits = network.automaton_bits(network.embed(sequences, None, 0), sequences.starts)
    x, y, weights, extend = (tensor.detach().numpy() for tensor in bits)
    automaton = Evidence((Context(network.export()),)).automaton(sequences)
    np.testing.assert_allclose(automaton.odds.x / X_UNITS, x, atol=1e-3)
    np.testing.assert_allclose(automaton.odds.y / Y_UNITS, y, atol=1e-3)
    np.testing.assert_allclose(np.log2(automaton.weights), weights, atol=1e-3)
    np.testing.assert_allclose(np.log2(automaton.extend), extend, atol=1e-5)


def test_training_learns_the_references_and_repeats_exactly(colinea_main, tmp_path):
    (tmp_path / "references").mkdir()
    for seed in range(30):
        (tmp_path / "references" / f"{seed}.fa").write_text(fasta(enciphered(seed)))
    settings = (
        "steps=50 pairs_per_step=8 spacings=() closer=0 mutation=0 learning_rate=0.04 held_out=0"
    )
    options = [word for setting in settings.split() for word in ("--set", setting)]
    for name in "ab":
        assert (
            colinea_main(
                "train", tmp_path / "references", "-o", tmp_path / name, "-t", 1, *options
            )[0]
            == 0
        )
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()

    def accuracy(**settings):
        unseen = map(enciphered, range(100, 110))
        return np.mean([colinea.score(colinea.align(rows, **settings), rows).sp for rows in unseen])

    assert accuracy(model=str(tmp_path / "a")) > 0.9 > 0.7 > accuracy()


def test_distillation_alone_teaches_a_network_its_teachers_embeddings(colinea_main, tmp_path):
    (tmp_path / "a.fa").write_text(fasta(enciphered(0)))
    (tmp_path / "more.fa").write_text(fasta([random_sequence(80, k) for k in range(100)]))
    (teacher := shipped_model("protein")).save(tmp_path / "teacher")
    unseen = Family.of_text(PROTEIN, [random_sequence(3000, 999)])

    settings = "steps=1 held_out=0 taught=0 features=64 spacings=()"

    def unexplained(steps):
        """The teacher's variance that no linear map of the model's descriptions accounts for."""
        options = "--unlabelled", tmp_path / "more.fa", "--teacher", tmp_path / "teacher"
        options += "--threads", 1
        for setting in (f"lesson_steps={steps}", *settings.split()):
            options += "--set", setting
        assert colinea_main("train", tmp_path / "a.fa", "-o", tmp_path / "m", *options)[0] == 0
        learnt = Context(ContextModel.read(tmp_path / "m")).embed(unseen, Runtime()).astype(float)
        return np.linalg.lstsq(learnt, Context(teacher).embed(unseen, Runtime()), rcond=None)[
            1
        ].sum()

    assert unexplained(200) < 0.7 * unexplained(0)


def test_a_teacher_aligns_relatives_and_passes_over_strangers():
    truths = [true_alignment(2, 120, seed, change=0.2, indel=0.01) for seed in range(3)]
    texts = [row.replace("-", "") for truth in truths for row in truth]
    lessons = Distillation(Family.of_text(PROTEIN, texts), shipped_model("protein"), Runtime())
    found = list(lessons.references(np.random.default_rng(0)))
    assert [reference.group for reference in found] == ["0", "2", "4"]
    for reference, truth in zip(found, truths, strict=True):
        rows = ["".join((PROTEIN.letters + "-")[code] for code in row) for row in reference.codes]
        assert colinea.score(rows, truth).sp > 0.9
        assert 100 < reference.is_core[0].sum() == reference.is_core[1].sum()


@pytest.mark.parametrize(
    ("unlabelled", "status"), [(family(4, 90, change=0.25), 0), (["MKVLATWYEFHH"], 1)]
)
def test_training_on_a_teachers_pairs_needs_some(colinea_main, tmp_path, unlabelled, status):
    (tmp_path / "a.fa").write_text(fasta(enciphered(0)))
    (tmp_path / "more.fa").write_text(fasta(unlabelled))
    shipped_model("protein").save(tmp_path / "teacher")
    options = "--unlabelled", tmp_path / "more.fa", "--teacher", tmp_path / "teacher", "-t", 1
    for setting in ("steps=2", "lesson_steps=2", "held_out=0"):
        options += "--set", setting
    found, _, message = colinea_main("train", tmp_path / "a.fa", "-o", tmp_path / "m", *options)
    assert (found, "no related pairs" in message) == (status, bool(status))


@pytest.mark.parametrize("setting", ["window=4", "colour=1", "steps=0", "closer=2"])
def test_training_refuses_a_bad_setting(colinea_main, tmp_path, setting):
    (tmp_path / "a.fa").write_text(fasta(enciphered(0)))
    status, _, message = colinea_main(
        "train", tmp_path / "a.fa", "-o", tmp_path / "m", "--set", setting
    )
    assert (status, message.count("\n")) == (2, 1)


def test_training_leaves_pytorch_as_it_was(tmp_path):
    from colinea.training.fit import fit
    from colinea.training.recipes import Recipe
    from colinea.training.references import load_references

    (tmp_path / "a.fa").write_text(fasta(enciphered(0)))
    before = torch.get_num_threads(), torch.get_rng_state().tolist()
    fit(*load_references([tmp_path]), Recipe(steps=1, pairs_per_step=1), Runtime(3))
    assert (torch.get_num_threads(), torch.get_rng_state().tolist()) == before


def test_training_goes_on_from_a_model_and_learns_from_families(colinea_main, tmp_path):
    (tmp_path / "a.fa").write_text(fasta(true_alignment(2)))
    (tmp_path / "families").mkdir()
    for seed in range(30):
        (tmp_path / "families" / f"{seed}.fa").write_text(fasta(enciphered(seed)))
    (start := shipped_model("protein")).save(tmp_path / "start")

    def trained(*settings):
        options = "--families", tmp_path / "families", "--start", tmp_path / "start", "-t", 1
        for setting in ("pairs_per_step=8", "taught=0.9", "learning_rate=0.03", *settings):
            options += "--set", setting
        options += "--recipe", "refined_protein", "-o", tmp_path / "m"
        assert colinea_main("train", tmp_path / "a.fa", *options)[0] == 0
        return ContextModel.read(tmp_path / "m")

    kept = trained("steps=1", "averaged=1")
    np.testing.assert_allclose(kept.arrays["window"], start.arrays["window"], atol=1e-3)
    assert trained("steps=60", "averaged=0").recipe.endswith(start.recipe)
    unseen, model = map(enciphered, range(100, 110)), str(tmp_path / "m")
    scores = [colinea.score(colinea.align(rows, model=model), rows).sp for rows in unseen]
    assert np.mean(scores) > 0.8
