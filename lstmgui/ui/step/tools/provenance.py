"""Where one element came from: its arithmetic, with every input a link."""

from html import escape

from lstmgui.i18n import tr
from lstmgui.nn.network import Ref
from lstmgui.stepping import notation
from lstmgui.stepping.arithmetic import Apply, Number, Sum, Term, explain, value_of
from lstmgui.stepping.program import Operation
from lstmgui.stepping.trace import Trace
from lstmgui.tokens.vocabulary import visible
from lstmgui.ui.state.stepper import Stepper
from lstmgui.ui.step.linked_text import LinkedText, paragraph, tinted_symbols
from lstmgui.ui.theme import colours, px
from lstmgui.ui.widgets import rich

TERMS = 8
TOKENS = ("token", "target")


def _leaves(term: Term) -> list[Number | Sum]:
    return [leaf for part in term.arguments for leaf in _leaves(part)] if isinstance(term, Apply) else [term]


class Provenance(LinkedText):
    def __init__(self, stepper: Stepper) -> None:
        super().__init__("step.inspector.arithmetic", tr("Where this number came from"), stepper, 12)

    def show_element(self, trace: Trace, ref: Ref) -> None:
        theme, quantity, term = colours(), trace.quantity(ref), explain(trace, ref)
        value, operation = value_of(trace, ref), trace.program.operation(ref)
        digits = 7 if trace.model.dtype.itemsize == 4 else 15
        head = f"<b>{notation.label(trace, ref)} = {notation.number(value, digits)}</b>"
        if ref.name in TOKENS and trace.tensor(ref).dtype.kind in "iu":
            names = trace.outcomes if ref.name == "target" else trace.vocabulary.tokens
            head += f" &nbsp;“{escape(visible(names[int(value)]))}”"
        parts = [paragraph(head, 14)]
        if operation and term:
            equation = notation.equation(trace, operation, ref.block, tinted_symbols(trace))
            stepper = self._stepper

            def go() -> None:
                stepper.pick(size="operation", weight=ref.block if ref.block in trace.weights else None)
                stepper.seek_to(ref)

            parts.append(f"<div>{equation} &nbsp; {self.link(tr('Step to it'), go, theme.forward)}</div>")
            parts += self._arithmetic(trace, term, self._tokens(trace, ref, operation))
        else:
            why = tr("set by the what-if") if operation else tr(quantity.why)
            parts.append(f"<p>{escape(tr(quantity.title))}: {rich.coloured(escape(why), theme.muted)}</p>")
            parts += self._arithmetic(trace, term, []) if term else []
        self.show_html(rich.legible("".join(parts), 12))

    def _tokens(self, trace: Trace, ref: Ref, operation: Operation) -> list[Number]:
        """The token that picked out the element, which the arithmetic itself does not mention."""
        names = [name for name in operation.reads if name in TOKENS and trace.outcomes]
        if not (ref.index and trace.dimensions(ref)[0] == "N"):
            return []
        refs = [Ref(ref.block, name, ref.t, ref.index[:1]) for name in names]
        return [Number(value_of(trace, each), each) for each in refs]

    def _arithmetic(self, trace: Trace, term: Term, also: list[Number]) -> list[str]:
        numbers = notation.Working(lambda value, ref, html: self.link_to(trace, ref, html), terms=TERMS)
        names = notation.Working(
            lambda value, ref, html: self.link_to(trace, ref, notation.label(trace, ref)) if ref else html,
            by_name=True,
        )
        leaves, muted = [*_leaves(term), *also], colours().muted
        # Each long sum stands as its total here, and is spelled out in a table below.
        outline = notation.Working(lambda value, ref, html: self.link_to(trace, ref, html), terms=0)
        parts = [] if isinstance(term, Number | Sum) else [f"<div>= {outline.write(term)}</div>"]
        inputs = {leaf.ref: leaf for leaf in leaves if isinstance(leaf, Number) and leaf.ref}
        rows = [
            (self.link_to(trace, ref, notation.label(trace, ref)), "", notation.number(value_of(trace, ref)))
            for ref in inputs
        ]
        for leaf in leaves:
            if isinstance(leaf, Sum):
                largest, others, rest = leaf.largest(TERMS)
                heading = tr("{count} terms, the largest first", count=f"{len(leaf.values):,}")
                rows.append((rich.coloured(heading, muted), "", f"<b>Σ = {notation.number(leaf.value)}</b>"))
                for part in largest:
                    working = "" if isinstance(part, Number) else numbers.write(part)
                    rows.append((names.write(part), working, notation.number(part.value)))
                if others:
                    rows.append(
                        (
                            rich.coloured(tr("{count} more", count=f"{others:,}"), muted),
                            "",
                            notation.number(rest),
                        )
                    )
        cells = "".join(f"<tr><td>{a}</td><td>{b}</td><td align=right>{c}</td></tr>" for a, b, c in rows)
        return [*parts, f"<table width=100% cellspacing=0 style='margin-top: {px(4)}px'>{cells}</table>"]
