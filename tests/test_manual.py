"""The cookbook runs, and the reference pages leave nothing out."""

import doctest
import inspect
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


def section(text, title):
    return re.search(rf"^## {title}\n.*?(?=^## |\Z)", text, re.DOTALL | re.MULTILINE)[0]


def test_the_cookbook_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(ROOT / "examples", tmp_path / "examples"))
    blocks = re.findall(r"^```(\w+)\n(.*?)^```", page("cookbook.md"), re.DOTALL | re.MULTILINE)
    assert {language for language, _ in blocks} == {"sh", "pycon"}
    shell, python = ("".join(b for kind, b in blocks if kind == each) for each in ("sh", "pycon"))
    script = 'colinea() { "$PYTHON" -m colinea "$@"; }\n' + shell
    environment = os.environ | {"PYTHON": sys.executable}
    subprocess.run(["bash", "-exo", "pipefail", "-c", script], env=environment, check=True)
    examples = doctest.DocTestParser().get_doctest(python, {}, "cookbook", None, 0)
    assert doctest.DocTestRunner().run(examples) == (0, python.count(">>>"))


@pytest.mark.parametrize("command", COMMANDS)
def test_every_option_is_documented(command):
    reference = page("commands.md")
    linked = re.search(rf"\[`{command}`\]\(([^#)]*)", reference)[1]
    own = page(linked) if linked else section(reference, command) + section(reference, "align")
    words = set(re.findall(r"(?<![\w-])--?\w[\w-]*", own + section(reference, "Shared options")))
    options = [action.option_strings for action in make_parser(command)._actions]
    assert not [spellings for spellings in options if spellings and words.isdisjoint(spellings)]


@pytest.mark.parametrize("name", colinea.__all__)
def test_every_public_name_is_documented(name):
    entry = re.search(rf"`{name}(?:\(([^)]*)\))?`", page("library.md"))
    assert entry
    if inspect.isfunction(function := getattr(colinea, name)):
        signatures = re.findall(rf"`{name}\(([^)]*)\)`", page("library.md"))
        expected = ", ".join(inspect.signature(function).parameters)
        assert expected in [each.replace("*", "") for each in signatures]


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
