"""Train the models that the app opens with, and write them to resources/."""

import numpy as np
from threadpoolctl import threadpool_limits

from lstmgui.analysis.units import best_tracker, read
from lstmgui.data.builtin import BUILTIN, builtin_source
from lstmgui.data.material import Material
from lstmgui.kinds.language.passages import LanguagePassages
from lstmgui.locations import resource
from lstmgui.nn.network import Ref
from lstmgui.stepping.trace import record
from lstmgui.storage.bookmark import Bookmark
from lstmgui.storage.model_file import save_model
from lstmgui.storage.starters import STARTERS
from lstmgui.tokens.corpus import read_corpus
from lstmgui.training.run import Run

CELL, OPENING_T = "cell.0", 5


def opening(run: Run) -> Bookmark:
    """On a unit that Neurons can explain, and part of the way back, so that both passes are on show."""
    tracker = best_tracker(read(run.model, LanguagePassages().from_corpus(run)), CELL)
    assert tracker
    trace = record(run)
    step = trace.steps[CELL][OPENING_T]
    wires = [
        step[name] for name in ("dh_out", "dh_future", "dc_future", "dc_prev", "da_f", "da_g", "da_i", "da_o")
    ]
    # Of the rows that it predicts best, one where no wire's gradient is tiny and the memory lasts.
    rows = trace.series(Ref("affine", "loss")).mean(axis=1).argsort()[:8]
    liveliness = (np.abs(wires).min(axis=0) * step.f**4)[rows, tracker.unit]
    return Bookmark(operation="dW_embed", t=OPENING_T, row=int(rows[liveliness.argmax()]), unit=tracker.unit)


def main() -> None:
    for language, starter in STARTERS.items():
        corpus = read_corpus(builtin_source(starter.text), BUILTIN[starter.text].reading)
        run = Run.start(starter.settings, Material.of(corpus))
        for _ in range(starter.iterations):
            run.advance()
        save_model(resource(starter.file), run, include_text=False, bookmark=opening(run))
        print(f"{language}: training loss {run.recent('loss'):.3f}, held-out {run.held_out_now('loss'):.3f}")


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
