"""The keys of a lesson file, with their types and fixed limits. docs/lessons.md explains them."""

from typing import Annotated, Any, Literal

from msgspec import Meta, defstruct, field

from lstmgui.analysis.features import FEATURES
from lstmgui.analysis.variants import FEWEST_RUNS
from lstmgui.data.registry import all_kinds
from lstmgui.data.settings import MAX_SEED, Settings
from lstmgui.data.writing import Writing
from lstmgui.i18n import LANGUAGES
from lstmgui.lessons.places import BUTTONS, PLACES, TOOLS, WORKSPACES
from lstmgui.limits import MAX_BEAM, MAX_FORECAST_STEPS, MOST_RUNS
from lstmgui.stepping.cursor import STEP_SIZES
from lstmgui.validation import Keys, optional_keys

MOST_STEPS = 50
MOST_ITERATIONS = 5000
LONGEST_WRITING = 2000
MOST_SLIDERS = 6

# These are made from the app's own lists and records, which mypy cannot follow.
Place: Any = Literal[PLACES]
Button: Any = Literal[BUTTONS]
Workspace: Any = Literal[WORKSPACES]
Tool: Any = Literal[tuple(TOOLS)]
StepSize: Any = Literal[tuple(STEP_SIZES)]
Feature: Any = Literal[
    (*FEATURES, *(name for kind in all_kinds() for name in kind.passages().feature_titles))
]
SettingKeys: Any = optional_keys(Settings)
WritingKeys: Any = optional_keys(Writing)
Versions: Any = defstruct("Versions", [(code, str | None, None) for code in LANGUAGES], bases=(Keys,))


class TextKeys(Versions):
    claims: tuple[str, ...] = ()


class ChoiceKeys(Versions, kw_only=True):  # type: ignore[call-arg]
    right_if: str = field(name="if")


class DataKeys(SettingKeys):
    """Settings, with the data and how to read it."""

    corpus: str | None = None
    text: str | None = None
    file: str | None = None
    model: str | None = None
    tokenizer: str | None = None
    max_tokens: int | None = None
    max_vocabulary: int | None = None
    raw: bool | None = None
    column: str | None = None
    inputs: tuple[str, ...] | None = None
    where: str | None = None
    sheet: str | None = None
    dates: str | None = None
    decimal: str | None = None
    pairs: str | None = None
    label_column: str | None = None
    labels_from: str | None = None


class RunKeys(DataKeys):
    trained: Annotated[int, Meta(ge=0, le=MOST_ITERATIONS)] = 0


class ShowKeys(Keys):
    """Named as the fields of the view that they set."""

    workspace: Workspace | None = None
    tool: Tool | None = None
    step_size: StepSize | None = field(name="size", default=None)
    operation: str | None = field(name="at", default=None)
    t: int | None = None
    row: int | None = None
    unit: int | None = None
    weight: str | None = None
    block: str | None = None
    input: str | None = None


class GenerateKeys(WritingKeys):
    prompt: Annotated[str, Meta(max_length=LONGEST_WRITING)] | None = None
    length: Annotated[int, Meta(ge=1, le=LONGEST_WRITING)] | None = None
    seed: Annotated[int, Meta(ge=0, le=MAX_SEED)] | None = None
    top_k: Annotated[int, Meta(ge=0, le=1000)] | None = None
    beam: Annotated[int, Meta(ge=1, le=MAX_BEAM)] | None = None
    truth: Annotated[str, Meta(max_length=LONGEST_WRITING)] | None = None
    horizon: Annotated[int, Meta(ge=1, le=MAX_FORECAST_STEPS)] | None = None


class NeuronKeys(Keys):
    source: Literal["corpus", "generated", "typed"] | None = None
    text: str | None = None
    stretch: Annotated[int, Meta(ge=0, le=MAX_SEED)] | None = None
    signal: str | None = None
    feature: Feature | None = None
    token: Annotated[int, Meta(ge=0)] | None = None
    marked: tuple[Annotated[int, Meta(ge=0)], ...] | None = None


class PointKeys(Keys):
    s: int
    t: int | None = None
    row: int = 0


class WhatIfKeys(Keys):
    hold: dict[str, Any] = field(default_factory=dict)  # the cell decides which gates there are
    cut: int | None = None
    cut_encoder: int | None = None
    cut_hand_over: bool = False
    point: PointKeys | None = None


class SliderKeys(Versions, kw_only=True):  # type: ignore[call-arg]
    weight: str
    at: Annotated[tuple[tuple[int, ...], ...], Meta(min_length=1)]
    range: tuple[float, float]
    goal: float | None = None
    gate: str | None = None


class TaskKeys(Versions):
    point: Place | None = None
    show: ShowKeys | None = None
    generate: GenerateKeys | None = None
    settings: SettingKeys | None = None
    train: Annotated[int, Meta(ge=1, le=MOST_ITERATIONS)] | None = None
    press: Button | None = None
    edit: Any = None  # a cell, named as in a run
    answer: str | None = None  # a formula for the number to work out
    until: str | None = None  # a formula to make true with the sliders


class StepKeys(Keys):
    title: str | Versions
    text: str | TextKeys
    question: str | TextKeys | None = None
    choices: Annotated[list[ChoiceKeys], Meta(min_length=2, max_length=5)] | None = None
    task: TaskKeys | None = None
    result: str | TextKeys | None = None
    run: RunKeys | None = None
    weights: dict[str, Any] = field(default_factory=dict)  # the model decides which there are
    sliders: Annotated[tuple[SliderKeys, ...], Meta(max_length=MOST_SLIDERS)] = ()
    compare: Annotated[list[DataKeys], Meta(min_length=FEWEST_RUNS, max_length=MOST_RUNS)] | None = None
    show: ShowKeys | None = None
    generate: GenerateKeys | None = None
    neurons: NeuronKeys | None = None
    what_if: WhatIfKeys = field(default_factory=WhatIfKeys)
    point: Place | None = None
    enlarge: bool = False
    arithmetic: bool = True
    replay: bool = False


class LessonKeys(Keys):
    title: str | Versions
    # Each is checked in its turn, so that a message can give its number.
    step: Annotated[list[Any], Meta(min_length=1, max_length=MOST_STEPS)]
    summary: str | Versions | None = None
    cells: dict[str, Any] = field(default_factory=dict)
    chapter: Annotated[int, Meta(ge=1, le=99)] | None = None
