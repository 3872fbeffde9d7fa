"""Which tokens a model has learnt to treat alike."""

import numpy as np

from lstmgui.nn.functions import Array
from lstmgui.nn.model import Model
from lstmgui.training.run import Run, starting_model


def learnt_embedding(run: Run) -> Array:
    """The embedding without its random start, which is often larger than all that training adds.

    A row that training never reached is zero, such as a word of the answers in a translator's encoder.
    """
    random = np.random.default_rng(run.settings.seed)
    start = _embedding(starting_model(run.settings, run.material, random))
    now = _embedding(run.model)
    trained = (now != start).any(axis=1)
    if not trained.any():
        return np.zeros_like(now)
    # Training wears the start down. Imported weights never had it, so there this comes out near 0.
    share_left = (now * start)[trained].sum() / np.square(start[trained]).sum()
    return np.where(trained[:, None], now - share_left * start, 0)


@np.errstate(all="ignore")
def neighbours(run: Run, token: int, count: int = 20) -> list[tuple[int, float]]:
    """(token, cosine similarity) of the other trained rows, nearest first. An untrained token has none."""
    rows = learnt_embedding(run)
    lengths = np.linalg.norm(rows, axis=1)
    similarity = rows @ rows[token] / (lengths * lengths[token])
    similarity[token] = np.nan
    nearest = np.argsort(-similarity, kind="stable")[:count]
    return [(int(other), float(similarity[other])) for other in nearest if not np.isnan(similarity[other])]


def _embedding(model: Model) -> Array:
    return model.weights[model.network.phases[0].blocks[0].weights["W_embed"]].astype(np.float64)
