"""The classic mistakes in a time layer's two loops, and in what it keeps between batches."""

from collections.abc import Iterator

from lstmgui.cellcheck.mistakes.mistake import ClassicMistake, variants
from lstmgui.i18n import mark


def in_loop(states: tuple[str, ...]) -> Iterator[ClassicMistake]:
    yield from _going_back()
    yield from _adding_up()
    yield from _keeping_cells()
    yield from _keeping_state()
    if "c" in states:
        yield from _with_c()


def _going_back() -> Iterator[ClassicMistake]:
    yield from variants(
        mark(
            "The dh that comes back from step t+1 is dropped, so nothing travels through time along h. "
            "h was used twice, so two gradients add: pass dhs[:, t] + dh to the cell."
        ),
        "dh-dropped",
        {"dh_step": lambda s: s.dhs[:, s.t]},
        in_loop="dh",
    )
    yield from variants(
        mark("Every step's h was an output, so every step adds its own dhs[:, t] to the carried dh."),
        "dhs-dropped",
        {"dh_step": lambda s: s.back[0] if s.shares else s.dhs[:, -1]},
        {"dh_step": lambda s: s.back[0] + s.dhs[:, -1]},
        {"dh_step": lambda s: s.back[0] + s.dhs[:, -1 - s.t]},
        {"dh_step": lambda s: s.back[0]},
        in_loop="dh",
    )
    yield from variants(
        mark("The backward loop runs from the first step to the last. Go back: for t in reversed(range(T))."),
        "wrong-direction",
        {"times": lambda s: range(s.T)},
        in_loop="dh",
    )
    yield from variants(
        mark("The backward loop misses a step at one end. It must visit every t, from T − 1 down to 0."),
        "step-missed",
        {"times": lambda s: s.times[:-1]},
        {"times": lambda s: s.times[1:]},
        in_loop="dh",
    )
    yield from variants(
        mark("dxs is in reverse order: the loop finds the last step's dx first. Store each at dxs[:, t]."),
        "dxs-reversed",
        {"dxs": lambda s: s.dxs[:, ::-1]},
        in_loop="dx",
    )
    yield from variants(
        mark(
            "The last batch's dh is carried into this one. The state goes on between batches, "
            "but the gradient stops there: start each backward from dh = 0."
        ),
        "dh-not-cleared",
        {"from_future": lambda s: [s.zero + s.old_dh, *s.from_future[1:]]},
        in_loop="dh",
    )


def _adding_up() -> Iterator[ClassicMistake]:
    yield from variants(
        mark(
            "grads holds one step's share alone, as when = stands for +=. "
            "Every step used the same weights, so all their shares add."
        ),
        "grads-overwritten",
        {"totals": lambda s: s.shares[-1]},
        {"totals": lambda s: s.shares[0]},
        in_loop="dWx",
    )
    yield from variants(
        mark("The weight gradients are divided by T. The loss has already taken that mean; here steps add."),
        "divided-by-T",
        {"totals": lambda s: [total / s.T for total in s.totals]},
        in_loop="dWx",
    )
    yield from variants(
        mark("grads still holds the last batch's gradients. Start each backward's sums from zero."),
        "grads-not-cleared",
        {"totals": lambda s: [new + old for new, old in zip(s.totals, s.old_grads, strict=True)]},
        in_loop="dWx",
    )


def _keeping_cells() -> Iterator[ClassicMistake]:
    yield from variants(
        mark(
            "One cell serves every step, so backward finds only the last step's cache. "
            "Make a new cell for each t, and keep them all."
        ),
        "one-cell",
        {"cells": lambda s: s.made[-1:] * len(s.made)},
        in_loop="dh",
    )
    yield from variants(
        mark("backward uses the cells of an earlier batch. Empty their list at the start of forward."),
        "old-cells",
        {"cells": lambda s: s.old_cells + s.made},
        in_loop="dh",
    )
    yield from variants(
        mark("It goes on with a copy of the old weights. An optimiser changes self.params in place."),
        "old-weights",
        {"weights": lambda s: s.first_weights},
        in_loop="h",
    )


def _keeping_state() -> Iterator[ClassicMistake]:
    yield from variants(
        mark("The state is not handed from step to step. Give each cell what the one before it returned."),
        "state-not-passed",
        {"carried": lambda s: s.start},
        {"carried": lambda s: [s.start[0], *s.state[1:]]},
        in_loop="h",
    )
    yield from variants(
        mark("The state is not kept. With stateful=True a batch starts from where the last one ended."),
        "state-not-kept",
        {"start": lambda s: [s.zero] * len(s.start)},
        {"start": lambda s: [s.zero, *s.start[1:]]},
        in_loop="h",
    )
    yield from variants(
        mark("The state is not reset. With stateful=False, the default, every batch starts from zeros."),
        "state-not-reset",
        {"start": lambda s: [s.zero if kept is None else kept for kept in s.kept]},
        {"start": lambda s: [s.zero if s.kept[0] is None else s.kept[0], *s.start[1:]]},
        in_loop="h",
    )
    yield from variants(
        mark("reset_state leaves some of the state. After it, the next batch starts from zeros."),
        "reset_state",
        {"state_reset": lambda s: s.kept},
        {"state_reset": lambda s: [None, *s.kept[1:]]},
        {"state_reset": lambda s: [s.kept[0], *s.state_reset[1:]]},
        in_loop="h",
    )
    yield from variants(
        mark("After set_state, the next batch starts from what it was given, and from zeros for the rest."),
        "set_state",
        {"state_set": lambda s: s.kept},
        {"state_set": lambda s: [s.state_set[0], *s.kept[1:]]},
        {"state_set": lambda s: [s.state_set[0], *s.kept[1:]] if s.state_set[-1] is None else s.state_set},
        {"state_set": lambda s: [s.state_set[0], None][: len(s.kept)]},
        in_loop="h",
    )


def _with_c() -> Iterator[ClassicMistake]:
    yield from variants(
        mark(
            "The dc that comes back from step t+1 is dropped, which cuts the LSTM's long way through time. "
            "Give each cell the dc that the later one returned."
        ),
        "dc-dropped",
        {"dc_step": lambda s: [s.zero]},
        in_loop="dc",
    )
    yield from variants(
        mark(
            "c is not handed on. Like h, it goes from step to step, and with stateful=True between batches."
        ),
        "c-not-kept",
        {"carried": lambda s: [s.state[0], s.start[1]]},
        {"carried": lambda s: [s.state[0], s.zero]},
        {"start": lambda s: [s.start[0], s.zero]},
        in_loop="c",
    )
    yield from variants(
        mark(
            "c is not reset. With stateful=False, the default, it starts every batch from zeros, as h does."
        ),
        "state-not-reset",
        {"start": lambda s: [s.start[0], s.zero if s.kept[1] is None else s.kept[1]]},
        in_loop="c",
    )
