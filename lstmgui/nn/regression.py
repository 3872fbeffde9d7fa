"""The output layer for numbers: a linear forecast and its squared error, forward above backward."""

from dataclasses import replace

from lstmgui.nn.description import Layer, Quantity, Values, describes
from lstmgui.nn.layers import B_OUT, COUNTED, W_OUT, predict_backward, predict_shares


@describes(
    Quantity(
        "y",
        "N 1",
        title="Forecast",
        why="The affine layer turns the hidden state into one number: the next value, or its change, "
        "on the scale that the network works in. Nothing squashes it, so it can be any size.",
    ),
    Quantity(
        "error",
        "N 1",
        title="Error of the forecast",
        why="The forecast minus what really came next: positive if it was too high.",
    ),
    Quantity(
        "loss",
        "N",
        title="Loss at this step",
        why="The square makes too high and too low count alike, and one large error worse than several "
        "small ones.",
    ),
)
def forecast(s: Values) -> None:
    s.y = s.h @ s.W_out + s.b_out
    s.error = s.y - s.target
    s.loss = (s.error**2).sum(axis=1)


@describes(
    predict_backward.computes[0],
    Quantity(
        "dy",
        "N 1",
        title="Back through the square",
        why="The slope of a square is twice what was squared. As with softmax, the gradient is the "
        "prediction minus the truth.",
    ),
    predict_backward.computes[2],
)
def forecast_backward(s: Values) -> None:
    s.dloss = s.counted / s.count
    s.dy = 2 * s.error * s.dloss[:, None]
    s.dh_out = s.dy @ s.W_out.T


@describes(replace(predict_shares.computes[0], shape="H 1"), replace(predict_shares.computes[1], shape="1"))
def forecast_shares(s: Values) -> None:
    s.dW_out = s.h.T @ s.dy
    s.db_out = s.dy.sum(axis=0)


LINEAR_OUTPUT = Layer(
    name="linear",
    title="Linear output",
    forward=forecast,
    backward=forecast_backward,
    shares=forecast_shares,
    weights=(replace(W_OUT, shape="H 1"), replace(B_OUT, shape="1")),
    inputs={"h": "dh_out"},
    data=(
        Quantity("target", "N 1", title="Target value", why="What came next, on the network's scale."),
        replace(
            COUNTED, why="1 where the step is scored; 0 during the warm-up, or if its target is missing."
        ),
    ),
    prediction="y",
)
