import pytest

from eci_assets.example import CORPUS
from eci_assets.presets import PRESETS
from eci_assets.settings import departures, load_settings


@pytest.mark.parametrize("preset", PRESETS)
@pytest.mark.parametrize(
    "layer",
    [
        {},
        {"input": {"stories": "mine.csv"}},
        {"input": {"stories": "mine.csv", "corpus": CORPUS}},
        {"judge": {"provider": "local"}, "embedder": {"provider": "openai"}},
        {"retrieval": {"candidates": 100}, "hosted": {"temperature": None}},
    ],
)
def test_departures_give_the_same_settings_again(preset, layer):
    settings = load_settings({"preset": preset}, layer)
    assert load_settings(departures(settings)) == settings
