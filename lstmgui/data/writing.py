"""What the learner has typed in Generate, for whichever kind of model is on show."""

from dataclasses import dataclass
from typing import Literal

DecodingMethod = Literal["greedy", "sampled", "beam", "forced"]


@dataclass(frozen=True)
class Writing:
    prompt: str = ""
    length: int = 300
    temperature: float = 0.7
    top_k: int = 0
    top_p: float = 1.0
    seed: int = 0
    skip: str = ""
    stop: str = ""  # a token that ends the text
    # For a model that answers questions, of which `prompt` is one.
    decoding: DecodingMethod = "greedy"
    beam: int = 3
    truth: str = ""  # the right answer, for teacher forcing
    horizon: int = 0  # how many steps of a series to forecast; 0 is T
