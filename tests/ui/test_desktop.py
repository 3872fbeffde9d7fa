"""What differs between desktops: input methods, the names of keys, and macOS's menus."""

import sys

import pytest
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu

from lstmgui.i18n import key_names, set_language, tr
from lstmgui.ui.desktop import reach_fcitx


@pytest.mark.parametrize(
    ("environment", "modules"),
    [
        ({"QT_IM_MODULE": "fcitx"}, "ibus"),
        ({"QT_IM_MODULES": "wayland;fcitx5", "WAYLAND_DISPLAY": "w"}, "wayland;ibus"),
        ({"XMODIFIERS": "@im=fcitx"}, "ibus"),
        ({"XMODIFIERS": "@im=fcitx", "WAYLAND_DISPLAY": "w"}, None),
        ({"QT_IM_MODULE": "ibus", "XMODIFIERS": "@im=fcitx"}, None),
        ({}, None),
    ],
)
def test_fcitx_is_reached_as_ibus(environment, modules):
    reach_fcitx(environment)
    assert environment.get("QT_IM_MODULES") == modules
    assert ("IBUS_USE_PORTAL" in environment) == bool(modules)


def test_macos_has_its_own_names_for_keys(monkeypatch):
    keys = "Ctrl+Shift+S, Alt+→, Ctrl++, Ctrl+Tabと Ctrl+Cで"
    assert key_names(keys) == keys or sys.platform == "darwin"
    set_language("ja")
    tr("Train")  # loads the catalogues while the platform is still the real one
    monkeypatch.setattr(sys, "platform", "darwin")
    assert key_names(keys) == "⇧⌘S, ⌥→, ⌘+, Ctrl+Tabと Ctrl+Cで"
    assert "⌘T" in tr("Train until you pause (Ctrl+T).")
    assert "Ctrl+T.txt" in tr("Opening {name}", name="Ctrl+T.txt")


def test_macos_is_not_left_to_guess_where_a_menu_item_goes(app):
    menus = [each.menu() for each in app.window.menuBar().actions()]
    items = [each for menu in menus for each in QMenu.actions(menu) if not each.isSeparator()]
    moved = [each.objectName() for each in items if each.menuRole() != QAction.MenuRole.NoRole]
    assert moved == ["action.quit", "action.about"]
