"""Plays a lesson with no window, on any seed."""

import os
from dataclasses import replace

from lstmgui.lessons.facts import Facts
from lstmgui.lessons.findings import examine
from lstmgui.lessons.run_cache import RunCache

THOROUGH = bool(os.environ.get("LSTMGUI_THOROUGH"))
_MADE = {}


class SharedRuns(RunCache):
    """Trains a recipe once for all the tests of a process: the same recipe always gives the same weights."""

    def __init__(self):
        self._made = _MADE


class Reseeded(SharedRuns):
    """A saved model has the same weights everywhere, so only its sampling gets another seed."""

    def __init__(self, seed):
        super().__init__()
        self._seed = seed

    def facts(self, scene):
        run, *compared = (self.make(self._reseeded(recipe)) for recipe in (scene.run, *scene.compared))
        writing = replace(scene.writing, seed=self._seed)
        return Facts(run, tuple(compared), scene.changes, writing, typed=scene.view.input)

    def _reseeded(self, recipe):
        if recipe.saved:
            return recipe
        return replace(recipe, settings=replace(recipe.settings, seed=recipe.settings.seed + self._seed))


def rehearse(lesson, run_cache):
    """What does not hold, and each question's right choices."""
    failures, answers = [], []
    for number, step in enumerate(lesson.steps, 1):
        before = examine(step, run_cache.facts(step.scene), done=False)
        after = examine(step, run_cache.facts(step.after), done=True)
        said = [(each, words) for each in (before, after) for words in step.opening]
        said += [(after, step.result)] if step.result else []
        failures += [f"step {number}: {source}" for each, words in said for source in each.failures(words)]
        until = step.task.until if step.task else None
        if until and (before.values[until] or not after.values[until]):
            failures.append(f"step {number}: {until.source}")
        answers += [after.right_choices] if step.choices else []
    return failures, answers
