"""From the arguments to the window or to one command, importing only the one that is wanted."""

import importlib
import os
from pathlib import Path
from typing import NoReturn

from lstmgui.api.parser import Parser
from lstmgui.api.streams import harmless, note
from lstmgui.cli import output
from lstmgui.errors import UserError
from lstmgui.i18n import mark, set_language, tr

# Each has a module of its name, with `add_arguments(parser)` and `run(arguments) -> exit status`.
COMMANDS = {
    "corpus": mark("Show how a file is read."),
    "train": mark("Train a model. Ctrl+C saves what it has."),
    "eval": mark("Score a text with a model."),
    "generate": mark("Print text from a model."),
    "trace": mark("Write the model's next iteration as .npz."),
    "check-cell": mark("Run and check your own cell or time layer, or a folder of them."),
    "import-book": mark("Import the book's pickled weights."),
    "export": mark("Write the weights for PyTorch."),
}


def dispatch(argv: list[str] | None) -> int:
    output.use_utf8()
    try:
        common, rest = Parser("lstmgui", "", add_help=False).parse_known_args(argv)
        set_language(common.language or "en")
        _limit_accelerate(rest)
        if rest and rest[0] in COMMANDS:
            return _run_command(rest[0], rest[1:])
        return _open_window(rest, common.language)
    except SystemExit as done:  # after --help
        output.say("", end="")
        return int(done.code or 0)
    except UserError as error:
        note(harmless(f"lstmgui: {error}"))
        return output.BAD_INPUT
    except KeyboardInterrupt:
        return output.INTERRUPTED


def _run_command(name: str, argv: list[str]) -> int:
    command = importlib.import_module(f"lstmgui.cli.{name.replace('-', '_')}")
    parser = Parser(f"lstmgui {name}", tr(COMMANDS[name]))
    command.add_arguments(parser)
    parser.add_argument("--json", action="store_true", help=tr("print the result as one JSON object"))
    arguments = parser.parse_intermixed_args(argv)  # or an optional CORPUS could not follow an option

    from lstmgui.api.computing import computing  # it imports NumPy

    with computing(arguments):
        return command.run(arguments)


def _open_window(argv: list[str], language: str | None) -> int:
    parser = Parser("lstmgui", tr("Watch an LSTM learn. Without a command, this opens the window."))
    listing = (f"  {name:<13}{tr(summary)}" for name, summary in COMMANDS.items())
    parser.epilog = "\n".join((tr("commands (each has its own --help):"), *listing))
    parser.add_argument("file", nargs="?", type=Path, metavar="FILE", help=tr("a text or a model to open"))
    parser.add_argument("--version", action="store_true", help=tr("print the version"))
    arguments, extra = parser.parse_known_args(argv)
    if extra:
        raise UserError(
            tr(
                "Not understood: {words}. Give one file to open, or one of these commands: {commands}.",
                words=" ".join(argv),
                commands=", ".join(COMMANDS),
            )
        )
    if arguments.version:
        output.say(f"lstmgui {_version()}")
        return 0

    try:
        from lstmgui.ui.app import run_window
    except ImportError as error:
        if "PySide6" not in f"{error.name} {error.path}":
            raise
        raise UserError(_no_window(tr("Qt could not be loaded ({reason}).", reason=error))) from None
    return run_window(arguments.file, language, _leave_without_display)


def _no_window(cause: str) -> str:
    text = tr("{cause} These commands need no window: {commands}. See lstmgui --help.")
    return text.format(cause=cause, commands=", ".join(COMMANDS))


def _leave_without_display(said_by_qt: list[str]) -> NoReturn:
    cause = tr("There is no display to open the window on.")
    if any(os.environ.get(name) for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")):
        cause = tr("Qt could not open the display, for the reason above.")
        note("\n".join(said_by_qt))
    note(f"lstmgui: {_no_window(cause)}")
    os._exit(output.BAD_INPUT)  # an exception cannot pass through Qt, which is about to abort


def _limit_accelerate(argv: list[str]) -> None:
    """NumPy's BLAS on macOS is beyond threadpoolctl, and reads this before NumPy is imported."""
    parser = Parser("lstmgui", "", add_help=False)
    parser.add_argument("--threads", nargs="?")  # the command checks it
    os.environ["VECLIB_MAXIMUM_THREADS"] = parser.parse_known_args(argv)[0].threads or "1"


def _version() -> str:
    import tomllib
    from importlib import metadata

    try:
        return metadata.version("lstmgui")
    except metadata.PackageNotFoundError:  # a checkout that was never installed
        return tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text("utf-8"))["project"][
            "version"
        ]
