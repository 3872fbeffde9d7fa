import os
import shutil
import subprocess

import pytest


@pytest.mark.skipif(not shutil.which("bash"), reason="the script needs bash")
def test_an_unfit_python_is_refused_before_any_package_is_installed(pytestconfig, tmp_path):
    for name, body in {
        "python3": "exit 1",
        "dpkg-query": "",
        "sudo": "echo asked",
        "apt-get": "echo asked",
    }.items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{body}\n")
        (tmp_path / name).chmod(0o755)
    environment = {"PATH": f"{tmp_path}{os.pathsep}{os.environ['PATH']}"}
    done = subprocess.run([pytestconfig.rootpath / "scripts" / "setup"], env=environment, capture_output=True)
    assert (done.returncode, done.stdout) == (1, b"") and b"needs Python 3.11" in done.stderr
