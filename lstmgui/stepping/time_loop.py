"""The loop over time for any cell, as a time layer in the book's names, and the cursor's place in it.

The interpreter runs every layer at one timestep before the next, where the book runs one layer over all
timesteps before the next layer. The numbers are the same, and a test runs these lines to hold them to that.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from lstmgui.i18n import mark
from lstmgui.nn.cells import Cell
from lstmgui.nn.functions import Array
from lstmgui.nn.network import Ref
from lstmgui.progress import Report, unwatched
from lstmgui.stepping.arithmetic import value_of
from lstmgui.stepping.cursor import Moment
from lstmgui.stepping.focus import focus
from lstmgui.stepping.program import Operation
from lstmgui.stepping.trace import Trace

_START = mark(
    "When stateful, a batch starts from the state that the last one ended in, and otherwise from 0."
)
_ONWARD = mark("Each timestep gets a layer of its own to remember its values. They all share the weights.")
_STEP = mark("One timestep of the cell. The state that comes out goes in again at the next.")
_COLLECT = mark("hs collects h at every timestep, for the layer above.")
_KEEP = mark("The state is kept for the next batch, though no gradient will come back from there.")
_CUT = mark("The gradient from beyond the batch starts at 0. The state was kept, but its gradient is cut.")
_BACK = mark("Backward, the timesteps come last to first. dhs holds what the layer above sent down to each.")
_STEP_BACK = mark("h went up and onward, so two gradients add: dhs[:, t] from above, dh from the step after.")
_DOWN = mark("dxs collects the gradient of each input, for the layer below.")
_ADD = mark("Every timestep used this weight, so each adds its share. With = only t=0 would count.")
_DONE = mark("The totals are the weights' gradients. The last dh is not sent on to the previous batch.")
_WITHOUT_STATE = {
    _KEEP: mark("The last state is stored. This layer is not stateful, so the next batch will not use it."),
    _CUT: mark("No step comes after the last, so the gradient from there starts at 0."),
}
_IN_A_DECODER = _WITHOUT_STATE | {
    _START: mark("A decoder's h is first set to the encoder's last h, as the book's set_state does."),
    _DONE: mark("The totals are the weights' gradients. The last dh goes back to the encoder."),
}
_RIGHT_TO_LEFT = _WITHOUT_STATE | {
    _START: mark(
        "This cell starts from 0 at a row's last real timestep. These lines are for a row with no padding."
    ),
    _CUT: mark("No step is read after t=0, so the gradient from there starts at 0."),
    _BACK: mark("This cell read from right to left, so its gradient goes from left to right."),
    _ADD: mark("Every timestep used this weight, so each adds its share."),
}
_IN_A_REPLAY = {
    _START: mark("The loop starts from the state that the module was given, or else from 0."),
    _KEEP: mark("The last state goes back to the rest of your model."),
    _CUT: mark("The gradient starts at 0, or at what came back to this last state, such as c_n."),
    _DONE: mark("The totals are the weights' gradients. The last dh is that of the first state."),
}


@dataclass(frozen=True)
class LoopLine:
    text: str
    role: str = ""  # by which the cursor finds it: "enter", "loop", "cell", "collect", "leave" or a gradient
    why: str = ""


def class_name(cell: Cell) -> str:
    """Of the layer for one timestep. That of the loop has Time before it."""
    return cell.title if cell.title.isidentifier() else cell.torch_module or "Cell"


def _loop(descending: bool) -> str:
    return "    for t in reversed(range(T)):" if descending else "    for t in range(T):"


@lru_cache(maxsize=16)
def forward_lines(cell: Cell, backwards: bool = False) -> tuple[LoopLine, ...]:
    states = ", ".join(cell.states)
    kept = [f"self.{z}" for z in cell.states]
    return (
        LoopLine("def forward(self, xs):"),
        LoopLine("    N, T, D = xs.shape"),
        LoopLine("    hs, self.layers = np.empty((N, T, self.H)), []"),
        LoopLine("    if not self.stateful or self.h is None:"),
        LoopLine(f"        {' = '.join(kept)} = np.zeros((N, self.H))"),
        LoopLine(f"    {states} = {', '.join(kept)}", "enter", _START),
        LoopLine(_loop(descending=backwards)),
        LoopLine(f"        layer = {class_name(cell)}(*self.params)", "loop", _ONWARD),
        LoopLine(f"        {states} = layer.forward(xs[:, t], {states})", "cell", _STEP),
        LoopLine("        hs[:, t] = h", "collect", _COLLECT),
        LoopLine(
            "        self.layers.insert(0, layer)" if backwards else "        self.layers.append(layer)"
        ),
        LoopLine(f"    {', '.join(kept)} = {states}", "leave", _KEEP),
        LoopLine("    return hs"),
    )


@lru_cache(maxsize=16)
def backward_lines(cell: Cell, backwards: bool = False) -> tuple[LoopLine, ...]:
    carried = [f"d{z}" for z in cell.states]
    totals = [f"d{W.name}" for W in cell.weights]
    given = ", ".join(["dhs[:, t] + dh", *carried[1:]])
    unpacked = ", ".join(totals)
    if len(totals) == 1:
        unpacked += ","
    return (
        LoopLine("def backward(self, dhs):"),
        LoopLine("    N, T, H = dhs.shape"),
        LoopLine("    dxs = np.empty((N, T, self.D))"),
        LoopLine(f"    {unpacked} = map(np.zeros_like, self.params)"),
        LoopLine(f"    {' = '.join(carried)} = np.zeros((N, H))", "enter", _CUT),
        LoopLine(_loop(descending=not backwards), "loop", _BACK),
        LoopLine("        layer = self.layers[t]"),
        LoopLine(f"        dx, {', '.join(carried)} = layer.backward({given})", "cell", _STEP_BACK),
        *(LoopLine(f"        {name} += layer.grads[{k}]", name, _ADD) for k, name in enumerate(totals)),
        LoopLine("        dxs[:, t] = dx", "collect", _DOWN),
        LoopLine(f"    self.grads, self.dh = [{', '.join(totals)}], dh", "leave", _DONE),
        LoopLine("    return dxs"),
    )


def reason_for(line: LoopLine, trace: Trace, block: str) -> str:
    if trace.network.blocks[block].ends and line.why in _IN_A_REPLAY:
        return _IN_A_REPLAY[line.why]
    if trace.network.blocks[block].backwards:
        return _RIGHT_TO_LEFT.get(line.why, line.why)
    if trace.network.blocks[block].starts:
        return _IN_A_DECODER.get(line.why, line.why)
    return line.why if trace.carries_state else _WITHOUT_STATE.get(line.why, line.why)


def is_forward(moment: Moment) -> bool:
    return moment.stage in ("batch", "forward", "loss")


def place(
    trace: Trace, block: str, moment: Moment, operation: Operation | None
) -> tuple[tuple[LoopLine, ...], int]:
    """The method that is running, and which of its lines `operation` belongs to."""
    forward = is_forward(moment)
    sweep = trace.network.sweep_of[block]
    lines_of = forward_lines if forward else backward_lines
    lines = lines_of(trace.cell, sweep.backwards)
    roles = [line.role for line in lines]
    order = list(trace.network.blocks)
    if operation is None:
        role = "enter"
    elif moment.t is None:
        role = "leave"
    elif operation.block not in (each.name for each in sweep.blocks):  # the pooling comes after this loop
        role = "leave" if forward else "enter"
    elif operation.block == block:
        if operation.name in roles:
            role = operation.name
        elif operation.name == "dx":
            role = "collect"
        else:
            role = "cell"
    elif (order.index(operation.block) > order.index(block)) == forward:
        role = "collect"
    else:
        role = "enter" if not forward and moment.t == sweep.times(trace.length(block))[-1] else "loop"
    return lines, roles.index(role)


@dataclass(frozen=True, eq=False)
class Variable:
    """One element of one of the loop's variables, as each timestep leaves it."""

    text: str
    values: Array  # (T,)
    known_with: Ref  # the tensor whose computing fills it in
    role: str  # of the line that it is about
    scale: str  # variables that share one are drawn alike


