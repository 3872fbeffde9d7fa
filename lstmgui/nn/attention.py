"""The textbook layers through which a decoder sees its question, one timestep at a time."""

import numpy as np

from lstmgui.nn.description import Layer, Quantity, Values, describes
from lstmgui.nn.functions import softmax


@describes(
    Quantity(
        "score",
        "N S",
        title="Score each token of the question",
        why="The dot product is large where the encoder's state points the way of the decoder's h. "
        "Padding scores −∞, so it gets no attention.",
    ),
    Quantity(
        "attention",
        "N S",
        title="Softmax over the question",
        why="The scores become weights that add up to 1. Unlike picking the best token, this has a gradient.",
    ),
    Quantity(
        "context",
        "N H",
        title="Weighted sum",
        why="A blend of the encoder's states, mostly those that got the attention. "
        "The decoder need not remember the question: it can look.",
    ),
)
def attend(s: Values) -> None:
    s.score = np.where(s.read, (s.hs * s.h[:, None, :]).sum(axis=2), -np.inf)
    s.attention = softmax(s.score)
    s.context = (s.attention[:, :, None] * s.hs).sum(axis=1)


@describes(
    Quantity(
        "dhs_sum",
        "N S H",
        title="Back through the weighted sum, to the states",
        why="Each of the encoder's states gets the context's gradient times its own attention. "
        "This takes one step, however far back the token is.",
    ),
    Quantity(
        "dattention",
        "N S",
        title="Back through the weighted sum, to the weights",
        why="More attention on a token would move the context towards its state. "
        "The dot product says what that would do to the loss.",
    ),
    Quantity(
        "dscore",
        "N S",
        title="Back through the softmax",
        why="The weights add up to 1, so one can rise only if others fall. "
        "What counts is how a token's gradient differs from their weighted mean.",
    ),
    Quantity(
        "dhs_score",
        "N S H",
        title="Back through the scores, to the states",
        why="A score is a dot product, so each side's gradient is the other side times dscore. "
        "This teaches the encoder to be found.",
    ),
    Quantity(
        "dh",
        "N H",
        title="Back through the scores, to the decoder",
        why="h was compared with every token of the question, so their gradients add. "
        "This teaches the decoder where to look.",
    ),
    Quantity(
        "dhs",
        "N S H",
        title="Gradient for the encoder: a sum",
        why="Each state was used twice, to be scored and to be blended, so the two gradients add.",
    ),
)
def attend_backward(s: Values) -> None:
    s.dhs_sum = s.attention[:, :, None] * s.dcontext[:, None, :]
    s.dattention = (s.hs * s.dcontext[:, None, :]).sum(axis=2)
    s.dscore = s.attention * (s.dattention - (s.attention * s.dattention).sum(axis=1, keepdims=True))
    s.dhs_score = s.dscore[:, :, None] * s.h[:, None, :]
    s.dh = (s.dscore[:, :, None] * s.hs).sum(axis=1)
    s.dhs = s.dhs_sum + s.dhs_score


@describes(
    Quantity(
        "joined",
        "N 2H",
        title="Put the context beside h",
        why="The affine layer reads both: what the decoder looked up, and what it has written so far.",
    )
)
def join(s: Values) -> None:
    s.joined = np.hstack((s.context, s.h))


@describes(
    Quantity(
        "dcontext",
        "N H",
        title="The context's part of the gradient",
        why="Joining only put numbers side by side, so going back cuts the gradient at the same place.",
    ),
    Quantity(
        "dh",
        "N H",
        title="The decoder's part of the gradient",
        why="The other columns belong to h. It gets more from the attention, which it steered.",
    ),
)
def join_backward(s: Values) -> None:
    s.dcontext = s.djoined[:, : s.H]
    s.dh = s.djoined[:, s.H :]


@describes(
    Quantity(
        "joined",
        "N H+E",
        title="Peek at the encoder's last h",
        why="The summary of the question goes beside this step's input, "
        "so the decoder need not carry it from step to step.",
    )
)
def peek(s: Values) -> None:
    s.joined = np.hstack((s.h_enc, s.x))


@describes(
    Quantity(
        "dh_enc",
        "N H",
        title="Straight back to the encoder",
        why="Every step of the decoder peeked, so each sends a gradient to the encoder's last h, "
        "without passing through the steps between.",
    ),
    Quantity(
        "dx",
        "N E",
        title="The input's part of the gradient",
        why="Joining only put numbers side by side, so going back cuts the gradient at the same place.",
    ),
)
def peek_backward(s: Values) -> None:
    s.dh_enc = s.djoined[:, : s.H]
    s.dx = s.djoined[:, s.H :]


READ = Quantity(
    "read",
    "N S",
    title="Part of the question",
    why="1 for a token of the question, and 0 for the padding after a short one.",
)

ATTENTION = Layer(
    name="attention",
    title="Attention",
    forward=attend,
    backward=attend_backward,
    inputs={"hs": "dhs", "h": "dh"},
    outputs={"context": "dcontext"},
    data=(READ,),
    transient=("dhs_sum", "dhs_score"),
)
JOIN = Layer(
    name="join",
    title="Join",
    forward=join,
    backward=join_backward,
    inputs={"context": "dcontext", "h": "dh"},
    outputs={"joined": "djoined"},
)
PEEK = Layer(
    name="peek",
    title="Peek",
    forward=peek,
    backward=peek_backward,
    inputs={"h_enc": "dh_enc", "x": "dx"},
    outputs={"joined": "djoined"},
)
