"""All that the app asks of a kind of data. Only the abstract methods must be written for a new one."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from enum import IntEnum
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lstmgui.data.codec import Codec
from lstmgui.data.dataset import Dataset
from lstmgui.data.evaluation import Evaluation
from lstmgui.data.metric import Baseline, Metric
from lstmgui.data.own_input import OwnBatch, OwnInput
from lstmgui.data.request import Request
from lstmgui.data.result import Result
from lstmgui.data.settings import Settings
from lstmgui.data.tasks import GeneratedTask
from lstmgui.errors import UserError
from lstmgui.flags import Flag
from lstmgui.i18n import tr
from lstmgui.nn.functions import Array
from lstmgui.progress import Report, unwatched
from lstmgui.readers.corpus import Corpus
from lstmgui.readers.reading import Reading
from lstmgui.readers.source import Source

if TYPE_CHECKING:
    from lstmgui.analysis.passage import Passages
    from lstmgui.data.material import Material, TextName
    from lstmgui.stepping.trace import Trace
    from lstmgui.tokens.generator import WrittenLine
    from lstmgui.training.run import Run

Asked = Mapping[str, Any]  # options by name, as a command or a caller gave them


class Recognition(IntEnum):
    NO = 0
    LIKELY = 1  # the preview takes it, since it can be seen there; a command only suggests it
    HEADED = 2  # likewise, but its headings say so, which counts for more than its looks
    SURE = 3


class Kind(ABC):
    name: str  # of its package, and its tag in a model file
    noun: str  # for messages, such as "a series"
    needs: str  # the error message for when its network is given another kind of data
    network: str  # one of nn.networks.ALL_NETWORKS
    learns = True  # or else it comes with its weights, and can only be stepped through: see ReplayedKind
    refusal: str = ""  # of a kind that does not learn: why not, and what to do instead

    reading: type[Reading]  # its options for reading a file
    request: type[Request]  # its options for `predict`
    own_input: type[OwnInput] = OwnInput  # its options for `example`
    switch: Flag | None = None  # the flag that asks for this kind
    suggestion: str = ""  # what a command says of a file that may be of this kind
    reads_answers = False  # its answers may come in a second file

    optional_settings: frozenset[str]  # those of settings.OPTIONAL that its network has
    ignored_settings: frozenset[str] = frozenset()  # its network has them, but the data decides
    fixed_settings: frozenset[str] = frozenset()  # the codec depends on them, so a run cannot change them

    shuffles = True  # the seed decides which examples make a batch
    stops_itself = False  # unless told how long to train, it stops where its `trial` did best
    continues_text = False  # a Generator can draw its tokens one by one
    predicts_with_data = False  # `predict` says more when the model's data is at hand
    example_needs_data = False  # the input to `example` names a place in the model's data
    scores_a_share = False  # `evaluate` scores only the held-out share of a file, and not all of it
    writes_predictions = False  # as a CSV file
    iterations_to_compare = 2000

    # Reading

    def recognise(self, source: Source, asked: Asked, report: Report = unwatched) -> Recognition:
        """Does a file that nobody has named a kind for hold this one?"""
        return Recognition.NO

    def would_suit(self, corpus: Corpus) -> bool:
        """Would something that was read as another kind be better learnt as this one?"""
        return False

    @abstractmethod
    def read(self, source: Source, reading: Any, learnt: Any, report: Report) -> Corpus:
        """`learnt` is the codec of a model that is to read it, or None for a new model."""

    @abstractmethod
    def codec(self, corpus: Any, learnt: Any = None, settings: Settings | None = None) -> Codec:
        """A new codec for weights that will be trained with `settings`, or `learnt` brought up to date."""

    @abstractmethod
    def stored_codec(self, description: Mapping[str, Any], texts: list["TextName"]) -> Codec:
        """From a model file, whose data `texts` names. Raises Damaged unless they agree."""

    def check_held_out_file(self) -> None:
        """Raise UserError if a second file cannot be held out."""
        return

    def sizes(self, material: "Material") -> dict[str, int]:
        """The dimensions that the data decides."""
        return material.codec.sizes

    @abstractmethod
    def describe(self, corpus: Any) -> Result: ...

    def tasks(self) -> dict[str, GeneratedTask]:
        return {}

    # Training

    def check_learns(self) -> None:
        if not self.learns:
            raise UserError(tr(self.refusal))

    @abstractmethod
    def defaults(self, material: "Material", base: Settings) -> Settings:
        """What a new model starts with: `base`, but for what this data needs otherwise."""

    def imposed_settings(self, material: "Material") -> frozenset[str]:
        """The settings that suit only such data, and so are not carried over to the next text."""
        return frozenset()

    def rate_for(self, optimizer: str) -> float:
        """A learning rate that suits the optimiser. SGD needs a far higher one than Adam."""
        return 1.0 if optimizer == "sgd" else Settings.lr

    @abstractmethod
    def dataset(self, settings: Settings, material: "Material") -> Dataset: ...

    @abstractmethod
    def smaller_batch_note(self, given: Settings) -> str:
        """Says that there was too little data for the usual batch."""

    def trial(self, run: "Run") -> tuple[Settings, "Material"]:
        """Of a kind that `stops_itself`: for a run that holds out a part of this one's training data."""
        raise NotImplementedError

    def trial_loss(self, trial: "Run") -> tuple[float, float]:
        """On the trial's held-out part, and how much of it may be chance."""
        return trial.dataset.score(trial.model, 1).loss, 0.0

    # Measuring

    @abstractmethod
    def metrics(self, material: "Material") -> tuple[Metric, ...]:
        """The curves that can be plotted, the most useful first."""

    @abstractmethod
    def baselines(self, run: "Run", sampled: Any) -> list[Baseline]:
        """`sampled` is what `sample` gave at some iteration, or None if it has not been asked yet."""

    @abstractmethod
    def guessing_loss(self, material: "Material") -> float:
        """The loss of a model that knows nothing."""

    @abstractmethod
    def summary(self, run: "Run", held_out: Evaluation, report: Report) -> dict[str, Any]:
        """What to say of a trained run, beside its losses."""

    @abstractmethod
    def evaluate(self, run: "Run", material: "Material", settings: Settings) -> Result:
        """Score the run's model on `material`, cut into batches as `settings` says."""

    # Using a model

    @abstractmethod
    def sample(self, run: "Run", report: Report, quick: bool) -> Any:
        """What the model makes of its data, for the sample card. It must pickle.

        A `quick` one is taken several times a second during training.
        """

    @abstractmethod
    def predict(self, run: "Run", request: Any) -> Result:
        """Continue a text, answer a question or forecast, as `request` asks."""

    @abstractmethod
    def example(self, run: "Run", own: Any) -> OwnBatch:
        """The learner's own input as a batch of one row. Raises UserError if the model cannot read it."""

    def whole_lines(
        self, run: "Run", prompt: Sequence[int], drawn: Sequence[int]
    ) -> tuple["WrittenLine", ...]:
        """Of a kind that `continues_text`: the examples that the model has finished, if it writes any."""
        return ()

    def export_predictions(self, path: Path, run: "Run", report: Report) -> None:
        """Of a kind that `writes_predictions`."""
        raise NotImplementedError

    def finish_trace(self, trace: "Trace", arrays: dict[str, Array]) -> None:
        """Add to the arrays of a trace's file, or take away those that say nothing."""
        return

    @abstractmethod
    def passages(self) -> "Passages":
        """What the model reads while Neurons watches its units."""

    def lesson_measures(self) -> dict[str, Callable[..., Any]]:
        """What a lesson's formulas can ask of this kind alone."""
        return {}
