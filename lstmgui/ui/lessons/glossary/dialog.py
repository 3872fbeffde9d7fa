from html import escape

from PySide6.QtWidgets import QDialog, QLineEdit, QTextEdit

from lstmgui.i18n import language, tr
from lstmgui.lessons.glossary import Term, search
from lstmgui.ui.lessons.markup import formula
from lstmgui.ui.state.context import Context
from lstmgui.ui.theme import colours, px
from lstmgui.ui.widgets import dialogs, rich
from lstmgui.ui.widgets.controls import button, column, named, row, set_placeholder


class Glossary(QDialog):
    def __init__(self, context: Context) -> None:
        super().__init__(context.window)
        named(self, "glossary", tr("Glossary")).setWindowTitle(tr("Glossary"))
        wanted = named(QLineEdit(), "glossary.search", tr("Search"))
        set_placeholder(wanted, tr("Search by any name: Wh, weight_hh, 忘却ゲート…"))
        wanted.textChanged.connect(self._show)
        self._terms = named(QTextEdit(readOnly=True, tabChangesFocus=True), "glossary.terms", tr("Glossary"))
        close = button("glossary.close", tr("Close"), self.accept)
        close.setAutoDefault(False)
        self.setLayout(column(wanted, (self._terms, 1), row(None, close), margin=10))
        self.resize(min(px(900), context.window.width()), min(px(600), context.window.height()))
        self._show("")

    def _show(self, wanted: str) -> None:
        columns = ((tr("Symbol"), 11), (tr("Shape"), 10), (tr("Meaning"), 45), (tr("Other names"), 34))
        heading = "".join(f"<th align=left width={width}%>{title}</th>" for title, width in columns)
        rows = "".join(_row(term, shaded=k % 2 == 0) for k, term in enumerate(search(wanted)))
        table = f"<table width=100% cellspacing=0 cellpadding={px(5)}><tr>{heading}</tr>{rows}</table>"
        self._terms.setHtml(table if rows else tr("Nothing has that name. Try a shorter word."))


def _row(term: Term, shaded: bool) -> str:
    own, other = (term.ja, term.en) if language() == "ja" else (term.en, term.ja)
    names = ((tr("The book's code"), term.book), ("PyTorch", term.pytorch), (tr("Elsewhere"), term.elsewhere))
    lines = [f"{rich.coloured(where + ':', colours().muted)} {escape(name)}" for where, name in names if name]
    cells = (
        f"<b>{formula(escape(term.symbol))}</b>",
        rich.shape(term.shape.split()) if term.shape else "",
        f"<b>{escape(own[0])}</b><br>{escape(own[1])}",
        "<br>".join([escape(other[0]), *lines]),
    )
    ground = colours().sunken if shaded else colours().card
    return f"<tr bgcolor='{ground}'>{''.join(f'<td>{cell}</td>' for cell in cells)}</tr>"


def open_dialog(context: Context) -> None:
    dialogs.present(Glossary(context))
