"""Rebuilds the advisor's models, and measures every figure of the manual.

    python bench/figures.py DATA_DIR OUT_DIR [STEP ...]

Each step's tables go to OUT_DIR/STEP.txt, and a step that has one is skipped. The advisor's models,
its tables and the pictures are written in place. It needs `pip install -e ".[bench,deep,rna]"`, and
Debian's clustalo, clustalw, fasttree, kalign, mafft, muscle, mustang, prank and time.
The shims also need `muscle3`, whose package conflicts with `muscle`, so unpack it onto PATH.
"""

import argparse
import shlex
import subprocess
import sys
from pathlib import Path

BENCH = Path(__file__).parent
_SMALL = "balibase3 oxbench sabmark homstrad rfam bralibase balibase2-dna"
_SIMULATED = "evolved-protein evolved-dna evolved-long viruses ssu-rrna"
_LARGE = "full-length balifam100 balifam1000 homfam"
_SAMPLE = "{data}/balibase3 --only BB*007 --only BB*017"
_FAMILY = "{data}/balifam1000/in/PF00009.fa.gz"


def _sets(names: str) -> str:
    return " ".join(f"{{data}}/{name}" for name in names.split())


# The arguments of Python for each command of a step. A * in a path is expanded.
STEPS = {
    "accuracy": [
        f"compare.py {_sets(_SMALL)} -m auto fast kalign4 -o {{out}}/accuracy.sqlite",
        f"compare.py {_sets(_SIMULATED)} -m auto fast -o {{out}}/accuracy.sqlite",
        f"compare.py {_sets(_LARGE)} -m auto fast famsa -o {{out}}/accuracy.sqlite",
        "compare.py {data}/rose -m auto -o {out}/accuracy.sqlite",
        "halves.py {out}/accuracy.sqlite",
    ],
    "sample": [
        f"compare.py {_SAMPLE} -o {{out}}/sample.sqlite -m auto accurate fast deep muscle "
        "mafft-linsi clustalo famsa kalign4",
        "plot.py {out}/sample.sqlite {out}/accuracy.sqlite --sets balibase3 homfam --across 3",
    ],
    "peers": ["peers.py {data}"],
    "deep": [
        f"compare.py {_sets('sabmark balibase3')} -m deep -o {{out}}/advisor.sqlite",
        "halves.py {out}/advisor.sqlite",
    ],
    "advisor": ["train_advisor.py {data} -o {out}/advisor.sqlite -t 1"],
    "advisor_study": ["advisor_study.py {data} -o {out}/advisor.sqlite -t 1"],
    "knowledge": [
        "knowledge.py structures {data}/folds --mustang",
        "knowledge.py seeds {data}/balibase3",
        "knowledge.py pairs {data}/train/rfam-structures.sto.gz {data}/train/rfam",
        f"compare.py {_sets('bralibase rfam')} -m rna muscle -o {{out}}/rna.sqlite",
        "halves.py {out}/rna.sqlite",
    ],
    "indels": [f"indels.py {_sets('evolved-protein evolved-dna')}"],
    "genomes": ["scale.py genomes {data}/genomes/in/[msz]* {data}/genomes/in/h[iu][vm][_a]*"],
    "growth": [
        "scale.py growth 10000 100000 1000000",
        "sweep.py length",
        "sweep.py count",
    ],
    "threads": ["scale.py threads {data}/balifam100/in/PF00[12]* 20000"],
    "adding": ["scale.py add {data}/balibase3 7", "scale.py keep_length {data}/balifam1000 6"],
    "confidence": ["confidence.py {data}/sabmark", "confidence.py {data}/balibase3 2"],
    "outliers": [f"outliers.py {_sets('full-length balibase3 balibase10 rfam homstrad sabmark')}"],
    "shims": ["shims.py {data}"],
    "timings": [f"timings.py {part} {_FAMILY}" for part in ("commands", "library", "formats")],
    "kernels": [
        "kernel_speed.py --pairwise {data}/balibase3/in/BB20003.fa {data}/balibase3/in/BB12011.fa "
        "--posteriors {data}/balibase3/in/BB110[0-3][27].fa"
    ],
    "editing": [
        "trimming.py trim",
        "trimming.py concat",
        "trimming.py trees {data}/evolved-protein",
        "trimming.py trees {data}/evolved-dna",
        "pipelines.py batch",
    ],
    "pictures": ["viewer_images.py", "viewer_figures.py"],
    "papers": ["papers.py {data}"],
    "studies": [
        "framework_study.py {data} -o {out}/framework.sqlite --most-sequences 40",
        "oxbench_study.py {data} -o {out}/oxbench.sqlite",
        "phylogeny_study.py",
    ],
}


def run_step(name: str, data: Path, out: Path) -> None:
    partial = out / f"{name}.partial"
    with partial.open("w") as log:
        for template in STEPS[name]:
            script, *words = shlex.split(template)
            command = [sys.executable, BENCH / script]
            for word in words:
                inside = word.removeprefix("{data}/")
                is_pattern = inside != word and any(mark in inside for mark in "*[")
                command += (
                    sorted(data.glob(inside)) if is_pattern else [word.format(data=data, out=out)]
                )
            print(f"$ {template}", file=log, flush=True)
            subprocess.run(command, stdout=log, check=True)
    partial.rename(out / f"{name}.txt")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path, help="a folder of benchmark sets")
    parser.add_argument("out", type=Path)
    parser.add_argument("steps", nargs="*", help=f"default: all of {', '.join(STEPS)}")
    arguments = parser.parse_args()
    if unknown := set(arguments.steps) - STEPS.keys():
        parser.error(f"there is no step {min(unknown)}")
    arguments.out.mkdir(parents=True, exist_ok=True)
    for step in arguments.steps or STEPS:
        if not (arguments.out / f"{step}.txt").exists():
            print(step, flush=True)
            run_step(step, arguments.data, arguments.out)
