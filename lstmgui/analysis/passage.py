"""A short piece of data for a model to read while its units are watched. Each kind makes its own."""

import math
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field

from lstmgui.data.material import Material
from lstmgui.errors import UserError
from lstmgui.i18n import tr
from lstmgui.limits import MAX_PASSAGE_TOKENS
from lstmgui.nn.batch import Batch
from lstmgui.nn.functions import Array
from lstmgui.progress import Report, unwatched
from lstmgui.tokens.tokenizers import LONGEST_WORD
from lstmgui.training.run import Run


@dataclass(frozen=True, eq=False)
class Windows:
    """For a model that reads only a few steps back: row k of `batch` ends at the passage's kth place."""

    batch: Batch


@dataclass(frozen=True, eq=False)
class Passage:
    ids: Array  # tokens, or places in the data
    pieces: tuple[str, ...]  # each as running text has it
    starts: tuple[int, ...]  # the tokens that are read from a zero state
    task: bool = False
    unknown: tuple[str, ...] = ()  # typed tokens that the vocabulary lacks
    first_pick: int = 0  # a token whose prediction is worth a look
    windows: Windows | None = None
    examples: Batch | None = None  # for a model that reads each whole: row k begins at `starts[k]`
    # What a unit might track at each place, if not the usual features of a text.
    features: dict[str, Array] = field(default_factory=dict)
    feature_titles: dict[str, str] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.ids)


class Passages(ABC):
    """A kind's ways to get one. It needs only those that its `sources` name."""

    depends_on: tuple[str, ...] = ("stateful",)  # the settings that change a passage
    feature_titles: Mapping[str, str] = {}  # of its passages' own features, if they have any

    @abstractmethod
    def sources(self, material: Material) -> tuple[str, ...]:
        """Some of "corpus", "generated" and "typed"."""

    @abstractmethod
    def from_corpus(self, run: Run, number: int = 0) -> Passage:
        """The corpus's `number`th stretch."""

    def generated(self, run: Run, seed: int = 0, report: Report = unwatched) -> Passage:
        raise NotImplementedError

    def typed(self, run: Run, text: str) -> Passage:
        raise NotImplementedError


def check_typed(text: str) -> None:
    """Refuses a huge paste before it is split into tokens."""
    check_passage_length(math.ceil(len(text) / LONGEST_WORD))


def check_passage_length(tokens: int) -> None:
    if tokens > MAX_PASSAGE_TOKENS:
        message = tr(
            "This text has more than {limit} tokens, the most that Neurons reads. Shorten it.",
            limit=f"{MAX_PASSAGE_TOKENS:,}",
        )
        raise UserError(message)


def nothing_typed() -> UserError:
    return UserError(tr("Type or paste a text above, and the model reads it as you go."))
