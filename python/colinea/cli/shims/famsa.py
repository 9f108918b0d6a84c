"""famsa."""

import sys

from colinea.cli.shims.flags import (
    HINT,
    HINT_WITH_VALUE,
    PROVENANCE,
    Call,
    cost,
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
    threads = None
    only_tree = False


FLAGS = table(
    {
        "help h version": sets(probe="help"),
        "t": takes("threads", thread_count),
        "gt_import": takes("tree_in"),
        "gt_export": sets(only_tree=True),
        "gz": sets(gzip=True),
        # FAMSA's costs are in thousandths.
        "go": cost("gap_open", [-14850], lambda value: abs(value) / 1000),
        "ge": cost("gap_extend", [-1250], lambda value: abs(value) / 1000),
        "v vv medoidtree parttree keep-duplicates keep_duplicates": HINT,
        "gt medoid_threshold gz_lev gz-lev refine_mode r": HINT_WITH_VALUE,
    }
)


def main(name: str, argv: list[str], method: str) -> int:
    call = FamsaCall(name, method)
    # "-gt import FILE" is the one flag with two values.
    parse("\0".join(argv).replace("-gt\0import\0", "-gt_import\0").split("\0"), FLAGS, call)
    if call.probe or not argv:
        print(usage(_BANNER, f"{name} [flags] IN [IN2] OUT", FLAGS, "-"), file=sys.stderr)
        return 0
    if len(call.positionals) not in (2, 3):
        raise OptionError("expected an input, or two alignments, and then an output")
    paths = ["-" if path in ("STDIN", "STDOUT") else path for path in call.positionals]
    call.input, call.output = paths[0], paths[-1]
    call.merge = paths[1] if len(paths) == 3 else None
    if call.only_tree:
        call.tree_out, call.output = call.output, ""
    print(_BANNER + "\n", file=sys.stderr, flush=True)
    from colinea.cli.shims.call import carry_out, open_outputs

    with open_outputs(call) as outputs:
        carry_out(call, outputs)
    print("Done!", file=sys.stderr)
    return 0
