"""What a step puts in the window. A scene is complete in itself, so steps can be taken in any order."""

from dataclasses import dataclass, field, replace

from lstmgui.analysis.neuron_choices import NeuronChoices
from lstmgui.data.material import Material
from lstmgui.data.settings import Settings
from lstmgui.data.writing import Writing
from lstmgui.equations.definition import Definition
from lstmgui.stepping.what_if import Change, EditWeight
from lstmgui.storage.bookmark import NO_BOOKMARK, Bookmark
from lstmgui.training.run import Run


@dataclass(frozen=True)
class Recipe:
    """How to make a run. The same recipe always gives the same weights."""

    material: Material
    settings: Settings
    saved: Run | None = None  # a model to go on from, in place of new weights
    trained: int = 0
    by_hand: tuple[EditWeight, ...] = ()  # set once the training is done

    @classmethod
    def of(cls, saved: Run) -> "Recipe":
        return cls(saved.material, saved.settings, saved)

    @property
    def final_iteration(self) -> int:
        return self.trained + (self.saved.iteration if self.saved else 0)

    def with_edits(self, edits: tuple[EditWeight, ...]) -> "Recipe":
        latest = {(edit.weight, edit.index): edit for edit in (*self.by_hand, *edits)}
        return replace(self, by_hand=tuple(latest.values()))

    def sets_up(self, run: Run) -> bool:
        """The same text and settings, however far it has been trained."""
        # Compare the data and not the materials, because starting a run may give a series other scales.
        own = self.material
        other = run.material
        return run.settings == self.settings and own.corpus is other.corpus and own.held_out is other.held_out

    def lengths(self, typed: str = "") -> tuple[int, ...]:
        """How many timesteps each phase has in the iteration that it stops before, or in a typed input."""
        if typed:
            return self._typed_lengths(typed)
        dataset = self.material.dataset(self.settings)
        first = self.start().state.position if self.saved else 0
        # A batch of examples is as long as its longest.
        batch = dataset.batch(first + self.trained * dataset.stride)
        return self.settings.training_network.lengths(batch)

    def _typed_lengths(self, typed: str) -> tuple[int, ...]:
        kind = self.material.kind
        network = self.settings.training_network
        read, *written = network.lengths(kind.example(self.start(), kind.own_input(text=typed)).batch)
        if not network.has_decoder:
            return read, *written
        # How long the model's own answer is will be known only once it has been trained.
        return read, *(self.material.sizes["T"] for _ in written)

    def start(self) -> Run:
        if self.saved:
            return self.saved.with_settings(self.settings)
        return Run.start(self.settings, self.material)


@dataclass(frozen=True)
class Scene:
    run: Recipe
    compared: tuple[Recipe, ...] = ()
    view: Bookmark = NO_BOOKMARK
    changes: tuple[Change, ...] = ()
    writing: Writing = field(default_factory=Writing)
    edited: str | Definition | None = None  # what the cell editor holds, if not the run's cell
    neurons: NeuronChoices | None = None  # None lets Neurons find something by itself
