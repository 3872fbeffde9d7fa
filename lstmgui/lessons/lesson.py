"""A lesson, once its file has been read."""

from collections.abc import Mapping
from dataclasses import dataclass

from lstmgui.analysis.variants import differences
from lstmgui.equations.definition import Definition
from lstmgui.i18n import language
from lstmgui.lessons.formula import Formula
from lstmgui.lessons.scene import Scene
from lstmgui.stepping.what_if import EditWeight


@dataclass(frozen=True)
class Blank:
    """A place in a text that is filled in from the model."""

    formula: Formula
    style: str  # "%", a number of digits, or nothing

    @property
    def digits(self) -> int:
        """How many significant ones are shown."""
        return 2 if self.style == "%" else int(self.style or 3)


@dataclass(frozen=True, eq=False)
class Words:
    """A text in one language or more, which may be shown only while its claims hold."""

    versions: Mapping[str, tuple[str | Blank, ...]]
    claims: tuple[Formula, ...] = ()

    @property
    def parts(self) -> tuple[str | Blank, ...]:
        return self.versions.get(language()) or next(iter(self.versions.values()))

    @property
    def blanks(self) -> list[Formula]:
        return [part.formula for parts in self.versions.values() for part in parts if isinstance(part, Blank)]

    def __str__(self) -> str:
        """For a title, which has no blanks."""
        return "".join(part for part in self.parts if isinstance(part, str))


@dataclass(frozen=True, eq=False)
class QuizChoice:
    words: Words
    right_if: Formula


@dataclass(frozen=True, eq=False)
class WeightSlider:
    words: Words
    weight: str
    places: tuple[tuple[int, ...], ...]  # it gives them all the same number
    low: float
    high: float
    goal: float | None  # where the task leaves it
    colour: int | None  # that of a gate

    def edits(self, value: float) -> tuple[EditWeight, ...]:
        return tuple(EditWeight(self.weight, index, value) for index in self.places)


@dataclass(frozen=True, eq=False)
class StepTask:
    words: Words
    shows: frozenset[str]  # the fields of the view that the learner must set
    writes: frozenset[str]  # and those of the generation settings
    trains: bool
    press: str
    edit: str | Definition | None  # the cell to write
    answer: Formula | None  # the number to work out and type
    needs_answer: bool  # there is nothing else to do
    until: Formula | None = None  # what the sliders must make true


@dataclass(frozen=True, eq=False)
class Step:
    title: Words
    text: Words
    scene: Scene
    after: Scene  # once the task is done
    point: str
    question: Words | None
    choices: tuple[QuizChoice, ...]
    task: StepTask | None
    task_point: str  # what to point at while the task waits
    result: Words | None
    enlarge: bool = False  # the panel that it points at
    sliders: tuple[WeightSlider, ...] = ()
    replay: bool = False  # a slider goes back through the run's training
    arithmetic: bool = True  # False leaves Step to its pictures

    @property
    def settings_to_change(self) -> tuple[str, ...]:
        """The names of those that its task changes."""
        return differences((self.scene.run.settings, self.after.run.settings))

    @property
    def opening(self) -> list[Words]:
        """What is shown from the start."""
        optional = (self.question, self.task.words if self.task else None)
        return [self.text, *filter(None, optional), *(choice.words for choice in self.choices)]


@dataclass(frozen=True, eq=False)
class Lesson:
    title: Words
    summary: Words | None
    chapter: int | None
    versions: Mapping[str, tuple[Step, ...]]  # by language, since the text that it works on may differ

    @property
    def steps(self) -> tuple[Step, ...]:
        return self.versions[language()]
