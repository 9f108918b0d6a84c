import io

import pytest
from Bio import Phylo
from hypothesis import given
from hypothesis import strategies as st

import colinea
from colinea.data.records import Records
from colinea.data.tree import Tree
from colinea.io.names import nexus_names, tree_names
from colinea.io.newick import format_newick, parse_newick, tree_over
from simulate import family


def over(text, names):
    records = Records(names, [b"A" * (k + 1) for k in range(len(names))])
    return tree_over(parse_newick(text, "tree.nwk"), records)


def chain(count):
    joins = [(0 if k == 1 else count + k - 2, k) for k in range(1, count)]
    return Tree(joins, [0.1 * k for k in range(2 * count - 2)] + [0.0])


def newick(alignment):
    stream = io.StringIO()
    colinea.write_tree(alignment, stream)
    return stream.getvalue()


@given(st.lists(st.text() | st.sampled_from(["a", "a b", "a_b", "'", "[x]"]), min_size=1))
def test_any_names_round_trip(names):
    tree = chain(len(names))
    for spell in (tree_names, nexus_names):
        assert over(format_newick(tree, spell(names)), names) == tree


def test_whole_headers_and_record_numbers_are_read():
    text = "(('a b'[&record=3]:1,'it''s':1):1,'a b'[&record=1]:1);"
    assert over(text, ["a b", "it's", "a b"]).leaves_in_order() == [2, 1, 0]


def test_leaves_are_first_words_and_any_other_change_is_reported():
    names = ["sp|P1|A_HUMAN Kinase (Fragment)", "NP_1.2 kinase [Mus musculus]"]
    text = newick(colinea.align(zip(names, family(2), strict=True)))
    assert sorted(parse_newick(text, "").labels[1:]) == ["NP_1.2", "sp|P1|A_HUMAN"]
    with pytest.warns(colinea.ColineaWarning, match="written as 'NC_1.1_5-90'"):
        assert "NC_1.1_5-90:" in newick(colinea.align({"NC_1.1:5-90 gene": "MKV", "b": "MKL"}))


def test_a_deep_tree_needs_no_recursion():
    names, tree = [f"s{k}" for k in range(5000)], chain(5000)
    records = Records(names, [b"A"] * 5000)
    assert tree_over(parse_newick(format_newick(tree, names), ""), records) == tree


@pytest.mark.parametrize(
    "text",
    [
        "((a,b),c,d);",
        "[&U] ( ( a:1 , b:1 )0.98:1 ,\r\n c:1e0, (d:0.5):0.5 )root:0.0",
        "(('a x',b_y),\"c\",d);",
        "((1_a_x,2_b_y),3_c,4_d);",
    ],
)
def test_trees_as_programs_write_them(text):
    written = format_newick(over(text, ["a x", "b y", "c", "d"]), "abcd")
    assert written == "(d:1.0,((a:1.0,b:1.0):1.0,c:1.0):0.0);\n"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty or cut short"),
        ("((a,b),c", "cut short"),
        ("(a,b),c);", "not Newick"),
        ("(a,'b,c);", "not Newick"),
        ("(a:x,b,c);", "expected a branch length"),
        ("(a:1e308,b,c);", "expected a branch length"),
        ("(a,b,c);\n(a,b,c);", "line 2.*more after"),
        ("(a,b);", r"record 3 \('c'\): is not in the tree"),
        ("(a,b,c,e);", "leaf 'e' names no record"),
        ("(a,b,c,a);", "leaf 'a' names no record"),
    ],
)
def test_a_fault_is_named(text, message):
    with pytest.raises(colinea.InputError, match=message):
        over(text, ["a", "b", "c"])


def test_a_record_number_on_an_inner_node_is_only_a_comment():
    with pytest.raises(colinea.InputError, match=r"record 3 \('c'\): is not in the tree"):
        over("(a,b)c[&record=3];", ["a", "b", "c"])


def test_a_repeated_name_is_not_guessed():
    with pytest.raises(colinea.InputError, match="leaf 'a' names several records"):
        over("((a,b),a);", ["a", "b", "a"])


@pytest.mark.filterwarnings("ignore::colinea.ColineaWarning")
@pytest.mark.parametrize("sequences", [family(5), ["MKV"], [""], [*family(3), "", *family(2), ""]])
def test_every_record_is_a_leaf_and_the_tree_gives_the_same_alignment(sequences):
    records = [(f"x{k % 4} (a:1,b);", sequence) for k, sequence in enumerate(sequences)]
    alignment, by_tree = colinea.align(records), colinea.align(records, order="tree")
    text = newick(alignment)
    leaves = [leaf.name for leaf in Phylo.read(io.StringIO(text), "newick").get_terminals()]
    assert len(set(leaves)) == len(records)
    assert [name[:2] for name in by_tree.names] == [leaf[:2] for leaf in leaves]
    assert sorted(by_tree) == sorted(alignment)
    assert colinea.align(records, tree=text) == alignment
    assert colinea.align(by_tree, tree=newick(by_tree), order="tree") == by_tree


def test_a_given_tree_is_followed():
    text = "((seq1:1.0,seq4:1.0):1.0,(seq3:1.0,seq2:1.0):1.0);\n"
    for tree in (text, io.StringIO(text), Phylo.read(io.StringIO(text), "newick")):
        alignment = colinea.align(family(4), tree=tree, order="tree")
        assert (alignment.names, newick(alignment)) == (["seq1", "seq4", "seq3", "seq2"], text)
