"""Train the model that the app opens with, and write resources/starter.lstm."""

import numpy as np
from threadpoolctl import threadpool_limits

from lstmgui.locations import resource
from lstmgui.nn.network import Ref
from lstmgui.stepping.trace import record
from lstmgui.storage.bookmark import Bookmark
from lstmgui.storage.model_file import save_model
from lstmgui.text.builtin import BUILTIN, builtin_source
from lstmgui.text.corpus import read_corpus
from lstmgui.training.material import Material
from lstmgui.training.run import Run
from lstmgui.training.settings import Settings

# Few enough timesteps for every token to fit on screen, and stopped while Train still has something to show.
SETTINGS = Settings(N=32, T=12, E=16, H=64)
ITERATIONS = 600
OPENING_T = 5


def liveliest(run: Run) -> Bookmark:
    """Part of the way back, so that the first screen shows both passes, where no wire's gradient is tiny."""
    trace = record(run)
    wires = [
        trace.steps["cell.0"][OPENING_T][name]
        for name in ("dh_out", "dh_future", "dc_future", "dc_prev", "da_f", "da_g", "da_i", "da_o")
    ]
    liveliness = np.abs(wires).min(axis=0) * trace.steps["cell.0"][OPENING_T].f ** 4  # and the memory lasts
    row = int(trace.series(Ref("affine", "loss")).mean(axis=1).argmin())
    return Bookmark(operation="dW_embed", t=OPENING_T, row=row, unit=int(liveliness[row].argmax()))


def main() -> None:
    corpus = read_corpus(builtin_source("stories-en"), BUILTIN["stories-en"].reading)
    run = Run.start(SETTINGS, Material.of(corpus))
    for _ in range(ITERATIONS):
        run.advance()
    save_model(resource("starter.lstm"), run, include_text=False, bookmark=liveliest(run))
    print(
        f"training loss {run.state.history.recent('loss'):.3f}, held-out {run.state.held_out['loss'][-1]:.3f}"
    )


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
