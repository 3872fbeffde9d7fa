"""The textbook layers around the cell, one timestep at a time: forward above backward."""

from dataclasses import replace

from lstmgui.nn.description import Layer, Quantity, Values, describes
from lstmgui.nn.functions import cross_entropy, one_hot, softmax

W_EMBED = Quantity("W_embed", "V E", title="Embedding")
W_OUT = Quantity("W_out", "H V", title="Output weights")
B_OUT = Quantity("b_out", "V", title="Output bias")


@describes(
    Quantity(
        "x",
        "N E",
        title="Look the token up",
        why="The token's id picks one row of the embedding. Those E numbers are all the cell sees of it.",
    )
)
def embed(s: Values) -> None:
    s.x = s.W_embed[s.token]


@describes(
    Quantity(
        "dW_embed",
        "V E",
        title="This step's share of dW_embed",
        why="Only the rows that were looked up get a gradient. A token that appears in several rows "
        "of the batch collects the gradient of each.",
    )
)
def embed_backward(s: Values) -> None:
    s.dW_embed = one_hot(s.token, s.V).T @ s.dx


@describes(
    Quantity(
        "y",
        "N E",
        title="Drop some units",
        why="Chance sets some numbers to 0, so the next layer cannot lean on any one of them. "
        "The others are scaled up, which keeps the mean as it will be without dropout.",
    )
)
def drop(s: Values) -> None:
    s.y = s.x * s.mask


@describes(
    Quantity(
        "dx",
        "N E",
        title="Back through dropout",
        why="A unit that was dropped had no effect on the loss, so it gets no gradient.",
    )
)
def drop_backward(s: Values) -> None:
    s.dx = s.dy * s.mask


@describes(
    Quantity(
        "scores",
        "N V",
        title="Score every token",
        why="The affine layer turns the hidden state into one score for each token that could come next.",
    ),
    Quantity(
        "p",
        "N V",
        title="Softmax",
        why="exp makes every score positive, and dividing by the total makes them add up to 1.",
    ),
    Quantity(
        "loss",
        "N",
        title="Loss at this step",
        why="The surprise at the token that really came next: 0 if the model was sure of it, "
        "large if it gave it little chance.",
    ),
)
def predict(s: Values) -> None:
    s.scores = s.h @ s.W_out + s.b_out
    s.p = softmax(s.scores)
    s.loss = cross_entropy(s.scores, s.target)


@describes(
    Quantity(
        "dloss",
        "N",
        title="The gradient starts here",
        why="The batch's loss is a mean, so each loss that counts has an equal say in it.",
    ),
    Quantity(
        "dscores",
        "N V",
        title="Back through loss and softmax",
        why="Together the two have a simple gradient: the prediction minus the truth. "
        "It is negative for the right token, since a higher score there lowers the loss, "
        "and positive for every other.",
    ),
    Quantity(
        "dh_out",
        "N H",
        title="Gradient from this output",
        why="How fast this step's loss rises as h rises. A gradient points to a higher loss, "
        "so h would have to move the other way to predict better.",
    ),
)
def predict_backward(s: Values) -> None:
    s.dloss = s.counted / s.count
    s.dscores = (s.p - one_hot(s.target, s.V)) * s.dloss[:, None]
    s.dh_out = s.dscores @ s.W_out.T


@describes(
    Quantity(
        "dW_out",
        "H V",
        title="This step's share of dW_out",
        why="What went into the affine layer times the gradient that came back, added over the rows.",
    ),
    Quantity(
        "db_out",
        "V",
        title="This step's share of db_out",
        why="The bias was added to every row, so its gradient is the sum over the rows.",
    ),
)
def predict_shares(s: Values) -> None:
    s.dW_out = s.h.T @ s.dscores
    s.db_out = s.dscores.sum(axis=0)


@describes(
    replace(
        predict.computes[0],
        why="The embedding serves again, transposed: a token scores high when h points the way of its row.",
    ),
    *predict.computes[1:],
)
def predict_tied(s: Values) -> None:
    s.scores = s.h @ s.W_embed.T + s.b_out
    s.p = softmax(s.scores)
    s.loss = cross_entropy(s.scores, s.target)


@describes(*predict_backward.computes)
def predict_tied_backward(s: Values) -> None:
    s.dloss = s.counted / s.count
    s.dscores = (s.p - one_hot(s.target, s.V)) * s.dloss[:, None]
    s.dh_out = s.dscores @ s.W_embed


@describes(
    Quantity(
        "dW_embed",
        "V E",
        title="The output's share of dW_embed",
        why="The embedding was used twice: to look the input up, and here to score every token. "
        "Its gradient is the sum of the shares of both uses.",
    ),
    predict_shares.computes[1],
)
def predict_tied_shares(s: Values) -> None:
    s.dW_embed = s.dscores.T @ s.h
    s.db_out = s.dscores.sum(axis=0)


MASK = Quantity(
    "mask",
    "N E",
    title="Dropout mask",
    why="0 with the chance p, and otherwise 1 / (1 − p). The seed and the iteration decide which.",
)
TOKEN = Quantity("token", "N", title="Input token", why="The id of the token that each row reads: xs[:, t].")
TARGET = Quantity("target", "N", title="Target token", why="The id of the token that comes next: ts[:, t].")
COUNTED = Quantity(
    "counted",
    "N",
    title="Counts towards the loss",
    why="1 for every token of a text. In a task, 1 for the answers alone.",
)

EMBEDDING = Layer(
    name="embedding",
    title="Embedding",
    forward=embed,
    shares=embed_backward,
    weights=(W_EMBED,),
    outputs={"x": "dx"},
    data=(TOKEN,),
)
SOFTMAX_OUTPUT = Layer(
    name="softmax",
    title="Softmax",
    forward=predict,
    backward=predict_backward,
    shares=predict_shares,
    weights=(W_OUT, B_OUT),
    inputs={"h": "dh_out"},
    data=(TARGET, COUNTED),
    prediction="scores",
    transient=("scores", "dscores"),
)
TIED_SOFTMAX_OUTPUT = replace(
    SOFTMAX_OUTPUT,
    forward=predict_tied,
    backward=predict_tied_backward,
    shares=predict_tied_shares,
    weights=(W_EMBED, B_OUT),
)
DROPOUT = Layer(
    name="dropout",
    title="Dropout",
    forward=drop,
    backward=drop_backward,
    inputs={"x": "dx"},
    outputs={"y": "dy"},
    data=(MASK,),
)


@describes(
    Quantity(
        "L",
        "",
        title="Loss of the batch",
        why="The mean of the losses of all rows and timesteps. This one number is what training lowers; "
        "for tokens, its exp is the perplexity.",
    )
)
def average(s: Values) -> None:
    s.L = s.losses.sum() / s.count


@describes(
    Quantity(
        "grad",
        "*",
        title="Add up over time",
        why="The same weight was used at every timestep, so its gradient is the sum of every step's share.",
    )
)
def add_share(s: Values) -> None:
    s.grad += s.share  # once for each timestep
