"""What is chosen in Neurons, as a lesson's step stores it. The layer and the unit are the stepper's."""

from dataclasses import dataclass


@dataclass(frozen=True)
class NeuronChoices:
    source: str = "corpus"  # or "generated", or "typed"
    text: str = ""  # what is typed
    stretch: int = 0  # how often another text was asked for
    signal: str = ""
    feature: str = ""
    token: int | None = None  # the place that is picked in the text
    marked: tuple[int, ...] = ()
