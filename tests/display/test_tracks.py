import math

import numpy as np
import pytest

import colinea
from colinea.display.labels import row_labels
from colinea.display.tracks import Profile
from simulate import random_sequence, true_alignment


def profile(rows, kind="protein"):
    return Profile.of(colinea.read_alignment(rows), kind)


def with_flanks(core, length):
    """Each row has unrelated flanks, in the same columns as the others'."""
    return [
        random_sequence(length, k) + row + random_sequence(length, -k - 1)
        for k, row in enumerate(core)
    ]


def test_consensus_conservation_and_logo():
    counted = profile(["AAAuN", "aACU-", "ACG--", "ACU-A"], "rna")
    assert counted.consensus == "AAAU "
    assert counted.conservation == pytest.approx([1, 0.5, 0, 0.5, 0.25])
    assert counted.logo()[:4] == pytest.approx(
        np.array([[2, 0, 0, 0], [0.5, 0.5, 0, 0], [0, 0, 0, 0], [0, 0, 0, 1]])
    )
    assert profile(["W", "W"]).logo().sum() == pytest.approx(math.log2(20))


@pytest.mark.parametrize("length", [30, 400])
def test_the_core_is_found_between_unrelated_flanks(length):
    rows = with_flanks(true_alignment(20, length, indel=0), 500)
    assert 490 <= profile(rows).core_start() <= 500


@pytest.mark.parametrize("rows", [true_alignment(10, 900), ["-" * 200] * 2, ["MKV"]])
def test_an_even_alignment_starts_at_its_start(rows):
    assert profile(rows).core_start() == 0


def test_the_notebook_starts_at_the_core_unless_all_columns_fit():
    core = ["W" * 100] * 500
    html = colinea.read_alignment(with_flanks(core, 400))._repr_html_()
    assert "showing rows 1-40 and columns 396-695" in html
    assert html.count(">W<") >= 40 * 100
    assert "showing" not in colinea.read_alignment(with_flanks(core[:9], 100))._repr_html_()


def test_labels_are_short_but_still_differ():
    long = "haemoglobin subunit alpha, adult form"
    assert row_labels(["a  human", "b\tmouse"], {1: "0.50"}) == ["a human", "b mouse (0.50)"]
    assert row_labels([f"a {long}", "b mouse"]) == ["a", "b"]
    assert row_labels([f"a {long} 1", f"a {long} 2"])[1] == "a haemoglobin subunit al…dult form 2"
