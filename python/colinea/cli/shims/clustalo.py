"""The stand-in for Clustal Omega."""

from pathlib import Path

from colinea.cli.shims.flags import (
    HINT,
    HINT_WITH_VALUE,
    PROVENANCE,
    Call,
    one_of,
    parse,
    sets,
    table,
    takes,
    thread_count,
    usage,
)
from colinea.data.errors import InputError, OptionError

_VERSION = f"1.2.4 {PROVENANCE}"
_FORMATS = {
    alias: format
    for format, aliases in {
        "fasta": "a2m fa fasta",
        "vienna": "vie vienna",
        "clustal": "clu clustal",
        "msf": "msf",
        "phylip": "phy phylip",
        "stockholm": "st stockholm",
    }.items()
    for alias in aliases.split()
}


class ClustaloCall(Call):
    """A command line of Clustal Omega."""

    threads = None
    may_overwrite = as_identity = sets_wrap = False
    profile: str | None = None
    distances_in: str | None = None
    distances_out: str | None = None
    log: str | None = None
    most_sequences = longest = float("inf")

    def inputs(self) -> list[str]:
        """The paths that the call reads, its distance matrix included."""
        return [*super().inputs(), *filter(None, [self.distances_in])]


FLAGS = table(
    {
        "version long-version": sets(probe="version"),
        "help h": sets(probe="help"),
        "i in infile": takes("input"),
        "o out outfile": takes("output"),
        "force": sets(may_overwrite=True),
        "profile1 p1": takes("profile"),
        "profile2 p2": takes("merge"),
        "t seqtype": one_of("type", {name: name for name in ("protein", "dna", "rna")}),
        "outfmt": one_of("format", _FORMATS),
        "wrap": takes("line_length", lambda text: max(0, int(text)), sets_wrap=True),
        "resno residuenumber": sets(residue_numbers=True),
        "output-order": one_of("order", {"input-order": "input", "tree-order": "tree"}),
        "guidetree-in": takes("tree_in"),
        "guidetree-out": takes("tree_out"),
        "distmat-in": takes("distances_in"),
        "distmat-out": takes("distances_out"),
        "percent-id": sets(as_identity=True),
        "maxnumseq": takes("most_sequences", int),
        "maxseqlen": takes("longest", int),
        "threads": takes("threads", thread_count),
        "l log": takes("log"),
        "auto full full-iter dealign is-profile v vv vvv verbose": HINT,
        "iter iterations max-guidetree-iterations max-hmm-iterations": HINT_WITH_VALUE,
        "infmt cluster-size MAC-RAM": HINT_WITH_VALUE,
    }
)


def main(name: str, argv: list[str], method: str) -> int:
    """Runs a command line of Clustal Omega. Returns the exit status."""
    call, banner = ClustaloCall(name, method), f"Clustal Omega - {_VERSION}"
    parse(argv, FLAGS, call)
    if call.probe:
        is_version = call.probe == "version"
        print(_VERSION if is_version else usage(banner, f"{name} -i IN -o OUT", FLAGS, "--"))
        return 0
    if call.positionals:
        raise OptionError(f"{call.positionals[0]} follows no flag; give the input with -i")
    partners = bool(call.input) + bool(call.merge)
    if (call.profile or call.merge) and not (call.profile and partners == 1):
        raise OptionError("--profile1 goes with one of --profile2 and -i")
    if call.profile:
        call.add, call.input = call.input, call.profile
        call.added_first = bool(call.add)
    if call.sets_wrap and call.format != "fasta" and call.line_length != 60:
        call.warn("--wrap has an effect only on FASTA")
    if call.format == "vienna":
        call.format, call.line_length = "fasta", 0
    _run(call, banner)
    return 0


def _run(call: ClustaloCall, banner: str) -> None:
    from colinea.cli.shims.call import carry_out, open_outputs, read_input
    from colinea.io.streams import is_stream

    for path in filter(None, (call.output, call.tree_out, call.distances_out)):
        if not call.may_overwrite and Path(path).exists() and not is_stream(Path(path)):
            raise InputError(f"{path}: exists; use --force to overwrite it")
    with open_outputs(call, call.distances_out, call.log) as outputs:
        records, tree, distances = None, None, None
        if not call.profile:
            records = read_input(call)
            if len(records) > call.most_sequences or records.lengths.max() > call.longest:
                raise InputError(f"{records.source}: is past --maxnumseq or --maxseqlen")
        if call.distances_in and not call.tree_in:
            if records is None:
                raise OptionError("--distmat-in is not supported with --profile1")
            from colinea.io.matrices import read_distances
            from colinea.stages.guide_tree import cluster

            distances = read_distances(call.distances_in, records)
            tree = cluster(distances)
        alignment = carry_out(call, outputs, records, tree)
        if call.distances_out:
            from colinea.cli.shims.distances import ktuple_distances
            from colinea.io.tables import write_distances

            if distances is None:
                distances = ktuple_distances(call, alignment.records)
            with outputs.open(call.distances_out, "") as stream:
                values = 100 * (1 - distances) if call.as_identity else distances
                write_distances(alignment.records, values, stream)
        if call.log:
            outputs.write_text(call.log, banner + "\n")
