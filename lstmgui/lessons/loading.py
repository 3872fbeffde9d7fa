"""Reading a lesson's file. All of it is checked before anything is shown."""

import tomllib
from dataclasses import replace
from pathlib import Path
from typing import Any

from lstmgui.equations.cell_file import lines_of
from lstmgui.equations.definition import Definition
from lstmgui.errors import UserError
from lstmgui.i18n import LANGUAGES, tr
from lstmgui.lessons import staging
from lstmgui.lessons.by_hand import at_goals, read_slider
from lstmgui.lessons.cells import LessonCells
from lstmgui.lessons.edits import will_do
from lstmgui.lessons.formula import Formula, read_formula
from lstmgui.lessons.languages import in_language
from lstmgui.lessons.lesson import Lesson, QuizChoice, Step, StepTask, WeightSlider, Words
from lstmgui.lessons.places import is_panel
from lstmgui.lessons.scene import Recipe, Scene
from lstmgui.lessons.shapes import ChoiceKeys, LessonKeys, SliderKeys, StepKeys, TaskKeys, TextKeys
from lstmgui.lessons.sources import Folder, starter
from lstmgui.lessons.words import read_words
from lstmgui.locations import resource
from lstmgui.progress import Report, unwatched
from lstmgui.validation import Mistake, blaming, given, missing, validated

MOST_BYTES = 256 * 2**10
TOUR = "00-tour"
_DEEDS = ("show", "generate", "settings", "train", "press", "edit", "answer", "until")


def builtin_lessons() -> dict[str, Path]:
    return {path.stem: path for path in sorted(resource("lessons").glob("[0-9]*.toml"))}


def load_heading(path: Path) -> Lesson:
    """Without the steps, whose texts take a moment to read: for a list of lessons."""
    return _heading(validated(tomllib.loads(read_source(path)), LessonKeys))


def load_lesson(path: Path, report: Report = unwatched) -> Lesson:
    return read_lesson(read_source(path), path.name, Folder(path.parent, report))


