"""The cookbook runs, and the reference pages leave nothing out."""

import doctest
import os
import re
import shutil
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

import colinea
from colinea.cli import COMMANDS, make_parser
from colinea.cli.shims import SHIMS

ROOT = Path(__file__).parents[1]


def page(name):
    return (ROOT / "docs" / name).read_text()


def section(text, title, level="##"):
    return re.search(rf"^{level} {title}\n.*?(?=^{level} |\Z)", text, re.DOTALL | re.MULTILINE)[0]


def code(text, language):
    return "".join(re.findall(rf"^```{language}\n(.*?)^```", text, re.DOTALL | re.MULTILINE))


@pytest.fixture
def run_recipes(tmp_path, monkeypatch):
    """Runs the shell blocks of a section of the cookbook, in a copy of the examples."""
    monkeypatch.chdir(shutil.copytree(ROOT / "examples", tmp_path / "examples"))

    def run(title):
        recipes = code(section(page("cookbook.md"), title, "###?"), "sh")
        script = 'colinea() { "$PYTHON" -m colinea "$@"; }\n' + recipes
        environment = os.environ | {"PYTHON": sys.executable}
        subprocess.run(["bash", "-exo", "pipefail", "-c", script], env=environment, check=True)

    return run


def test_the_cookbook_runs(run_recipes):
    cookbook = page("cookbook.md")
    assert set(re.findall(r"^```(\w+)", cookbook, re.MULTILINE)) == {"sh", "pycon"}
    assert len(re.findall("^### ", cookbook, re.MULTILINE)) == 3  # which the next three tests run
    for title in re.findall("^## (.*)", cookbook, re.MULTILINE):
        run_recipes(title)
    assert colinea.read_alignment("aligned-genomes.fa").width < 1550
    assert colinea.score_structures("folds.fa", "structures").lddt > 0.6  # by sequence, 0.2
    python = code(cookbook, "pycon")
    examples = doctest.DocTestParser().get_doctest(python, {}, "cookbook", None, 0)
    assert doctest.DocTestRunner().run(examples) == (0, python.count(">>>"))


def test_the_cookbook_finds_base_pairs(run_recipes):
    pytest.importorskip("RNA")
    run_recipes("RNA")
    assert "(((" in colinea.read_alignment("rna.sto").annotation.columns["SS_cons"]


@pytest.mark.skipif(not shutil.which("iqtree2"), reason="needs IQ-TREE")
def test_the_cookbook_gives_iqtree_the_true_tree(run_recipes):
    run_recipes("From orthogroups to a tree")
    for name in "species.treefile", "codons.treefile":
        assert colinea.robinson_foulds(name, "((ant,bee),(cod,eel),(fox,hen));").distance == 0


@pytest.mark.skipif(not shutil.which("hmmbuild"), reason="needs HMMER")
def test_the_cookbook_gives_hmmbuild_a_family(run_recipes):
    run_recipes("From a seed to an HMM")
    assert re.findall(r"^new\d", Path("hits.txt").read_text(), re.MULTILINE) == ["new1", "new2"]


@pytest.mark.parametrize("command", COMMANDS)
def test_every_option_is_documented(command):
    reference = page("commands.md")
    linked = re.search(rf"\[`{command}`\]\(([^#)]*)", reference)[1]
    own = page(linked) if linked else section(reference, command) + section(reference, "align")
    own += section(reference, "trim") if command == "batch" else ""
    words = set(re.findall(r"(?<![\w-])--?\w[\w-]*", own + section(reference, "Shared options")))
    options = [action.option_strings for action in make_parser(command)._actions]
    assert not [spellings for spellings in options if spellings and words.isdisjoint(spellings)]


@pytest.mark.parametrize("name", colinea.__all__)
def test_every_public_name_is_documented(name):
    assert f"::: {getattr(colinea, name).__module__}.{name}\n" in page("api.md")
    assert f"`{name}`" in page("library.md")


@pytest.mark.parametrize("module", sorted(set(SHIMS.values())))
def test_every_flag_of_a_shim_is_documented(module):
    title = {"clustalo": "Clustal Omega", "clustalw": "Clustal W"}.get(module, f"(?i:{module})")
    flags = import_module(f"colinea.cli.shims.{module}").FLAGS
    first_cells = re.findall(r"^\|(.*?)\|", section(page("migrating.md"), title), re.MULTILINE)
    listed = set(re.findall(r"`--?([\w-]+)", "".join(first_cells)))
    unlisted = {
        name
        for name in flags.keys() - listed
        if flags[name] not in (flags["help"], flags["version"])
    }
    assert not unlisted
    assert listed <= flags.keys()


@pytest.mark.parametrize(
    "path", [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))], ids=lambda path: path.name
)
def test_every_link_leads_somewhere(path):
    for name, anchor in re.findall(r"\]\((?!https?:)([^#)]*)#?([^)]*)\)", path.read_text()):
        target = path.parent / (name or path.name)
        assert target.exists()
        if anchor:
            titles = re.findall(r"^#+ (.*)", target.read_text().lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", title).replace(" ", "-") for title in titles]
