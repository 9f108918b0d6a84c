from dataclasses import replace

import numpy as np
import pytest

import colinea
from colinea.training.examples import ExampleSource
from colinea.training.recipes import UNCHANGED, Augmentation
from colinea.training.references import load_references, split_by_group
from simulate import fasta, random_sequence

HEADER = "#dom1\tsccs1\trow1\trow2\n"


def test_a_table_gives_core_partners_by_case(tmp_path):
    (tmp_path / "pairs.tsv").write_text(
        "\ufeff" + HEADER.upper() + "\t\t\t\nd1\ta.4.5.1\tmKL-EF\tmK-WEF\r\n \n"
    )
    references, alphabet = load_references([tmp_path])
    example = ExampleSource(references, alphabet, UNCHANGED, 0).draw()
    assert references[0].group == "a.4.5"
    assert example.partners.tolist() == [-1, 1, -1, 3, 4]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a,b\n1,2\n", "line 2: needs the tab-separated columns"),
        (HEADER + "d1\ta.1.1.1\tMKL\tMK\n", "line 2: .*2 columns"),
        (HEADER + "d1\ta.1.1.1\tMKL---\t---EFL\n", "no reference aligns"),
    ],
)
def test_a_faulty_table_is_named(tmp_path, text, message):
    (tmp_path / "pairs.tsv").write_text(text)
    with pytest.raises(colinea.InputError, match=message):
        load_references([tmp_path / "pairs.tsv"])


def test_augmentation_keeps_partners_homologous(tmp_path):
    for k in range(20):
        text = random_sequence(80, k)
        (tmp_path / f"{k}.fa").write_text(fasta([text, text[:30] + "-----" + text[35:]]))
    references, alphabet = load_references([tmp_path])
    chances = replace(Augmentation(), fragment=0.3, mutation=0, unknown_run=0)
    source = ExampleSource(references, alphabet, chances, 0)
    for (x, y), partners, is_unrelated in (source.draw() for _ in range(200)):
        is_core = partners >= 0
        assert (x[is_core] == y[partners[is_core]]).all()
        assert (np.diff(partners[is_core]) > 0).all()
        assert not is_unrelated[: len(x)][is_core].any()
    fitted_to, held_out = split_by_group(references * 2, 0.5)
    assert held_out
    assert not {r.group for r in fitted_to} & {r.group for r in held_out}
