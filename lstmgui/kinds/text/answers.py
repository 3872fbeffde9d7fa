"""What a model answers in a generated task."""

from dataclasses import dataclass

import numpy as np

from lstmgui.data.material import Material
from lstmgui.kinds.text.dataset import streams_of
from lstmgui.nn.batch import Batch
from lstmgui.nn.functions import Array
from lstmgui.nn.interpreter import forward
from lstmgui.tokens.corpus import TokenCorpus
from lstmgui.training.run import Run

EPISODES = 4


@dataclass(frozen=True, eq=False)
class TaskAnswers:
    """Episodes of a task, a row each."""

    truth: Array
    asked: Array  # True at the answers
    given: Array  # the truth, with the model's likeliest token in place of each answer


def is_task(material: Material) -> bool:
    return isinstance(material.corpus, TokenCorpus) and material.corpus.answers is not None


def task_answers(run: Run) -> TaskAnswers:
    """A task trains its answers alone, so these say more than text that the model writes freely."""
    training, held_out = streams_of(run)
    stream = held_out or training
    episode = stream.period if stream.period > 1 else run.settings.T
    T = min(episode, stream.pairs)
    N = min(EPISODES, stream.pairs // T)
    batch = Batch(*stream.batch(N, T, 0))
    assert batch.scored is not None
    with np.errstate(all="ignore"):
        steps = forward(run.model, batch, run.model.zero_state(N))
        likeliest = [s.scores.argmax(axis=1) for block, _, s in steps if block.layer.prediction]
    guesses = np.where(batch.scored, np.stack(likeliest, axis=1), batch.ts)
    first = batch.xs[:, :1]
    return TaskAnswers(
        truth=np.hstack((first, batch.ts)),
        asked=np.pad(batch.scored, ((0, 0), (1, 0))),
        given=np.hstack((first, guesses)),
    )
