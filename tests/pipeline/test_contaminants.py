import numpy as np
import pytest

import colinea
from simulate import family, fasta, random_sequence

MEMBERS, FOREIGN = family(8, 150, change=0.15), random_sequence(160, "foreign")


@pytest.mark.parametrize("method", ["auto", "fast", "accurate"])
def test_a_contaminant_is_named_and_changes_nothing_else(method):
    with pytest.warns(colinea.ColineaWarning, match=r"record 9 \('seq9'\): no detectable homology"):
        found = colinea.align([*MEMBERS, FOREIGN], method)
    clean = colinea.align(MEMBERS, method)
    columns = np.unique(found[:8].layout.columns)
    assert found[:8, columns] == clean
    assert np.nanmax(found.residue_confidence[8]) == 0
    expected = np.nan_to_num(clean.column_confidence)
    assert np.nan_to_num(found.column_confidence[columns]) == pytest.approx(expected)


@pytest.mark.filterwarnings("ignore::colinea.ColineaWarning")
def test_a_contaminant_is_named_in_the_summary(tmp_path):
    (tmp_path / "og.fa").write_text(fasta([*MEMBERS, FOREIGN]))
    colinea.align_files(tmp_path / "og.fa", tmp_path / "out")
    assert "('seq9'): no detectable homology" in (tmp_path / "out" / "summary.tsv").read_text()
