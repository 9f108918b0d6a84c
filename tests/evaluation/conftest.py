import pytest

from simulate import fasta, true_alignment


@pytest.fixture
def small_set(tmp_path):
    """Six families, in two subsets."""
    root = tmp_path / "small"
    for folder in ("in", "ref"):
        (root / folder).mkdir(parents=True)
    for k in range(6):
        rows = true_alignment(3 + k % 2, 30 + 5 * k, k, change=0.1 * k, indel=0.08)
        name = f"{'sup' if k < 4 else 'twi'}_{k}.fa"
        (root / "ref" / name).write_text(fasta(rows))
        (root / "in" / name).write_text(fasta(rows).replace("-", ""))
    return root
