"""What a step puts in the window. A scene is complete in itself, so steps can be taken in any order."""

from dataclasses import dataclass, field

from lstmgui.generation import Writing
from lstmgui.stepping.what_if import Change
from lstmgui.storage.bookmark import NO_BOOKMARK, Bookmark
from lstmgui.text.corpus import Reading
from lstmgui.training.settings import Settings

STARTER = "starter"  # in place of a corpus: the trained model that the app opens with


@dataclass(frozen=True)
class Recipe:
    """How to make a run. The same recipe always gives the same weights."""

    corpus: str = STARTER
    typed: str = ""  # a text from the lesson's own file, in place of a named corpus
    reading: Reading = field(default_factory=Reading)
    settings: Settings = field(default_factory=Settings)
    trained: int = 0


@dataclass(frozen=True)
class Scene:
    run: Recipe = Recipe()
    compared: tuple[Recipe, ...] = ()
    view: Bookmark = NO_BOOKMARK
    changes: tuple[Change, ...] = ()
    writing: Writing = field(default_factory=Writing)
