import gzip
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pytest
from matplotlib import font_manager
from PIL import Image

import colinea
from colinea.display import figure_files
from colinea.display.colours import colour_schemes, logo_colours, residue_colours
from colinea.evaluation import viewer
from simulate import fasta, true_alignment

SVG = "{http://www.w3.org/2000/svg}"
FORMATS = ["svg", "pdf", "png"]
ROWS = {"first": "MKVLATWY", "second": "MKVLATWY", "third": "MKL-ATWY"}


@pytest.fixture
def draw(tmp_path):
    def draw(alignment, format="svg", *reference, **options):
        path = tmp_path / f"figure.{format}"
        colinea.view(alignment, path, *reference, **{"confidence": False} | options)
        return path

    return draw


def texts(path):
    """The x, y and text of each piece of text in an SVG."""
    for text in ElementTree.parse(path).iter(f"{SVG}text"):
        x, y = re.search(r"translate\((\S+) (\S+?)\)", text.get("transform")).groups()
        yield float(x), float(y), text.text


def lines(path):
    """The pieces of text in each line of an SVG, from top to bottom."""
    found, last = [], -9
    for x, y, text in sorted(texts(path), key=lambda each: each[1]):
        if y > last + 2:
            found.append([])
        found[-1].append((x, text))
        last = y
    return [[text for _, text in sorted(line)] for line in found]


def hex_at(image, x, y):
    scale = image.info["dpi"][0] / 72
    return "#" + bytes(image.convert("RGB").getpixel((int(x * scale), int(y * scale)))).hex()


def test_blocks_wrap_and_number_their_residues(draw):
    rows = {"whole": "ACDEFGHIKL" * 10, "late/21-60": "-" * 60 + "MNPQRSTVWY" * 4}
    found = lines(draw(rows))
    assert found[0] == ["10", "20", "30", "40", "50"]
    assert [line for line in found if line[0] in rows] == [
        ["whole", "1", "ACDEFGHIKL" * 5, "50"],
        ["late/21-60"],
        ["whole", "51", "ACDEFGHIKL" * 5, "100"],
        ["late/21-60", "21", "MNPQRSTVWY" * 4, "60"],
    ]


@pytest.mark.parametrize("columns", ["3-6", (3, 6), np.array([3, 6])])
def test_a_range_keeps_the_numbers_of_the_whole(draw, columns):
    assert lines(draw(ROWS, columns=columns))[:6] == [
        ["3"],
        ["first", "3", "VLAT", "6"],
        ["second", "3", "VLAT", "6"],
        ["third", "3", "L AT", "5"],
        ["Consensus", "VLAT"],
        ["Conservation"],
    ]


@pytest.mark.parametrize("colour", ["residue", "conservation", "confidence", "agreement"])
def test_cells_have_the_colours_of_the_page(draw, colour):
    reference = ROWS | {"third": "MK-LATWY"}
    svg, png = (draw(ROWS, f, reference, colour=colour, confidence=True) for f in ("svg", "png"))
    ((x, y),) = [(x, y) for x, y, text in texts(svg) if text == "MKL ATWY"]
    with Image.open(png) as image:
        wrong, gap, right = (hex_at(image, x + 4.5 * k + 2, y - 6.1) for k in (2, 3, 6))
    legend = colour_schemes("protein")[colour].legend
    expected = {
        "residue": [residue_colours("protein")[letter] for letter in "LW"],
        "conservation": ["#ffffff", *legend.values()],
        "agreement": list(legend.values())[::-1],
    }
    assert gap == "#ffffff"
    if colour == "confidence":
        assert {wrong, right} <= set(colour_schemes("protein")[colour].palette) - {"#ffffff"}
    else:
        assert [wrong, right] == expected[colour]
    assert lines(svg)[-1][-1] == "conserved region"
    assert {*legend, "Confidence"} <= {text for *_, text in texts(svg)}


def test_a_logo_letter_is_as_tall_as_its_information(draw):
    def height(path, letter):
        style = f"fill: {logo_colours('dna')[letter]}"
        (shape,) = [
            p for p in ElementTree.parse(path).iter(f"{SVG}path") if p.get("style") == style
        ]
        return np.ptp(np.array(re.findall(r"[\d.]+", shape.get("d")), float)[1::2])

    path = draw(["AT", "A-"], logo=True, type="dna")
    assert height(path, "A") == pytest.approx(2 * height(path, "T"), rel=0.01)
    assert logo_colours("dna")["A"] not in draw(["AT", "A-"], type="dna").read_text()


def test_headers_stay_text(draw):
    names = [r"$\frac$ costs $5", "<script>&amp;</script>", "Ёж β-глобин", "酵母", "<text "]
    path = draw([(name, "MKV") for name in [*names, "a\x01\udcff"]])
    assert [line[0] for line in lines(path)[1:7]] == [*map(str.strip, names), "a??"]


@pytest.mark.parametrize("format", ["pdf", "png"])
def test_a_letter_in_no_font_gets_one_warning(draw, format, monkeypatch):
    fonts = font_manager.fontManager.ttflist
    bundled = [font for font in fonts if font.fname.startswith(matplotlib.get_data_path())]
    monkeypatch.setattr(font_manager.fontManager, "ttflist", bundled)
    # Of Matplotlib's own fonts, only STIX has the last letter.
    draw({r"$\frac$ <b>": "MKV", "Ёж β \u210a": "MKV"}, format)
    with pytest.warns(colinea.ColineaWarning, match="母") as caught:
        draw({"酵母 1": "MKV" * 60, "酵母 2": "MKV" * 60}, format)
    assert len(caught) == 1


