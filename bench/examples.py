"""Makes the made-up structures, RNA and genomes in examples/.

python bench/examples.py
"""

import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]
sys.path.insert(0, str(ROOT / "tests"))

from hairpins import hairpin_family  # noqa: E402
from proteins import save_structures, structural_family  # noqa: E402
from simulate import BASES, family, reverse_complement  # noqa: E402

if __name__ == "__main__":
    (folder := ROOT / "examples" / "structures").mkdir(exist_ok=True)
    save_structures(folder, *structural_family(4, 70, change=0.7))
    rows, _ = hairpin_family(6, change=0.4)
    text = "".join(f">{name} simulated\n{row.replace('-', '')}\n" for name, row in rows.items())
    (ROOT / "examples" / "hairpins.fa").write_text(text)

    first, second, third, fourth = family(4, 1500, change=0.02, indel=0.002, letters=BASES)
    genomes = first, reverse_complement(second), third[400:] + third[:400]
    reads = [fourth[start : start + 150] for start in range(0, 1400, 250)]
    for name, sequences in ("genome", genomes), ("read", reads):
        text = "".join(f">{name}{k} simulated\n{each}\n" for k, each in enumerate(sequences, 1))
        (ROOT / "examples" / f"{name}s.fa").write_text(text)
