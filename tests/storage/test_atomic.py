import errno
import os
import signal
import stat
import subprocess
import sys
from itertools import count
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


# Each line of input asks for one save. What is on the disk changes only in a call to the system,
# so a save's moments are the ends of those calls, from the one that makes its temporary file.
SAVERS = """
import io, os, signal, sys
from pathlib import Path
import filelock  # once, and not in every saver
from lstmgui.storage.model_file import save_model
from tests.support import text_run

path = Path(sys.argv[1])
runs = {iterations: text_run(iterations=iterations, H=64) for iterations in (1, 2)}

def calls_the_system(function):
    if isinstance(function.__self__, io.IOBase):
        return True
    return function.__module__ in ("posix", "fcntl", "io", "_io") and function is not os.fspath

def die_at(last_moment):
    before = set(os.listdir(path.parent))
    moments = 0

    def watch(frame, event, argument):
        nonlocal moments
        if event != "c_return" or not calls_the_system(argument):
            return
        if moments or any(name.endswith(".saving") for name in set(os.listdir(path.parent)) - before):
            moments += 1
        if moments == last_moment:
            os.kill(os.getpid(), signal.SIGKILL)

    sys.setprofile(watch)

for line in sys.stdin:
    iterations, moment = map(int, line.split())
    saver = os.fork()
    if saver == 0:
        die_at(moment)
        save_model(path, runs[iterations], include_text=True)
        os._exit(0)
    _, status = os.waitpid(saver, 0)
    print(os.waitstatus_to_exitcode(status), flush=True)
"""


@posix
def test_a_kill_at_any_moment_of_a_save_loses_no_file(tmp_path, pytestconfig):
    path = tmp_path / "model.lstm"
    runs = {iterations: text_run(iterations=iterations, H=64) for iterations in (1, 2)}
    save_model(path, runs[1], include_text=True)
    command, pipe = [sys.executable, "-c", SAVERS, path], subprocess.PIPE
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    with subprocess.Popen(
        command, stdin=pipe, stdout=pipe, text=True, cwd=pytestconfig.rootpath, env=environment
    ) as savers:

        def save_until(moment):
            """Saves whichever run is not in the file, and returns the saver's exit code."""
            other = 2 if loaded.iteration == 1 else 1
            print(other, moment, file=savers.stdin, flush=True)
            return int(savers.stdout.readline())

        loaded = runs[1]
        caught_writing = 0
        for moment in count(1):
            before = set(tmp_path.glob("*.saving"))
            exit_code = save_until(moment)
            loaded = load_model(path).run
            assert_same_run(loaded, runs[loaded.iteration])
            if exit_code == 0:
                break
            assert exit_code == -signal.SIGKILL
            caught_writing += bool(set(tmp_path.glob("*.saving")) - before)
        assert caught_writing >= 5, "at least after making, opening, writing, flushing and syncing it"
        save_until(1)
    assert list(tmp_path.glob("*.saving"))
    save_model(path, runs[1], include_text=True)
    assert list(tmp_path.iterdir()) == [path], "the next save clears what the killed ones left"
