"""A forecast's error, which never stands without its baselines'."""

from html import escape

from lstmgui.i18n import tr
from lstmgui.kinds.series.scores import Scores
from lstmgui.stepping.notation import amount
from lstmgui.training.run import Run
from lstmgui.ui.theme import colours
from lstmgui.ui.widgets import rich


def methods(run: Run, own_colour: str = "") -> dict[str, tuple[str, str]]:
    """The title and the colour of each way to forecast, by its name in `Scores` and `OneStep`."""
    theme = colours()
    return {
        "network": (tr(run.model.cell.title), own_colour or theme.backward),
        "last_value": (tr("last value"), theme.muted),
        "linear": (tr("linear model"), theme.good),
    }


def scored(scores: Scores, run: Run, own_colour: str = "") -> str:
    """Rich text."""
    verdict = escape(scores.verdict(tr(run.model.cell.title)))
    if not scores.rows:
        return verdict
    shown = methods(run, own_colour)
    if scores.period:
        shown["seasonal"] = (tr(scores.period.title), colours().muted)
    errors = (
        f"<nobr>{rich.unbroken(escape(title))}&nbsp;"
        f"<b>{rich.coloured(amount(getattr(scores, name)), colour)}</b></nobr>"
        for name, (title, colour) in shown.items()
    )
    if scores.beside_last_value:
        measure = tr("RMSE on {rows} held-out rows:", rows=f"{scores.rows:,}")
        ending = f"<b>{verdict}</b>"
    else:
        measure = tr("RMSE on a sample of {rows} held-out rows:", rows=f"{scores.rows:,}")
        ending = rich.coloured(
            tr("The verdict needs all of them, and comes after training."), colours().muted
        )
    return f"{rich.coloured(measure, colours().muted)}<br>{'&nbsp;&nbsp; '.join(errors)}<br>{ending}"
