"""Train the model that the app opens with, and write resources/starter.lstm."""

from dataclasses import replace

from threadpoolctl import threadpool_limits

from lstmgui.locations import resource
from lstmgui.storage.bookmark import Bookmark
from lstmgui.storage.model_file import save_model
from lstmgui.text.builtin import BUILTIN, builtin_source
from lstmgui.text.corpus import read_corpus
from lstmgui.training.material import Material
from lstmgui.training.run import Run
from lstmgui.training.settings import Settings

# Few enough timesteps for every token to fit on screen, and stopped while Train still has something to show.
SETTINGS = replace(Settings(), N=32, T=12, E=16, H=64, forget_bias=1.0)
ITERATIONS = 500


def main() -> None:
    corpus = read_corpus(builtin_source("stories-en"), BUILTIN["stories-en"].reading)
    run = Run.start(SETTINGS, Material.of(corpus))
    for _ in range(ITERATIONS):
        run.advance()
    # Part of the way back, so that the first screen shows both passes.
    save_model(
        resource("starter.lstm"), run, include_text=False, bookmark=Bookmark(operation="dW_embed", t=7)
    )
    print(
        f"training loss {run.state.history.recent('loss'):.3f}, held-out {run.state.held_out['loss'][-1]:.3f}"
    )


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
