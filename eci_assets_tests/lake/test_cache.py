import pytest

from eci_assets.lake.cache import Cache


def test_each_request_is_answered_once_for_each_model(tmp_path):
    asked = []

    def shout(requests):
        asked.append(requests)
        return [request.upper() for request in requests]

    assert Cache(tmp_path / "c").through_json("m", ["a", "b", "a"], shout) == ["A", "B", "A"]
    reopened = Cache(tmp_path / "c")
    assert reopened.through_json("m", ["b", "c"], shout) == ["B", "C"]
    reopened.through_json("other", ["b"], shout)
    assert asked == [["a", "b"], ["c"], ["b"]]
    assert reopened.usage == {"calls": 2, "cache_hits": 1}


def test_a_failure_is_not_stored(tmp_path):
    cache = Cache(tmp_path / "c")
    with pytest.raises(ZeroDivisionError):
        cache.through_json("m", [0], lambda requests: [1 / request for request in requests])
    assert cache.through_json("m", [0], lambda requests: ["mended"]) == ["mended"]
