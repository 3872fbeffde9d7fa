"""Reading a lesson's file. All of it is checked before anything is shown."""

import tomllib
from dataclasses import replace
from pathlib import Path
from typing import Any

from lstmgui.errors import UserError
from lstmgui.generation import Writing
from lstmgui.i18n import LANGUAGES, tr
from lstmgui.lessons import staging
from lstmgui.lessons.formula import read_formula
from lstmgui.lessons.lesson import Choice, Lesson, Step, StepTask, Words
from lstmgui.lessons.places import BUTTONS, PLACES
from lstmgui.lessons.run_cache import final_iteration, starter
from lstmgui.lessons.scene import Recipe, Scene
from lstmgui.lessons.table import Table
from lstmgui.locations import resource

MOST_BYTES = 256 * 2**10
MOST_STEPS = 50
TOUR = "00-tour"
_LESSON_KEYS = ("title", "summary", "chapter", "step")
_SCENE_KEYS = ("run", "compare", "show", "generate", "what_if", "point")
_STEP_KEYS = ("title", "text", "question", "choices", "task", "result", *_SCENE_KEYS)
_DEEDS = ("show", "generate", "settings", "train", "press")


def builtin_lessons() -> dict[str, Path]:
    return {path.stem: path for path in sorted(resource("lessons").glob("[0-9]*.toml"))}


def load_heading(path: Path) -> Lesson:
    """Without the steps, whose texts take a moment to read: for a list of lessons."""
    return _heading(Table(_parse(path), _LESSON_KEYS))


def load_lesson(path: Path) -> Lesson:
    values, where = _parse(path), path.name
    try:
        table = Table(values, _LESSON_KEYS)
        heading = _heading(table)
        table.require("step")
        listed = table.get("step", list)
        if not 1 <= len(listed) <= MOST_STEPS:
            raise table.mistake(
                "step", tr("There must be {least} to {most} of these.", least=1, most=MOST_STEPS)
            )
        steps: list[Step] = []
        for number, each in enumerate(listed, 1):
            where = tr("{name}, step {number}", name=path.name, number=number)
            last = steps[-1].after if steps else Scene(Recipe(settings=starter().settings))
            steps.append(_step(Table(each, _STEP_KEYS), last))
    except UserError as error:
        raise UserError(f"{where}: {error}") from None
    return replace(heading, steps=tuple(steps))


def _parse(path: Path) -> dict[str, Any]:
    try:
        with path.open("rb") as file:
            data = file.read(MOST_BYTES + 1)
        if len(data) <= MOST_BYTES:
            utf16 = data.startswith((b"\xff\xfe", b"\xfe\xff"))
            return tomllib.loads(data.decode("utf-16" if utf16 else "utf-8-sig"))
        cause = tr("A lesson file may be {limit} KB at most.", limit=MOST_BYTES // 2**10)
    except OSError as error:
        cause = str(error.strerror)
    except UnicodeDecodeError:
        cause = tr("This is not UTF-8 text. Save the lesson as UTF-8.")
    except (ValueError, RecursionError) as error:
        cause = tr("This is not valid TOML: {cause}", cause=error)
    raise UserError(f"{path.name}: {cause}")


def _heading(table: Table) -> Lesson:
    summary = table.words("summary", blanks=False) if "summary" in table else None
    return Lesson(table.words("title", blanks=False), summary, table.within("chapter", 1, 99), ())


def _step(table: Table, last: Scene) -> Step:
    def optional(key: str) -> Words | None:
        return table.words(key) if key in table else None

    point = table.one_of("point", PLACES)
    scene = staging.read_scene(table, last, point)
    if "question" in table or "choices" in table:
        table.require("question", "choices")
    choices = tuple(map(_choice, table.tables("choices", [*LANGUAGES, "if"], 2, 5)))
    asked = table.table("task", [*LANGUAGES, "point", *_DEEDS])
    task, after = _task(asked, scene) if "task" in table else (None, scene)
    task_point = asked.one_of("point", PLACES, (task and task.press) or point)
    title, text = table.words("title", blanks=False), table.words("text")
    return Step(
        title, text, scene, after, point, optional("question"), choices, task, task_point, optional("result")
    )


def _choice(table: Table) -> Choice:
    table.require("if")
    with table.blaming("if"):
        return Choice(table.own_words(), read_formula(table.get("if", str)))


def _task(table: Table, scene: Scene) -> tuple[StepTask, Scene]:
    if not any(deed in table for deed in _DEEDS):
        raise table.mistake("", tr("Say what to wait for, with one of: {names}.", names=", ".join(_DEEDS)))
    if "settings" in table:
        if final_iteration(scene.run):
            raise table.mistake("settings", tr("This needs new weights. Name a corpus in run."))
        run = staging.with_settings(table.table("settings", staging.SETTING_KEYS), scene.run)
        scene = replace(scene, run=run)
    if count := table.within("train", 1, staging.MOST_ITERATIONS):
        with table.blaming("train"):
            scene = _trained(scene, count)
    shown = table.table("show", staging.VIEW_KEYS).values
    task = StepTask(
        table.own_words(),
        frozenset(staging.VIEW_KEYS[key] for key in shown),
        frozenset(table.table("generate", vars(Writing())).values),
        "train" in table,
        table.one_of("press", BUTTONS),
    )
    return task, staging.with_view(table, scene)


def _trained(scene: Scene, count: int) -> Scene:
    def further(recipe: Recipe) -> Recipe:
        return staging.checked(replace(recipe, trained=recipe.trained + count))

    if scene.view.workspace != "compare":
        return replace(scene, run=further(scene.run), view=replace(scene.view, workspace="train"), changes=())
    if not scene.compared:
        raise UserError(tr("There are no runs to train here. List them in compare."))
    return replace(scene, compared=tuple(map(further, scene.compared)))
