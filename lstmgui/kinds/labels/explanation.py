"""How a classifier came to its answer.

Every number is the model's own answer to a shortened sequence, so it holds for any cell and any wiring.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from lstmgui.kinds.labels.dataset import label_dataset
from lstmgui.kinds.labels.own_input import OwnSequence, as_typed, cut_to_fit, typed_sequence
from lstmgui.kinds.labels.predict import checked_logs
from lstmgui.nn.functions import Array
from lstmgui.progress import Report, unwatched
from lstmgui.training.run import Run

MOST_PIECES = 100


@dataclass(frozen=True, eq=False)
class Explanation:
    """The sequence is taken in K pieces, which are single timesteps unless it is long."""

    run: Run
    typed: str
    sequence: OwnSequence
    edges: Array  # (K+1,) where each piece begins, and where the last one ends
    so_far: Array  # (K,C) the probabilities, had the sequence ended with each piece
    support: Array  # (K,) how far the answer's log odds fall when each piece is left out
    truths: list[int]  # its labels, if it is among the model's examples
    is_held_out: bool

    @property
    def chances(self) -> Array:
        return self.so_far[-1]

    @property
    def answer(self) -> int:
        return int(self.chances.argmax())


def explain(run: Run, typed: str, number: int = 0, report: Report = unwatched) -> Explanation:
    """With nothing typed, it takes the held-out example of that number."""
    if typed.strip() or run.material.corpus is None:
        sequence = typed_sequence(run, typed)
    else:
        typed, sequence = _example(run, number)
    steps = sequence.steps
    edges = np.linspace(0, len(steps), min(len(steps), MOST_PIECES) + 1).round().astype(int)
    logs = checked_logs(run, [steps[:end] for end in edges[1:]], report)
    answer = int(logs[-1].argmax())
    support = np.zeros(1)  # a lone timestep cannot be left out
    if len(steps) > 1:
        shortened = [np.delete(steps, slice(*piece), axis=0) for piece in pairwise(edges)]
        support = _log_odds(logs[-1:], answer) - _log_odds(checked_logs(run, shortened, report), answer)
    return Explanation(run, typed, sequence, edges, np.exp(logs), support, *_known_labels(run, steps))


def _example(run: Run, number: int) -> tuple[str, OwnSequence]:
    dataset = label_dataset(run)
    corpus = dataset.held_out_examples
    among = dataset.held_out
    if not len(among):
        corpus = dataset.examples
        among = dataset.training
    example = int(among[number % len(among)])
    return as_typed(corpus, dataset.codec, example), cut_to_fit(run, corpus.sequence(example), [])


def _known_labels(run: Run, steps: Array) -> tuple[list[int], bool]:
    """Those that the model's data gives this very sequence, and whether it is held out."""
    if run.material.corpus is None:
        return [], False
    dataset = label_dataset(run)
    key = steps.tobytes()
    sides = (dataset.held_out_examples, dataset.held_out, True), (dataset.examples, dataset.training, False)
    for corpus, among, is_held_out in sides:
        as_long = among[corpus.lengths[among] == len(steps)].tolist()
        if truths := [int(corpus.targets[example]) for example in as_long if corpus.keys[example] == key]:
            return truths, is_held_out
    return [], False


def _log_odds(logs: Array, label: int) -> Array:
    """Unlike a probability, they still move when the model is all but sure."""
    return logs[:, label] - np.logaddexp.reduce(np.delete(logs, label, axis=1), axis=1)
