"""A Cell that keeps the lines that it was made from."""

import ast
from collections.abc import Mapping
from dataclasses import dataclass

from lstmgui.equations.definition import Definition
from lstmgui.nn.cells import Cell


@dataclass(frozen=True, eq=False, kw_only=True)
class WrittenCell(Cell):
    definition: Definition
    forward_lines: Mapping[str, ast.expr]  # by the name that each computes
    backward_lines: Mapping[str, ast.expr]
    zero_gains: tuple[str, ...]
