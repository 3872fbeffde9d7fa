from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu, QPushButton, QWidget

from lstmgui.i18n import tr
from lstmgui.training.presets import PRESETS
from lstmgui.ui.actions import CORPUS_MENU, Entry, family
from lstmgui.ui.menus import Menus
from lstmgui.ui.sidebar.corpus_card import CorpusCard
from lstmgui.ui.sidebar.settings_form import SettingsForm
from lstmgui.ui.state.context import Context
from lstmgui.ui.theme import font, px
from lstmgui.ui.widgets.controls import button, column, holding, named, scrolling


class Sidebar(QWidget):
    def __init__(self, context: Context, menus: Menus) -> None:
        super().__init__()
        named(self, "sidebar", tr("Settings")).setFixedWidth(px(226))
        for key, preset in PRESETS.items():
            menus.actions[f"preset.{key}"].setToolTip(tr(preset.description))
        corpora = _menu_button("corpus.choose", tr("Choose"), menus, CORPUS_MENU)
        presets = _menu_button("setting.presets", tr("Presets"), menus, [*family("preset")])
        presets.menu().setToolTipsVisible(True)
        self.form = SettingsForm(context, presets)
        self.area = scrolling(holding(column(CorpusCard(context, corpora), self.form, None)))
        self.area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setLayout(column(self.area))
        self._session = context.session
        self._session.replaced.connect(self._offer_settings)
        self._offer_settings()

    def _offer_settings(self) -> None:
        self.form.setVisible(self._session.run.material.kind.learns)


def _menu_button(name: str, text: str, menus: Menus, entries: list[Entry]) -> QPushButton:
    made = button(name, text, None)
    made.setFont(font(12))
    made.setStyleSheet("QPushButton { padding: 2px 18px 2px 8px }")
    menu = QMenu(made)
    menus.fill(menu, entries)
    made.setMenu(menu)
    return made
