"""One training iteration beside PyTorch's fused nn.LSTM and beside its matrix products alone (the floor).

scripts/benchmark training

Needs the `compare` extra. Contenders take turns, and each figure is a median: of CPU time at one thread,
of elapsed time at two. The floor is the textbook's products, each over all timesteps where it can be.
"""

import statistics
import time
from contextlib import contextmanager
from dataclasses import replace

import numpy as np
import torch
from threadpoolctl import threadpool_limits

from lstmgui.locations import resource
from lstmgui.nn.fast import Engine
from lstmgui.text.corpus import Reading, read_corpus
from lstmgui.text.source import typed_source
from lstmgui.text.tasks import task_source
from lstmgui.training.material import Material
from lstmgui.training.presets import task_settings
from lstmgui.training.run import Run
from lstmgui.training.settings import Settings
from tests.benchmarks.common import ADAM, CHAR, PTB, SGD, SMALL, print_table
from tests.support import peak_bytes, random_run, trained

TURN_SECONDS = 0.04
SPIN_SECONDS = 0.1  # idle threads of one library spin for a while, and would slow the next contender


@contextmanager
def thread_count(threads):
    before = torch.get_num_threads()
    torch.set_num_threads(threads)
    with threadpool_limits(threads):
        yield
    torch.set_num_threads(before)


def race(contenders, threads=1, rounds=15):
    """The median seconds of a call of each."""
    clock = time.process_time if threads == 1 else time.perf_counter
    samples = [[] for _ in contenders]
    with thread_count(threads):
        for _ in range(rounds):
            for call, seconds in zip(contenders, samples, strict=True):
                time.sleep(SPIN_SECONDS * (threads > 1))
                call()  # takes the caches back
                start, calls = clock(), 0
                while (spent := clock() - start) < TURN_SECONDS:
                    call()
                    calls += 1
                seconds.append(spent / calls)
    return [statistics.median(seconds) for seconds in samples]


def torch_layers(model, dropout=0.0):
    """The embedding, LSTM and affine layer, with the model's weights."""
    V, E, H = (model.sizes[name] for name in "VEH")
    weights, cells = {name: torch.tensor(W) for name, W in model.weights.items()}, model.network.cells

    def reordered(name):
        blocks = weights[name].chunk(4, dim=-1)
        return torch.cat([blocks[block] for block in model.cell.torch_order], dim=-1).t()

    embedding, affine = torch.nn.Embedding(V, E), torch.nn.Linear(H, V)
    lstm = torch.nn.LSTM(E, H, len(cells), dropout=dropout if len(cells) > 1 else 0)
    embedding.weight.data.copy_(weights["embedding.W"])
    for layer, cell in enumerate(cells):
        for key, symbol in {"weight_ih": "Wx", "weight_hh": "Wh", "bias_ih": "b"}.items():
            getattr(lstm, f"{key}_l{layer}").data.copy_(reordered(cell.weights[symbol]))
        getattr(lstm, f"bias_hh_l{layer}").requires_grad_(False).zero_()
    if model.specification.tie:
        affine.weight = embedding.weight
    else:
        affine.weight.data.copy_(weights["affine.W"].t())
    affine.bias.data.copy_(weights["affine.b"])
    return embedding, lstm, affine


class TorchRun:
    """The same weights on the same batches."""

    def __init__(self, run):
        self.settings, self.stream, self.position = run.settings, run.streams[0], run.state.position
        carried, cells = run.state.carried, run.model.network.cells
        self.state = tuple(torch.tensor(np.stack([carried[cell.carried[z]] for cell in cells])) for z in "hc")
        self.layers = torch.nn.ModuleList(torch_layers(run.model, run.settings.dropout))
        self.layers.append(torch.nn.Dropout(run.settings.dropout))
        self.weights = [W for W in self.layers.parameters() if W.requires_grad]
        rule = {"sgd": torch.optim.SGD, "adam": torch.optim.Adam}[run.settings.optimizer]
        self.optimizer = rule(self.weights, lr=run.settings.lr)

    def step(self):
        settings, (embedding, lstm, affine, drop) = self.settings, self.layers
        drop = drop if settings.dropout else lambda values: values
        xs, ts, scored = self.stream.batch(settings.N, settings.T, self.position)
        self.position += settings.T
        hs, state = lstm(drop(embedding(torch.from_numpy(np.ascontiguousarray(xs.T)))), self.state)
        if settings.stateful:
            self.state = tuple(value.detach() for value in state)
        counted = slice(None) if scored is None else torch.from_numpy(scored.T.flatten())
        targets = torch.from_numpy(ts.T.flatten()).long()
        loss = torch.nn.functional.cross_entropy(affine(drop(hs).flatten(0, 1)[counted]), targets[counted])
        self.optimizer.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(self.weights, settings.clip)
        self.optimizer.step()
        return loss.item()


