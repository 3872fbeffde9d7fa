import errno
import os
import random
import stat
import subprocess
import sys
import time
from pathlib import Path

import filelock
import pytest

from lstmgui.errors import UserError
from lstmgui.storage.atomic import check_writable, replacing, write_atomically
from lstmgui.storage.model_file import load_model, save_model
from tests.support import assert_same_run, text_run

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX modes, links, limits or fork")


@pytest.fixture
def old(tmp_path):
    (tmp_path / "file").write_bytes(b"old")
    return tmp_path / "file"


def assert_untouched(old):
    assert old.read_bytes() == b"old"
    assert list(old.parent.iterdir()) == [old]


@posix
def test_a_link_is_followed_and_the_mode_kept(old):
    old.chmod(0o640)
    link = old.with_name("link")
    link.symlink_to(old)
    write_atomically(link, b"new")
    assert link.is_symlink() and old.read_bytes() == b"new"
    assert stat.S_IMODE(old.stat().st_mode) == 0o640


def test_the_longest_name_can_be_saved(tmp_path):
    write_atomically(tmp_path / ("n" * 255), b"new")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"new"]


def test_a_save_in_progress_is_not_taken_for_a_leftover(old):
    with replacing(old) as file:
        file.write(b"slow")
        write_atomically(old.with_name("other"), b"quick")
    assert {path.name: path.read_bytes() for path in old.parent.iterdir()} == {
        "file": b"slow",
        "other": b"quick",
    }


def test_a_drive_without_locks_can_be_saved_to(old, monkeypatch):
    def refuse(lock, *_):
        Path(lock.lock_file).touch()
        raise OSError(errno.ENOLCK, os.strerror(errno.ENOLCK))

    monkeypatch.setattr(filelock.FileLock, "acquire", refuse)
    test_a_save_in_progress_is_not_taken_for_a_leftover(old)


def test_bad_targets_are_refused_early_and_late(old):
    old.chmod(0o444)
    causes = {old: "read-only", old.parent: "folder", old.parent / "absent" / "file": "no folder"}
    for path, cause in causes.items():
        with pytest.raises(UserError, match=cause):
            check_writable(path)
        with pytest.raises(UserError, match=cause):
            write_atomically(path, b"new")
    check_writable(old.with_name("fine"))
    assert_untouched(old)


@posix
def test_a_pipe_is_not_replaced(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(UserError, match="device"):
        write_atomically(tmp_path / "pipe", b"new")
    assert (tmp_path / "pipe").is_fifo()


@pytest.mark.parametrize(
    ("call", "number", "cause"),
    [
        ("open", errno.EROFS, "read-only"),
        ("open", errno.EACCES, "read-only"),
        ("fsync", errno.ENOSPC, "disk is full"),
        ("replace", errno.EIO, os.strerror(errno.EIO)),
    ],
)
def test_a_failure_leaves_the_old_file_and_no_litter(old, monkeypatch, call, number, cause):
    def fail(*_, **__):
        raise OSError(number, os.strerror(number))

    with monkeypatch.context() as patch, pytest.raises(UserError, match=cause):
        patch.setattr(os, call, fail)
        write_atomically(old, b"new")
    assert_untouched(old)


@posix
def test_a_disk_that_fills_half_way(old, pytestconfig):
    script = """import resource, sys
from lstmgui.storage.atomic import write_atomically
resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))
write_atomically(sys.argv[1], bytes(100_000))"""
    command = [sys.executable, "-B", "-c", script, old]
    child = subprocess.run(command, cwd=pytestconfig.rootpath, capture_output=True, text=True)
    assert "UserError: file was not saved: the disk is full" in child.stderr
    assert_untouched(old)


SAVERS = """
import os, signal, sys
from pathlib import Path
import filelock  # once, and not in every saver
from lstmgui.storage.model_file import save_model
from tests.support import text_run
runs = [text_run(iterations=count, H=64) for count in (1, 2)]
for _ in sys.stdin:
    if not (saver := os.fork()):
        while os.getppid() != 1:
            for run in runs:
                save_model(Path(sys.argv[1]), run, include_text=True)
    print(flush=True)
    sys.stdin.readline()
    os.kill(saver, signal.SIGKILL)
    os.waitpid(saver, 0)
    print(flush=True)
"""


@posix
def test_fifty_kills_in_the_middle_of_saves_lose_no_file(tmp_path, pytestconfig):
    path, chance = tmp_path / "model.lstm", random.Random(0)
    runs = {count: text_run(iterations=count, H=64) for count in (1, 2)}
    save_model(path, runs[1], include_text=True)
    command, pipe = [sys.executable, "-c", SAVERS, path], subprocess.PIPE
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    with subprocess.Popen(
        command, 0, stdin=pipe, stdout=pipe, cwd=pytestconfig.rootpath, env=environment
    ) as parent:

        def start_or_kill_saver():
            parent.stdin.write(b"\n")
            assert parent.stdout.readline()

        caught_writing = 0
        for _ in range(1000):
            before = set(tmp_path.glob("*.saving"))
            start_or_kill_saver()
            deadline = time.monotonic() + 10
            while set(tmp_path.glob("*.saving")) <= before and time.monotonic() < deadline:
                time.sleep(0.0005)
            time.sleep(chance.uniform(0, 0.002))
            start_or_kill_saver()
            loaded = load_model(path).run
            assert_same_run(loaded, runs[loaded.iteration])
            caught_writing += bool(set(tmp_path.glob("*.saving")) - before)
            if caught_writing == 50:
                break
    assert caught_writing == 50
    save_model(path, runs[1], include_text=True)
    assert list(tmp_path.iterdir()) == [path], "the next save clears what the killed ones left"
