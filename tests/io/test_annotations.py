import pytest

from colinea import InputError
from colinea.io.annotations import load_annotations
from colinea.io.macsim import parse_macsim
from proteins import macsim, uniprot


def feature(kind, start, stop, note):
    return (
        f"<fitem><ftype>{kind}</ftype><fstart>{start}</fstart><fstop>{stop}</fstop>"
        f"<fnote>{note}</fnote></fitem>"
    )


def test_core_blocks_become_upper_case():
    text = macsim({"a": "ac-de", "b": "ACWDE"}, "-1 1 0 1 0")
    assert parse_macsim(text, "x") == (["a", "b"], [b"aC-De", b"aCwDe"])


def test_balibase_features(tmp_path):
    features = feature("STRUCT", 1, 2, "HELIX") + feature("PFAM-A", 1, 4, "PF00085 thiored")
    (path := tmp_path / "a.xml").write_text(
        macsim({"1abc_A": "ac-de", "THIO_ECOLI": "acwde"}, "1 1 1 1 1", features)
    )
    first, second = load_annotations(path)
    assert (first.helix, first.strand, first.domains) == (0.5, 0, ("PF00085",))
    assert (first.structures, second.structures) == ({"1ABC"}, set())
    assert second.names == ("THIO_ECOLI", "P1")


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_uniprot_entries(tmp_path, ending):
    text = uniprot("A_HUMAN", "P11111") + "\n" + uniprot("B_HUMAN", "P22222")
    (path := tmp_path / "a.dat").write_text(text, newline=ending)
    first, second = load_annotations(path)
    assert (first.helix, first.strand, first.transmembrane) == (0.25, 0.1, 0.5)
    assert first.domains == ("PF00069", "PF00069")
    assert first.go_terms == {("F", "GO:0005524"), ("C", "GO:0005737")}
    assert (second.names, second.structures) == (("B_HUMAN", "P22222"), {"1ABC"})


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (">a\nACD\n", "neither a UniProt flat file nor"),
        (uniprot("A_HUMAN", "P11111")[:-3], "entry 1 is damaged or cut short"),
        ("<?xml version='1.0'?><uniprot/>", "not a BAliBASE"),
        (macsim({"a": "ac"}, "1 1")[:-20], "not well-formed XML"),
        (macsim({"a": "ac"}, "1 1", feature("TRANSMEM", "x", 2, "")), "position is no number"),
    ],
)
def test_a_bad_file_is_named(tmp_path, text, message):
    (path := tmp_path / "bad").write_text(text)
    with pytest.raises(InputError, match=f"bad: .*{message}"):
        load_annotations(path)


def test_core_blocks_must_span_the_alignment():
    with pytest.raises(InputError, match=r"record 1 \('a'\): has 3 columns"):
        parse_macsim(macsim({"a": "acd"}, "1 1"), "x")
