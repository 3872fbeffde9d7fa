"""Record the watched passes that the everyday tests replay without PyTorch. Needs the `compare` extra.

python -m scripts.record_watched
"""

from pathlib import Path

import torch

import lstmgui
from tests.watch import passes

FOLDER = Path(__file__).resolve().parents[1] / "tests" / "watch" / "fixtures"


def main() -> None:
    module = passes.make("LSTM", num_layers=2, bidirectional=True)
    with lstmgui.watch(module, labels=["the", "<b>", "heron", " ", "鷺"]) as watched:
        passes.run(module, "packed").loss.backward()
        passes.run(module, "unbatched", seed=2).loss.backward()
        module(torch.ones(2, 4, passes.D).double())  # no backward pass reaches this one
    watched.save(FOLDER / "lstm.lstm", force=True)

    for name, module in {
        "gru": passes.make("GRU", torch.float32, batch_first=True),
        "rnn": passes.make("RNN", num_layers=2),
        "relu": passes.make("relu", bias=False, bidirectional=True),
    }.items():
        with lstmgui.watch(module) as watched:
            passes.run(module).loss.backward()
        watched.save(FOLDER / f"{name}.lstm", force=True)
    torch.save(module.state_dict(), FOLDER / "weights.pt")


if __name__ == "__main__":
    main()
