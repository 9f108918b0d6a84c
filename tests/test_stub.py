"""_core.pyi against the compiled module. mypy's stubtest cannot see pybind11's arguments."""

import ast
import re
from pathlib import Path

import colinea
from colinea import _core


def declared(body):
    """The public names of a stub or of a class in it. A protocol exists only in the stub."""
    nodes = {}
    for node in body:
        if isinstance(node, ast.AnnAssign):
            nodes[node.target.id] = node
        elif isinstance(node, ast.FunctionDef | ast.ClassDef):
            nodes[node.name] = node
    return {
        name: node
        for name, node in nodes.items()
        if (name == "__init__" or name[0] != "_")
        and "Protocol" not in map(ast.unparse, getattr(node, "bases", []))
    }


def stub_arguments(function):
    """For each: its name, or None if it is positional only; and whether it has a default."""
    spec = function.args
    names = [None for each in spec.posonlyargs if each.arg != "self"]
    names += [each.arg for each in spec.args if each.arg != "self"]
    return [(name, k >= len(names) - len(spec.defaults)) for k, name in enumerate(names)]


def module_arguments(function):
    """The same, from the signature that pybind11 puts in the docstring."""
    signature = function.__doc__.splitlines()[0]
    parts = re.split(r"(?:\(|, )(\w+): ", signature)[1:]
    return [
        (None if re.fullmatch(r"arg\d+", name) else name, " = " in rest)
        for name, rest in zip(parts[::2], parts[1::2], strict=True)
        if name != "self"
    ]


def assert_agree(body, compiled):
    nodes = declared(body)
    of_enum = {"name", "value"} if hasattr(compiled, "__members__") else set()
    assert nodes.keys() - {"__init__"} == {n for n in dir(compiled) if n[0] != "_"} - of_enum
    for name, node in nodes.items():
        member = getattr(compiled, name)
        if isinstance(node, ast.ClassDef):
            assert_agree(node.body, member)
        elif isinstance(node, ast.FunctionDef):
            assert isinstance(member, property) == bool(node.decorator_list), name
            assert node.decorator_list or stub_arguments(node) == module_arguments(member), name


def test_the_stub_has_the_modules_names_and_arguments():
    stub = Path(colinea.__file__).with_name("_core.pyi")
    assert_agree(ast.parse(stub.read_text()).body, _core)
