"""An iteration of a classifier beside PyTorch's, at the shape of the spoken digits.

scripts/benchmark classifier

Needs the `compare` extra. The method is that of `training`.
"""

import math
from itertools import cycle, product

import numpy as np
import torch

from lstmgui.nn.batch import Batch
from lstmgui.nn.fast import Engine
from lstmgui.nn.model import new_model
from lstmgui.nn.specification import Specification
from lstmgui.nn.update import Moments
from lstmgui.storage.pytorch import torch_weights
from tests.benchmarks.common import print_table
from tests.benchmarks.training import race
from tests.nn.torch_classifier import Classifier

N, D, H, C = 32, 24, 64, 10
SHORTEST, LONGEST = 20, 40
LR = 0.005
CLIP = 5.0


def random_batch(random):
    lengths = random.integers(SHORTEST, LONGEST + 1, N)
    xs = random.standard_normal((N, lengths.max(), D), np.float32)
    read = np.arange(lengths.max()) < lengths[:, None]
    return Batch(xs, random.integers(C, size=(N, 1)), np.ones((N, 1), bool), {"read": read})


def our_step(model, batches):
    engine = Engine(model)
    moments = Moments()
    state = model.zero_state(N)

    def step():
        score, sizes = engine.backpropagate(model, next(batches), state)
        engine.update(model, "adam", moments, LR, min(1.0, CLIP / math.hypot(*sizes.values())))
        return score.loss

    return step


def their_step(model, batches, packed=True):
    """From the same weights. Unpacked, it reads the padding too: a wrong result, but its fastest kernel."""
    wiring = model.specification
    network = Classifier("LSTM", D, H, C, 1, wiring.bidirectional, wiring.pool)
    network.load_state_dict({name: torch.tensor(W) for name, W in torch_weights(model).items()})
    weights = [W.requires_grad_("bias_hh" not in name) for name, W in network.named_parameters()]
    optimizer = torch.optim.Adam([W for W in weights if W.requires_grad], lr=LR)

    def step():
        batch = next(batches)
        lengths = torch.from_numpy(batch["read"].sum(axis=1)) if packed else None
        loss = network(torch.from_numpy(batch.xs), lengths, torch.from_numpy(batch.ts[:, 0]))
        optimizer.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(weights, CLIP)
        optimizer.step()
        return loss.item()

    return step


def measure():
    random = np.random.default_rng(0)
    batches = [random_batch(random) for _ in range(16)]
    for bidirectional, pool in product((False, True), ("last", "mean")):
        wiring = Specification("classifier", H=H, bidirectional=bidirectional, pool=pool, embedding=False)
        model = new_model(wiring, {"D": D, "C": C}, random)
        steps = [make(model.copy(), cycle(batches)) for make in (our_step, their_step)]
        np.testing.assert_allclose(steps[0](), steps[1](), rtol=1e-4)
        ours, theirs, unpacked = race([*steps, their_step(model, cycle(batches), packed=False)], rounds=7)
        yield {
            "Case": f"{'both ways' if bidirectional else 'one way'}, {pool}",
            "Ours": f"{1000 * ours:.1f} ms",
            "PyTorch": f"{1000 * theirs:.1f} ms",
            "Ratio": f"{ours / theirs:.2f}",
            "PyTorch, unpacked": f"{1000 * unpacked:.1f} ms",
            "Ratio to that": f"{ours / unpacked:.2f}",
        }


if __name__ == "__main__":
    print_table(list(measure()))
