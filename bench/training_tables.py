"""Makes the small shipped tables that are counted or fitted on natural proteins.

    python bench/training_tables.py FOLDER python/colinea/models

FOLDER is the output of training_data.py. It needs PyTorch.
"""

import argparse
import random
from pathlib import Path

import numpy as np
import torch

import colinea
from colinea.data.alphabets import PROTEIN
from training_data import read_fasta

PAIRS, IDENTITIES = 30_000, (0.75, 0.97)
WINDOW, CHANNELS, STEPS, RESIDUES_PER_STEP = 21, 48, 4000, 8192


def codes_of(text):
    return np.frombuffer(PROTEIN.encode(text.encode()), np.uint8)


def close_pairs(folder, proteins):
    """Counts aligned letters between each kept protein and one that it stands for."""
    texts = read_fasta(folder / "all.fa")
    lines = (folder / "distinct_cluster.tsv").read_text().splitlines()
    partners = {kept: other for kept, other in map(str.split, lines) if kept != other}
    names = sorted(partners.keys() & proteins.keys())
    counts = np.zeros((len(PROTEIN.letters),) * 2)
    for name in random.Random(0).sample(names, min(PAIRS, len(names))):
        x, y = map(
            codes_of, colinea.pairwise(texts[name], texts[partners[name]], mode="local").rows
        )
        if IDENTITIES[0] <= np.mean(x == y) <= IDENTITIES[1]:
            np.add.at(counts, (x, y), 1)  # a gap is counted as X, and left out below
    return (counts + counts.T)[:20, :20]


def write_triangle(counts, path):
    lines = ["# Aligned pairs of amino acids in Swiss-Prot proteins of 75% to 97% identity, as"]
    lines += ["# bench/training_tables.py counts them. Lower triangle."]
    for k, letter in enumerate(PROTEIN.definite):
        lines.append(" ".join([letter, *(f"{count:.0f}" for count in counts[k, : k + 1])]))
    path.write_text("\n".join(lines) + "\n")


def fit_predictor(proteins, path):
    """Fits a network that predicts each residue from those around it, and not from itself."""
    torch.manual_seed(0)
    torch.set_num_threads(1)
    codes = np.concatenate([codes_of(text + "X" * (WINDOW // 2)) for text in proteins.values()])
    codes = torch.from_numpy(np.minimum(codes, 20).astype(np.int64))
    background = torch.bincount(codes)[:20].double().log().log_softmax(0).float()
    window = (0.1 * torch.randn(WINDOW, 21, CHANNELS)).requires_grad_()
    output = (0.01 * torch.randn(CHANNELS, 20)).requires_grad_()
    hidden_bias, bias = torch.zeros(CHANNELS).requires_grad_(), background.clone().requires_grad_()
    is_seen = torch.ones(WINDOW, 21, 1)
    is_seen[WINDOW // 2], is_seen[:, 20] = 0, 0
    optimiser = torch.optim.Adam([window, output, hidden_bias, bias], 0.01)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, STEPS)
    for _ in range(STEPS):
        starts = torch.randint(len(codes) - 256, (RESIDUES_PER_STEP // 256, 1))
        batch = codes[starts + torch.arange(256)]
        letters = torch.nn.functional.one_hot(batch, 21).float().transpose(1, 2)
        hidden = torch.conv1d(letters, (window * is_seen).permute(2, 1, 0), hidden_bias).relu()
        logits = hidden.transpose(1, 2) @ output + bias
        centres = batch[:, WINDOW // 2 : -(WINDOW // 2)]
        optimiser.zero_grad()
        torch.nn.functional.cross_entropy(
            logits.transpose(1, 2), centres, ignore_index=20
        ).backward()
        optimiser.step()
        schedule.step()
    arrays = {"window": window * is_seen, "window_bias": hidden_bias, "output": output}
    arrays |= {"bias": bias, "background": background}
    fields = {name: value.detach().numpy().astype(np.float16) for name, value in arrays.items()}
    fields["recipe"] = np.array("bench/training_tables.py, from random weights")
    layout = [(name, array.dtype, array.shape) for name, array in fields.items()]
    np.save(path, np.array(tuple(fields.values()), layout))


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("models", type=Path)
    arguments = parser.parse_args()
    proteins = read_fasta(arguments.folder / "proteins.fa")
    counts = close_pairs(arguments.folder, proteins)
    write_triangle(counts, arguments.models / "tables" / "close_pairs.txt")
    fit_predictor(proteins, arguments.models / "weights" / "predictor.npy")


if __name__ == "__main__":
    main()
