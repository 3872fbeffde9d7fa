"""A classifier's accuracy, which never stands without its baselines'."""

from html import escape

from lstmgui.i18n import tr
from lstmgui.kinds.labels.answers import Marking
from lstmgui.kinds.labels.verdict import verdict
from lstmgui.training.run import Run
from lstmgui.ui.theme import colours
from lstmgui.ui.widgets import rich


def accuracies(run: Run, marking: Marking) -> list[tuple[str, float]]:
    """Each method's name and accuracy: first the network's, and then the baselines'."""
    return [
        (tr(run.model.cell.title), marking.network.accuracy),
        (tr("linear model"), marking.linear.accuracy),
        (tr("commonest label"), marking.majority.accuracy),
    ]


def scores_title(marking: Marking) -> str:
    count = f"{len(marking.truths):,}"
    if marking.is_whole:
        return tr("Accuracy on {count} held-out examples", count=count)
    return tr("Accuracy on a sample of {count} held-out examples", count=count)


def verdict_text(run: Run, marking: Marking) -> str:
    """Rich text."""
    if marking.is_whole:
        return escape(verdict(marking, tr(run.model.cell.title)))
    return rich.coloured(tr("The verdict needs all of them, and comes after training."), colours().muted)


def scores_text(run: Run, marking: Marking) -> str:
    """Rich text."""
    scores = (
        f"<nobr>{rich.unbroken(escape(name))}&nbsp;<b>{accuracy:.1%}</b></nobr>"
        for name, accuracy in accuracies(run, marking)
    )
    return f"{'&nbsp;&nbsp; '.join(scores)}<br>{verdict_text(run, marking)}"