def variables(
    trace: Trace, block: str, forward: bool, row: int, unit: int, report: Report = unwatched
) -> list[Variable]:
    def element(name: str) -> Ref:
        return focus(trace, Ref(block, name), 0, "", row, unit)

    def over_time(name: str) -> Array:
        index = element(name).index
        T = trace.length(block)
        values = np.empty(T)
        for t in range(T):
            report(t / T)
            values[t] = value_of(trace, Ref(block, name, t, index))
        return values

    def plain(text: str, name: str, role: str, scale: str, known_with: str = "") -> Variable:
        return Variable(text, over_time(name), Ref(block, known_with or name), role, scale)

    others = trace.cell.states[1:]
    if forward:
        return [
            plain("xs[:, t]", "x", "cell", "x"),
            *(plain(z, z, "cell", z) for z in others),
            plain("hs[:, t]", "h", "collect", "h"),
        ]
    totals = []
    for name in (f"d{W.name}" for W in trace.cell.weights):
        text = f"{name}{list(element(name).index or ())}"
        shares = over_time(name)
        back = -trace.network.sweep_of[block].direction
        totals.append(Variable(text, np.cumsum(shares[::back])[::back], Ref(block, name), name, name))
    above = plain("dhs[:, t]", "dh_out", "loop", "dh")
    after = plain("dh", "dh_future", "enter", "dh", "dh_out")
    # Not the cell's own dh, which a written cell may get wrong.
    both = (above.values + after.values).astype(trace.model.dtype).astype(float)
    return [above, after, Variable("dhs[:, t] + dh", both, Ref(block, "dh"), "cell", "dh"), *totals]
