"""What a lesson can ask of a classifier. docs/lessons.md lists these too."""

from collections.abc import Callable

from lstmgui.kinds.labels.answers import Marking, marking
from lstmgui.kinds.labels.codec import label_codec
from lstmgui.lessons.facts import Facts, Unmeasurable, kept


@kept
def _marking(facts: Facts) -> Marking:
    marked = marking(facts.run, facts.report) if facts.run.material.corpus else None
    if marked is None:
        raise Unmeasurable
    return marked


LABEL_MEASURES: dict[str, Callable[..., float]] = {
    "C": lambda facts: len(label_codec(facts.run.material).labels),
    "held_out_examples": lambda facts: len(_marking(facts).truths),
    "label_accuracy": lambda facts: _marking(facts).network.accuracy,
    "linear_accuracy": lambda facts: _marking(facts).linear.accuracy,
    "majority_accuracy": lambda facts: _marking(facts).majority.accuracy,
}
