"""Fitting a context model as a conditional random field.

The objective is the log total weight of the paths when each core match is rewarded, less that
without the reward. A large reward makes it the likelihood of the reference; a small one, the
expected number of correct matches. Its gradient is the difference of two sets of expected counts.
"""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

import numpy as np
import torch
from torch.nn.functional import mse_loss

from colinea import _core
from colinea.data.alphabets import Alphabet
from colinea.data.arrays import Doubles, Floats
from colinea.data.errors import InputError, OptionError
from colinea.data.family import Family
from colinea.data.runtime import Runtime
from colinea.models.automaton import X_UNITS, Y_UNITS, Automaton, Features
from colinea.models.context import ContextModel
from colinea.training.distillation import Distillation
from colinea.training.examples import Example, ExampleSource
from colinea.training.network import Network
from colinea.training.recipes import SLIGHT, Recipe
from colinea.training.references import Reference

_THRESHOLD = 5e-4  # of the posteriors that are counted
_WARM_UP = 0.03  # share of the steps
_NETWORK_WEIGHTS = "window", "layers", "output", "projection"


def _gradients(
    examples: list[Example], family: Family, bits: list[Floats], recipe: Recipe, runtime: Runtime
) -> list[Floats | Doubles]:
    """Of the loss, in each of the arrays of Network.automaton_bits."""
    x, y, weights, extend = bits
    free = Automaton(Features.of_bits(x, y), np.exp2(weights), tuple(np.exp2(extend)), local=True)
    penalty = recipe.unrelated_bits * np.concatenate([e.is_unrelated for e in examples])
    x, y = x.copy(), y.copy()
    x[:, -2] -= penalty
    y[:, -1] -= penalty
    guided = replace(free, odds=Features.of_bits(x, y))
    partners = np.concatenate([np.pad(e.partners, (0, len(e.sequences[1]))) for e in examples])

    # Long pairs count for more than short ones, but not in proportion.
    shares = np.array([np.count_nonzero(e.partners >= 0) ** -0.5 for e in examples]) / len(examples)
    per_residue = np.repeat(np.repeat(shares, 2), family.lengths)[:, None].astype(np.float32)
    is_x = np.repeat(np.arange(len(family)) % 2 == 0, family.lengths)[:, None]
    free_counts, guided_counts = (
        _core.expected_counts(
            runtime.native, family.starts, automaton, _THRESHOLD, partners, reward
        )
        for automaton, reward in ((free, 1), (guided, 2**recipe.reward_bits))
    )
    uses, matched = free_counts[1] - guided_counts[1], free_counts[3] - guided_counts[3]
    extensions = free_counts[2] - guided_counts[2]
    return [
        matched * (per_residue * is_x / Y_UNITS),
        matched * (per_residue * ~is_x / X_UNITS),
        uses * per_residue,
        (extensions.reshape(-1, 2) * shares[:, None]).sum(axis=0).astype(np.float32),
    ]


@contextmanager
def _seeded(seed: int, threads: int) -> Iterator[None]:
    """Sets PyTorch's random state and thread count, and puts the host's back."""
    host_threads = torch.get_num_threads()
    with torch.random.fork_rng():
        torch.manual_seed(seed)
        torch.set_num_threads(threads)
        try:
            yield
        finally:
            torch.set_num_threads(host_threads)


def _pace(step: int, recipe: Recipe) -> float:
    """The share of the learning rate. Steps below 0 are of distillation alone."""
    if step < 0:
        return min((step + recipe.lesson_steps + 1) / 50, 1, 0.2 - 2 * step / recipe.lesson_steps)
    done = (step + 0.5) / recipe.steps
    return min(done / _WARM_UP, 1) * (1 + math.cos(math.pi * done)) / 2


def _untempered(model: ContextModel, recipe: Recipe) -> ContextModel:
    """The model that the recipe's tempering would turn into this one."""
    return model.tempered(1, -recipe.match_bits, -recipe.gap_bits).tempered(1 / recipe.sharpness, 0)


