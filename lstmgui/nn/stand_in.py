"""A stand-in for the rest of a model that was built elsewhere: forward above backward.

All that is known of that rest is the gradient that it sent back. Each value times its gradient, added up,
has the same gradient as the real loss, so the usual backward pass can start from it.
"""

from lstmgui.nn.description import Layer, Quantity, Values, describes


@describes(
    Quantity(
        "loss",
        "N",
        title="Stand in for the rest of the model",
        why="The rest of your model is not replayed. The output times the gradient that came back to it "
        "stands in: it is not your loss, but it has the same gradient.",
    )
)
def stand_in(s: Values) -> None:
    s.loss = (s.h * s.arriving).sum(axis=1)


@describes(
    Quantity(
        "dh_out",
        "N H",
        title="Gradient from the rest of the model",
        why="This is what PyTorch sent back to this step's output. It is 0 where your loss did not use it.",
    )
)
def stand_in_backward(s: Values) -> None:
    s.dh_out = s.arriving


@describes(
    Quantity(
        "L",
        "",
        title="Stand-in for your loss",
        why="Its own size means nothing. For a small change of a weight, it changes as your loss would.",
    )
)
def total(s: Values) -> None:
    s.L = s.losses.sum() + s.ends


ENDS = Quantity(
    "ends",
    "",
    title="The last states' part",
    why="The other last states that your model used, such as c_n, each times its gradient.",
)
STAND_IN = Layer(
    name="stand-in",
    title="The rest of the model",
    forward=stand_in,
    backward=stand_in_backward,
    inputs={"h": "dh_out"},
    data=(
        Quantity(
            "arriving",
            "N H",
            title="Recorded gradient",
            why="What came back to the output in PyTorch, with what came back to the top layer's h_n.",
        ),
        Quantity("counted", "N", title="A gradient arrives", why="1 where your loss used this step."),
    ),
    prediction="loss",
)
