import pytest

from eci_assets.models.roles import Models
from eci_assets.settings import load_settings
from eci_assets_tests.models.hosted.loopback import Loopback


@pytest.fixture(autouse=True)
def server(monkeypatch):
    """Every test here has a default address on loopback, and a key that is no one's."""
    with Loopback() as server:
        server.key = "sk-test-0123456789abcdefghijklmn"
        monkeypatch.setenv("OPENAI_BASE_URL", server.address)
        monkeypatch.setenv("OPENAI_API_KEY", server.key)
        yield server


@pytest.fixture
def new_run(tmp_path):
    """Makes the models of one run after another, which share a cache as the runs of one lake do."""
    made = []

    def make(settings=None, **hosted):
        layer = {"preset": "openai", "hosted": {"backoff_seconds": 0.001, **hosted}}
        made.append(Models(load_settings(layer, settings or {}), tmp_path / "answers.sqlite"))
        return made[-1]

    yield make
    for models in made:
        models.close()


@pytest.fixture(scope="session")
def checkpoints(tmp_path_factory):
    """The `inverter` settings that name a tiny Vec2Text model."""
    pytest.importorskip("vec2text", reason="the vec2text extra is not installed")
    from eci_assets_tests.models.hosted.tiny_corrector import train

    return train(tmp_path_factory.mktemp("vec2text"))
