"""A cell with all that its author wrote around it. Saving changes only what was edited in its file."""

import re
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lstmgui.equations.cell_file import as_toml, definition_from, read_cell_file
from lstmgui.equations.definition import Definition, start_value

if TYPE_CHECKING:
    from tomlkit import TOMLDocument


@dataclass(frozen=True)
class CellText:
    """A `Definition` has room for comments only among its forward and backward lines."""

    definition: Definition
    typed_states: str = ""
    typed_weights: str = ""
    toml: str = ""  # the file that it came from

    @property
    def states(self) -> str:
        return self.typed_states or ", ".join(self.definition.states)

    @property
    def weights(self) -> str:
        return self.typed_weights or "\n".join(_weight_lines(self.definition).values())

    @property
    def commented_lines(self) -> list[str]:
        lines = [self.typed_states, *self.typed_weights.split("\n")]
        return [line for line in lines if line and _comment_of(line)]

    def says_the_same_as(self, other: "CellText") -> bool:
        return self.definition == other.definition and self.commented_lines == other.commented_lines


def _weight_lines(definition: Definition) -> dict[str, str]:
    """As the editor shows them, by name."""
    lines = {name: f"{name} = {shape}" for name, shape in definition.weights}
    for name, start in definition.start:
        if name in lines:
            lines[name] += f", start {start}"
    return lines


def read_cell_text(path: Path) -> CellText:
    from tomlkit.exceptions import TOMLKitError  # not at launch

    definition, toml = read_cell_file(path)
    try:
        return _from_toml(toml)
    except TOMLKitError:  # its values are nested more deeply than tomlkit reads, so they are no shapes
        return CellText(definition)


def to_toml(text: CellText) -> str:
    import tomlkit

    plain = as_toml(text.definition)
    source = (text.toml or plain).replace("\r\n", "\n")
    old = _from_toml(source)
    document = tomlkit.parse(source)
    new = tomlkit.parse(plain)
    for key in ("title", "forward", "backward"):
        if getattr(text.definition, key) != getattr(old.definition, key):
            document[key] = new.get(key, "")
    if text.states != old.states:
        _write_states(document, text)
    if text.definition.start != old.definition.start:
        _write_start(document, text.definition, old.definition)
    if _without_starts(text) != _without_starts(old):
        _write_weights(document, text, new["weights"])
    written = document.as_string()
    return written.replace("\n", "\r\n") if "\r\n" in text.toml else written


def _from_toml(toml: str) -> CellText:
    import tomlkit
    from tomlkit.items import Comment, Table

    definition = definition_from(tomllib.loads(toml))
    document = tomlkit.parse(toml.replace("\r\n", "\n"))
    states = _with_comment(", ".join(definition.states), document.get("states"))
    codes = _weight_lines(definition)
    table = document["weights"]
    if isinstance(table, Table):
        entries = [(key.key if key else None, item) for key, item in table.value.body]
    else:
        entries = list(table.items())
    lines = []
    for name, item in entries:
        if name is not None:
            lines.append(_with_comment(codes[name], item))
        elif isinstance(item, Comment):
            lines.append(item.trivia.comment)
        elif isinstance(table, Table):
            lines += [""] * item.as_string().count("\n")
    return CellText(definition, states, "\n".join(lines).rstrip("\n"), toml)


def _write_states(document: "TOMLDocument", text: CellText) -> None:
    """In place, since a list may have comments between its names."""
    names: Any = document.setdefault("states", [])
    states = text.definition.states
    del names[len(states) :]
    for index, state in enumerate(states):
        if index < len(names):
            names[index] = state
        else:
            names.append(state)
    _set_comment(names, _comment_of(text.states))


def _without_starts(text: CellText) -> object:
    """What the file's table of weights holds."""
    return text.definition.weights, [_comment_of(line) for line in text.weights.split("\n")]


def _write_start(document: "TOMLDocument", new: Definition, old: Definition) -> None:
    """In place, since its entries may have comments."""
    import tomlkit

    table: Any = document.setdefault("start", tomlkit.inline_table())
    for name in dict(old.start).keys() - dict(new.start).keys():
        del table[name]
    for name, start in new.start:
        if (name, start) not in old.start:
            table[name] = start_value(start)


def _write_weights(document: "TOMLDocument", text: CellText, on_one_line: object) -> None:
    """Comments need a table with a line for each weight."""
    import tomlkit
    from tomlkit.items import InlineTable

    from lstmgui.equations.syntax import code_of

    old = document["weights"]
    lines = text.weights.split("\n")
    if isinstance(old, InlineTable) and not any(map(_comment_of, lines)):
        document["weights"] = on_one_line
        return
    table = tomlkit.table()
    weights = iter(text.definition.weights)
    _set_comment(table, _comment_on(old))
    for line in lines:
        comment = _comment_of(line)
        if code_of(line).strip():
            name, shape = next(weights)
            table[name] = shape
            _set_comment(table[name], comment)
        elif comment:
            table.add(tomlkit.comment(""))
            table.value.body[-1][1].trivia.comment = comment
        else:
            table.add(tomlkit.nl())
    del document["weights"]
    document["weights"] = table


def _comment_of(line: str) -> str:
    """From its # on, without the control characters that TOML forbids."""
    from lstmgui.equations.syntax import code_of  # not at launch

    comment = line[len(code_of(line)) :].strip()
    if not comment:
        return ""
    return "#" + re.sub(r"[\x00-\x08\x0a-\x1f\x7f]", " ", comment[1:])


def _comment_on(item: Any) -> str:
    return item.trivia.comment if hasattr(item, "trivia") else ""


def _with_comment(code: str, item: object) -> str:
    return f"{code}  {_comment_on(item)}".rstrip()


def _set_comment(item: Any, comment: str) -> None:
    item.trivia.comment = comment
    item.trivia.comment_ws = "  " if comment else ""
