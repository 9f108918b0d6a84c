"""Which reader takes each format other than FASTA and XML, and how its faults are worded."""

from collections.abc import Callable
from functools import partial

from colinea.data.errors import InputError, excerpt
from colinea.data.residues import StrayCharacterError
from colinea.io.clustal import read_clustal
from colinea.io.databases import read_fastq, read_flat_file
from colinea.io.lines import Contents, tidy_text
from colinea.io.mega import read_mega
from colinea.io.msf import read_msf
from colinea.io.nexus import read_nexus
from colinea.io.phylip import read_phylip
from colinea.io.pir import read_pir
from colinea.io.sequence_table import NoTableError, read_table
from colinea.io.sniffing import no_known_format
from colinea.io.stockholm import read_stockholm

_READERS: dict[str, tuple[str, Callable[[str], Contents]]] = {
    "clustal": ("Clustal", read_clustal),
    "stockholm": ("Stockholm", read_stockholm),
    "msf": ("MSF", read_msf),
    "phylip": ("PHYLIP", read_phylip),
    "nexus": ("NEXUS", read_nexus),
    "mega": ("MEGA", read_mega),
    "pir": ("PIR", read_pir),
    "genbank": ("GenBank", partial(read_flat_file, "genbank")),
    "embl": ("EMBL", partial(read_flat_file, "embl")),
    "swiss": ("UniProt", partial(read_flat_file, "swiss")),
    "fastq": ("FASTQ", read_fastq),
    "table": ("a table", read_table),
}


def read_contents(format: str, text: str, start: int, source: str) -> Contents:
    """Parses a text from `start`, where the line that showed its format is."""
    title, reader = _READERS[format]
    try:
        return reader(tidy_text(text, start))
    except MemoryError:
        raise
    except NoTableError:
        raise no_known_format(source) from None
    except UnicodeEncodeError as error:  # from Biopython's sequences, which are ASCII
        raise InputError(f"{source}: {StrayCharacterError(error.object, error.start)}") from None
    except Exception as error:  # Biopython fails in many ways, assertions among them
        is_telling = not isinstance(error, AssertionError | LookupError | StopIteration)
        cause = excerpt(error) if is_telling else "it is damaged or cut short"
        raise InputError(f"{source}: cannot be read as {title}: {cause}") from error
