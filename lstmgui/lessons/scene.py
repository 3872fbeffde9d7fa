"""What a step puts in the window. A scene is complete in itself, so steps can be taken in any order."""

from dataclasses import dataclass, field

from lstmgui.generation import Writing
from lstmgui.stepping.what_if import Change
from lstmgui.storage.bookmark import NO_BOOKMARK, Bookmark
from lstmgui.training.material import Material
from lstmgui.training.run import Run
from lstmgui.training.settings import Settings


@dataclass(frozen=True)
class Recipe:
    """How to make a run. The same recipe always gives the same weights."""

    material: Material
    settings: Settings
    saved: Run | None = None  # a model to go on from, in place of new weights
    trained: int = 0

    @classmethod
    def of(cls, saved: Run) -> "Recipe":
        return cls(saved.material, saved.settings, saved)

    @property
    def final_iteration(self) -> int:
        return self.trained + (self.saved.iteration if self.saved else 0)

    def sets_up(self, run: Run) -> bool:
        """The same text and settings, however far it has been trained."""
        return run.settings == self.settings and run.material is self.material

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
