"""An iteration of an encoder and a decoder beside PyTorch's, what stepping it costs, and its growth with S.

scripts/benchmark pairs

Needs the `compare` extra. The method is that of `training`.
"""

from dataclasses import replace

import numpy as np
import torch

from lstmgui.nn.fast import Engine
from lstmgui.stepping.trace import record
from lstmgui.storage.pytorch import torch_weights
from lstmgui.training.presets import PRESETS
from tests.benchmarks.common import print_table
from tests.benchmarks.training import race
from tests.nn.torch_seq2seq import Seq2seq
from tests.support import peak_bytes, random_pair_run

ADDITION, DATES = PRESETS["addition"].settings, PRESETS["dates"].settings
SUM_SIZES, DATE_SIZES = {"V": 13, "S": 7, "T": 4}, {"V": 59, "S": 29, "T": 10}


def peer_of(run):
    """PyTorch's iteration, from the same weights on the same batches."""
    settings, position = run.settings, run.state.position
    network = Seq2seq(
        "LSTM", *(run.model.sizes[name] for name in "VEH"), 1, settings.attention, settings.peeky
    )
    network.load_state_dict({name: torch.tensor(W) for name, W in torch_weights(run.model).items()})
    weights = [W.requires_grad_("bias_hh" not in name) for name, W in network.named_parameters()]
    optimizer = torch.optim.Adam([W for W in weights if W.requires_grad], lr=settings.lr)

    def step():
        nonlocal position
        batch, position = run.dataset.batch(position), position + 1
        loss = network(
            *(torch.from_numpy(batch[name].T.astype(np.int64, "C")) for name in ("xs", "ys", "ts"))
        )
        optimizer.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(weights, settings.clip)
        optimizer.step()
        return loss.item()

    ours = Engine(run.model).score(run.model, run.batch(), run.state.carried).loss
    np.testing.assert_allclose(step(), ours, rtol=1e-4)
    return step


def _row(name, seconds, peer, ratio):
    times = (f"{1000 * each:.1f} ms" if each else "" for each in (seconds, peer))
    return dict(zip(("Case", "Ours", "PyTorch", "Ratio"), (name, *times, ratio), strict=True))


def measure():
    runs = {
        "addition": random_pair_run(ADDITION, **SUM_SIZES),
        "addition, peeky": random_pair_run(replace(ADDITION, peeky=True), **SUM_SIZES),
        "dates, attention": random_pair_run(DATES, **DATE_SIZES),
    }
    for name, run in runs.items():
        ours, theirs = race([run.copy().step, peer_of(run)], rounds=11)
        yield _row(name, ours, theirs, f"{ours / theirs:.2f} of PyTorch's time")
    for name, run in runs.items():
        iteration, recording = race([run.copy().step, lambda run=run: record(run)], rounds=3)
        yield _row(
            f"{name}: recording for the stepper", recording, None, f"{recording / iteration:.1f} iterations"
        )
    small, large = (random_pair_run(replace(DATES, N=32), **DATE_SIZES | {"S": S}) for S in (29, 290))
    for name, work in {"training": lambda run: run.step(), "recording": record}.items():
        before, after = race([lambda run=run, work=work: work(run) for run in (small, large)], rounds=3)
        less, more = (peak_bytes(lambda run=run.copy(), work=work: work(run)) for run in (small, large))  # noqa: B008
        ratio = f"{after / before:.1f}× the time, {more / less:.1f}× the memory"
        yield _row(f"dates at N=32, S from 29 to 290: {name}", after, None, ratio)


if __name__ == "__main__":
    print_table(list(measure()))
