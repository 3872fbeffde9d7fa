"""Drawing one token at the char shape, beside token-by-token PyTorch loops and the matrix products alone.

scripts/benchmark generation

Needs the `compare` extra. The method is that of training.py.
"""

import numpy as np
import torch

from lstmgui.tokens.generator import Generator
from lstmgui.tokens.sampling import Sampling
from tests.benchmarks.common import CHAR, print_table
from tests.benchmarks.peer import torch_layers
from tests.benchmarks.training import race
from tests.support import random_run

TOKENS = 100  # in a call, so that reading the clock costs nothing


def ours(run):
    generator, sampling = Generator(run.model, run.material.vocabulary, [0], seed=0), Sampling()
    return lambda: [generator.draw(sampling) for _ in range(TOKENS)]


def in_torch(model, fused):
    """For a single step, nn.LSTMCell is quicker than the fused nn.LSTM."""
    embedding, lstm, affine = torch_layers(model)
    cell = torch.nn.LSTMCell(lstm.input_size, lstm.hidden_size)
    cell.load_state_dict({name.removesuffix("_l0"): W for name, W in lstm.state_dict().items()})
    recur = (lambda x, state: lstm(x, state)[1]) if fused else cell

    @torch.inference_mode()
    def generate():
        token, state, drawn = torch.tensor([0]), None, []
        for _ in range(TOKENS):
            state = recur(embedding(token), state)
            token = torch.multinomial(affine(state[0]).softmax(-1), 1)[0]
            drawn.append(token.item())
        return drawn

    return generate


def floor(model):
    matrices = [model.weights[name] for name in ("cell.0.Wx", "cell.0.Wh", "affine.W")]
    pairs = [(np.ones(len(W), W.dtype), W) for W in matrices]
    return lambda: [vector.dot(W) for _ in range(TOKENS) for vector, W in pairs]


def measure() -> list[dict]:
    run, rows = random_run(65, **CHAR), []
    contenders = {
        "Ours": ours(run),
        "nn.LSTM": in_torch(run.model, fused=True),
        "nn.LSTMCell": in_torch(run.model, fused=False),
        "Floor": floor(run.model),
    }
    for threads in (1, 2):
        seconds = dict(zip(contenders, race(list(contenders.values()), threads), strict=True))
        speed_up = min(seconds["nn.LSTM"], seconds["nn.LSTMCell"]) / seconds["Ours"]
        rows.append(
            {"Case": "char, one token", "Threads": str(threads)}
            | {name: f"{1e6 * spent / TOKENS:.0f} µs" for name, spent in seconds.items()}
            | {"Ratio": f"{speed_up:.1f}× as fast as the quicker loop"}
        )
    return rows


if __name__ == "__main__":
    print_table(measure())
