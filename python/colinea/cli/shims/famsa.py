"""The stand-in for FAMSA 2."""

import sys

from colinea.cli.shims.flags import (
    HINT,
    HINT_WITH_VALUE,
    PROVENANCE,
    Call,
    GapCosts,
    cost,
    idle,
    parse,
    sets,
    table,
    takes,
    thread_count,
    usage,
)
from colinea.data.errors import OptionError

_BANNER = (
    "FAMSA (Fast and Accurate Multiple Sequence Alignment)\n"
    f"  version 2.2.2 (2022-10-09) {PROVENANCE}"
)


class FamsaCall(Call):
    """A command line of FAMSA."""

    threads = None
    only_tree = only_distances = as_square = as_identity = False

    def default_costs(self, is_protein: bool) -> GapCosts:
        """FAMSA has one pair of costs."""
        return GapCosts(14.85, 1.25)


def _cost(text: str) -> float:
    """Reads a gap cost. FAMSA takes plain units, but its help prints thousandths."""
    value = cost(text)
    return value / 1000 if value >= 100 else value


FLAGS = table(
    {
        "help h version": sets(probe="help"),
        "t": takes("threads", thread_count),
        "gt_import": takes("tree_in"),
        "gt_export": sets(only_tree=True),
        "gz": sets(gzip=True),
        "dist_export": sets(only_distances=True),
        "square_matrix": sets(as_square=True),
        "pid": sets(as_identity=True),
        "go": takes("gap_open", _cost),
        "ge": takes("gap_extend", _cost),
        "tgo tge": idle(0.66, -660),
        "gsd": idle(7),
        "gsl": idle(45),
        "dgr dgo dsp": idle(takes_value=False),
        "v vv medoidtree parttree keep-duplicates keep_duplicates fr": HINT,
        "gt medoid_threshold gz_lev gz-lev refine_mode r": HINT_WITH_VALUE,
    }
)


def _with_one_value_each(argv: list[str]) -> list[str]:
    """Respells "-gt import FILE", the one flag with two values, as "-gt_import FILE"."""
    words: list[str] = []
    for word in argv:
        if word == "import" and words[-1:] == ["-gt"]:
            words[-1] = "-gt_import"
        else:
            words.append(word)
    return words


def main(name: str, argv: list[str], method: str) -> int:
    """Runs a command line of FAMSA. Returns the exit status."""
    call = FamsaCall(name, method)
    parse(_with_one_value_each(argv), FLAGS, call)
    if call.probe or not argv:
        print(usage(_BANNER, f"{name} [flags] IN [IN2] OUT", FLAGS, "-"), file=sys.stderr)
        return 0
    if len(call.positionals) not in (2, 3):
        raise OptionError("expected an input, or two alignments, and then an output")
    paths = ["-" if path in ("STDIN", "STDOUT") else path for path in call.positionals]
    call.input, call.output = paths[0], paths[-1]
    call.merge = paths[1] if len(paths) == 3 else None
    if (call.as_square or call.as_identity) and not call.only_distances:
        raise OptionError("-square_matrix and -pid need -dist_export")
    if call.only_distances and (call.only_tree or call.merge or call.tree_in):
        raise OptionError("-dist_export takes one input, and no flag about a tree")
    if call.only_tree:
        call.tree_out, call.output = call.output, ""
    print(_BANNER + "\n", file=sys.stderr, flush=True)
    if call.only_distances:
        _export_distances(call)
    else:
        from colinea.cli.shims.call import carry_out, open_outputs

        with open_outputs(call) as outputs:
            carry_out(call, outputs)
    print("Done!", file=sys.stderr)
    return 0


def _export_distances(call: FamsaCall) -> None:
    """Writes CSV: a lower triangle, or a square under a line of names."""
    from colinea.cli.shims.call import open_outputs, read_input
    from colinea.cli.shims.distances import famsa_distances, famsa_identities
    from colinea.io.names import one_word_names
    from colinea.io.streams import encode_text

    table_path, call.output = call.output, ""  # only an alignment may replace its input
    with open_outputs(call, table_path) as outputs:
        records = read_input(call)
        measure = famsa_identities if call.as_identity else famsa_distances
        table = measure(call, records)
        names = list(map(_csv_cell, one_word_names(records.names)))
        with outputs.open(table_path, ".gz" if call.gzip else "") as stream:
            if call.as_square:
                stream.write(encode_text(",".join(["", *names]) + "\n"))
            for index, (name, row) in enumerate(zip(names, table, strict=True)):
                cells = (f"{value:.6f}" for value in (row if call.as_square else row[:index]))
                stream.write(encode_text(",".join([name, *cells]) + "\n"))


def _csv_cell(name: str) -> str:
    """A name that CSV readers take as one cell, and spreadsheets as text."""
    from colinea.io.tables import text_cell

    cell = text_cell(name)
    return f'"{cell}"' if "," in cell and not cell.startswith('"') else cell
