"""The API, the command and training recipes refuse the same values, in the same words."""

import math

import pytest

import colinea
from colinea.training.recipes import Recipe


@pytest.mark.parametrize(
    ("method", "name", "value", "message"),
    [
        ("auto", "easy", "x", "easy .* a number"),
        ("auto", "easy", -5, "easy must be from 0 to 1"),
        ("auto", "easy", 7, "easy must be from 0 to 1"),
        ("auto", "easy", math.nan, "easy must be a number"),
        ("auto", "rounds", 1.5, "rounds .* a whole number"),
        ("auto", "rouns", 1, "no setting 'rouns'"),
        ("deep", "effort", math.inf, "effort must be from 0 to"),
        ("fast", "gap_open", "x", "gap_open .* a number"),
        ("amps", "merging", "ladder", "merging must be one of tree, single"),
        ("F.NJ.P", "refinement", "often", "refinement .* true or false"),
    ],
)
def test_a_bad_value_is_refused(colinea_main, tmp_path, method, name, value, message):
    with pytest.raises(colinea.OptionError, match=message):
        colinea.align(["MKV", "MKL"], method, **{name: value})
    (tmp_path / "in.fa").write_text(">a\nMKV\n>b\nMKL\n")
    status, _, said = colinea_main(
        "align", tmp_path / "in.fa", "-m", method, f"--set={name}={value}"
    )
    assert status == 2
    assert name in said


def test_text_is_read_as_its_fields_kind():
    values = Recipe().parse(["spacings=(1, 4)", "held-out=0.5", "language_model=7"])
    assert values == {"spacings": (1, 4), "held_out": 0.5, "language_model": "7"}
    with pytest.raises(colinea.OptionError, match="spacings must be at least 1"):
        Recipe(spacings=(1, 0))
