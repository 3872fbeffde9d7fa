"""The offset formula, with this batch's numbers in it."""

from lstmgui.i18n import tr
from lstmgui.ui.data.batch_view import BatchView, LinesView, PairsView
from lstmgui.ui.widgets import rich


def explain(view: BatchView) -> str:
    """Rich text."""
    if isinstance(view, PairsView):
        return tr(
            "Each epoch shuffles the pairs and takes {N} at a time. Row {n} has pair {pair} of {count}.",
            N=f"{rich.dimension('N')} = {view.run.settings.N}",
            n=view.row,
            pair=f"<b>{view.chosen[view.row] + 1:,}</b>",
            count=f"{view.dataset.examples.count:,}",
        )
    if isinstance(view, LinesView):
        return tr(
            "Each epoch shuffles the lines and takes {N} at a time. Each starts from a zero state and a line "
            "end, and short ones are padded to {T}. Row {n} has line {line} of {count}.",
            N=f"{rich.dimension('N')} = {view.run.settings.N}",
            T=f"{rich.dimension('T')} = {view.inputs.shape[1]}",
            n=view.row,
            line=f"<b>{view.chosen[view.row] + 1:,}</b>",
            count=f"{view.dataset.examples.count:,}",
        )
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
