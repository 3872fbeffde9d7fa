"""Which earlier tokens a prediction depended on, and which tokens the embedding holds alike."""

from dataclasses import dataclass

import numpy as np

from lstmgui.analysis.units import Activity
from lstmgui.errors import UserError
from lstmgui.i18n import tr
from lstmgui.nn import unroll
from lstmgui.nn.cells import SOUND_CELLS
from lstmgui.nn.functions import Array, one_hot, softmax
from lstmgui.nn.model import Model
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
    model, passage = activity.model.copy("float64"), activity.passage
    # A cell with a planted fault in its backward pass would give a false answer.
    cell = next(sound for sound in SOUND_CELLS.values() if sound.forward is model.cell.forward)
    first = max(place + 1 - REACH, *(start for start in passage.starts if start <= place))
    state = model.zero_state(1)
    if first not in passage.starts:
        state = {name: activity.signals[name][None, first - 1].astype(np.float64) for name in state}
    steps = []
    for s in unroll.recur(model, passage.ids[None, first : place + 1], state):
        report(0)
        steps.append(s)
    last = steps[-1]
    p = softmax(last.h @ last.W_out + last.b_out)
    predicted = p.argmax(axis=1)
    dh_out = (one_hot(predicted, last.V) - p) @ last.W_out.T
    future, gradients = model.zero_state(1), np.empty((len(steps), model.sizes["E"]))
    for t in reversed(range(len(steps))):
        report(1 - t / len(gradients))
        s = steps.pop()  # and with it this step's share of every weight's gradient
        s.dh_out, dh_out = dh_out, np.zeros_like(dh_out)
        for name, gradient in future.items():
            setattr(s, f"d{name}_future", gradient)
        cell.backward(s)
        future, gradients[t] = {name: s[f"d{name}_prev"] for name in future}, s.dx[0]
    if not np.isfinite(np.linalg.norm(gradients)):
        raise UserError(tr("The model's weights are too large to give probabilities. Reset or rewind it."))
    return Dependence(place, int(predicted[0]), float(p.max()), gradients)


@np.errstate(all="ignore")
def neighbours(model: Model, token: int, count: int = 20) -> list[tuple[int, float]]:
    """(token, cosine similarity) of the other rows of the embedding, nearest first."""
    rows = model.weights["embedding.W"].astype(np.float64)
    lengths = np.linalg.norm(rows, axis=1)
    similarity = rows @ rows[token] / (lengths * lengths[token])
    similarity[token] = np.nan
    nearest = np.argsort(-similarity, kind="stable")[:count]
    return [(int(other), float(similarity[other])) for other in nearest if not np.isnan(similarity[other])]
