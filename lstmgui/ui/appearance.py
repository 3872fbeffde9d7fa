"""Theme, zoom, language and presentation mode, as chosen or as the system has them."""

from PySide6.QtCore import QLibraryInfo, QLocale, QObject, Qt, QTranslator, Signal
from PySide6.QtWidgets import QApplication, QWidget

from lstmgui import i18n
from lstmgui.ui import theme
from lstmgui.ui.state.preferences import Preferences

ZOOMS = (0.8, 0.9, 1.0, 1.1, 1.25, 1.4, 1.6, 1.8, 2.0, 2.5, 3.0)
SMALLEST_STAGE = (1050, 590)  # the room that the workspaces need, before zoom, with nothing beside them


class Appearance(QObject):
    changed = Signal()

    def __init__(self, window: QWidget, preferences: Preferences, language: str | None) -> None:
        super().__init__(window)
        self._window = window
        self._preferences = preferences
        self._qt_strings = QTranslator(self)
        wanted = (language, preferences.get("language"), *(tag[:2] for tag in QLocale.system().uiLanguages()))
        self.language = next((code for code in wanted if code in i18n.LANGUAGES), "en")
        self.theme = preferences.get("theme", "system")
        self.zoom = next((zoom for zoom in ZOOMS if str(zoom) == preferences.get("zoom")), 1.0)
        self.presenting = False
        self._zoom_before = self.zoom
        QApplication.styleHints().colorSchemeChanged.connect(self.apply)
        self.apply()

    def apply(self) -> None:
        app = QApplication.instance()
        assert isinstance(app, QApplication)
        dark = app.styleHints().colorScheme() == Qt.ColorScheme.Dark
        colours = theme.THEMES.get(self.theme, theme.DARK if dark else theme.LIGHT)
        theme.apply(app, colours, self.zoom, self.presenting)
        i18n.set_language(self.language)
        app.removeTranslator(self._qt_strings)
        folder = QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)
        if self.language != "en" and self._qt_strings.load(f"qtbase_{self.language}", folder):
            app.installTranslator(self._qt_strings)
        self.changed.emit()

    def set_language(self, code: str) -> None:
        self.language = code
        self._preferences.set("language", code)
        self.apply()

    def set_theme(self, name: str) -> None:
        self.theme = name
        self._preferences.set("theme", name)
        self.apply()

    def change_zoom(self, direction: int) -> None:
        """One size up (1) or down (−1), or back to normal (0)."""
        beyond = [zoom for zoom in ZOOMS if (zoom - self.zoom) * direction > 0] or [self.zoom]
        if direction > 0:
            self.zoom = beyond[0]
        elif direction < 0:
            self.zoom = beyond[-1]
        else:
            self.zoom = 1.0
        if not self.presenting:
            self._preferences.set("zoom", str(self.zoom))
        self.apply()

    def present(self, presenting: bool) -> None:
        if presenting == self.presenting:
            return
        self.presenting = presenting
        if presenting:
            screen = self._window.screen().size()
            self._zoom_before = self.zoom
            self.zoom = max(1.0, min(screen.width() / SMALLEST_STAGE[0], screen.height() / SMALLEST_STAGE[1]))
        else:
            self.zoom = self._zoom_before
        self._window.setWindowState(self._window.windowState() ^ Qt.WindowState.WindowFullScreen)
        self.apply()
