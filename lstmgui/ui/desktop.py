"""Connecting to the desktop: its display and its input method."""

import os
import sys
from collections.abc import Callable, MutableMapping
from typing import NoReturn

from PySide6.QtCore import QtMsgType, qInstallMessageHandler
from PySide6.QtWidgets import QApplication

NoDisplay = Callable[[list[str]], NoReturn]  # is given what Qt said, and must end the process


def reach_fcitx(environment: MutableMapping[str, str]) -> None:
    """PySide6 comes with no plugin for fcitx, but fcitx 5 also answers as ibus does, on the session bus."""
    modules = environment.get("QT_IM_MODULES") or environment.get("QT_IM_MODULE")
    if modules is None and "WAYLAND_DISPLAY" not in environment:  # Wayland has a protocol of its own
        modules = environment.get("XMODIFIERS", "").removeprefix("@im=")
    if modules and "fcitx" in modules:
        names = ["ibus" if name.startswith("fcitx") else name for name in modules.split(";")]
        environment.update(QT_IM_MODULES=";".join(names), IBUS_USE_PORTAL="1")


def start_application(no_display: NoDisplay | None) -> QApplication:
    """Without a display Qt aborts the process, and only a message handler hears of it first."""
    said: list[str] = []

    def hear(kind: QtMsgType, context: object, text: str) -> None:
        if kind == QtMsgType.QtFatalMsg and no_display:
            no_display(said)
        said.append(text)

    if sys.platform == "linux":
        reach_fcitx(os.environ)
    before = qInstallMessageHandler(hear)
    app = QApplication(sys.argv[:1])
    qInstallMessageHandler(before)
    for text in said:
        print(text, file=sys.stderr)
    return app
