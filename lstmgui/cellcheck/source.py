"""A learner's Python file or notebook, as one run of numbered lines."""

import ast
import json
import re
import textwrap
import warnings
from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property
from importlib.util import decode_source
from pathlib import Path

import msgspec

from lstmgui.errors import UserError
from lstmgui.i18n import tr

MAX_CODE_BYTES = 2**20
MAX_NOTEBOOK_BYTES = 50 * 2**20  # with its pictures
# Cell magics whose body is Python. Under any other, the cell is passed over.
_PYTHON_MAGICS = ("time", "timeit", "capture", "prun", "writefile", "file")
_MAGIC = re.compile(
    r"(?m)^([ \t]*)(?:[%!?].*|[\w, ]+=[ \t]*[%!].*|[\w.]+\?\??|(?:pip|cd|ls|pwd)\b(?! *[=(]).*)$"
)


class _NotebookCell(msgspec.Struct):
    cell_type: str
    source: str | list[str] = ""


class _Notebook(msgspec.Struct):
    cells: list[_NotebookCell]


@dataclass(frozen=True)
class Piece:
    """A whole file, or one cell of a notebook."""

    text: str
    first_line: int = 1
    cell: int | None = None  # counted from 1, with the cells of text

    def parse(self, file: str = "") -> list[ast.stmt]:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse("\n" * (self.first_line - 1) + self.text, file or "<cell>").body

    @cached_property
    def statements(self) -> list[ast.stmt] | None:
        """None if Python cannot read it."""
        try:
            return self.parse()
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            return None


@dataclass(frozen=True)
class LearnerSource:
    path: Path
    pieces: tuple[Piece, ...]

    @property
    def is_notebook(self) -> bool:
        return self.path.suffix.lower() == ".ipynb"

    @cached_property
    def statements(self) -> list[ast.stmt]:
        return [statement for piece in self.pieces for statement in piece.statements or ()]

    @cached_property
    def nodes(self) -> list[ast.AST]:
        return [node for statement in self.statements for node in ast.walk(statement)]

    @cached_property
    def classes(self) -> list[ast.ClassDef]:
        return sorted((n for n in self.nodes if isinstance(n, ast.ClassDef)), key=lambda node: node.lineno)

    @cached_property
    def functions(self) -> dict[str, ast.FunctionDef]:
        """The last of each name."""
        return {node.name: node for node in self.statements if isinstance(node, ast.FunctionDef)}

    def place(self, line: int) -> tuple[int | None, int, str]:
        """The notebook's cell, the line within it, and that line's text."""
        if not self.pieces:
            return None, line, ""
        piece = self.pieces[max(bisect_right(self.pieces, line, key=lambda each: each.first_line) - 1, 0)]
        lines = piece.text.split("\n")
        index = line - piece.first_line
        return piece.cell, index + 1, lines[index] if 0 <= index < len(lines) else ""


def read_source(path: Path) -> LearnerSource:
    is_notebook = LearnerSource(path, ()).is_notebook
    most = MAX_NOTEBOOK_BYTES if is_notebook else MAX_CODE_BYTES
    try:
        if not path.is_file():
            raise UserError(tr("There is no file {name}. Choose the Python file with your cell.", name=path))
        with path.open("rb") as file:
            data = file.read(most + 1)
    except OSError as error:
        raise UserError(
            tr("{name} cannot be read: {cause}. Choose another file.", name=path.name, cause=error.strerror)
        ) from error
    if b"\0" in data:
        raise UserError(tr("{name} is not text that Python reads. Save it as UTF-8.", name=path.name))
    _check_size(path, len(data), most)
    if not is_notebook:
        return LearnerSource(path, (Piece(_decoded(data)),))
    return LearnerSource(path, _notebook_cells(path, data))


def _check_size(path: Path, size: int, most: int) -> None:
    if size > most:
        text = tr("{name} is over {size} MB. Choose the Python file with your cell.")
        raise UserError(text.format(name=path.name, size=most // 2**20))


def _decoded(data: bytes) -> str:
    try:
        return decode_source(data)
    except (SyntaxError, UnicodeError):  # as a comment in Shift JIS is, which does the code no harm
        return re.sub(r"\r\n?", "\n", data.decode("utf-8-sig", "replace"))


def _notebook_cells(path: Path, data: bytes) -> tuple[Piece, ...]:
    try:
        # Python's own reader, because it takes the NaN that an output may hold.
        notebook = msgspec.convert(json.loads(data.decode("utf-8-sig")), _Notebook)
    except (msgspec.ValidationError, ValueError, RecursionError) as error:
        text = tr("{name} is not a notebook that can be read. Save it again from Jupyter.", name=path.name)
        raise UserError(text) from error
    code = {n: "".join(cell.source) for n, cell in enumerate(notebook.cells, 1) if cell.cell_type == "code"}
    _check_size(path, sum(map(len, code.values())), MAX_CODE_BYTES)
    pieces = []
    line = 1
    for number, text in code.items():
        text = text.encode("utf-8", "replace").decode()  # JSON can spell half a character
        text = textwrap.dedent(re.sub(r"\r\n?", "\n", text))
        magic = re.match(r"\s*%%(\w+)", text)
        if magic and magic[1] not in _PYTHON_MAGICS:
            continue
        if Piece(text).statements is None:
            text = _MAGIC.sub(r"\1pass", text)
        pieces.append(Piece(text, line, number))
        line += text.count("\n") + 2
    return tuple(pieces)
