import pytest

from program import HARBOUR, TANK, riada


@pytest.fixture(autouse=True)
def _in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def tank_run(tmp_path_factory):
    """The output folder of one run of the tank, for tests that only read."""
    folder = tmp_path_factory.mktemp("tank")
    riada("run", TANK, "-o", folder)
    return folder


@pytest.fixture(scope="session")
def harbour_run(tmp_path_factory):
    """Likewise."""
    folder = tmp_path_factory.mktemp("harbour")
    riada("run", HARBOUR, "-o", folder)
    return folder
