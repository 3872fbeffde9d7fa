"""Which earlier tokens a prediction depended on."""

from dataclasses import dataclass, replace

import numpy as np

from lstmgui.analysis.units import Activity
from lstmgui.equations.written_cell import WrittenCell
from lstmgui.errors import UserError
from lstmgui.i18n import tr
from lstmgui.nn.batch import Batch
from lstmgui.nn.description import Values
from lstmgui.nn.functions import Array
from lstmgui.nn.interpreter import backward, forward
from lstmgui.nn.model import Model
from lstmgui.nn.network import Block
from lstmgui.progress import Report, unwatched

REACH = 256  # tokens; farther than the longest recall task
NOTICEABLE = 0.05  # of the strongest


@dataclass(frozen=True, eq=False)
class Dependence:
    """About the likeliest token to come after the one at `place`."""

    place: int
    predicted: int
    probability: float
    gradients: Array  # (K,E) of log p by the embedded input, at the K tokens that end at `place`

    @property
    def sizes(self) -> Array:
        return np.linalg.norm(self.gradients, axis=1)

    def worth_showing(self, least: int) -> Array:
        """The sizes back to the earliest token that matters, but at least so many."""
        sizes = self.sizes
        earliest = int(np.argmax(sizes >= NOTICEABLE * sizes.max()))
        return sizes[max(0, min(earliest, len(sizes) - least)) :]


@np.errstate(all="ignore")
def dependence(activity: Activity, place: int, report: Report = unwatched) -> Dependence:
    model = _with_sound_cell(activity.model.copy("float64"))
    passage = activity.passage
    network = model.network
    output = model.network.output
    first = max(place + 1 - REACH, *(start for start in passage.starts if start <= place))
    state = model.zero_state(1)
    if first not in passage.starts:
        for block in network.cells:
            for z, name in block.carried.items():
                state[name][0] = activity.layers[block.name][z][first - 1]
    ids = passage.ids[None, first : place + 1]
    batch = Batch(ids, ids)
    K = ids.size
    steps = {}
    for block, t, s in forward(model, batch, state, predict=False):
        report(0)
        steps[block.name, t] = s
    last = _own_best_guess(model, steps[output.links["h"].source, K - 1].h)

    def values_at(block: Block, t: int) -> Values:
        if block is output:  # the loss is −log p
            return Values(dh_out=-last.dh_out if t == K - 1 else np.zeros_like(last.dh_out))
        return steps.pop((block.name, t))  # and with it this step's share of every weight's gradient

    gradients = np.empty((K, model.sizes["E"]))
    for block, t, s in backward(network, batch, values_at, from_losses=False):
        report(1 - t / K)
        if block is network.phases[0].blocks[0]:
            gradients[t] = s.dx[0]
    if not np.isfinite(np.linalg.norm(gradients)):
        raise UserError(tr("The model's weights are too large to give probabilities. Reset or rewind it."))
    return Dependence(place, int(last.target[0]), float(last.p.max()), gradients)


def _with_sound_cell(model: Model) -> Model:
    """A written backward pass may be wrong, and would then give a false answer."""
    if not isinstance(model.cell, WrittenCell):
        return model
    derived = replace(model.cell.definition, backward="")
    return replace(model, specification=replace(model.specification, cell=derived))


def _own_best_guess(model: Model, h: Array) -> Values:
    """The output layer forward and backward, with its likeliest token as the target."""
    output = model.network.output
    s = Values(h=h, target=np.zeros(1, int), counted=np.ones(1), count=1)
    output.layer.forward(s.with_constants(model.weights_of(output) | model.sizes))
    s.target = s.p.argmax(axis=1)
    output.layer.backward(s)
    return s
