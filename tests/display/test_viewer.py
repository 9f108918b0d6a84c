import pytest

import colinea
from colinea.display import request
from colinea.display.colours import logo_colours, residue_colours
from colinea.evaluation.viewer import view
from proteins import backbone, pdb
from simulate import random_sequence, true_alignment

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


def inspect(page, row, place):
    """What the status line says of a cell, and the colour in its corner."""
    return page.evaluate(
        """([row, place]) => {
          redraw();
          const offsetX = sizes.left + place * sizes.cellWidth + 1 - scroller.scrollLeft;
          const offsetY = sizes.top + row * sizes.cellHeight + 2 - scroller.scrollTop;
          point({ offsetX, offsetY });
          const pixel = [...context.getImageData(offsetX + 1, offsetY, 1, 1).data.slice(0, 3)];
          const colour = "#" + pixel.map((c) => c.toString(16).padStart(2, "0")).join("");
          return [element("status").textContent, colour];
        }""",
        [row, place],
    )


def test_residues_have_their_colours_and_confidence(show):
    status, colour = inspect(show(TEST), 3, 4)
    assert status.startswith("c · A4 · confidence")
    assert status.endswith("column 5 · conservation 100%")
    assert colour == residue_colours("protein")["A"]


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


def test_search_by_pattern(show):
    rows = {"1": "MHRDLKP-GAG*", "2": "Mhr-dikPGSG-", "3": "AHRDL-RPGXG?"}
    page = show(rows, confidence=False)
    expected = {
        "HRD.K": [[0, 1, 6], [1, 1, 7]],
        "hrdx[KR]": [[0, 1, 6], [1, 1, 7], [2, 1, 7]],
        "D[^I][^K]": [[2, 3, 7]],
        "H.{3}K": [[0, 1, 6], [1, 1, 7]],
        "R-x(2,3)-R": [[2, 2, 7]],
        "^A": [[2, 0, 1]],
        "G$": [[1, 10, 11]],
        "G*": [[0, 10, 12]],
        "G?": [[2, 10, 12]],
        "[X]": [[2, 9, 10]],
    } | {query: [] for query in ("[ST", "H{4,2}", "W{0}", "^$", "\\", "-")}
    for query, spans in expected.items():
        page.fill("#search", query)
        assert page.evaluate("matches.map((m) => [m.row, m.first, m.end])") == spans, query


def test_hidden_columns_leave_the_numbers_and_the_search_alone(show):
    page = show({"a": "MWWKVL", "b": "M--KV-", "c": "M--K--", "d": "M--KVL"}, confidence=False)
    page.select_option("#gaps", "50")
    assert page.inner_text("#hidden") == "2 of 6 columns hidden"
    status, colour = inspect(page, 0, 1)
    assert (status.startswith("a · K4 · column 4"), colour) == (
        True,
        residue_colours("protein")["K"],
    )
    page.fill("#search", "MWWK")
    assert page.inner_text("#found") == "1 of 1"
    page.select_option("#gaps", "0")
    assert page.evaluate("[...view.columns]") == [0, 3]


def test_every_column_can_be_hidden_and_shown_again(show):
    page = show({"a": "M-", "b": "-K"}, confidence=False, logo=True)
    page.select_option("#gaps", "0")
    page.click("#overview")
    assert inspect(page, 0, 0)[0] == "a"
    page.select_option("#gaps", "100")
    assert inspect(page, 1, 1)[0].startswith("b · K1")


def in_sight(page):
    """The first and the last column, and likewise row."""
    return page.evaluate(
        """() => {
          const { columns, firstRow, endRow } = frameOf(sizes, scroller);
          return [columns[0], columns.at(-1), firstRow, endRow - 1];
        }"""
    )


def test_it_opens_at_the_core_and_keeps_its_place(show):
    core = true_alignment(8, 300, indel=0)
    flanks = [random_sequence(700), *["-" * 700] * 7]
    page = show([flank + row + flank for flank, row in zip(flanks, core, strict=True)])
    assert 690 <= in_sight(page)[0] <= 700
    page.evaluate("bringPlace(800, 0)")
    page.select_option("#gaps", "50")
    assert in_sight(page)[0] == pytest.approx(800, abs=1)


