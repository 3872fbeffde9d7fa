from html import escape

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from lstmgui.i18n import tr
from lstmgui.ui.kind_views import views_for
from lstmgui.ui.state.context import Context
from lstmgui.ui.theme import colours, px
from lstmgui.ui.widgets import rich
from lstmgui.ui.widgets.controls import card, column, label, named, row
from lstmgui.ui.widgets.panel import Panel


class CorpusCard(Panel):
    def __init__(self, context: Context, chooser: QWidget) -> None:
        super().__init__(context.session.changed)
        self._session = context.session
        self._name = named(label(size=12), "corpus.name", tr("Corpus"))
        self._name.setMinimumWidth(1)
        self._facts = named(
            label(size=11, muted=True, wrap=True, rich=True), "corpus.facts", tr("How the text is read")
        )
        self._facts.setTextInteractionFlags(Qt.TextInteractionFlag.LinksAccessibleByMouse)
        self._facts.linkActivated.connect(context.requested)
        heading = row(label(tr("Corpus"), bold=True), None, chooser)
        self.setLayout(
            column(
                named(
                    card(column(heading, self._name, self._facts, spacing=2, margin=8)),
                    "corpus",
                    tr("Corpus"),
                )
            )
        )

    def refresh(self) -> None:
        material = self._session.run.material
        corpus = material.corpus
        name = material.text.name
        self._name.setText(self._name.fontMetrics().elidedText(name, Qt.TextElideMode.ElideMiddle, px(204)))
        self._name.setToolTip(rich.tooltip(name))
        letter, count = next(iter(material.codec.sizes.items()))
        size = f"<b>{rich.dimension(letter)}</b> = {count:,}"
        if corpus is None:
            lines = [size, _link("find-text", tr("Find the model's text…"))]
        else:
            facts = views_for(material.kind).corpus_facts(corpus)
            counts = " · ".join(part for part in (facts.count, size, facts.remark) if part)
            lines = [counts, _link("reading", facts.reading + "…")]
            if corpus.source.origin == "builtin" and name.startswith(("stories", "tales")):
                lines[1] += " · " + tr("model-written")
            if corpus.unknown_rate:
                lines.append(tr("{share} unknown", share=f"{corpus.unknown_rate:.2%}"))
        self._facts.setText("<br>".join(lines))


def _link(action: str, text: str) -> str:
    return f"<a href='{action}' style='color: {colours().forward}; text-decoration: none'>{escape(text)}</a>"
