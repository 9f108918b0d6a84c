"""A small file of each format, with the names and residues that it holds."""

import io

from Bio import SeqIO
from Bio.Seq import Seq
from Bio.SeqRecord import SeqRecord

import colinea
from colinea.io.formats import FORMATS
from simulate import BASES, family, true_alignment

ROWS = true_alignment(4, 130, indel=0.06)
NAMES = ["alpha", "a_rather_long_name.12_145_of_more_than_thirty_letters", "P1_HUMAN", "4"]
ALIGNMENT = colinea.read_alignment(zip(NAMES, ROWS, strict=True))
KEEP_CASE = [name for name in FORMATS if name not in ("a2m", "a3m")]


def written(alignment, format):
    stream = io.StringIO()
    colinea.write_alignment(alignment, stream, format)
    return stream.getvalue()


def sequence_file(format):
    records = [
        SeqRecord(
            Seq(sequence),
            f"AB00000{k}.1",
            f"AB00000{k}",
            "some gene",
            annotations={"molecule_type": "DNA"},
            letter_annotations={"phred_quality": [29] * len(sequence)},  # written as ">"
        )
        for k, sequence in enumerate(family(3, 80, letters=BASES))
    ]
    stream = io.StringIO()
    SeqIO.write(records, stream, format)
    return stream.getvalue(), [(f"{r.id} some gene", bytes(r.seq)) for r in records]


UNIPROT = """\
ID   TEST_YEAST              Reviewed;          12 AA.
AC   P00001;
DT   21-JUL-1986, integrated into UniProtKB/Swiss-Prot.
DE   RecName: Full=Test;
OS   Saccharomyces cerevisiae.
SQ   SEQUENCE   12 AA;  1400 MW;  0000000000000000 CRC64;
     MKVLATWQRE DF
//
"""
SAMPLES = {format: sequence_file(format) for format in ("genbank", "embl", "fastq")}
SAMPLES["uniprot"] = UNIPROT, [("P00001 RecName: Full=Test;", b"MKVLATWQREDF")]
SEQUENCES = list(zip(NAMES, ALIGNMENT.records.residues, strict=True))
SAMPLES["table"] = "name,sequence\n" + "".join(f"{n},{row}\n" for n, row in ALIGNMENT), SEQUENCES
SAMPLES["mega"] = (
    "#MEGA\n!Title x;\n" + "".join(f"#{n}\n{row}\n" for n, row in ALIGNMENT),
    SEQUENCES,
)
for name in KEEP_CASE:
    SAMPLES[name] = written(ALIGNMENT, name), SEQUENCES
