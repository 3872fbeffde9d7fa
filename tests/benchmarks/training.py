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
from threadpoolctl import threadpool_info, threadpool_limits

from lstmgui.data.material import Material
from lstmgui.data.settings import Settings
from lstmgui.data.tasks import task_source
from lstmgui.equations.cell_file import example, lines_of
from lstmgui.kinds.text.kind import TextReading
from lstmgui.locations import resource
from lstmgui.readers.source import typed_source
from lstmgui.stepping.trace import record
from lstmgui.training.run import Run
from lstmgui.training.timeline import Timeline
from tests.benchmarks.common import ADAM, CHAR, PTB, SGD, SMALL, print_table
from tests.benchmarks.peer import peer_of
from tests.support import default_run, peak_bytes, random_run, read_as_text, trained

TURN_SECONDS = 0.02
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
    corpus = read_as_text(typed_source(text), TextReading(tokenizer="char"))
    with thread_count(1):
        run = trained(Run.start(Settings(**CHAR, **ADAM, valid_fraction=0), Material.of(corpus)), 600)
    return run.with_settings(replace(run.settings, optimizer="sgd"))


def vanishing_run():
    """The only loss is 200 steps from the start, and its gradient passes through the subnormal range."""
    corpus = read_as_text(task_source("recall", 200))
    return default_run(Material.of(corpus), **SGD)


def speed_rows():
    better = {"layers": 2, "dropout": 0.5}
    runs = {
        "small": random_run(418, **SMALL, **SGD),
        "char": random_run(65, **CHAR, **SGD),
        "ptb": random_run(10_000, **PTB, **SGD),
        "recall-200, vanishing": vanishing_run(),
        "char, two layers": random_run(65, **CHAR, **SGD, layers=2),
        "char, two layers, dropout": random_run(65, **CHAR, **SGD, **better),
        "ptb, two layers, dropout, tied": random_run(10_000, **PTB, **SGD, **better, tie=True),
        "char, Adam": random_run(65, **CHAR, **ADAM),
        "char, trained": trained_run(),
    }
    cases = [(name, 1) for name in runs] + [(name, 2) for name in ("small", "char", "ptb")]
    for name, threads in cases:
        run = runs[name].copy()
        rounds = 7 if threads > 1 or name.startswith("ptb") else 21
        ours, theirs, least = race([run.step, peer_of(run).step, floor(run)], threads, rounds)
        yield _row(
            name,
            threads,
            ours,
            PyTorch=_milliseconds(theirs),
            Floor=_milliseconds(least),
            Ratio=f"{ours / theirs:.2f} of PyTorch's time",
        )


def stepper_rows():
    """What the stepper's workers do. Entering an iteration applies the one before it, and records it."""
    run = random_run(10_000, **PTB, **SGD)
    timeline = Timeline((run,))
    work = {
        "entering an iteration": lambda: record(timeline.run_at(1)),
        "recording alone": lambda: record(run),
        "recording, and adding up the weights' gradients": lambda: record(run).sum_up(),
    }
    iteration, *times = race([run.copy().step, *work.values()], rounds=5)
    for name, seconds in zip(work, times, strict=True):
        yield _row(f"ptb, stepper: {name}", 1, seconds, Ratio=f"{seconds / iteration:.1f} iterations")


def written_rows():
    cells = {"the LSTM's lines": lines_of("lstm"), "peepholes": example("peephole")}
    runs = [random_run(65, **CHAR, **SGD, cell=cell) for cell in ("lstm", *cells.values())]
    built_in, *times = race([run.step for run in runs], rounds=21)
    for name, seconds in zip(cells, times, strict=True):
        yield _row(
            f"char, written cell: {name}", 1, seconds, Ratio=f"{seconds / built_in:.2f} of the LSTM's time"
        )


def growth_rows():
    pairs = {
        "char, T from 50 to 500": [random_run(65, **CHAR | {"T": T}, **SGD) for T in (50, 500)],
        "ptb, V from 1,000 to 10,000": [random_run(V, **PTB, **SGD) for V in (1000, 10_000)],
        "ptb, V from 10,000 to 100,000": [random_run(V, **PTB, **SGD) for V in (10_000, 100_000)],
    }
    for name, (small, large) in pairs.items():
        before, after = race([small.step, large.step], rounds=3)
        memory = peak_bytes(large.copy().step) / peak_bytes(small.copy().step)
        yield _row(name, 1, after, Ratio=f"{after / before:.1f}× the time, {memory:.1f}× the memory")


def _milliseconds(seconds):
    return f"{1000 * seconds:.{2 if seconds < 0.01 else 1}f} ms"


def _row(name, threads, seconds, **others):
    ours = _milliseconds(seconds)
    return {"Case": name, "Threads": str(threads), "Ours": ours, "PyTorch": "", "Floor": "", **others}


def measure() -> list[dict]:
    return [*speed_rows(), *written_rows(), *stepper_rows(), *growth_rows()]


if __name__ == "__main__":
    kernels = {library["architecture"] for library in threadpool_info() if "architecture" in library}
    print(f"OpenBLAS kernel: {', '.join(kernels) or 'none'}\n")
    print_table(measure())
