"""Every command of the window, with its keys and its place in the menus."""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Protocol

from lstmgui.data.builtin import BUILTIN
from lstmgui.i18n import LANGUAGES, mark
from lstmgui.training.presets import PRESETS
from lstmgui.ui.appearance import Appearance
from lstmgui.ui.corpora.corpora import Corpora
from lstmgui.ui.documents.exporter import Exporter
from lstmgui.ui.documents.opener import Opener
from lstmgui.ui.documents.saver import Saver
from lstmgui.ui.panels.area import PanelArea
from lstmgui.ui.state.context import WORKSPACES, Context
from lstmgui.ui.transport import Transport

if TYPE_CHECKING:
    from lstmgui.ui.lessons.tutor import Tutor


class Window(Protocol):
    """What the actions act on."""

    context: Context
    appearance: Appearance
    transport: Transport
    opener: Opener
    saver: Saver
    exporter: Exporter
    corpora: Corpora
    panels: PanelArea

    @property
    def tutor(self) -> "Tutor": ...
    @property
    def learning(self) -> bool: ...
    @property
    def sidebar_shown(self) -> bool: ...
    def toggle_sidebar(self) -> None: ...
    def present(self, presenting: bool) -> None: ...
    def escape(self) -> None: ...
    def turn_page(self, direction: int) -> None: ...
    def generate(self) -> None: ...
    def reset_weights(self) -> None: ...
    def close_document(self) -> None: ...
    def open_tool(self, name: str) -> None: ...
    def about(self) -> None: ...
    def close(self) -> bool: ...


@dataclass(frozen=True)
class Action:
    text: str
    run: Callable[[Window], object]
    keys: tuple[str, ...] = ()
    checked: Callable[[Window], bool] | None = None


# On macOS, Qt calls the Control key Meta, and ⌘Tab belongs to the system.
NEXT_MODEL = "Meta+Tab" if sys.platform == "darwin" else "Ctrl+Tab"
THEME_TITLES = {"system": mark("Follow the system"), "light": mark("Light"), "dark": mark("Dark")}
# These keys mean something else to a control that was reached with Tab, and give way to it.
STEPPING = ("first", "back", "step", "last", "play")
CLICKER = ("page-back", "page-on")
IN_LESSON = ("lesson-back", "lesson-next", "lesson-do")