def read_source(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(MOST_BYTES + 1)
        check_size(data, path.name)
        return data.decode("utf-16" if data.startswith((b"\xff\xfe", b"\xfe\xff")) else "utf-8-sig")
    except OSError as error:
        cause = str(error.strerror)
    except UnicodeDecodeError:
        cause = tr("This is not UTF-8 text. Save the lesson as UTF-8.")
    raise UserError(f"{path.name}: {cause}")


def check_size(data: bytes, name: str) -> None:
    if len(data) > MOST_BYTES:
        raise UserError(
            f"{name}: " + tr("A lesson file may be {limit} KB at most.", limit=MOST_BYTES // 2**10)
        )


def read_lesson(source: str, name: str, folder: Folder) -> Lesson:
    try:
        keys = validated(tomllib.loads(source), LessonKeys)
        heading = _heading(keys)
        written = {code: [in_language(step, code) for step in keys.step] for code in LANGUAGES}
        cells = {code: LessonCells(keys.cells, code, folder) for code in LANGUAGES}
    except UserError as error:
        raise UserError(f"{name}: {error}") from None
    except (ValueError, RecursionError) as error:
        raise UserError(f"{name}: " + tr("This is not valid TOML: {cause}", cause=error)) from None
    versions: dict[str, tuple[Step, ...]] = {}
    for code, steps in written.items():
        alike = (
            other for other in versions if (written[other], cells[other].own) == (steps, cells[code].own)
        )
        same = next(map(versions.get, alike), None)
        with cells[code].reading():
            versions[code] = same or _steps(
                steps, f"{name} ({code})" if versions else name, folder, cells[code]
            )
    return replace(heading, versions=versions)


def _steps(written: list[Any], name: str, folder: Folder, cells: LessonCells) -> tuple[Step, ...]:
    steps: list[Step] = []
    for number, each in enumerate(written, 1):
        last = steps[-1].after if steps else Scene(Recipe.of(starter()))
        try:
            steps.append(_step(validated(cells.resolved(each), StepKeys), last, folder))
        except UserError as error:
            where = tr("{name}, step {number}", name=name, number=number)
            raise UserError(f"{where}: {error}") from None
    return tuple(steps)


def _heading(keys: LessonKeys) -> Lesson:
    summary = None if keys.summary is None else read_words(keys.summary, "summary", blanks=False)
    return Lesson(read_words(keys.title, "title", blanks=False), summary, keys.chapter, {})


def _step(keys: StepKeys, last: Scene, folder: Folder) -> Step:
    def optional(text: str | TextKeys | None, key: str) -> Words | None:
        return None if text is None else read_words(text, key)

    scene = staging.read_scene(keys, last, folder)
    if (keys.question is None) != (keys.choices is None):
        raise missing("question" if keys.choices else "choices")
    if keys.enlarge and not is_panel(keys.point or ""):
        raise Mistake("enlarge", tr("This needs a point that is a panel, such as step.cell."))
    sliders = tuple(_slider(each, f"sliders[{k}]", scene) for k, each in enumerate(keys.sliders, 1))
    if sliders and keys.task and (keys.task.train or keys.task.settings):
        raise Mistake("sliders", tr("A step with sliders cannot ask for training or for other settings."))
    if keys.replay and (sliders or keys.task or scene.run.by_hand or not scene.run.trained):
        raise Mistake("replay", tr("This needs a run that the lesson has trained, and no task or sliders."))
    with blaming("task"):
        task, after = _task(keys.task, scene, sliders) if keys.task else (None, scene)
    return Step(
        title=read_words(keys.title, "title", blanks=False),
        text=read_words(keys.text, "text"),
        scene=scene,
        after=after,
        point=keys.point or "",
        question=optional(keys.question, "question"),
        choices=tuple(_choice(each, f"choices[{k}]") for k, each in enumerate(keys.choices or (), 1)),
        task=task,
        task_point=(keys.task and (keys.task.point or keys.task.press)) or keys.point or "",
        result=optional(keys.result, "result"),
        enlarge=keys.enlarge,
        sliders=sliders,
        replay=keys.replay,
        arithmetic=keys.arithmetic,
    )


def _choice(keys: ChoiceKeys, key: str) -> QuizChoice:
    words = read_words(keys, key)
    with blaming(f"{key}.if"):
        return QuizChoice(words, read_formula(keys.right_if))


def _slider(keys: SliderKeys, key: str, scene: Scene) -> WeightSlider:
    with blaming(key):
        return read_slider(keys, scene.run)


def _task(keys: TaskKeys, scene: Scene, sliders: tuple[WeightSlider, ...]) -> tuple[StepTask, Scene]:
    if not given(keys, _DEEDS):
        raise UserError(tr("Say what to wait for, with one of: {names}.", names=", ".join(_DEEDS)))
    if keys.settings:
        if scene.run.final_iteration:
            raise Mistake("settings", tr("This needs new weights. Name a corpus in run."))
        scene = replace(scene, run=staging.with_settings(keys.settings, scene.run, "settings"))
    if keys.train:
        with blaming("train"):
            scene = _trained(scene, keys.train)
    if keys.edit is not None:
        with blaming("edit"):
            scene = _edited(scene, keys.edit)
    until = None
    if keys.until is not None:
        with blaming("until"):
            if len(given(keys, _DEEDS)) > 1:
                raise UserError(tr("Give the sliders a task of their own, with nothing else to wait for."))
            until = read_formula(keys.until)
            scene = replace(scene, run=at_goals(sliders, scene.run))
    shows = frozenset(given(keys.show))
    writes = frozenset(given(keys.generate))
    task = StepTask(
        words=read_words(keys),
        shows=shows,
        writes=writes,
        trains=bool(keys.train),
        press=keys.press or "",
        edit=keys.edit,
        answer=_answer(keys),
        needs_answer=keys.answer is not None and not shows,
        until=until,
    )
    return task, staging.with_view(keys, scene)


def _answer(keys: TaskKeys) -> Formula | None:
    if keys.answer is None:
        return None
    with blaming("answer"):
        if set(given(keys, _DEEDS)) - {"answer", "show"}:
            raise UserError(tr("An answer goes alone or with show, so that the model stays as it is."))
        return read_formula(keys.answer, number=True)


def _edited(scene: Scene, cell: object) -> Scene:
    wanted = cell if isinstance(cell, Definition) else validated(cell, str)
    if not will_do(lines_of(wanted), wanted):
        raise UserError(tr("This cell's backward pass is wrong, so no lines would be taken for it."))
    return replace(scene, edited=wanted, view=replace(scene.view, workspace="cell"))


def _trained(scene: Scene, count: int) -> Scene:
    def further(recipe: Recipe) -> Recipe:
        return staging.checked(replace(recipe, trained=recipe.trained + count))

    if scene.view.workspace != "compare":
        if scene.run.by_hand:
            raise UserError(tr("This needs new weights. Name a corpus in run."))
        return replace(scene, run=further(scene.run), view=replace(scene.view, workspace="train"), changes=())
    if not scene.compared:
        raise UserError(tr("There are no runs to train here. List them in compare."))
    return replace(scene, compared=tuple(map(further, scene.compared)))
