"""The textbook layers that turn a whole sequence into one label: forward above backward."""

from dataclasses import replace

import numpy as np

from lstmgui.nn import layers
from lstmgui.nn.description import Layer, Procedure, Quantity, Values, describes


@describes(
    Quantity(
        "joined",
        "N 2H",
        title="Put both directions side by side",
        why="The first H numbers come from reading forwards, and the other H from reading backwards.",
    )
)
def join_directions(s: Values) -> None:
    s.joined = np.hstack((s.h_forward, s.h_reverse))


@describes(
    Quantity(
        "dh_forward",
        "N H",
        title="The forward cell's part of the gradient",
        why="Joining only put numbers side by side, so going back cuts the gradient at the same place.",
    ),
    Quantity(
        "dh_reverse",
        "N H",
        title="The reverse cell's part of the gradient",
        why="The other columns belong to the cell that read backwards.",
    ),
)
def join_directions_backward(s: Values) -> None:
    s.dh_forward = s.djoined[:, : s.H]
    s.dh_reverse = s.djoined[:, s.H :]


@describes(
    Quantity(
        "pooled",
        "N H",
        title="Take the last state",
        why="The state that the cell has when it has read the whole row stands for all of it. "
        "Whatever the cell has forgotten by then cannot affect the label.",
    )
)
def take_last(s: Values) -> None:
    s.pooled = s.h_last


@describes(
    Quantity(
        "dh_last",
        "N H",
        title="Back to the last state",
        why="The whole gradient enters the cell at one timestep. "
        "It can reach the others only by going back through time.",
    )
)
def take_last_backward(s: Values) -> None:
    s.dh_last = s.dpooled


@describes(
    Quantity(
        "portion",
        "N T",
        title="Each timestep's portion",
        why="Every real timestep of a row counts alike, and the padding counts for nothing.",
    ),
    Quantity(
        "pooled",
        "N H",
        title="Mean over time",
        why="The mean of the states stands for the whole row, so the cell need not remember its start.",
    ),
)
def take_mean(s: Values) -> None:
    s.portion = s.read / s.read.sum(axis=1, keepdims=True)
    s.pooled = (s.portion[:, :, None] * s.hs).sum(axis=1)


@describes(
    Quantity(
        "dhs",
        "N T H",
        title="Back through the mean",
        why="Every real timestep gets an equal portion of the gradient at once, however far back it lies.",
    )
)
def take_mean_backward(s: Values) -> None:
    s.dhs = s.portion[:, :, None] * s.dpooled[:, None, :]


READ = Quantity(
    "read",
    "N T",
    title="Part of the example",
    why="1 for a real timestep, and 0 for the padding after a short example.",
)

BOTH_DIRECTIONS = Layer(
    name="directions",
    title="Both directions",
    forward=join_directions,
    backward=join_directions_backward,
    inputs={"h_forward": "dh_forward", "h_reverse": "dh_reverse"},
    outputs={"joined": "djoined"},
)
LAST = Layer(
    name="last",
    title="Last state",
    forward=take_last,
    backward=take_last_backward,
    inputs={"h_last": "dh_last"},
    outputs={"pooled": "dpooled"},
)
MEAN = Layer(
    name="mean",
    title="Mean over time",
    forward=take_mean,
    backward=take_mean_backward,
    inputs={"hs": "dhs"},
    outputs={"pooled": "dpooled"},
    data=(READ,),
)


def _reworded(procedure: Procedure, *quantities: Quantity) -> Procedure:
    """The same code, with other words for some of its lines."""
    new = {quantity.name: quantity for quantity in quantities}
    return replace(procedure, computes=tuple(new.get(old.name, old) for old in procedure.computes))


# The language model's output layer, with labels in place of tokens. Its block renames V to C.
LABEL_OUTPUT = replace(
    layers.SOFTMAX_OUTPUT,
    forward=_reworded(
        layers.predict,
        Quantity(
            "scores",
            "N V",
            title="Score every label",
            why="The affine layer turns the summary of the row into one score for each label.",
        ),
        Quantity(
            "loss",
            "N",
            title="The row's one loss",
            why="The surprise at the true label: 0 if the model was sure of it, "
            "large if it gave it little chance.",
        ),
    ),
    backward=_reworded(
        layers.predict_backward,
        Quantity(
            "dscores",
            "N V",
            title="Back through loss and softmax",
            why="Together the two have a simple gradient: the prediction minus the truth. "
            "It is negative for the true label, since a higher score there lowers the loss, "
            "and positive for every other.",
        ),
        Quantity(
            "dh_out",
            "N H",
            title="Gradient of the summary",
            why="How fast the loss rises as the summary of the row rises. "
            "Everything that the cells learn comes from this one gradient.",
        ),
    ),
    data=(
        Quantity("target", "N", title="True label", why="The id of each row's label: ts."),
        replace(layers.COUNTED, why="1 for every example."),
    ),
)
