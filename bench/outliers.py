"""How many foreign proteins the check for outliers names, its false alarms, and its cost.

python bench/outliers.py SET_DIR...   # each with in/; foreign proteins come from the first
"""

import random
import sys
import time
import warnings
from pathlib import Path

from colinea.data.runtime import Runtime
from colinea.data.sequence_type import alphabet_of, detect_type
from colinea.io.sources import load_records
from colinea.methods.auto import Auto
from colinea.pipeline.align import align_family
from colinea.pipeline.duplicates import encode_all
from colinea.pipeline.outliers import find_outliers

MEMBERS, DRAWS = 15, 10


def check(records):
    """The outlying records, and the seconds of the alignment and of the check."""
    family, runtime = encode_all(records, alphabet_of(detect_type(records))), Runtime(1)
    started = time.process_time()
    selection, result = align_family(family, Auto(), runtime, records.source)
    aligned = time.process_time()
    rows = set(find_outliers(selection.family, result.layout, runtime).tolist())
    seconds = aligned - started, time.process_time() - aligned
    return [k for k, row in enumerate(selection.origins.tolist()) if row in rows], *seconds


def cost(results):
    _, aligning, checking = zip(*results, strict=True)
    return f"the check adds {sum(checking) / sum(aligning):.1%} to {sum(aligning):.1f} s"


def contaminated(families):
    generator = random.Random(0)
    for family in families:
        for _ in range(DRAWS):
            other = generator.choice([each for each in families if each is not family])
            members = generator.sample(family.residues, min(MEMBERS, len(family)))
            yield load_records([generator.choice(other.residues), *members])


def main(folders):
    warnings.simplefilter("ignore")
    for number, folder in enumerate(map(Path, folders)):
        families = [load_records(path) for path in sorted((folder / "in").iterdir())]
        if number == 0:
            results = list(map(check, contaminated(families)))
            named = sum(0 in outliers for outliers, *_ in results)
            print(f"{folder.name}, contaminated: {named} of {len(results)} named; {cost(results)}")
        results = list(map(check, families))
        warned = sum(bool(outliers) for outliers, *_ in results)
        print(f"{folder.name}: {warned} of {len(results)} warned; {cost(results)}", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:] or sys.exit(__doc__))
