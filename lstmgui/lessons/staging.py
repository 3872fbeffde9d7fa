"""Reading the keys that set a scene. Whatever a step does not mention stays as the step before left it."""

from dataclasses import replace

from lstmgui.errors import UserError
from lstmgui.generation import Sampling, Writing
from lstmgui.i18n import tr
from lstmgui.lessons.places import view_of
from lstmgui.lessons.run_cache import material_of, starter
from lstmgui.lessons.scene import STARTER, Recipe, Scene
from lstmgui.lessons.shapes import (
    MOST_ITERATIONS,
    GenerateKeys,
    RunKeys,
    SettingKeys,
    ShowKeys,
    StepKeys,
    TaskKeys,
    WhatIfKeys,
)
from lstmgui.stepping.cursor import START
from lstmgui.stepping.program import program_of
from lstmgui.stepping.what_if import Change, CutGradient, HoldGate
from lstmgui.storage.bookmark import Bookmark
from lstmgui.text.builtin import BUILTIN
from lstmgui.text.corpus import Reading
from lstmgui.training.memory import memory_needed, weight_count
from lstmgui.training.presets import task_settings
from lstmgui.training.run import check_setup
from lstmgui.training.settings import Settings
from lstmgui.validation import Mistake, blaming, given, missing, out_of_range, unknown, validated

MOST_WORK = 5e11  # weights × tokens read, for one run: about a minute of training
MOST_BYTES = 200e6


def read_scene(step: StepKeys, last: Scene) -> Scene:
    scene = last
    if step.run:
        with blaming("run"):
            scene = Scene(_recipe(step.run), view=Bookmark(last.view.workspace))
    if step.compare:
        base = replace(scene.run, trained=0)
        if base.corpus == STARTER:
            raise Mistake("compare", tr("This needs new weights. Name a corpus in run."))
        compared = (with_settings(each, base, f"compare[{k}]") for k, each in enumerate(step.compare, 1))
        scene = replace(scene, compared=tuple(compared))
    scene = replace(scene, view=replace(scene.view, **view_of(step.point or "")))  # type: ignore[arg-type]
    with blaming("what_if"):
        changes = _changes(step.what_if, scene.run.settings)
    return replace(with_view(step, scene), changes=changes)


def with_view(keys: StepKeys | TaskKeys, scene: Scene) -> Scene:
    """`show` and `generate`, which a step and its task both have."""
    with blaming("show"):
        view = _view(keys.show or ShowKeys(), scene.view, scene.run.settings)
    with blaming("generate"):
        return replace(scene, view=view, writing=_writing(keys.generate, scene.writing))


def with_settings(keys: SettingKeys, recipe: Recipe, key: str = "") -> Recipe:
    changes = given(keys, SettingKeys.__struct_fields__)
    with blaming(key):
        for name, value in changes.items():
            with blaming(name):
                replace(Settings(), **{name: value}).check_each()
                changed = replace(recipe.settings, **{name: value})
                if recipe.corpus == STARTER and not changed.keeps_weights_of(recipe.settings):
                    raise UserError(tr("This needs new weights. Name a corpus in run."))
        return checked(replace(recipe, settings=replace(recipe.settings, **changes)))


def checked(recipe: Recipe) -> Recipe:
    material, settings = material_of(recipe), recipe.settings
    work = weight_count(settings, material) * settings.N * settings.T * recipe.trained
    if (
        work > MOST_WORK
        or memory_needed(settings, material, True) > MOST_BYTES
        or recipe.trained > MOST_ITERATIONS
    ):
        raise UserError(tr("This is too large for a lesson. Lower N, T, H or the number of iterations."))
    check_setup(settings, material, stepping=True)
    return recipe


def _recipe(keys: RunKeys) -> Recipe:
    if keys.text is not None and keys.corpus is not None:
        raise Mistake("text", tr("Give only one of {first} and {second}.", first="corpus", second="text"))
    if not keys.text and keys.corpus is None:
        raise missing("corpus")
    corpus = keys.corpus or ""
    reading = BUILTIN[corpus].reading if corpus in BUILTIN else Reading()
    for name, value in given(keys, vars(reading)).items():
        with blaming(name):
            reading = replace(reading, **{name: value})
            reading.check()
    recipe = Recipe(corpus, keys.text or "", reading, trained=keys.trained)
    with blaming("text" if keys.text else "corpus"):
        text = material_of(recipe).corpus
    if corpus == STARTER:
        recipe = replace(recipe, settings=starter().settings)
    elif text and text.answers is not None:
        recipe = replace(recipe, settings=task_settings(text, Settings()))
    return with_settings(keys, recipe)


def _view(keys: ShowKeys, last: Bookmark, settings: Settings) -> Bookmark:
    program = program_of(settings.training_network, settings.optimizer)
    timed = {START.name: False} | {
        name: operation.scope == "step"
        for operation in program.operations.values()
        for name in (operation.name, program.name_of(operation.at()))
    }
    view = replace(last, **given(keys))
    if keys.operation is not None:
        if keys.operation not in timed:
            raise unknown(keys.operation, timed, "at")
        if timed[keys.operation] and keys.t is None:
            raise missing("t")
    if not timed.get(view.operation):
        if keys.t is not None:
            raise Mistake("t", tr("{name} belongs to no one timestep. Leave t out.", name=view.operation))
        view = replace(view, t=None)
    sizes = {"t": settings.T, "row": settings.N, "unit": settings.H}
    for name, index in given(keys, sizes).items():
        if not 0 <= index < sizes[name]:
            raise out_of_range(name, 0, sizes[name] - 1)
    if keys.weight is None:
        return view
    weights = program.network.weight_names
    if keys.weight not in weights:
        raise unknown(keys.weight, weights, "weight")
    return replace(view, weight=weights[keys.weight])


def _writing(keys: GenerateKeys | None, last: Writing) -> Writing:
    for name, value in given(keys, ("temperature", "top_p")).items():
        with blaming(name):
            Sampling(**{name: value}).check(1)
    return replace(last, **given(keys))


def _changes(keys: WhatIfKeys, settings: Settings) -> tuple[Change, ...]:
    gates = [gate.name for gate in settings.cell_layer.gates]
    changes: list[Change] = []
    for name, value in keys.hold.items():
        with blaming(f"hold.{name}"):
            if name not in gates:
                raise unknown(name, gates)
            changes.append(HoldGate(name, validated(value, float)))
    if keys.cut is not None:
        if not 1 <= keys.cut < settings.T:
            raise out_of_range("cut", 1, settings.T - 1)
        changes.append(CutGradient(keys.cut))
    return tuple(changes)
