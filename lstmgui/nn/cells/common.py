"""Descriptions that read the same in every cell."""

from lstmgui.nn.description import Quantity

DH = Quantity(
    "dh",
    "N H",
    title="Gradient of h: a sum",
    why="h was used twice: by the layer above, and by the next step. "
    "A change in h changes the loss through both, so the two gradients add.",
)
DX = Quantity(
    "dx",
    "N E",
    title="Gradient of the input",
    why="The transposed weights send each unit's gradient back to the input numbers that fed it.",
)
DH_PREV = Quantity(
    "dh_prev",
    "N H",
    title="Gradient for the previous h",
    why="This is the way back in time through h. Every step multiplies by the same Wh, "
    "so over many steps this gradient tends to shrink or to grow without limit.",
)


def weights(columns: str) -> tuple[Quantity, ...]:
    return (
        Quantity("Wx", f"E {columns}", title="Input weights"),
        Quantity("Wh", f"H {columns}", title="Recurrent weights"),
        Quantity("b", columns, title="Bias"),
    )


def pre_activation(columns: str) -> Quantity:
    return Quantity(
        "a",
        f"N {columns}",
        title="Mix input and memory",
        why="The input and the last hidden state each go through a matrix, and the results add. "
        "Every timestep uses these same weights.",
    )


def weight_gradients(columns: str) -> tuple[Quantity, ...]:
    return (
        Quantity(
            "dWx",
            f"E {columns}",
            title="This step's share of dWx",
            why="A weight's gradient is what went into it times the gradient that came back, added over "
            "the rows. Every step used Wx, so every step adds a share.",
        ),
        Quantity(
            "dWh",
            f"H {columns}",
            title="This step's share of dWh",
            why="Wh was fed the previous hidden state, so its gradient is that state times the gradient "
            "that came back. The shares of all steps are added later.",
        ),
        Quantity(
            "db",
            columns,
            title="This step's share of db",
            why="The bias was added to every row, so its gradient is the sum over the rows.",
        ),
    )
