"""Making the runs that scenes call for, each only once."""

from dataclasses import replace
from functools import cache, lru_cache

from lstmgui.errors import UserError
from lstmgui.i18n import tr
from lstmgui.lessons.scene import STARTER, Recipe
from lstmgui.locations import resource
from lstmgui.progress import Report, unwatched
from lstmgui.storage.model_file import load_model
from lstmgui.text.builtin import BUILTIN, builtin_source
from lstmgui.text.corpus import Reading, read_corpus
from lstmgui.text.source import typed_source
from lstmgui.text.tasks import task_named, task_source
from lstmgui.training.loop import Loop
from lstmgui.training.material import Material
from lstmgui.training.run import Halted, Run


@cache
def starter() -> Run:
    return load_model(resource("starter.lstm")).run


def material_of(recipe: Recipe) -> Material:
    if recipe.corpus == STARTER:
        return starter().material
    return _material(recipe.corpus, recipe.typed, recipe.reading)


@lru_cache(maxsize=64)
def _material(corpus: str, typed: str, reading: Reading) -> Material:
    if typed:
        source = typed_source(typed)
    elif corpus in BUILTIN:
        source = builtin_source(corpus)
    elif task := task_named(corpus):
        source = task_source(*task)
    else:
        names = ", ".join((STARTER, *BUILTIN, "recall-20", "brackets-4", "counting-10"))
        raise UserError(
            tr("There is no corpus called {name}. Try one of: {names}.", name=corpus, names=names)
        )
    return Material.of(read_corpus(source, reading))


def final_iteration(recipe: Recipe) -> int:
    return recipe.trained + (starter().iteration if recipe.corpus == STARTER else 0)


def is_set_up_as(run: Run, recipe: Recipe) -> bool:
    """The same text and settings, however far it has been trained."""
    return run.settings == recipe.settings and run.material is material_of(recipe)


class RunCache:
    def __init__(self) -> None:
        self._made: dict[Recipe, Run] = {}

    def keep(self, recipe: Recipe, run: Run) -> None:
        """Take a run that the learner has trained, to save training it again."""
        if is_set_up_as(run, recipe) and run.iteration == final_iteration(recipe):
            self._made[recipe] = run

    def make(self, recipe: Recipe, report: Report = unwatched) -> Run:
        if recipe not in self._made:
            self._made[recipe] = self._train(recipe, report) if recipe.trained else self.start(recipe)
        return self._made[recipe]

    def start(self, recipe: Recipe) -> Run:
        if recipe.corpus == STARTER:
            return starter().with_settings(recipe.settings)
        return Run.start(recipe.settings, material_of(recipe))

    def _train(self, recipe: Recipe, report: Report) -> Run:
        done = next((k for k in range(recipe.trained, 0, -1) if replace(recipe, trained=k) in self._made), 0)
        loop = Loop(self.make(replace(recipe, trained=done)))
        for count in range(recipe.trained - done):
            report(count / (recipe.trained - done))
            try:
                loop.advance()
            except Halted:  # as in the window, it stays on the last good weights
                break
        return replace(loop.run)  # without the training buffers
