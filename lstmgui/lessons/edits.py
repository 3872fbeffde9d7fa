"""A task in the cell editor: whether the learner's lines will do, and the lesson carried on with them."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from lstmgui.equations.cell_file import lines_of
from lstmgui.equations.definition import Definition
from lstmgui.equations.review import agree, review
from lstmgui.lessons.lesson import Lesson, Step
from lstmgui.lessons.scene import Recipe, Scene

OwnCells = Mapping[str | Definition, Definition]  # the learner's lines for each cell that a task asked for


def will_do(written: Definition, wanted: str | Definition) -> bool:
    """However they are spelt: the same states from the same weights, and no wrong gradient."""
    mine = review(written)
    its = review(lines_of(wanted))
    if mine.mistakes or mine.wrong_results or _given(written) != _given(its.definition):
        return False
    return all(agree(mine.true_values, state, its.true_values) for state in written.states)


def _given(definition: Definition) -> object:
    """In order, as the trials draw their numbers."""
    shapes = review(definition).forward.shapes.named
    return definition.states, [(name, shapes[name]) for name, _ in definition.weights]


def with_own_cells(lesson: Lesson, own: OwnCells) -> Lesson:
    """From each edit on, the learner's lines stand in wherever the lesson names that cell."""
    versions = {language: tuple(_steps_with(steps, own)) for language, steps in lesson.versions.items()}
    return replace(lesson, versions=versions)


def _steps_with(steps: tuple[Step, ...], own: OwnCells) -> Iterator[Step]:
    so_far: dict[str | Definition, Definition] = {}
    for step in steps:
        scene, after = (_scene_with(each, so_far) for each in (step.scene, step.after))
        if step.task and (wanted := step.task.edit) and wanted in own:
            so_far[wanted] = own[wanted]
            after = replace(after, edited=own[wanted])
        yield replace(step, scene=scene, after=after)


def _scene_with(scene: Scene, own: OwnCells) -> Scene:
    def changed(recipe: Recipe) -> Recipe:
        if recipe.saved or recipe.settings.cell not in own:
            return recipe
        return replace(recipe, settings=replace(recipe.settings, cell=own[recipe.settings.cell]))

    edited = scene.edited
    if edited:
        edited = own.get(edited, edited)
    return replace(scene, run=changed(scene.run), compared=tuple(map(changed, scene.compared)), edited=edited)
