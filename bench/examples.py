"""Makes the made-up structures and RNA in examples/.

python bench/examples.py
"""

import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]
sys.path.insert(0, str(ROOT / "tests"))

from hairpins import hairpin_family  # noqa: E402
from proteins import save_structures, structural_family  # noqa: E402

if __name__ == "__main__":
    (folder := ROOT / "examples" / "structures").mkdir(exist_ok=True)
    save_structures(folder, *structural_family(4, 70, change=0.7))
    rows, _ = hairpin_family(6, change=0.4)
    text = "".join(f">{name} simulated\n{row.replace('-', '')}\n" for name, row in rows.items())
    (ROOT / "examples" / "hairpins.fa").write_text(text)
