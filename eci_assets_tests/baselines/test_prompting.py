from types import SimpleNamespace

import pytest

from eci_assets.baselines.method import Calls, Pair, baseline
from eci_assets.baselines.prompting import context
from eci_assets.models.roles import Models
from eci_assets.settings import load_settings


def test_a_long_storys_prompt_keeps_what_is_near_the_pair():
    events = [str(index) for index in range(1000)]
    assert context(Pair(events, 500), 1) == ("499", "500", "501", "998", "999")
    assert context(Pair(events[:5], 0), 4) == tuple(events[:5])


def test_yes_to_the_counterfactual_means_no_cause_and_a_cached_call_keeps_its_time(tmp_path):
    models = Models(load_settings(), tmp_path / "cache.sqlite")
    models.judge = SimpleNamespace(agrees=lambda questions: [0.9] * len(questions))
    pairs = [Pair(("It {rained}.", "The road got wet."), 0)]
    cold, warm = Calls(models), Calls(models)
    assert baseline("counterfactual").score(Calls(models), pairs) == [[pytest.approx(0.1)]]
    assert baseline("direct").score(cold, pairs) == [[0.9]]
    models.judge = None
    assert baseline("direct").score(warm, pairs) == [[0.9]]
    assert warm.seconds == cold.seconds > 0
    models.close()