def peer_of(run):
    """PyTorch at the same work. The two draw other masks, so their losses are compared without dropout."""
    peer, batch = TorchRun(run), run.dataset.batch(run.state.position)
    peer.layers.eval()
    loss = Engine(run.model).score(run.model, batch, run.state.carried).loss
    np.testing.assert_allclose(peer.step(), loss, rtol=1e-4)
    peer.layers.train()
    return peer


def floor(run):
    N, T, (V, E, H) = run.settings.N, run.settings.T, (run.model.sizes[name] for name in "VEH")
    # (times, rows, inner, columns): forward, then the gradient of the input, then that of the weights.
    shapes = [(1, N * T, H, V), (1, N * T, V, H), (1, H, N * T, V)]
    for width in (E, *[H] * (run.settings.layers - 1)):
        shapes += [(1, N * T, width, 4 * H), (1, N * T, 4 * H, width), (1, width, N * T, 4 * H)]
        shapes += [(T, N, H, 4 * H), (T, N, 4 * H, H), (1, H, N * T, 4 * H)]
    products = [
        (times, [np.ones(shape, np.float32) for shape in ((rows, inner), (inner, columns), (rows, columns))])
        for times, rows, inner, columns in shapes
    ]

    def multiply():
        for times, operands in products:
            for _ in range(times):
                np.matmul(*operands)

    return multiply


def trained_run():
    """Trained until it nearly knows its text by heart, so that gates saturate and probabilities are tiny."""
    text = resource("corpora/stories-en.txt").read_text(encoding="utf-8")
    corpus = read_corpus(typed_source(text), Reading(tokenizer="char"))
    with thread_count(1):
        run = trained(Run.start(Settings(**CHAR, **ADAM, valid_fraction=0), Material.of(corpus)), 600)
    return run.with_settings(replace(run.settings, optimizer="sgd"))


def vanishing_run():
    """The only loss is 200 steps from the start, and its gradient passes through the subnormal range."""
    corpus = read_corpus(task_source("recall", 200))
    return Run.start(replace(task_settings(corpus, Settings()), **SGD), Material.of(corpus))


def speed_rows():
    runs = {
        "small": random_run(418, **SMALL, **SGD),
        "char": random_run(65, **CHAR, **SGD),
        "ptb": random_run(10_000, **PTB, **SGD),
        "char, Adam": random_run(65, **CHAR, **ADAM),
        "char, trained": trained_run(),
        "recall-200, vanishing": vanishing_run(),
    }
    for threads in (1, 2):
        for name, start in runs.items():
            run, peer = start.copy(), TorchRun(start)
            score = Engine(run.model).score(run.model, run.batch(), run.state.carried)
            np.testing.assert_allclose(peer.step(), score.loss, rtol=1e-4)  # both do the same work
            ours, theirs, least = race([run.step, peer.step, floor(run)], threads, 15 // threads)
            yield _row(
                name,
                threads,
                ours,
                PyTorch=_milliseconds(theirs),
                Floor=_milliseconds(least),
                Ratio=f"{ours / theirs:.2f} of PyTorch's time",
            )


def growth_rows():
    pairs = {
        "char, T from 50 to 500": [random_run(65, **CHAR | {"T": T}, **SGD) for T in (50, 500)],
        "ptb, V from 1,000 to 10,000": [random_run(V, **PTB, **SGD) for V in (1000, 10_000)],
        "ptb, V from 10,000 to 100,000": [random_run(V, **PTB, **SGD) for V in (10_000, 100_000)],
    }
    for name, (small, large) in pairs.items():
        before, after = race([small.step, large.step], rounds=5)
        memory = peak_bytes(large.copy().step) / peak_bytes(small.copy().step)
        yield _row(name, 1, after, Ratio=f"{after / before:.1f}× the time, {memory:.1f}× the memory")


def _milliseconds(seconds):
    return f"{1000 * seconds:.{2 if seconds < 0.01 else 1}f} ms"


def _row(name, threads, seconds, **others):
    ours = _milliseconds(seconds)
    return {"Case": name, "Threads": str(threads), "Ours": ours, "PyTorch": "", "Floor": "", **others}


def measure() -> list[dict]:
    return [*speed_rows(), *growth_rows()]


if __name__ == "__main__":
    print_table(measure())
