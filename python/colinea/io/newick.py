"""Trees in Newick. Nothing here recurses, so a tree may be of any depth."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from colinea.data.errors import InputError, excerpt
from colinea.data.records import Records, split_header
from colinea.data.tree import LONGEST_BRANCH, Tree
from colinea.data.tree_builder import TreeBuilder
from colinea.io.names import nexus_names, tree_names

_TOKEN = re.compile(r"'(?:[^']++|'')*+'|\"[^\"]*\"|\[[^\]]*\]|[^\s()\[\]',:;][^()\[\],:;\n]*|\S")
# Tells apart leaves that have the same whole header.
_RECORD_COMMENT = re.compile(r"\[&record=(\d{1,9})\]")
_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")


@dataclass
class Newick:
    """A tree as written: nodes in preorder, with any number of children. The root's parent: -1."""

    source: str
    parents: list[int] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)
    lengths: list[float | None] = field(default_factory=list)
    record_numbers: dict[int, int] = field(default_factory=dict)  # by node, from comments

    @property
    def leaves(self) -> list[int]:
        """The nodes that have no children, from left to right."""
        inner = set(self.parents)
        return [node for node in range(len(self.parents)) if node not in inner]

    def add_node(self, parent: int) -> int:
        """Appends an unlabelled child of `parent`, and returns its number."""
        self.parents.append(parent)
        self.labels.append("")
        self.lengths.append(None)
        return len(self.parents) - 1


def parse_newick(text: str, source: str) -> Newick:
    """Parses one tree, with quoted labels and comments. `source` names the text in errors."""
    tree = Newick(source)
    node, previous = tree.add_node(-1), "("
    for match in _TOKEN.finditer(text):
        token, is_root = match.group(), node == 0
        if token[0] == "[" and len(token) > 1:
            if numbered := _RECORD_COMMENT.fullmatch(token):
                tree.record_numbers[node] = int(numbered[1]) - 1
            continue
        fault = ""
        if previous == ";":
            fault = "there is more after the tree's ';'"
        elif previous == ":":
            tree.lengths[node], token = _number(token), "length"
            fault = "" if tree.lengths[node] is not None else "expected a branch length"
        elif token == "(" and previous in ("(", ","):
            node = tree.add_node(node)
        elif token == "," and not is_root:
            node = tree.add_node(tree.parents[node])
        elif token == ")" and not is_root:
            node = tree.parents[node]
        elif (token == ";" and is_root) or (token == ":" and previous != "length"):
            pass
        elif token not in "()[]',:;" and previous in ("(", ",", ")"):
            tree.labels[node], token = _unquoted(token), "label"
        else:
            fault = "this is not Newick; are the brackets and quotes balanced?"
        if fault:
            line = text.count("\n", 0, match.start()) + 1
            raise InputError(f"{source}: line {line}, at {match.group()[:30]!r}: {fault}")
        previous = token
    if node != 0 or previous in ("(", ":"):
        raise InputError(f"{source}: the tree is empty or cut short")
    return tree


def _number(token: str) -> float | None:
    try:
        number = float(token)
    except ValueError:
        return None
    return number if abs(number) <= LONGEST_BRANCH else None


def _unquoted(token: str) -> str:
    if token[0] == token[-1] == "'":
        return token[1:-1].replace("''", "'")
    return token[1:-1] if len(token) > 1 and token[0] == token[-1] == '"' else token.rstrip()


def _loosely(name: str) -> str:
    return _NOT_ALPHANUMERIC.sub("_", name).strip("_")


# How programs name a leaf after a record's number and header, from the most faithful down.
_SPELLINGS: tuple[tuple[Callable[[int, str], str], Callable[[str], str]], ...] = (
    (lambda _, name: name, str),
    (lambda _, name: split_header(name)[0], str),
    (lambda _, name: _loosely(name), _loosely),
    (lambda _, name: _loosely(split_header(name)[0]), _loosely),
    (lambda index, name: _loosely(f"{index + 1}_{name}"), _loosely),
)


def _records_of_own_leaves(tree: Newick, records: Records) -> dict[int, int] | None:
    """Matches a tree whose labels are exactly those that Colinea writes for the records."""
    labels = {leaf: tree.labels[leaf] for leaf in tree.leaves}
    for spell in (tree_names, nexus_names):
        numbers = {name: index for index, name in enumerate(spell(records.names))}
        if len(labels) == len(numbers) and numbers.keys() == set(labels.values()):
            return {leaf: numbers[label] for leaf, label in labels.items()}
    return None


def _records_of_leaves(tree: Newick, records: Records) -> dict[int, int]:
    found: dict[int, int] = {}
    leaves, unused = tree.leaves, dict.fromkeys(range(len(records)))
    for leaf in leaves:
        index = tree.record_numbers.get(leaf)
        if index in unused and records.names[index] == tree.labels[leaf]:
            found[leaf] = index
            del unused[index]
    for spell_record, spell_leaf in _SPELLINGS:
        named: defaultdict[str, list[int]] = defaultdict(list)
        for index in reversed(unused):
            named[spell_record(index, records.names[index])].append(index)
        # Records of one name can be dealt to its leaves only if it makes no difference.
        clear = {
            name: indices
            for name, indices in named.items()
            if len({records.residues[index] for index in indices}) == 1
        }
        for leaf in leaves:
            if leaf not in found and (indices := clear.get(spell_leaf(tree.labels[leaf]))):
                found[leaf] = indices.pop()
                del unused[found[leaf]]
    if strays := [tree.labels[leaf] for leaf in leaves if leaf not in found]:
        fits = [
            k for k in unused if strays[0] in (records.names[k], split_header(records.names[k])[0])
        ]
        cause = "several records" if len(fits) > 1 else "no record, or none that is not taken,"
        stray = f"{tree.source}: leaf {excerpt(strays[0])!r}"
        raise InputError(f"{stray} names {cause} in {records.source}")
    if unused:
        raise InputError(f"{records.describe(*unused)}: is not in the tree {tree.source}")
    return {leaf: found[leaf] for leaf in leaves}


def tree_over(tree: Newick, records: Records) -> Tree:
    """Matches the leaves with the records, and returns the binary tree whose leaf k is record k.

    A node's children are joined in pairs, at no distance. A missing length is 1, a negative one 0.
    """
    built = _records_of_own_leaves(tree, records) or _records_of_leaves(tree, records)
    builder = TreeBuilder(len(records))
    children: defaultdict[int, list[int]] = defaultdict(list)
    for node in reversed(range(len(tree.parents))):
        top = built[node] if node in built else builder.join_all(children.pop(node)[::-1])
        length = tree.lengths[node]
        builder.branch_lengths[top] += 1.0 if length is None else max(0.0, length)
        children[tree.parents[node]].append(top)
    return builder.finish()


def format_newick(tree: Tree, labels: Sequence[str], number: Callable[[float], str] = repr) -> str:
    """Formats a tree as Newick, with labels as they are. By default, lengths read back exactly."""
    joins, leaf_count = tree.joins, tree.leaf_count
    ends = [":" + number(float(length)) for length in tree.branch_lengths[: tree.root]] + [";\n"]
    parts: list[str] = []
    pending: list[int | str] = [tree.root]
    while pending:
        if isinstance(node := pending.pop(), str):
            parts.append(node)
        elif node < leaf_count:
            parts.append(labels[node] + ends[node])
        else:
            left, right = joins[node - leaf_count]
            parts.append("(")
            pending += (")" + ends[node], right, ",", left)
    return "".join(parts)
