import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings
from threadpoolctl import threadpool_limits

from lstmgui import i18n
from lstmgui.equations.cells import CELLS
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
    config.addinivalue_line(
        "markers", "slow(unless={parameter: value}): left to --all, apart from any cases that `unless` picks"
    )


def is_everyday(test):
    slow = test.get_closest_marker("slow")
    if slow is None:
        return True
    if "unless" not in slow.kwargs:
        return False
    return all(test.callspec.params[name] == value for name, value in slow.kwargs["unless"].items())


def pytest_collection_modifyitems(config, items):
    asked_for_by_name = all("::" in argument for argument in config.args)
    if config.getoption("all") or asked_for_by_name:
        return
    config.hook.pytest_deselected(items=[test for test in items if not is_everyday(test)])
    items[:] = filter(is_everyday, items)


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
