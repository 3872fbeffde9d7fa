"""What the app remembers between launches."""

from pathlib import Path

from PySide6.QtCore import QSettings

from lstmgui.locations import user_folder

MOST_RECENT = 10


class Preferences:
    def __init__(self) -> None:
        self._store = QSettings(str(user_folder("preferences.ini")), QSettings.Format.IniFormat)

    def get(self, key: str, default: str = "") -> str:
        return str(self._store.value(key, default))

    def set(self, key: str, value: str) -> None:
        self._store.setValue(key, value)
        self._store.sync()

    def recent_files(self) -> list[Path]:
        """Newest first. Read afresh each time, since another window may have added to them."""
        self._store.sync()
        return [Path(name) for name in self.get("recent").split("\n") if name]

    def add_recent(self, path: Path) -> None:
        paths = dict.fromkeys([path.absolute(), *self.recent_files()])
        self.set("recent", "\n".join(map(str, list(paths)[:MOST_RECENT])))
