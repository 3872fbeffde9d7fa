"""All that the window asks of a kind of data. Its methods import their widgets only when they are called."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from html import escape
from importlib import import_module
from typing import TYPE_CHECKING, Any

from PySide6.QtWidgets import QWidget

from lstmgui.data.kind import Kind
from lstmgui.data.material import Material
from lstmgui.data.settings import Settings
from lstmgui.i18n import mark, tr
from lstmgui.nn.network import Network
from lstmgui.progress import Report
from lstmgui.readers.reading import Reading
from lstmgui.stepping.trace import Trace
from lstmgui.training.run import Run
from lstmgui.ui.state.context import Context
from lstmgui.ui.theme import colours
from lstmgui.ui.widgets import rich

if TYPE_CHECKING:
    from lstmgui.ui.compare.picture import ComparedPicture
    from lstmgui.ui.corpora.pane import PreviewPane
    from lstmgui.ui.corpora.task_preview import TaskPreview
    from lstmgui.ui.neurons.reading_panel import ReadingPanel
    from lstmgui.ui.step.strip.rows import StripRow
    from lstmgui.ui.train.sample_card import SampleCard


@dataclass(frozen=True)
class CorpusFacts:
    """What the sidebar says of the data, as plain text."""

    count: str
    reading: str  # a link to the preview
    remark: str = ""  # beside the count


@dataclass(frozen=True)
class ComparedSample:
    """What Compare shows of one run, as rich text."""

    text: str
    legend: tuple[str, ...] = ()
    before_training: bool = False  # it is worth showing for new weights


class Views(ABC):
    # These texts are marked, and whoever shows one translates it.
    title: str
    keep_model: str  # the preview's offer to go on with the open model
    include_tip: str  # what storing the data in a model file means
    speed: str  # with a {count} for a second
    baselines_tip: str
    held_out_curve: str
    own_invitation: str  # in the empty box above the strip
    task_note: str = ""
    offer: str = ""  # in the preview, when its kind `would_suit` what was read
    compared_title = mark("Samples")
    compared_waiting = mark("What each run writes appears here as it trains.")

    scores_on_request = True  # Train offers to score all that is held out
    train_heights = (3, 2)  # of the curves and of the sample card
    has_dates = False  # the labels of timesteps are long, so an axis shows only some

    # Opening

    def choices(self, kind: Kind) -> dict[str, str]:
        """Its entries in the preview's Read as."""
        return {kind.name: tr(self.title)}

    def choice_for(self, reading: Reading) -> str:
        return reading.kind

    @abstractmethod
    def preview_pane(self) -> type["PreviewPane"]: ...

    def model_note(self, material: Material, settings: Settings) -> str:
        """What the preview says of the model, above its sizes."""
        return ""

    def task_preview(self) -> type["TaskPreview"] | None:
        """None shows a generated task's first lines."""
        return None

    @abstractmethod
    def corpus_facts(self, corpus: Any) -> CorpusFacts: ...

    # The workspaces

    @abstractmethod
    def data_page(self) -> Callable[[Context], QWidget]: ...

    @abstractmethod
    def generate_page(self) -> Callable[[Context], QWidget]: ...

    @abstractmethod
    def neurons_panel(self) -> type["ReadingPanel"]: ...

    @abstractmethod
    def sample_card(self) -> type["SampleCard"]: ...

    @abstractmethod
    def compared_sample(self, run: Run, sampled: Any) -> ComparedSample: ...

    def compared_picture(self) -> type["ComparedPicture"] | None:
        """What stands beside each run's `compared_sample`, if anything."""
        return None

    # Step

    def step_bar(self) -> Callable[[Context], QWidget] | None:
        """What stands above the strip in place of the box for the learner's own input."""
        return None

    @abstractmethod
    def about_batch(self, trace: Trace) -> tuple[str, ...]:
        """Paragraphs of rich text for the start of an iteration."""

    @abstractmethod
    def time_axis_title(self, material: Material) -> str: ...

    @abstractmethod
    def strip_labels(self, trace: Trace, row: int) -> dict[str, list[str]]:
        """By the name of a batch's array, what the strip writes at each timestep."""

    @abstractmethod
    def rows_above_cells(self, details: bool) -> list[type["StripRow"]]:
        """Of the strip, from the top down."""

    def input_row(self, network: Network) -> type["StripRow"] | None:
        """None writes the `strip_labels` of what each timestep reads."""
        return None

    def rows_below_inputs(self) -> list[type["StripRow"]]:
        return []

    @abstractmethod
    def own_outcome(self, trace: Trace, report: Report) -> str:
        """What the model makes of the learner's own input, as one line of rich text."""

    def own_output(self, trace: Trace, row: int, report: Report) -> str | None:
        """For a what-if: what one row gets when the model is fed its own output, if that differs."""
        return None


def views_for(kind: Kind) -> Views:
    return _views_named(kind.name)


def views_of(run: Run) -> Views:
    return _views_named(run.material.kind.name)


@cache
def _views_named(name: str) -> Views:
    views: Views = import_module(f"lstmgui.ui.kinds.{name}.views").VIEWS
    return views


def sizes_in_words(trace: Trace, letters: str) -> dict[str, str]:
    """For the {placeholders} of `about_batch`."""
    return {letter: f"{rich.dimension(letter)}={trace.sizes[letter]}" for letter in letters}


def outcome_line(caption: str, *results: tuple[str, str]) -> str:
    """For `own_outcome`. Each result is plain text with a remark, and the first one stands out."""
    theme = colours()
    parts = [rich.coloured(escape(caption), theme.muted)]
    for place, (result, remark) in enumerate(results):
        colour = theme.text if place else theme.forward
        parts.append(
            f"<b>{rich.coloured(escape(result), colour)}</b> {rich.coloured(escape(remark), theme.muted)}"
        )
    return " &nbsp; ".join(parts)
