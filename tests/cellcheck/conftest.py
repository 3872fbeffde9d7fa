import pytest

from tests.cellcheck.cells import check_here


@pytest.fixture
def check(tmp_path):
    return lambda text, name="私の cell.py": check_here(tmp_path / name, text)
