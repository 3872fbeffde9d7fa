import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings
from threadpoolctl import threadpool_limits

from lstmgui import i18n
from lstmgui.nn.cells import CELLS
from tests.nn.other_networks import LEAKY

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=40,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.load_profile("seeded")

SHARED_DATA = Path(__file__).resolve().parents[2] / "shared" / "data"


def pytest_addoption(parser):
    parser.addoption("--all", action="store_true", help="also run the tests that are marked slow")


def pytest_configure(config):
    config.addinivalue_line("markers", "slow: left out of the everyday tests, and run by --all")
    if not config.option.all and not config.option.markexpr:
        config.option.markexpr = "not slow"


@pytest.fixture(scope="session")
def data():
    """The folder of other people's files, which the project may read but not carry."""
    if not SHARED_DATA.is_dir():
        pytest.skip("../shared/data is absent")
    return SHARED_DATA


@pytest.fixture(scope="session", autouse=True)
def one_blas_thread():
    import numpy  # noqa: F401  (the limit reaches only libraries that are loaded)

    with threadpool_limits(1):
        yield


@pytest.fixture(autouse=True)
def private_home(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("LSTMGUI_HOME", str(tmp_path_factory.mktemp("home")))
    yield
    i18n.set_language("en")


@pytest.fixture
def other_networks(monkeypatch):
    monkeypatch.setitem(CELLS, "leaky", LEAKY)
