"""Made-up structures and annotations for tests."""

import random

import numpy as np
from Bio.SeqUtils import seq3

from simulate import mutate, random_sequence


def backbone(length, seed=0):
    """A random walk in steps of 3.8 angstroms."""
    steps = np.random.default_rng(seed).normal(size=(length, 3))
    return np.cumsum(3.8 * steps / np.linalg.norm(steps, axis=1, keepdims=True), axis=0).round(3)


def moved(coordinates):
    return coordinates[:, [1, 2, 0]] + [5, -9, 20]


def fold(length, seed=0):
    """A compact chain that avoids itself, in steps of 3.8 angstroms."""
    generator, places = np.random.default_rng(seed), [np.zeros(3)]
    while len(places) < length:
        steps = generator.normal(size=(30, 3))
        tried = places[-1] + 3.8 * steps / np.linalg.norm(steps, axis=1, keepdims=True)
        room = np.linalg.norm(tried[:, None] - np.array(places[:-1] or [[99] * 3]), axis=2)
        costs = 0.1 * np.linalg.norm(tried, axis=1) + 9 * (5 - room.min(axis=1)).clip(0)
        places.append(tried[(costs + generator.random(30)).argmin()])
    return np.array(places)


def structural_family(count, length=90, seed=0, change=0.9):
    """True rows and their C-alphas. They have one fold, each less three stretches of it."""
    generator, noise = random.Random(seed), np.random.default_rng(seed)
    root, places, rows, backbones = random_sequence(length, seed), fold(length, seed), {}, {}
    for k in range(count):
        is_kept = np.ones(length, bool)
        for start in generator.sample(range(5, length - 10), 3):
            is_kept[start : start + generator.randint(1, 5)] = False
        letters = mutate(root, f"{seed} {k}", change, indel=0)
        rows[f"protein{k + 1}"] = "".join(np.where(is_kept, list(letters), "-"))
        shaken = places + noise.normal(scale=0.1, size=places.shape)
        backbones[f"protein{k + 1}"] = (moved(shaken) if k % 2 else shaken)[is_kept]
    return rows, backbones


def save_structures(folder, rows, backbones):
    for name, places in backbones.items():
        (folder / f"{name}.pdb").write_text(pdb(rows[name].replace("-", ""), places))
    return folder


def pdb(sequence, coordinates, chain="A", b_factors=None):
    b_factors = [0] * len(sequence) if b_factors is None else b_factors
    return "".join(
        f"ATOM  {k:5}  CA  {seq3(letter).upper()} {chain}{k:4}    {x:8.3f}{y:8.3f}{z:8.3f}"
        f"  1.00{b_factors[k - 1]:6.2f}           C\n"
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
