"""The portable folder carries Qt's licence, or its build says how to add it."""

from importlib import metadata

import pytest

from scripts.portable import notices


@pytest.fixture
def common(tmp_path, monkeypatch):
    """The system's folder of licences, empty. PyInstaller is not installed here, so pytest stands for it."""
    folder = tmp_path / "common"
    folder.mkdir()
    monkeypatch.setattr(notices, "COMMON_LICENCES", folder)
    library = metadata.distribution("pytest")
    monkeypatch.setattr(notices.metadata, "distribution", lambda name: library)
    return folder


def test_both_texts_are_gathered(common, tmp_path):
    (common / "LGPL-3").write_text("lesser")
    (common / "GPL-3").write_text("general")
    notices.gather(tmp_path / "licences", [], [])
    gathered = {path.name: path.read_text() for path in (tmp_path / "licences" / "Qt").iterdir()}
    assert gathered == {"LGPL-3.txt": "lesser", "GPL-3.txt": "general"}
    assert notices.what_to_add(tmp_path / "licences") == ""


def test_a_missing_text_is_named_with_its_address_and_its_place(common, tmp_path):
    (common / "GPL-3").write_text("general")
    notices.gather(tmp_path / "licences", [], [])
    _, step = notices.what_to_add(tmp_path / "licences").splitlines()
    assert "https://www.gnu.org/licenses/lgpl-3.0.txt" in step
    assert step.endswith(str(tmp_path / "licences" / "Qt" / "LGPL-3.txt"))