def test_the_overview_shows_the_whole_and_leads_there(show):
    page = show(["K" * 1000 + "-" * 1000] * 200 + ["-" * 1000 + "G" * 1000] * 200, confidence=False)
    colours = page.evaluate(
        """[[0.25, 0.25], [0.75, 0.25], [0.75, 0.75]].map(([x, y]) => [...overview.getContext("2d")
          .getImageData(x * overview.width, y * overview.height, 1, 1).data.slice(0, 3)])"""
    )
    known = residue_colours("protein")
    assert ["#" + bytes(each).hex() for each in colours] == [known["K"], "#ffffff", known["G"]]
    box = page.locator("#overview").bounding_box()
    page.mouse.move(0.75 * box["width"], box["y"] + 0.75 * box["height"])
    page.mouse.down()
    first, last, top, bottom = in_sight(page)
    assert (first < 1500 < last, top < 300 < bottom) == (True, True)
    page.mouse.move(0, 0)
    assert in_sight(page)[::2] == [0, 0]


def test_a_range_of_columns_keeps_its_numbers(show):
    page = show({"a/11-18": "MKVLATWY", "b": "M--LATWY"}, columns="4-6", colour="conservation")
    assert page.evaluate("view.panel.width") == 3
    assert inspect(page, 0, 0)[0].startswith("a/11-18 · L14")
    status, colour = inspect(page, 1, 1)
    assert (status.startswith("b · A3"), "column 5" in status, colour) == (True, True, "#8c9cf0")


@pytest.mark.parametrize("logo", [False, True])
def test_the_logo_is_drawn_on_request(show, logo):
    pixels = show(["WWKK"] * 3, logo=logo).evaluate(
        "[...context.getImageData(sizes.left, 0, 4 * sizes.cellWidth, sizes.top).data]"
    )
    assert (bytes.fromhex(logo_colours("protein")["K"][1:]) in bytes(pixels)) == logo


def test_an_svg_keeps_letters_on_their_cells_in_any_font(tmp_path, open_page):
    view(["M" + "-" * 8 + "K" * 71] * 2, tmp_path / "a.svg")
    lefts = open_page(tmp_path / "a.svg").evaluate(
        """() => {
          const row = document.querySelector("#residues text");
          row.style.fontFamily = "serif";
          return [0, 9, 79].map((k) => row.getStartPositionOfChar(k).x);
        }"""
    )
    assert lefts == pytest.approx([0, 9 * 4.5, 79 * 4.5])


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
    monkeypatch.setattr(request, "_LARGEST_PAGE", (10, 10, 20))
    with pytest.raises(colinea.TooLargeError, match="not 4 by 8"):
        view(TEST, tmp_path / "page.html")
    assert not list(tmp_path.iterdir())


def test_the_command_never_replaces_its_input(tmp_path, colinea_main):
    (path := tmp_path / "a.fa").write_text(">a\nACDE\n")
    assert colinea_main("view", path, "-o", path)[0] == 2
    status, page, _ = colinea_main("view", path, "-o", "-")
    assert (status, b"1 sequences, 4 columns" in page) == (0, True)


def test_the_consensus_structure_is_shown_with_each_columns_partner(show, tmp_path):
    seed = tmp_path / "seed.sto"
    seed.write_text("# STOCKHOLM 1.0\na GGAAACC\nb GCAAAGC\n#=GC SS_cons <<...>>\n//\n")
    page = show(seed, columns=(2, 7))
    assert page.evaluate("textLines(view.panel)[0]") == ["Structure", "<...>>"]
    assert inspect(page, 0, 5)[0].endswith("pairs with column 1")
    view(seed, tmp_path / "figure.svg")
    assert "&lt;&lt;...&gt;&gt;" in (tmp_path / "figure.svg").read_text()
