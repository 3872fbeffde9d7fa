"""How closely a replay agrees with what PyTorch computed."""

from dataclasses import dataclass

import numpy as np

from lstmgui.kinds.watched.corpus import recording_of
from lstmgui.kinds.watched.replay import our_weights, top_cells
from lstmgui.nn.functions import Array
from lstmgui.nn.network import Block, Ref
from lstmgui.stepping.trace import Trace

# Rounding stays far below these, and a wrong replay far above.
TOLERANCES = {"float32": 1e-3, "float64": 1e-9}


@dataclass(frozen=True)
class Match:
    name: str
    ours: Array
    theirs: Array

    @property
    def difference(self) -> float:
        """The largest difference, as a share of the tensor's largest number. NaN if either overflowed."""
        ours = self.ours.astype(np.float64)
        theirs = self.theirs.astype(np.float64)
        with np.errstate(invalid="ignore"):
            gap = np.abs(ours - theirs).max()
            largest = max(np.abs(ours).max(), np.abs(theirs).max())
            # Below this, numbers lose digits, and libraries differ in when they round them to 0.
            precision = np.finfo(self.theirs.dtype)
            return float(gap / max(largest, float(precision.tiny / precision.eps)))


def matches(trace: Trace) -> list[Match]:
    """Of the outputs and, after a backward pass, of the gradients of the inputs and the weights."""
    call = recording_of(trace.run).call
    found = [Match(name, ours, call.outputs[name]) for name, ours in _outputs(trace).items()]
    if not call.gradients:
        return found
    for name, ours in _input_gradients(trace).items():
        found.append(Match(f"grad.{name}", ours, call.gradients[name]))
    for name, theirs in our_weights(trace.run.settings, call.gradients, are_gradients=True).items():
        found.append(Match(f"grad.{name}", trace.gradients[name], theirs))
    return found


def largest_difference(trace: Trace) -> float:
    return float(np.max([match.difference for match in matches(trace)]))


def _outputs(trace: Trace) -> dict[str, Array]:
    network = trace.network
    hs = np.concatenate([trace.series(Ref(cell.name, "h")) for cell in top_cells(network)], axis=2)
    outputs = {"output": np.where(trace.batch["read"][:, :, None], hs, 0)}
    for z in trace.cell.states:
        outputs[f"{z}_n"] = np.stack([_at_end(trace, cell, z, last=True) for cell in network.cells])
    return outputs


def _input_gradients(trace: Trace) -> dict[str, Array]:
    network = trace.network
    lowest = [cell for cell in network.cells if network.layer_of(cell) == 0]
    gradients = {"input": np.sum([trace.series(Ref(cell.name, "dx")) for cell in lowest], axis=0)}
    for z in trace.cell.states:
        firsts = [_at_end(trace, cell, f"d{z}_prev", last=False) for cell in network.cells]
        gradients[f"{z}_0"] = np.stack(firsts)
    return gradients


def _at_end(trace: Trace, cell: Block, name: str, last: bool) -> Array:
    """(N,H) at the real timestep that the cell reads last in each row, or first."""
    on_the_right = last != cell.backwards
    steps = trace.network.phase_of[cell.name].last_steps(trace.batch) if on_the_right else 0
    return trace.series(Ref(cell.name, name))[np.arange(trace.N), steps]
