import numpy as np
import pytest

import colinea
from colinea.data.alphabets import NUCLEOTIDE, PROTEIN
from colinea.data.family import Family
from colinea.data.runtime import Runtime
from colinea.pipeline.confidence import estimate_confidence
from simulate import BASES, family, random_sequence, true_alignment


def confidence_of(rows, alphabet=PROTEIN):
    sequences = Family.of_text(alphabet, [row.replace("-", "") for row in rows])
    return estimate_confidence(sequences, colinea.read_alignment(rows).layout, Runtime())


def test_a_shifted_row_is_doubted_and_a_lone_residue_has_no_confidence():
    text = random_sequence(60)
    right, shifted = confidence_of([text, text]), confidence_of([text + "---", "---" + text])
    assert right.min() > 0.8
    assert np.nanmax(shifted) < 0.3
    assert np.flatnonzero(np.isnan(shifted)).tolist() == [0, 1, 2, 117, 118, 119]


def test_confidence_tells_right_pairs_from_wrong():
    truth = true_alignment(8, 200, change=0.45, indel=0.06)
    found = colinea.align(truth)
    true_columns = colinea.read_alignment(truth).layout.columns
    same = np.equal.outer(found.layout.columns, found.layout.columns)
    np.fill_diagonal(same, False)
    has_partner = same.any(axis=1)
    right = (same & np.equal.outer(true_columns, true_columns)).sum(axis=1)[has_partner]
    confidence = confidence_of(found.rows)[has_partner]
    shares = right / same.sum(axis=1)[has_partner]
    assert confidence[shares == 1].mean() > confidence[shares == 0].mean() + 0.15


@pytest.mark.parametrize(("count", "length"), [(60, 40), (3, 6000)], ids=["panels", "windows"])
def test_many_or_long_rows_are_judged_in_parts(count, length):
    rows = family(count, length, change=0.03, indel=0, letters=BASES)
    assert np.median(confidence := confidence_of(rows, NUCLEOTIDE)) > 0.9
    assert not np.isnan(confidence).any()
