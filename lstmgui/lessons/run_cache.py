"""Making the runs that scenes call for, each only once."""

from dataclasses import replace

from lstmgui.lessons.by_hand import edited
from lstmgui.lessons.scene import Recipe
from lstmgui.progress import Report, unwatched
from lstmgui.training.loop import TrainingLoop
from lstmgui.training.run import Halted, Run


class RunCache:
    def __init__(self) -> None:
        self._made: dict[Recipe, Run] = {}

    def keep(self, recipe: Recipe, run: Run) -> None:
        """Take a run that the learner has trained, to save training it again."""
        if recipe.sets_up(run) and run.iteration == recipe.final_iteration:
            self._made[recipe] = run

    def make(self, recipe: Recipe, report: Report = unwatched) -> Run:
        if recipe not in self._made:
            self._made[recipe] = self._make_anew(recipe, report)
        return self._made[recipe]

    def _make_anew(self, recipe: Recipe, report: Report) -> Run:
        if recipe.by_hand:
            return edited(self.make(replace(recipe, by_hand=()), report), recipe.by_hand)
        return self._train(recipe, report) if recipe.trained else recipe.start()

    def _train(self, recipe: Recipe, report: Report) -> Run:
        done = next((k for k in range(recipe.trained, 0, -1) if replace(recipe, trained=k) in self._made), 0)
        loop = TrainingLoop(self.make(replace(recipe, trained=done)))
        for count in range(recipe.trained - done):
            report(count / (recipe.trained - done))
            try:
                loop.advance()
            except Halted:  # as in the window, it stays on the last good weights
                break
        return replace(loop.run)  # without the training buffers
