"""The lines of resources/cells/book-gru.toml, with a name for each part that a learner may get wrong.

A known mistake replaces one named value. With small parts, two mistakes in one line can both be found.
"""

import ast
from collections.abc import Callable

from lstmgui.equations.cell_file import example
from lstmgui.equations.review import review
from lstmgui.nn.description import Values
from lstmgui.nn.expressions import compute

# As the lines spell them. A part may use the names of those above it.
PARTS = {
    "ax_z": "ax[:, :H]",
    "ax_r": "ax[:, H:2*H]",
    "ax_g": "ax[:, 2*H:]",
    "Wh_z": "Wh[:, :H]",
    "Wh_r": "Wh[:, H:2*H]",
    "Wh_g": "Wh[:, 2*H:]",
    "a_g": "ax_g + rh @ Wh_g",
    "da_blocks": "hstack((da_z, da_r, da_g))",
    "dWh_z": "h_prev.T @ da_z",
    "dWh_r": "h_prev.T @ da_r",
    "dWh_g": "rh.T @ da_g",
    "dWh_blocks": "hstack((dWh_z, dWh_r, dWh_g))",
    "dh_kept": "dh * (1 - z)",
    "dh_reset": "drh * r",
    "dh_gates": "da_r @ Wh_r.T + da_z @ Wh_z.T",
}


def _in_parts(text: str) -> Callable[[Values], None]:
    lines: dict[str, ast.expr] = {}
    for line in text.splitlines():
        name, expression = line.split(" = ")
        for part, spelling in PARTS.items():
            if spelling in expression:
                lines.setdefault(part, ast.parse(spelling, mode="eval").body)
                expression = expression.replace(spelling, part)
        lines[name] = ast.parse(expression, mode="eval").body

    def carry_out(s: Values) -> None:
        for name, line in lines.items():
            setattr(s, name, compute(line, s.__getitem__))

    return carry_out


_BOOK_GRU = example("book-gru")
forward = _in_parts(_BOOK_GRU.forward)
# The mistakes that all cells share know the joined gradient as da.
backward = _in_parts(review(_BOOK_GRU).true_text.replace("dax", "da"))
