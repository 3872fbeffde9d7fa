import os

from lstmgui.storage.stamp import changed_since, stamp_of


def test_only_other_bytes_count_as_a_change(tmp_path):
    path = tmp_path / "file"
    assert stamp_of(path) is None
    path.write_bytes(b"one")
    assert changed_since(path, None)
    stamp = stamp_of(path)
    os.utime(path, (0, 0))
    assert not changed_since(path, stamp)
    path.write_bytes(b"two")
    os.utime(path, (0, 0))
    assert changed_since(path, stamp)
    path.unlink()
    assert not changed_since(path, stamp)
