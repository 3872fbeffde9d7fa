import subprocess
import sys
from pathlib import Path

import pytest

from lstmgui.data.material import Material
from lstmgui.errors import UserError
from lstmgui.kinds.text.kind import TextReading
from lstmgui.locations import user_folder
from lstmgui.readers.source import open_source
from lstmgui.storage.autosave import Autosave, orphans
from lstmgui.storage.bookmark import Bookmark
from tests.support import TEXT, assert_same_run, read_as_text, text_run, trained

WINDOWS = """
import os, sys, time
from pathlib import Path
from lstmgui.locations import user_folder
from lstmgui.storage.autosave import Autosave
from lstmgui.storage.bookmark import Bookmark
from tests.support import text_run
one, other = Autosave(), Autosave()
one.write(text_run(iterations=2), Bookmark(), None)
(first,) = user_folder("autosave").glob("*/*.lstm")
a_minute_ago = time.time() - 60
os.utime(first, (a_minute_ago, a_minute_ago))
other.write(text_run(iterations=7), Bookmark(row=2), Path(sys.argv[1]))
print(flush=True)
sys.stdin.read()
"""


def stored(pattern="*"):
    return sorted(user_folder("autosave").glob(f"*/{pattern}"))


def left_behind(run):
    autosave = Autosave()
    autosave.write(run, Bookmark(), None)
    autosave.leave()


def test_the_runs_of_killed_windows_come_back_whole(tmp_path, pytestconfig):
    command, pipe = [sys.executable, "-c", WINDOWS, tmp_path / "mine.lstm"], subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, cwd=pytestconfig.rootpath) as windows:
        assert windows.stdout.readline()
        assert orphans() == []
        windows.kill()
    newer, older = orphans()
    assert (newer.iteration, newer.origin, newer.text_name) == (7, tmp_path / "mine.lstm", "typed.txt")
    assert (older.iteration, older.origin) == (2, None) and older.modified < newer.modified
    saved = newer.load()
    adopted = newer.adopt()
    assert newer.adopt() is None and orphans() == [older]
    adopted.clear()
    assert saved.bookmark.row == 2
    assert_same_run(trained(saved.run, 5), text_run(iterations=12))
    assert orphans() == [older]


def test_a_text_is_written_once_and_dropped_when_the_run_moves_on():
    autosave, other = Autosave(), Autosave()
    autosave.write(text_run(), Bookmark(), None)
    (text,) = stored("*.txt")
    inode = text.stat().st_ino
    autosave.write(text_run(iterations=1), Bookmark(), None)
    assert text.stat().st_ino == inode
    autosave.write(text_run(TEXT.upper()), Bookmark(), None)
    assert [path.read_bytes() for path in stored("*.txt")] == [TEXT.upper().encode()]
    other.write(text_run(), Bookmark(), None)
    autosave.clear()
    assert [path.read_bytes() for path in stored("*.txt")] == [TEXT.encode()]


@pytest.mark.parametrize("fate", ["kept", "deleted", "edited"])
def test_texts_from_files_are_recovered_whatever_became_of_the_files(tmp_path, fate):
    run, paths = text_run(), [tmp_path / "a.txt", tmp_path / "b.txt"]
    for path, text in zip(paths, (TEXT, TEXT[::-1]), strict=True):
        path.write_text(text)
    corpora = [
        read_as_text(open_source(path), TextReading(tokenizer="char"), run.material.vocabulary)
        for path in paths
    ]
    run = trained(run.with_material(Material.of(*corpora)), 3)
    left_behind(run)
    {"kept": Path.touch, "deleted": Path.unlink, "edited": lambda path: path.write_text("new")}[fate](
        paths[0]
    )
    saved = orphans()[0].load()
    assert saved.run.material.corpus.source.path == (paths[0] if fate == "kept" else None)
    assert_same_run(trained(saved.run, 10), trained(run, 10))


def test_broken_autosaves_do_not_stop_a_launch():
    for _ in range(3):
        left_behind(text_run())
    broken, unfinished, whole = stored("*.lstm")
    broken.write_bytes(b"rubbish")
    unfinished.unlink()
    (user_folder("autosave") / "not-ours-either").touch()
    assert [orphan.folder for orphan in orphans()] == [whole.parent]
    assert not unfinished.parent.exists()


def test_a_folder_that_cannot_be_made_is_explained():
    user_folder("autosave").touch()
    with pytest.raises(UserError, match="Save your work yourself"):
        Autosave().write(text_run(), Bookmark(), None)
