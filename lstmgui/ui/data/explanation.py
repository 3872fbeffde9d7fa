"""The offset formula, with this batch's numbers in it."""

from lstmgui.i18n import tr
from lstmgui.ui.data.batch_view import BatchView
from lstmgui.ui.widgets import rich


def explain(view: BatchView) -> str:
    """Rich text."""
    settings, pairs = view.run.settings, f"{view.stream.pairs:,}"
    N, T = f"{rich.dimension('N')} = {settings.N}", f"{rich.dimension('T')} = {settings.T}"
    if settings.N == 1:
        sharing = tr("With {N}, one row reads all {pairs} inputs, {T} at a time.", N=N, T=T, pairs=pairs)
        start = f"{view.read:,}"
    else:
        stride = f"{view.offsets[1]:,}"
        if view.stream.period == 1:
            formula = f"⌊{pairs} / {settings.N}⌋ = {stride}"
            sharing = tr(
                "The {N} rows start {formula} tokens apart, and each reads {T} at a time.",
                N=N,
                T=T,
                formula=_unbroken(formula),
            )
        else:
            sharing = tr(
                "The {N} rows start {stride} tokens apart, each on a new line, and read {T} at a time.",
                N=N,
                T=T,
                stride=stride,
            )
        start = f"({view.row} × {stride} + {view.read:,})"
    window = tr(
        "After {read} tokens, row {n} is at position {formula}.",
        read=f"{view.read:,}",
        n=view.row,
        formula=_unbroken(f"{start} mod {pairs} = <b>{view.inputs[view.row, 0]:,}</b>"),
    )
    return f"{sharing} {window}"


def _unbroken(formula: str) -> str:
    return formula.replace(" ", "&nbsp;")
