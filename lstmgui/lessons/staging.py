"""Reading the keys that set a scene. Whatever a step does not mention stays as the step before left it."""

from dataclasses import replace

from lstmgui.analysis.variants import FEWEST_RUNS, MOST_RUNS
from lstmgui.errors import UserError
from lstmgui.generation import Sampling, Writing
from lstmgui.i18n import tr
from lstmgui.lessons.places import TOOLS, WORKSPACES, view_of
from lstmgui.lessons.run_cache import material_of, starter
from lstmgui.lessons.scene import STARTER, Recipe, Scene
from lstmgui.lessons.table import Table
from lstmgui.nn.cells import CELLS
from lstmgui.nn.model import weight_table
from lstmgui.stepping.cursor import STEP_SIZES, schedule
from lstmgui.stepping.what_if import Change, CutGradient, HoldGate
from lstmgui.storage.bookmark import Bookmark
from lstmgui.text.builtin import BUILTIN
from lstmgui.text.corpus import Reading
from lstmgui.training.memory import memory_needed, weight_count
from lstmgui.training.presets import task_settings
from lstmgui.training.run import check_setup
from lstmgui.training.settings import MAX_SEED, Settings

MOST_ITERATIONS = 5000
MOST_WORK = 5e11  # weights × tokens read, for one run: about a minute of training
MOST_BYTES = 200e6
LONGEST_WRITING = 2000
SETTING_KEYS = tuple(vars(Settings()))
RUN_KEYS = ("corpus", "text", "tokenizer", "max_tokens", "trained", *SETTING_KEYS)
# By key in the file, the fields of the view that it sets.
VIEW_KEYS = {
    "workspace": "workspace",
    "tool": "tool",
    "size": "step_size",
    "at": "operation",
    "t": "t",
    "row": "row",
    "unit": "unit",
    "weight": "weight",
}


def read_scene(step: Table, last: Scene, point: str) -> Scene:
    scene = replace(last, changes=())
    if "run" in step:
        scene = Scene(_recipe(step.table("run", RUN_KEYS)), view=Bookmark(last.view.workspace))
    if "compare" in step:
        base = replace(scene.run, trained=0)
        variants = step.tables("compare", SETTING_KEYS, FEWEST_RUNS, MOST_RUNS)
        if base.corpus == STARTER:
            raise step.mistake("compare", tr("This needs new weights. Name a corpus in run."))
        scene = replace(scene, compared=tuple(with_settings(each, base) for each in variants))
    scene = replace(scene, view=replace(scene.view, **view_of(point)))  # type: ignore[arg-type]
    return replace(with_view(step, scene), changes=_changes(step, scene.run.settings))


def with_view(table: Table, scene: Scene) -> Scene:
    """`show` and `generate`, which a step and its task both have."""
    view = _view(table.table("show", VIEW_KEYS), scene.view, scene.run.settings)
    return replace(
        scene, view=view, writing=_writing(table.table("generate", vars(Writing())), scene.writing)
    )


def with_settings(table: Table, recipe: Recipe) -> Recipe:
    settings = replace(recipe.settings, **table.like(recipe.settings))
    for key in table.like(recipe.settings):
        with table.blaming(key):
            replace(Settings(), **{key: getattr(settings, key)}).check()
            if recipe.corpus == STARTER and not settings.keeps_weights_of(recipe.settings):
                raise UserError(tr("This needs new weights. Name a corpus in run."))
    with table.blaming(""):
        return checked(replace(recipe, settings=settings))


def checked(recipe: Recipe) -> Recipe:
    material, settings = material_of(recipe), recipe.settings
    V = len(material.vocabulary)
    work = weight_count(settings, V) * settings.N * settings.T * recipe.trained
    if work > MOST_WORK or memory_needed(settings, V, True) > MOST_BYTES or recipe.trained > MOST_ITERATIONS:
        raise UserError(tr("This is too large for a lesson. Lower N, T, H or the number of iterations."))
    check_setup(settings, material, stepping=True)
    return recipe


def _recipe(table: Table) -> Recipe:
    typed = table.get("text", str, "")
    if "text" in table and "corpus" in table:
        raise table.mistake(
            "text", tr("Give only one of {first} and {second}.", first="corpus", second="text")
        )
    if not typed:
        table.require("corpus")
    corpus = table.get("corpus", str, "")
    usual = BUILTIN[corpus].reading if corpus in BUILTIN else Reading()
    trained = table.within("trained", 0, MOST_ITERATIONS, 0)
    recipe = Recipe(corpus, typed, replace(usual, **table.like(usual)), trained=trained)
    for key, value in table.like(usual).items():
        with table.blaming(key):
            replace(usual, **{key: value}).check()
    with table.blaming("text" if typed else "corpus"):
        text = material_of(recipe).corpus
    if corpus == STARTER:
        recipe = replace(recipe, settings=starter().settings)
    elif text and text.answers is not None:
        recipe = replace(recipe, settings=task_settings(text, Settings()))
    return with_settings(table, recipe)


def _view(table: Table, view: Bookmark, settings: Settings) -> Bookmark:
    moments = schedule(settings.cell, settings.optimizer, settings.T).moments
    weights = {weight.name: key for key, weight in weight_table(CELLS[settings.cell]).items()}
    timed = {moment.operation: moment.t is not None for moment in moments}
    operation = table.one_of("at", timed, view.operation)
    if "at" in table and timed[operation]:
        table.require("t")
    elif "t" in table and not timed[operation]:
        raise table.mistake("t", tr("{name} belongs to no one timestep. Leave t out.", name=operation))
    return Bookmark(
        table.one_of("workspace", WORKSPACES, view.workspace),
        operation,
        table.within("t", 0, settings.T - 1, view.t) if timed.get(operation) else None,
        table.within("row", 0, settings.N - 1, view.row),
        table.within("unit", 0, settings.H - 1, view.unit),
        weights.get(table.one_of("weight", weights), view.weight),
        table.one_of("size", STEP_SIZES, view.step_size),
        table.one_of("tool", TOOLS, view.tool),
    )


def _writing(table: Table, last: Writing) -> Writing:
    table.within("length", 1, LONGEST_WRITING)
    table.within("seed", 0, MAX_SEED)
    table.within("top_k", 0, 1000)
    writing = replace(last, **table.like(last))
    if len(writing.prompt) > LONGEST_WRITING:
        too_long = tr("This is too long: the limit is {limit} characters.", limit=LONGEST_WRITING)
        raise table.mistake("prompt", too_long)
    for key in ("temperature", "top_p"):
        with table.blaming(key):
            Sampling(**{key: getattr(writing, key)}).check(1)
    return writing


def _changes(step: Table, settings: Settings) -> tuple[Change, ...]:
    table = step.table("what_if", ("hold", "cut"))
    gates = table.table("hold", [gate.name for gate in CELLS[settings.cell].gates])
    changes: list[Change] = [HoldGate(name, gates.get(name, float)) for name in gates.values]
    if "cut" in table:
        changes.append(CutGradient(table.within("cut", 1, settings.T - 1)))
    return tuple(changes)
