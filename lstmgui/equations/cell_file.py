"""A written cell as a TOML file or under an example's name, and what is wrong with one, in words."""

import json
import re
import tomllib
from contextlib import suppress
from functools import cache
from pathlib import Path

import msgspec

from lstmgui.equations.cells import CELLS, cell_from
from lstmgui.equations.definition import CellMistake, Definition, Remark, start_value
from lstmgui.equations.written_cell import WrittenCell
from lstmgui.errors import UserError
from lstmgui.i18n import mark, tr
from lstmgui.locations import resource
from lstmgui.nn.cells import Cell
from lstmgui.validation import Keys, unknown, validated

SUFFIX = ".toml"
MOST_BYTES = 64 * 2**10
# Each is a file in resources/cells/. Its title is here too, to be translated.
EXAMPLES = {
    "peephole": mark("LSTM with peepholes"),
    "coupled": mark("Coupled gates"),
    "no-forget": mark("LSTM without a forget gate"),
    "book-gru": mark("The book's GRU"),
    "min-gru": mark("minGRU"),
    "layer-norm": mark("RNN with layer normalisation"),
}
UNTITLED = mark("My cell")


class CellKeys(Keys, kw_only=True):
    title: str = UNTITLED
    states: tuple[str, ...] = ("h",)
    weights: dict[str, object]
    start: dict[str, object] = msgspec.field(default_factory=dict)
    forward: str
    backward: str = ""


def definition_from(table: object) -> Definition:
    """From a file's keys. Its lines are not yet checked."""
    keys = validated(table, CellKeys)
    weights = tuple((name, str(shape)) for name, shape in keys.weights.items())
    for name in keys.start:
        if name not in keys.weights:
            raise unknown(name, keys.weights, f"start.{name}")
    start = tuple(
        (name, str(start_value(str(keys.start[name])))) for name in keys.weights if name in keys.start
    )
    return Definition(keys.title, keys.states, weights, keys.forward, keys.backward, start)


def read_cell(path: Path) -> Definition:
    """With whatever mistakes its lines have."""
    return read_cell_file(path)[0]


def read_cell_file(path: Path) -> tuple[Definition, str]:
    """The cell, and the file's text."""
    try:
        with path.open("rb") as file:
            data = file.read(MOST_BYTES + 1)
        if len(data) > MOST_BYTES:
            raise UserError(tr("A cell's file may be {limit} KB at most.", limit=MOST_BYTES // 2**10))
        text = data.decode("utf-16" if data.startswith((b"\xff\xfe", b"\xfe\xff")) else "utf-8-sig")
        return definition_from(tomllib.loads(text)), text
    except OSError as error:
        cause = str(error.strerror)
    except UnicodeDecodeError:
        cause = tr("This is not UTF-8 text. Save the file as UTF-8.")
    except UserError as error:
        cause = str(error)
    except (ValueError, RecursionError) as error:
        cause = tr("This is not valid TOML: {cause}", cause=error)
    raise UserError(f"{path.name}: {cause}")


def is_cell_file(path: Path) -> bool:
    """As against any other TOML, which may be meant as a text."""
    with suppress(OSError):
        if path.suffix.lower() == SUFFIX and path.is_file():
            with path.open("rb") as file:
                start = file.read(MOST_BYTES).replace(b"\0", b"")  # so that UTF-16 reads alike
            return bool(re.search(rb"(?m)^\s*forward\s*=", start)) and b"[[step]]" not in start
    return False


def load_cell(path: Path) -> Definition:
    definition = read_cell(path)
    try:
        return checked(definition)
    except UserError as error:
        raise UserError(f"{path.name}: {error}") from None


def as_toml(definition: Definition) -> str:
    def quoted(text: str) -> str:
        return json.dumps(text, ensure_ascii=False).replace("\x7f", "\\u007f")

    def lines(text: str) -> str:
        return '"""\n' + "\n".join(quoted(line)[1:-1] for line in text.split("\n")) + '"""'

    def entry(name: str, value: float | str) -> str:
        key = name if name.isascii() and name.isidentifier() else quoted(name)
        return f"{key} = {quoted(value) if isinstance(value, str) else value}"

    weights = ", ".join(entry(name, shape) for name, shape in definition.weights)
    starts = ", ".join(entry(name, start_value(text)) for name, text in definition.start)
    toml = f"title = {quoted(definition.title)}\n"
    toml += f"states = [{', '.join(map(quoted, definition.states))}]\n"
    toml += f"weights = {{ {weights} }}\n"
    if starts:
        toml += f"start = {{ {starts} }}\n"
    toml += f"forward = {lines(definition.forward)}\n"
    if definition.backward:
        toml += f"backward = {lines(definition.backward)}\n"
    return toml


@cache
def example(name: str) -> Definition:
    return read_cell(resource("cells", name + SUFFIX))


def cell_named(name: str) -> str | Definition:
    """What the setting `cell` holds for a built-in cell or an example."""
    if name not in (*CELLS, *EXAMPLES):
        raise unknown(name, (*CELLS, *EXAMPLES))
    return example(name) if name in EXAMPLES else name


def keys_of(definition: Definition) -> dict[str, object]:
    """The reverse of `definition_from`."""
    keys = vars(definition) | {"states": list(definition.states), "weights": dict(definition.weights)}
    del keys["start"]
    if definition.start:
        keys["start"] = {name: start_value(text) for name, text in definition.start}
    return keys


def lines_of(cell: str | Definition) -> Definition:
    from lstmgui.equations.built_in import definition_of

    return definition_of(CELLS[cell]) if isinstance(cell, str) else cell


def checked(definition: Definition) -> Definition:
    try:
        cell_from(definition)
    except CellMistake as mistake:
        raise UserError(located(mistake, definition)) from None
    return definition


def worded(remark: Remark) -> str:
    return tr(remark.why, **remark.values)


def located(mistake: CellMistake, definition: Definition) -> str:
    """Under the file's key for its part."""
    part = mistake.part
    cause = worded(mistake.remark)
    if not mistake.line:
        return f"{part}: {cause}"
    if part in ("states", "weights"):
        names = definition.states if part == "states" else [name for name, _ in definition.weights]
        return f"{part}, {_excerpt(names[mistake.line - 1])}: {cause}"
    line = getattr(definition, part).split("\n")[mistake.line - 1]
    return f"{tr('{part}, line {number}', part=part, number=mistake.line)}: {cause}\n  {_excerpt(line)}"


def _excerpt(text: str) -> str:
    text = "".join(each if each.isprintable() else " " for each in text.strip()[:81])
    return text if len(text) <= 80 else text[:79] + "…"


def title_of(cell: Cell) -> str:
    """Plain text, which says so if the cell's backward pass is wrong, or a gain starts at 0."""
    title = tr(cell.title)
    if cell.is_wrong and cell.name not in CELLS:
        return tr("{cell} (wrong backward)", cell=title)
    if isinstance(cell, WrittenCell) and cell.zero_gains:
        return tr("{cell} ({name} starts at 0)", cell=title, name=cell.zero_gains[0])
    return title


def zero_gain_notes(cell: Cell) -> list[str]:
    """For whoever has the cell as a file."""
    gains = cell.zero_gains if isinstance(cell, WrittenCell) else ()
    text = tr("{name} starts at 0, so at first no gradient gets past it. Add {line} to the cell's file.")
    return [text.format(name=name, line=f"start = {{ {name} = 1 }}") for name in gains]
