from pathlib import Path

import numpy as np
import pytest

import colinea
from colinea.data.alphabets import PROTEIN
from colinea.data.family import Family
from colinea.data.runtime import Runtime
from colinea.evidence.base import Evidence
from colinea.evidence.context import load_model, shipped_context
from colinea.models.automaton import BEGIN, END
from colinea.models.context import ContextModel, shipped_model
from simulate import BASES, family, random_sequence

SHIPPED = str(Path(colinea.__file__).parent / "models" / "weights" / "protein.npy")


def test_an_embedding_depends_on_the_neighbourhood_alone():
    middle = random_sequence(61)
    sequences = Family.of_text(
        PROTEIN, ["W" + middle, "P" + middle, middle[:28] + "PPP" + middle[30:]]
    )
    first, second, changed = shipped_context("protein").embed(sequences, Runtime())[31::62]
    assert (first == second).all()
    assert (first != changed).any()


@pytest.mark.parametrize("method", ["auto", "accurate"])
def test_close_proteins_match_identical_letters(method):
    assert colinea.align(["MKTAYIAKQR", "MKTAYAKQR"], method).rows[1] == "MKTAY-AKQR"
    assert colinea.align(["MKVLAT", "MKLAT"], method).rows[1] == "MK-LAT"


@pytest.mark.parametrize("name", ["protein", "nucleotide"])
def test_the_ends_of_a_path_leave_single_precision_its_range(name):
    model = shipped_model(name)
    text = random_sequence(500, letters=model.alphabet.definite)
    weights = (
        Evidence((shipped_context(name),)).automaton(Family.of_text(model.alphabet, [text])).weights
    )
    assert np.median(weights[:, [BEGIN, END]]) < 8


def test_a_saved_model_aligns_alike_and_only_its_own_type(tmp_path):
    shipped_model("protein").save(path := tmp_path / "model")
    sequences = family(4, change=0.6)
    assert colinea.align(sequences, model=str(path)) == colinea.align(sequences, model=SHIPPED)
    with pytest.raises(colinea.InputError, match="a model for proteins"):
        colinea.align(family(4, letters=BASES), model=str(path))


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"extend": np.array([np.nan, 0])}, "not numbers"),
        ({"layers": np.zeros((4, 3, 5, 16))}, "must fit"),
    ],
)
def test_faulty_weights_are_refused(tmp_path, changes, message):
    ContextModel({**shipped_model("protein").arrays, **changes}).save(tmp_path / "model.npy")
    with pytest.raises(colinea.InputError, match=message):
        load_model(tmp_path / "model.npy", PROTEIN)


@pytest.mark.parametrize(
    ("stored", "message"),
    [
        (np.array((3,), [("format", int)]), "has format 3"),
        (np.array([print], object), "Object arrays"),
        (np.zeros(3), "not a usable Colinea model"),
    ],
)
def test_another_kind_of_array_is_refused(tmp_path, stored, message):
    np.save(tmp_path / "model.npy", stored)
    with pytest.raises(colinea.InputError, match=message):
        load_model(tmp_path / "model.npy", PROTEIN)


@pytest.mark.parametrize("text", ["", ">a\nMKVLAT\n"])
def test_another_kind_of_file_is_refused(tmp_path, text):
    (tmp_path / "in.fa").write_text(text)
    with pytest.raises(colinea.InputError, match="not a usable Colinea model"):
        load_model(tmp_path / "in.fa", PROTEIN)
