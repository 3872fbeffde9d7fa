"""The table of overfitting in docs/maths.md.

python scripts/overfitting.py ptb.train.txt
"""

import math
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from lstmgui.data.material import Material
from lstmgui.data.settings import Settings
from lstmgui.kinds.text.kind import TextReading
from lstmgui.readers.source import open_source
from lstmgui.tokens.corpus import read_corpus
from lstmgui.training.run import Run

READING = TextReading(tokenizer="space", max_tokens=30_000, max_vocabulary=1000)
SETTINGS = Settings(N=20, T=20, E=64, H=64, valid_fraction=0.1)
ITERATIONS, INTERVAL, SEEDS = 1000, 50, 3
MODELS: dict[str, dict[str, Any]] = {
    "one layer": {},
    "with dropout 0.5": {"dropout": 0.5},
    "with dropout, tied": {"dropout": 0.5, "tie": True},
    "two layers": {"layers": 2},
    "two layers, dropout, tied": {"layers": 2, "dropout": 0.5, "tie": True},
}


def perplexities(run: Run) -> list[float]:
    found = []
    while run.iteration < ITERATIONS:
        run.step()
        if run.iteration % INTERVAL == 0:
            found.append(math.exp(run.dataset.score(run.model).loss))
    return found


def started(settings: Settings, material: Material, start: str) -> Run:
    run = Run.start(replace(settings, init="book" if start == "book" else "unit"), material)
    if start == "pytorch":  # as its Embedding, LSTM and Linear begin
        random, bound = np.random.default_rng(settings.seed), settings.H**-0.5
        for name, W in run.model.weights.items():
            is_embedding = name == "embedding.W"
            W[...] = (
                random.standard_normal(W.shape) if is_embedding else random.uniform(-bound, bound, W.shape)
            )
            if name.startswith("cell") and W.ndim == 1:  # its LSTM adds two biases
                W += random.uniform(-bound, bound, W.shape)
    return run


def span(values: list[float]) -> str:
    return "–".join(dict.fromkeys(f"{end:.1f}" for end in (min(values), max(values))))


def main() -> None:
    threadpool_limits(1)
    material = Material.of(read_corpus(open_source(Path(sys.argv[1])), READING))
    for title, changes in MODELS.items():
        cells = [title]
        for start in ("unit", "book", "pytorch"):
            variants = (replace(SETTINGS, seed=seed, **changes) for seed in range(SEEDS))
            curves = [perplexities(started(settings, material, start)) for settings in variants]
            cells += span([min(curve) for curve in curves]), span([curve[-1] for curve in curves])
        print("| " + " | ".join(cells) + " |", flush=True)


if __name__ == "__main__":
    main()