ACTIONS: dict[str, Action] = {
    "open": Action(mark("Open…"), lambda w: w.opener.open(), ("Ctrl+O",)),
    "save": Action(mark("Save"), lambda w: w.saver.save(), ("Ctrl+S",)),
    "save-as": Action(mark("Save as…"), lambda w: w.saver.save(anew=True), ("Ctrl+Shift+S",)),
    "save-comparison": Action(mark("Save the comparison…"), lambda w: w.saver.save_comparison()),
    "close": Action(mark("Close this model"), lambda w: w.close_document(), ("Ctrl+W",)),
    "next-model": Action(mark("Next open model"), lambda w: w.context.documents.show_next(), (NEXT_MODEL,)),
    "import-book": Action(mark("Import the book's weights…"), lambda w: w.opener.import_book()),
    "export-pytorch": Action(mark("Weights for PyTorch…"), lambda w: w.exporter.pytorch()),
    "export-history": Action(mark("History as CSV…"), lambda w: w.exporter.history()),
    "export-forecasts": Action(mark("Forecasts as CSV…"), lambda w: w.exporter.forecasts()),
    "export-trace": Action(mark("This iteration as .npz…"), lambda w: w.exporter.trace()),
    "worksheet": Action(mark("Worksheet as PDF…"), lambda w: w.open_tool("worksheet")),
    "quit": Action(mark("Quit"), lambda w: w.close(), ("Ctrl+Q",)),
    "open-folder": Action(mark("Open a folder of texts…"), lambda w: w.opener.open_folder()),
    "type-text": Action(mark("Type or paste a text…"), lambda w: w.corpora.type_text(), ("Ctrl+N",)),
    "paste-text": Action(mark("Paste as the corpus…"), lambda w: w.opener.paste(), ("Ctrl+V",)),
    "catalogue": Action(mark("Download a real text…"), lambda w: w.corpora.catalogue()),
    "task": Action(mark("Generate a task…"), lambda w: w.corpora.task()),
    "reading": Action(mark("How the text is read…"), lambda w: w.corpora.reread()),
    "find-text": Action(mark("Find the model's text…"), lambda w: w.corpora.find_text()),
    **{
        f"builtin.{key}": Action(entry.title, partial(lambda key, w: w.corpora.builtin(key), key))
        for key, entry in BUILTIN.items()
    },
    **{
        f"preset.{key}": Action(preset.title, partial(lambda key, w: w.corpora.preset(key), key))
        for key, preset in PRESETS.items()
    },
    "first": Action(mark("Start of the iteration"), lambda w: w.transport.to_end(-1), ("Home",)),
    "back": Action(mark("Back"), lambda w: w.transport.step(-1), ("Left",)),
    "step": Action(mark("Step on"), lambda w: w.transport.step(1), ("Right",)),
    "last": Action(mark("End of the iteration"), lambda w: w.transport.to_end(1), ("End",)),
    "play": Action(mark("Play"), lambda w: w.transport.toggle_play(), ("Space",)),
    "finer": Action(mark("Smaller steps"), lambda w: w.transport.change_size(-1), ("Ctrl+Down",)),
    "coarser": Action(mark("Larger steps"), lambda w: w.transport.change_size(1), ("Ctrl+Up",)),
    "layer-up": Action(
        mark("Open the layer above"), lambda w: w.context.stepper.change_layer(1), ("Shift+Up",)
    ),
    "layer-down": Action(
        mark("Open the layer below"), lambda w: w.context.stepper.change_layer(-1), ("Shift+Down",)
    ),
    "train": Action(mark("Train"), lambda w: w.transport.toggle_training(), ("Ctrl+T",)),
    "generate": Action(mark("Generate"), lambda w: w.generate(), ("Ctrl+G",)),
    "reset": Action(mark("Reset weights"), lambda w: w.reset_weights()),
    "write-cell": Action(mark("Write your own cell…"), lambda w: w.context.show("cell")),
    "check-cell": Action(mark("Check my cell…"), lambda w: w.open_tool("check_cell")),
    **{
        f"show.{key}": Action(
            title,
            partial(lambda key, w: w.context.show(key), key),
            (f"Ctrl+{number}",),
            partial(lambda key, w: w.context.workspace == key, key),
        )
        for number, (key, title) in enumerate(WORKSPACES.items(), 1)
    },
    "sidebar": Action(mark("Settings"), lambda w: w.toggle_sidebar(), ("Ctrl+B",), lambda w: w.sidebar_shown),
    "details": Action(
        mark("Details in Step"),
        lambda w: w.context.stepper.show_details(not w.context.stepper.details),
        ("D",),
        lambda w: w.context.stepper.details,
    ),
    "fold": Action(
        mark("Fold the tools away"),
        lambda w: w.context.stepper.fold(not w.context.stepper.folded),
        ("Ctrl+E",),
        lambda w: w.context.stepper.folded,
    ),
    "present": Action(
        mark("Presentation mode"),
        lambda w: w.present(not w.appearance.presenting),
        ("F5",),
        lambda w: w.appearance.presenting,
    ),
    "stop-presenting": Action(mark("Leave presentation"), lambda w: w.present(False)),
    "enlarge": Action(
        mark("Fill the window with a panel"),
        lambda w: w.panels.toggle(),
        ("F",),
        lambda w: w.panels.enlarged is not None,
    ),
    "enlarge-next": Action(mark("Next panel"), lambda w: w.panels.enlarge_next(), ("Shift+F",)),
    "escape": Action(mark("Back to the workspace"), lambda w: w.escape(), ("Esc",)),
    "page-back": Action(mark("Back"), lambda w: w.turn_page(-1), ("PgUp",)),
    "page-on": Action(mark("Step on"), lambda w: w.turn_page(1), ("PgDown",)),
    "zoom-in": Action(mark("Zoom in"), lambda w: w.appearance.change_zoom(1), ("Ctrl++", "Ctrl+=")),
    "zoom-out": Action(mark("Zoom out"), lambda w: w.appearance.change_zoom(-1), ("Ctrl+-",)),
    "zoom-reset": Action(mark("Normal size"), lambda w: w.appearance.change_zoom(0), ("Ctrl+0",)),
    **{
        f"theme.{key}": Action(
            title,
            partial(lambda key, w: w.appearance.set_theme(key), key),
            checked=partial(lambda key, w: w.appearance.theme == key, key),
        )
        for key, title in THEME_TITLES.items()
    },
    **{
        f"language.{code}": Action(
            title,
            partial(lambda code, w: w.appearance.set_language(code), code),
            checked=partial(lambda code, w: w.appearance.language == code, code),
        )
        for code, title in LANGUAGES.items()
    },
    "lessons": Action(mark("Lessons"), lambda w: w.tutor.toggle(), ("Ctrl+L",), lambda w: w.learning),
    "tour": Action(mark("One-minute tour"), lambda w: w.tutor.take_tour()),
    "open-lesson": Action(mark("Open a lesson file…"), lambda w: w.tutor.choose_file()),
    "add-scene": Action(mark("Add this scene to a lesson…"), lambda w: w.open_tool("lessons.authoring")),
    "lesson-back": Action(mark("Previous step of the lesson"), lambda w: w.tutor.back(), ("Alt+Left",)),
    "lesson-next": Action(mark("Next step of the lesson"), lambda w: w.tutor.next(), ("Alt+Right",)),
    "lesson-do": Action(mark("Do it for me"), lambda w: w.tutor.do_task(), ("Ctrl+D",)),
    "glossary": Action(mark("Glossary"), lambda w: w.open_tool("lessons.glossary"), ("F1",)),
    "about": Action(mark("About lstmgui"), lambda w: w.about()),
}


