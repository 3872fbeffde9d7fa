"""Train the models that the app opens with, and write them to resources/."""

from dataclasses import replace

import numpy as np
from threadpoolctl import threadpool_limits

from lstmgui.data.builtin import builtin_reading, builtin_source
from lstmgui.data.material import Material
from lstmgui.locations import resource
from lstmgui.storage.model_file import save_model
from lstmgui.storage.starters import STARTERS
from lstmgui.training.run import Run

CELL = "cell.0"
SLOW_UNITS, SLOW_BIAS = 10, 2.0
# How the two stages differ from a starter's own settings. The first reads a fifth of the text in longer
# stretches, and that is where a unit takes to quotations: in English, that fifth is full of short ones.
FIRST_FIFTH = {"optimizer": "adam", "lr": 0.008, "N": 16, "T": 24, "dropout": 0.2, "valid_fraction": 0.8}
WHOLE_TEXT = {"optimizer": "adam", "lr": 0.03}
STAGES = {
    "en": ((1200, FIRST_FIFTH), (500, WHOLE_TEXT)),
    "ja": ((400, FIRST_FIFTH), (500, WHOLE_TEXT)),
}


def slow_down(run: Run) -> None:
    """Some units start by keeping much and taking in little. What they keep is left to training."""
    f, _, i, _ = np.split(run.model.weights[f"{CELL}.b"], 4)
    f[:SLOW_UNITS] = SLOW_BIAS
    i[:SLOW_UNITS] = -SLOW_BIAS


def main() -> None:
    for language, starter in STARTERS.items():
        material = Material.read(builtin_source(starter.text), builtin_reading(starter.text))
        stages = [(count, replace(starter.settings, **changes)) for count, changes in STAGES[language]]
        run = Run.start(stages[0][1], material)
        slow_down(run)
        for count, settings in stages:
            run = run.with_settings(settings)
            for _ in range(count):
                run.advance()
        run = run.with_settings(starter.settings)
        save_model(resource(starter.file), run, include_text=False)
        print(f"{language}: training loss {run.recent('loss'):.3f}, held-out {run.held_out_now('loss'):.3f}")


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