def fit(
    references: list[Reference],
    alphabet: Alphabet,
    recipe: Recipe,
    runtime: Runtime,
    distillation: Distillation | None = None,
    families: list[Reference] | None = None,
    start: ContextModel | None = None,
) -> ContextModel:
    """Trains a model on pairs drawn from the references, from random weights or from `start`.

    A share of the pairs comes from whole proteins: from aligned `families`, and from a teacher.
    """
    generator = np.random.default_rng(recipe.seed)
    sources = [ExampleSource(references, alphabet, recipe, recipe.seed)] * recipe.pairs_per_step
    if (distillation or families) and (taught := int(recipe.taught * recipe.pairs_per_step)):
        labelled = [
            *(families or ()),
            *(distillation.references(generator) if distillation else ()),
        ]
        if not labelled:
            raise InputError("the teacher finds no related pairs; give more, or --set taught=0")
        chances = replace(SLIGHT, mutation=min(SLIGHT.mutation, recipe.mutation))
        sources[:taught] = [ExampleSource(labelled, alphabet, chances, recipe.seed)] * taught
    distillation = distillation if recipe.imitation else None
    embedder = None
    if recipe.language_model:
        from colinea.models.language import language_model

        embedder = language_model(recipe.language_model, recipe.embedded_layers)
    with _seeded(recipe.seed, runtime.threads):
        device = embedder.device if embedder else "cpu"
        shape = recipe.window, recipe.channels, recipe.spacings, recipe.features
        network = Network(alphabet, *shape, device, embedder.width if embedder else 0)
        if start:
            network.start_from(_untempered(start, recipe))
        first = network.export().arrays
        # From the last layer to the teacher's embeddings. It is not part of the model.
        inputs = recipe.channels + len(alphabet.definite) + 1
        answering = torch.zeros(inputs, distillation.width if distillation else 0, device=device)
        answering.requires_grad_()
        weights = {**network.weights, "answering": answering}
        groups = [
            {"params": [value], "weight_decay": recipe.weight_decay * (name in _NETWORK_WEIGHTS)}
            for name, value in weights.items()
        ]
        optimiser = torch.optim.AdamW(groups, recipe.learning_rate)
        steps = range(-recipe.lesson_steps if distillation else 0, recipe.steps)
        for done, step in enumerate(steps, 1):
            for group in optimiser.param_groups:
                group["lr"] = recipe.learning_rate * _pace(step, recipe)
            optimiser.zero_grad()
            if step >= 0:
                examples = [source.draw() for source in sources]
                sequences = [each.tobytes() for example in examples for each in example.sequences]
                family = Family.of_codes(alphabet, sequences)
                embedded = embedder and embedder.embed(family)
                embeddings = network.embed(family, embedded, recipe.dropout)
                _accumulate_gradient(network, embeddings, examples, family, recipe, runtime)
            if distillation:
                family, answers = distillation.draw(recipe.lessons_per_step, generator)
                embedded = embedder and embedder.embed(family)
                guesses = network.last_layer(family, embedded, 0) @ answering
                (recipe.imitation * mse_loss(guesses, network.tensor(answers))).backward()
            if not torch.nn.utils.clip_grad_norm_(weights.values(), 1).isfinite():
                raise OptionError("training diverged; lower learning_rate or reward_bits")
            optimiser.step()
            runtime.report("training", done, len(steps))
    arrays = {
        **{
            name: array + recipe.averaged * (first[name] - array)
            for name, array in network.export().arrays.items()
        },
        "embedded_layers": np.array(recipe.embedded_layers, np.float32),
    }
    origin = "random weights"
    if start:
        origin = start.recipe or "a model of version 1, which names no recipe"
    model = ContextModel(arrays, recipe.language_model, f"{recipe}, from {origin}")
    return model.tempered(recipe.sharpness, recipe.match_bits, recipe.gap_bits)


def _accumulate_gradient(
    network: Network,
    embeddings: torch.Tensor,
    examples: list[Example],
    family: Family,
    recipe: Recipe,
    runtime: Runtime,
) -> None:
    bits = network.automaton_bits(embeddings, family.starts)
    arrays = [tensor.detach().cpu().numpy() for tensor in bits]
    gradients = _gradients(examples, family, arrays, recipe, runtime)
    torch.autograd.backward(bits, [network.tensor(gradient) for gradient in gradients])