def family(prefix: str) -> list[str]:
    return [name for name in ACTIONS if name.startswith(f"{prefix}.")]


# An entry is an action's name, "-" for a line, or a submenu. "@recent" and "@panels" fill in as they open.
Entry = str | tuple[str, list["Entry"]]
CORPUS_MENU: list[Entry] = [
    "open",
    "open-folder",
    "type-text",
    "paste-text",
    "-",
    *family("builtin"),
    "-",
    "catalogue",
    "task",
]
MENUS: list[Entry] = [
    (
        mark("&File"),
        [
            "open",
            (mark("Open recent"), ["@recent"]),
            "save",
            "save-as",
            "save-comparison",
            "-",
            "next-model",
            "close",
            "-",
            "import-book",
            (
                mark("Export"),
                ["export-pytorch", "export-history", "export-forecasts", "export-trace", "worksheet"],
            ),
            (mark("Copy or save a panel"), ["@panels"]),
            "-",
            "quit",
        ],
    ),
    (mark("&Corpus"), [*CORPUS_MENU, "-", "reading", "find-text"]),
    (
        mark("&Run"),
        [
            *STEPPING,
            "finer",
            "coarser",
            "layer-up",
            "layer-down",
            "-",
            "train",
            "generate",
            "-",
            (mark("Presets"), [*family("preset")]),
            "reset",
            "-",
            "write-cell",
            "check-cell",
        ],
    ),
    (
        mark("&View"),
        [
            *family("show"),
            "-",
            "sidebar",
            "details",
            "fold",
            "enlarge",
            "enlarge-next",
            "present",
            "zoom-in",
            "zoom-out",
            "zoom-reset",
            "-",
            (mark("Theme"), [*family("theme")]),
            (mark("Language"), [*family("language")]),
        ],
    ),
    (
        mark("&Learn"),
        ["lessons", "tour", "open-lesson", "add-scene", "-", *IN_LESSON, "-", "glossary", "about"],
    ),
]
