"""Where to look when no known mistake gives a learner's numbers. Results go by the book's names."""

from collections.abc import Iterator, Mapping

import numpy as np

from lstmgui.cellcheck.comparison import agree, differing
from lstmgui.cellcheck.forms import Form
from lstmgui.i18n import tr
from lstmgui.nn.functions import Array

Results = Mapping[str, Array]


def wrong_gates(form: Form, theirs: Results, ours: Results) -> tuple[str, ...]:
    """Each gate has its own columns of a weight's gradient, which no other gate's slip can reach."""
    if not _shows_shares(form, theirs, ours):
        return ()
    name = _telling(form)
    shares = np.split(differing(theirs[name], ours[name]), len(form.blocks), axis=-1)
    return tuple(gate for gate, off in zip(form.blocks, shares, strict=True) if off.any())


def narrowed(
    form: Form, theirs: Results, ours: Results, own_forward: Mapping[str, bool] | None
) -> Iterator[str]:
    """`own_forward` says which gradients are those of their own forward pass."""
    if _shows_shares(form, theirs, ours):
        yield _about_shares(form, wrong_gates(form, theirs, ours))
    if not own_forward:
        return
    if _forward_is_right(form, theirs, ours):
        if not all(own_forward.values()):
            yield tr("Your forward pass is right, but your backward pass is not its gradient.")
    elif all(own_forward.values()):
        yield tr(
            "Your backward pass does match your own forward pass. It is the forward pass that differs from "
            "the textbook's."
        )
    else:
        yield tr(
            "Your backward pass does not match your own forward pass either. Mend the forward pass first."
        )


def _telling(form: Form) -> str:
    """db is the gates' gradients, merely added up. A cell without a bias has only dWx."""
    return "db" if "b" in form.weights else "dWx"


def _forward_is_right(form: Form, theirs: Results, ours: Results) -> bool:
    return all(name in theirs and agree(theirs[name], ours[name]) for name in form.names["forward"])


def _shows_shares(form: Form, theirs: Results, ours: Results) -> bool:
    name = _telling(form)
    is_comparable = name in theirs and theirs[name].shape == ours[name].shape
    has_gates = len(form.blocks) > 1 and not form.over_time
    return has_gates and is_comparable and _forward_is_right(form, theirs, ours)


def _about_shares(form: Form, gates: tuple[str, ...]) -> str:
    name = _telling(form)
    wrong = ", ".join(map(form.their_name, gates))
    right = ", ".join(form.their_name(gate) for gate in form.blocks if gate not in gates)
    if not wrong:
        return tr(
            "Every gate's share of {name} is right, so the slip comes after the gates' gradients.", name=name
        )
    if not right:
        return tr(
            "The share of {name} is wrong for every gate: {gates}. Look at what they have in common.",
            name=name,
            gates=wrong,
        )
    return tr(
        "The share of {name} is wrong for {wrong}, and right for {right}. Look at the way back to {wrong}.",
        name=name,
        wrong=wrong,
        right=right,
    )
