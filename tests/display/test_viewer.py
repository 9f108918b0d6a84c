import pytest

import colinea
from colinea.evaluation import viewer
from colinea.evaluation.viewer import view
from proteins import backbone, pdb
from simulate import true_alignment

REFERENCE = {"a": "MKVLATwy", "b": "MKVLATwy", "c": "MK-LATwy"}
TEST = {"extra": "MKVLATWY", "a": "MKVLATWY", "b": "MKVLATWY", "c": "MKL-ATWY"}


@pytest.fixture
def show(tmp_path, open_page):
    def show(alignment, *reference, **options):
        view(alignment, tmp_path / "page.html", *reference, **options)
        page = open_page(tmp_path / "page.html")
        page.wait_for_selector("body[data-ready]")
        return page

    return show


def inspect(page, row, column):
    """What the status line says of a cell, and the colour painted in its corner."""
    return page.evaluate(
        """([row, column]) => {
          const canvas = document.querySelector("canvas");
          const offsetX = sizes.left + column * sizes.cellWidth + 1 - scroller.scrollLeft;
          const offsetY = sizes.top + row * sizes.cellHeight + 2 - scroller.scrollTop;
          point({ offsetX, offsetY });
          const pixel = [...context.getImageData(offsetX + 1, offsetY, 1, 1).data.slice(0, 3)];
          const colour = "#" + pixel.map((c) => c.toString(16).padStart(2, "0")).join("");
          return [element("status").textContent, colour];
        }""",
        [row, column],
    )


def test_residues_have_their_colours_and_confidence(show):
    status, colour = inspect(show(TEST), 3, 4)
    assert status.startswith("c · A4 · confidence")
    assert status.endswith("column 5 · conservation 100%")
    assert colour == viewer.residue_colours("protein")["A"]


def test_a_reference_marks_misaligned_residues_and_regions(show):
    page = show(TEST, REFERENCE)
    (wrong, yellow), (right, blue) = inspect(page, 3, 2), inspect(page, 2, 3)
    assert "misaligned · in a conserved region" in wrong
    assert ("misaligned" in right, yellow, blue) == (False, "#ffd92e", "#9cc3f5")
    assert "conserved region" not in inspect(page, 2, 7)[0]
    assert inspect(page, 0, 3)[1] == "#ffffff"
    page.select_option("#panel", "Reference")
    assert "c · L3 · misaligned" in inspect(page, 2, 3)[0]


def test_structures_mark_regions_without_a_reference(show, tmp_path):
    for name in "ab":
        (tmp_path / f"{name}.pdb").write_text(pdb("MKVLAT", backbone(6)))
    page = show(TEST, structures=tmp_path)
    assert page.evaluate("view.panel.regions") == [[0, 6]]


def test_search_finds_names_and_motifs_across_gaps(show):
    page = show(TEST, confidence=False)
    for query, found in [
        ("xtr", "1 of 1"),
        ("kla", "1 of 1"),
        ("(", "no match"),
        ("LAT", "1 of 4"),
    ]:
        page.fill("#search", query)
        assert page.inner_text("#found") == found
    page.press("#search", "Shift+Enter")
    assert page.inner_text("#found") == "4 of 4"


def test_the_last_of_10000_rows_can_be_reached(show):
    rows = true_alignment(10, 150) * 1000
    page = show(rows, confidence=False)
    page.fill("#search", "seq10000")
    assert inspect(page, 9999, 0)[0].startswith("seq10000")
    assert page.evaluate("scroller.scrollTop > 9900 * sizes.cellHeight && canvas.height < 500")


def test_names_stay_text(show):
    name = "</script><img src=x onerror=alert(1)> é \udcff"
    page = show({name: "ACDE", "b": "AC-E"})
    assert inspect(page, 0, 0)[0].startswith(name[:-1])
    assert page.locator("img").count() == 0


def test_too_large_an_alignment_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(viewer, "_MOST_CELLS", 20)
    with pytest.raises(colinea.TooLargeError, match="not 4 by 8"):
        view(TEST, tmp_path / "page.html")
    assert not list(tmp_path.iterdir())


def test_the_command_never_replaces_its_input(tmp_path, colinea_main):
    (path := tmp_path / "a.fa").write_text(">a\nACDE\n")
    assert colinea_main("view", path, "-o", path)[0] == 2
    status, page, _ = colinea_main("view", path, "-o", "-")
    assert (status, b"1 sequences, 4 columns" in page) == (0, True)
