import io
import random
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import colinea
from simulate import AMINO_ACIDS

# How each style draws a name, and writes it before the residues.
STYLES = {
    "ten letters": (lambda g: "".join(g.choices("Salmone", k=10)), "{}"),
    "ten characters": (lambda g: f"CYS{g.randrange(9)}_HUMAN", "{}"),
    "padded": (lambda g: "abcdefghi"[: g.randint(1, 9)], "{:10}"),
    "padded, with a space": (lambda g: f"E. coli {g.randrange(9)}", "{:10}"),
    "number": (lambda g: str(g.randrange(999)), "{:10}"),
    "relaxed": (lambda g: "Drosophilamelanogaster"[: g.randint(1, 22)], "{} "),
    "relaxed and padded": (lambda g: f"sp|P{g.randrange(10**6)}|A_HUMAN", "{:30}"),
    "two spaces": (lambda g: f"Homo sapiens {g.choice('ABC')}", "{}  "),
    "own line": (lambda g: f"sequence_{g.randrange(999)}", "{}\n"),
}


def read(text):
    return colinea.read_alignment(io.StringIO(text))


@pytest.mark.parametrize("layout", ["sequential", "interleaved", "names repeated"])
@pytest.mark.parametrize("style", STYLES)
@settings(max_examples=60)
@given(st.integers(0, 10**9))
def test_every_layout_with_every_style_of_name(layout, style, seed):
    generator = random.Random(seed)
    draw, form = STYLES[style]
    if layout != "sequential":
        form = form.replace("\n", "  ")
    height, width = generator.randint(1, 6), generator.choice([1, 50, 104, 110, 150, 233])
    letters = generator.choice(["ACGT-", AMINO_ACIDS + "-"])
    rows = [(draw(generator), "A" + "".join(generator.choices(letters, k=width - 1)))]
    rows += [(draw(generator), "".join(generator.choices(letters, k=width))) for _ in range(height)]
    first, later = generator.choice([(50, 50), (50, 60), (60, 60), (999, 999)])
    group, indent = generator.choice([10, 999]), generator.choice(["", " " * 10])

    def lines(name, row):
        pieces = [row[:first], *(row[k : k + later] for k in range(first, width, later))]
        spaced = [" ".join(p[k : k + group] for k in range(0, len(p), group)) for p in pieces]
        margin = form.format(name) if layout == "names repeated" else indent
        return [form.format(name) + spaced[0], *(margin + piece for piece in spaced[1:])]

    table = [lines(*row) for row in rows]
    units = table if layout == "sequential" else zip(*table, strict=True)
    body = generator.choice(["\n", "\n\n"]).join("\n".join(unit) for unit in units)
    try:
        found = read(f" {len(rows)} {width}\n{body}\n")
    except colinea.InputError as error:
        # Only names that could be residues leave a doubt, which the message's remedy settles.
        if "it can be read as" not in str(error) or not all(name.isalpha() for name, _ in rows):
            raise
        if layout == "names repeated":
            body = re.sub(r"(?m)^(\w{10})", r"\1  ", body)
        found = read(f" {len(rows)} {width} {'S' if layout == 'sequential' else 'I'}\n{body}\n")
    assert list(found) == rows


def test_two_layouts_that_disagree_are_named():
    body = "SalmonellaACGT\nAAAAAAAAAACCCC\nDrosophilaGGGG\nTTTTTTTTTTTTTT\n"
    with pytest.raises(colinea.InputError, match=r"as sequential with .* or as interleaved with"):
        read(f"2 18\n{body}")
    assert read(f"2 18 S\n{body}").names == ["Salmonella", "Drosophila"]
    assert read(f"2 18 I\n{body}").names == ["Salmonella", "AAAAAAAAAA"]


def test_position_numbers_rulers_and_comments():
    text = "2 8\n# note\n1\nfirst     MKVL 4\nsecond    MK-L 3\n\n5\nATWQ 8\nAT-Q 6\n"
    assert list(read(text)) == [("first", "MKVLATWQ"), ("second", "MK-LAT-Q")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("2 4\na MKVL\nb MKVL\nc MKVL\n", "line 4: comes after the last row"),
        ("2 4\na MKVL\nb MKV\n", "2 rows of 4 columns stated .line 3: 'b' has 3 columns"),
        ("2 4\na MKVL\nb MK%L\n", "line 3: '%'"),
        ("2 4\na MKVL\nb MKVL\n" * 2, "several alignments"),
    ],
)
def test_a_layout_must_explain_the_whole_file(text, message):
    with pytest.raises(colinea.InputError, match=message):
        read(text)
