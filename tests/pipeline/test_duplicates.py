from colinea.data.alphabets import PROTEIN
from colinea.data.records import Records
from colinea.pipeline.duplicates import encode_all, select_distinct
from simulate import random_sequence


def test_a_family_sorted_in_parts_is_longest_first_and_then_by_content(monkeypatch):
    monkeypatch.setattr("colinea.pipeline.duplicates._MOST_SORTED_AT_ONCE", 120)
    residues = [random_sequence(seed % 5, seed).encode() for seed in range(2000)]
    family, origins = select_distinct(encode_all(Records(["name"] * 2000, residues), PROTEIN))
    encoded = [PROTEIN.encode(each) for each in residues]
    expected = sorted(set(encoded), key=lambda codes: (-len(codes), codes))
    assert [family[k].tobytes() for k in range(len(family))] == expected[:-1]
    assert [expected[origin] for origin in origins] == encoded
