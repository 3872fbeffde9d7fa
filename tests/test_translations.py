import runpy
from pathlib import Path

from lstmgui import i18n

STRINGS = runpy.run_path(str(Path(__file__).parents[1] / "scripts" / "strings.py"))


def test_every_string_has_one_sound_japanese_translation():
    assert STRINGS["problems"]("ja") == []


def test_the_books_terms_are_used():
    i18n.set_language("ja")
    assert [i18n.tr(text) for text in ("Forward", "Backward", "Hidden state", "Forget gate")] == [
        "順伝播",
        "逆伝播",
        "隠れ状態",
        "忘却ゲート",
    ]
