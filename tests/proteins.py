"""Made-up structures and annotations for tests."""

import numpy as np
from Bio.SeqUtils import seq3


def backbone(length, seed=0):
    """A random walk in steps of 3.8 angstroms."""
    steps = np.random.default_rng(seed).normal(size=(length, 3))
    return np.cumsum(3.8 * steps / np.linalg.norm(steps, axis=1, keepdims=True), axis=0).round(3)


def moved(coordinates):
    return coordinates[:, [1, 2, 0]] + [5, -9, 20]


def pdb(sequence, coordinates, chain="A"):
    return "".join(
        f"ATOM  {k:5}  CA  {seq3(letter).upper()} {chain}{k:4}    {x:8.3f}{y:8.3f}{z:8.3f}"
        "  1.00  0.00           C\n"
        for k, (letter, (x, y, z)) in enumerate(zip(sequence, coordinates, strict=True), 1)
    )


def macsim(rows, core, features=""):
    sequences = "".join(
        f"<sequence><seq-name>{name}</seq-name><seq-info><accession>P{k}</accession>"
        f"<ftable>{features}</ftable></seq-info><seq-data>{row}\n</seq-data></sequence>\n"
        for k, (name, row) in enumerate(rows.items())
    )
    return (
        f'<?xml version="1.0"?>\n<macsim><alignment>\n{sequences}<column-score>'
        f"<colsco-name>coreblock</colsco-name><colsco-data>\n{core} </colsco-data></column-score>"
        "</alignment></macsim>\n"
    )


def uniprot(name, accession, pdb_code="1ABC"):
    return f"""\
ID   {name}             Reviewed;          20 AA.
AC   {accession};
DE   RecName: Full=Made-up protein;
DR   PDB; {pdb_code}; X-ray; 2.00 A; A=1-20.
DR   GO; GO:0005524; F:ATP binding; IEA:InterPro.
DR   GO; GO:0005737; C:cytoplasm; IEA:InterPro.
DR   Pfam; PF00069; Pkinase; 2.
FT   HELIX           1..5
FT   STRAND          7..8
FT   TRANSMEM        11..20
FT                   /note="Helical"
FT   TRANSMEM        ?..9
SQ   SEQUENCE   20 AA;  2000 MW;  0000000000000000 CRC64;
     ACDEFGHIKL MNPQRSTVWY
//
"""