def test_a_long_pdf_has_pages_and_truetype_fonts(draw):
    file = draw(true_alignment(30, 400, indel=0), "pdf").read_bytes()
    heights = [float(each) for each in re.findall(rb"/MediaBox \[ 0 0 \S+ (\S+)", file)]
    assert (len(heights), max(heights) < 792) == (3, True)
    assert (b"/FontFile2" in file, b"/Type3" in file) == (True, False)


def test_a_large_png_gives_up_resolution_but_stays_white(draw, monkeypatch):
    with Image.open(draw(ROWS, "png")) as image:
        assert (round(image.info["dpi"][0]), image.mode) == (400, "RGB")
    monkeypatch.setattr(figure_files, "_MOST_PIXELS", 200_000)
    monkeypatch.setattr(figure_files, "_MOST_IN_TRUE_COLOUR", 100_000)
    with Image.open(draw(true_alignment(20, 100), "png")) as image:
        assert 100_000 < image.width * image.height <= 200_000
        assert (image.mode, hex_at(image, 1, 1)) == ("P", "#ffffff")


def test_hundreds_of_rows_make_a_modest_file(draw):
    assert draw(true_alignment(300, 200, indel=0), logo=True).stat().st_size < 2.5e6


@pytest.mark.parametrize("format", FORMATS)
def test_the_host_and_the_figure_leave_each_other_alone(draw, format):
    plain = draw(ROWS, format, logo=True).read_bytes()
    odd = {"text.usetex": True, "savefig.bbox": "tight", "figure.facecolor": "k", "font.size": 30}
    with matplotlib.rc_context(odd):
        before = matplotlib.rcParams.copy()
        assert draw(ROWS, format, logo=True).read_bytes() == plain
        assert dict.items(matplotlib.rcParams) == dict.items(before)


def test_threads_leave_the_settings_alone(tmp_path):
    before, paths = matplotlib.rcParams.copy(), [tmp_path / f"{k}.svg" for k in range(8)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda path: colinea.view(ROWS, path, confidence=False), paths))
    assert dict.items(matplotlib.rcParams) == dict.items(before)
    assert len({path.read_bytes() for path in paths}) == 1


@pytest.mark.parametrize(
    ("name", "unused"), [("a.html", "matplotlib"), ("a.png", "matplotlib.pyplot")]
)
def test_only_what_is_needed_is_imported(tmp_path, name, unused):
    code = f"import colinea, sys; colinea.view(['MKV'], {name!r}); exit({unused!r} in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], cwd=tmp_path).returncode == 0


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("rows", [["M"], ["--", "--"], ["M*?", "x-x", "---"]])
def test_an_odd_alignment_is_drawn(draw, format, rows):
    path = draw([("", row) for row in rows], format, logo=True, confidence=True)
    assert path.read_bytes().startswith(
        {"svg": b"<?xml", "pdf": b"%PDF", "png": b"\x89PNG"}[format]
    )


@pytest.mark.parametrize("shape", [(1001, 5), (2, 5001), (400, 751)])
def test_too_large_a_figure_is_refused_before_any_work(draw, tmp_path, monkeypatch, shape):
    monkeypatch.delattr(viewer, "confidence_of")
    rows = ["M" * shape[1]] * shape[0]
    with pytest.raises(colinea.TooLargeError, match="not {:,} by {:,}".format(*shape)):
        draw(rows, confidence=True)
    assert not list(tmp_path.iterdir())


def test_a_range_of_a_long_alignment_fits(draw):
    assert lines(draw(["MK" * 5000] * 2, columns="9991-10000"))[1][1:] == [
        "9991",
        "MK" * 5,
        "10000",
    ]


@pytest.fixture
def source(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (path := tmp_path / "in.fa").write_text(fasta(ROWS.values()))
    return path


def test_the_command_draws_what_python_does(source, draw, colinea_main):
    options = "--columns", "2-7", "--logo", "--colour", "confidence"
    assert colinea_main("view", source, "-o", "a.SVG.gz", *options) == (0, b"", "")
    expected = draw(source, columns=(2, 7), logo=True, colour="confidence", confidence=True)
    assert gzip.decompress(source.with_name("a.SVG.gz").read_bytes()) == expected.read_bytes()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--columns", "5"], "as in 101-180"),
        (["--columns", "a-b"], "as in 101-180"),
        (["--columns", "0-4"], "has columns 1-8"),
        (["--columns", "5-4"], "has columns 1-8"),
        (["--columns", "5-9"], "has columns 1-8"),
        (["--colour", "agreement"], "needs a reference"),
        (["--colour", "confidence", "--no-confidence"], "turned off"),
        (["-o", "a.jpg"], ".svg, .pdf or .png"),
    ],
)
def test_a_bad_request_gets_one_line(source, colinea_main, options, message):
    status, _, messages = colinea_main("view", source, "-o", "a.png", *options)
    assert (status, message in messages, messages.count("\n")) == (2, True, 1)
    assert list(source.parent.iterdir()) == [source]


def test_python_refuses_what_the_parser_would(draw):
    for options in ({"colour": "rainbow"}, {"columns": 5}, {"columns": (1.5, 4)}):
        with pytest.raises(colinea.OptionError):
            draw(ROWS, **options)
    with pytest.raises(colinea.InputError, match="no columns"):
        draw({"a": "", "b": ""})
