"""Autosave on a network drive that has no file locks."""

import errno
import platform
import subprocess
import sys

import filelock
import pytest

from lstmgui.locations import user_folder
from lstmgui.storage.autosave import Autosave, orphans
from lstmgui.storage.bookmark import Bookmark
from tests.support import assert_same_run, text_run

A_WINDOW = """
import errno, sys, filelock
from lstmgui.storage.autosave import Autosave
from lstmgui.storage.bookmark import Bookmark
from tests.support import text_run
def refuse(*arguments):
    raise OSError(errno.ENOLCK, "No locks available")
filelock.FileLock.acquire = refuse
autosave = Autosave()
autosave.write(text_run(iterations=3), Bookmark(), None)
print(flush=True)
sys.stdin.read()
"""


def refuse_locks(monkeypatch, number=errno.ENOLCK):
    def refuse(*arguments):
        raise OSError(number, "No locks")

    monkeypatch.setattr(filelock.FileLock, "acquire", refuse)


def autosaved(iterations):
    autosave = Autosave()
    autosave.write(text_run(iterations=iterations), Bookmark(), None)
    return autosave


@pytest.mark.parametrize("number", [errno.ENOLCK, errno.EOPNOTSUPP])
def test_a_run_is_kept_and_offered_to_one_window_at_a_time(monkeypatch, number):
    refuse_locks(monkeypatch, number)
    autosave = autosaved(2)
    assert orphans() == []
    autosave.leave()
    (orphan,) = orphans()
    assert_same_run(orphan.load().run, text_run(iterations=2))
    adopted = orphan.adopt()
    assert orphan.adopt() is None
    adopted.clear()
    assert list(user_folder("autosave").iterdir()) == []


@pytest.mark.slow
def test_the_run_of_a_killed_window_comes_back(monkeypatch, pytestconfig):
    refuse_locks(monkeypatch)
    command = [sys.executable, "-c", A_WINDOW]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, cwd=pytestconfig.rootpath) as window:
        assert window.stdout.readline()
        assert orphans() == []
        window.kill()
    (orphan,) = orphans()
    assert_same_run(orphan.load().run, text_run(iterations=3))


@pytest.mark.parametrize("writes_again", [False, True])
def test_a_run_can_be_recovered_at_another_computer_and_neither_window_harms_the_other(
    monkeypatch, writes_again
):
    refuse_locks(monkeypatch)
    first = autosaved(2)
    monkeypatch.setattr(platform, "node", lambda: "the next desk")
    (orphan,) = orphans()
    second = orphan.adopt()
    second.write(text_run(iterations=5), Bookmark(), None)
    if writes_again:
        first.write(text_run(iterations=3), Bookmark(), None)
        first.leave()
    else:
        first.clear()
    second.leave()
    assert sorted(each.iteration for each in orphans()) == ([3, 5] if writes_again else [5])
