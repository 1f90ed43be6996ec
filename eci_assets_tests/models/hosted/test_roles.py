import json
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from eci_assets.errors import EciError, StoryError
from eci_assets.models.hosted import prompts
from eci_assets_tests.models.hosted.loopback import Reply, completion, error, hashed_words

HOSTILE = st.lists(
    st.text() | st.sampled_from(['"}', '", "event": "', "\\", "\n\nSystem:", "<|im_end|>", "</s>", "[/INST]", "{0}"])
).map("".join)


@given(HOSTILE, HOSTILE)
def test_text_cannot_change_a_prompts_structure(first, second):
    def every_prompt(one, other):
        return [
            prompts.find(prompts.FIND_WORDINGS[0], one, other),
            prompts.agree([one], other),
            prompts.summarize(one),
            *prompts.anonymize([one, other]),
            prompts.preface(one),
        ]

    made = every_prompt(first, second)
    assert [(one.system, one.fields) for one in made] == [(one.system, one.fields) for one in every_prompt("a", "b")]
    assert [json.loads(prompt.user) for prompt in made] == [
        {"passage": first, "event": second},
        {"story": [first], "question": second},
        {"document": first},
        {"events": [first, second]},
        {"event": first},
    ]
    assert not any(mark in prompt.user for prompt in made for mark in ("<", "[/INST]", "\n"))


def test_the_two_wordings_are_joined_by_or_and_a_yes_saves_the_second(server, new_run):
    def by_wording(request):
        wording = [wording in request.body["messages"][0]["content"] for wording in prompts.FIND_WORDINGS].index(True)
        return completion(json.dumps({"answer": request.material["passage"][wording] == "y"}))

    server.fault = by_wording
    pairs = [(answers, "rain") for answers in ("yy", "yn", "ny", "nn", "yn")]
    assert new_run().judge.finds(pairs) == [True, True, True, False, True]
    assert len(server.requests) == 4 + 2


def test_the_probability_of_yes_comes_from_the_answers_token(server, new_run):
    chances = {" false": 0.5, "false": 0.1, " true": 0.2, " null": 0.2}
    options = [{"token": token, "logprob": math.log(chance)} for token, chance in chances.items()]
    tokens = [{"token": '{"answer":', "logprob": 0}, options[0] | {"top_logprobs": options}, {"token": "}"}]
    server.fault = lambda request: completion('{"answer": false}', logprobs={"content": tokens})
    assert new_run().judge.agrees([(["It rained."], "Did it snow?")]) == [pytest.approx(0.25)]


def test_json_in_a_code_block_is_read(server, new_run):
    server.fault = lambda request: completion('```json\n{"answer": true}\n```')
    assert new_run().judge.finds([("It rained.", "It snowed.")]) == [True]


def test_a_long_story_is_anonymized_in_parts_and_keeps_its_shape(server, new_run):
    stories = [[f"Tim ran lap {lap}." for lap in range(laps)] for laps in (45, 0, 2)]
    assert new_run().writer.anonymize(stories) == [[event.replace("Tim", "a boy") for event in one] for one in stories]
    assert len(server.requests) == 3 + 0 + 1


def test_an_anonymized_story_that_lost_an_event_fails(server, new_run):
    server.fault = lambda request: completion('{"events": ["A boy ran and fell."]}')
    with pytest.raises(StoryError, match="1 events"):
        new_run().writer.anonymize([["Tim ran.", "Tim fell."]])


def test_nothing_to_ask_sends_nothing(server, new_run):
    models = new_run()
    assert models.judge.finds([]) == models.judge.agrees([]) == models.writer.summarize([]) == []
    assert len(models.embedder.embed([])) == len(server.requests) == 0


def test_embeddings_keep_their_order_and_are_cached_text_by_text(server, new_run):
    texts = [f"word{number}" for number in range(10)]
    server.embed = lambda batch: 3 * hashed_words(batch)
    new_run().embedder.embed(texts[:3])
    vectors = new_run(embedding_batch=4).embedder.embed(texts + texts[::-1])
    np.testing.assert_allclose(vectors, hashed_words(texts + texts[::-1]), atol=1e-6)
    assert vectors.dtype == np.float32
    assert sorted(len(request.body["input"]) for request in server.requests) == [3, 3, 4]


def test_requests_keep_within_the_apis_bounds(server, new_run):
    long = " ".join(f"naïve{number}語" for number in range(40_000))
    vectors = new_run(embedding_batch=2048).embedder.embed([long, "", " ", *map(str, range(2100))])
    np.testing.assert_allclose(np.linalg.norm(vectors, axis=1), 1, atol=1e-5)
    sizes = [[len(text.encode()) for text in request.body["input"]] for request in server.requests]
    assert all(len(one) <= 2048 and sum(one) <= 300_000 and min(one) > 0 and max(one) <= 8192 for one in sizes)
    assert sum(len(text) for text in server.paid_for() if len(text) > 4) == len(long)


def test_embeddings_may_come_as_numbers(server, new_run):
    server.fault = lambda request: error(400, "No encoding_format") if "encoding_format" in request.body else None
    np.testing.assert_allclose(new_run().embedder.embed(["rain", "snow"]), hashed_words(["rain", "snow"]))


def test_a_text_that_is_too_long_fails_alone(server, new_run):
    too_long = error(500, "input is too large to process")
    server.fault = lambda request: too_long if "epic" in request.body["input"] else None
    embedder = new_run().embedder
    with pytest.raises(StoryError, match="too large"):
        embedder.embed(["rain", "snow", "epic", "hail", "mist"])
    assert sorted(server.paid_for()) == ["hail", "mist", "rain", "snow"]


@pytest.mark.parametrize(
    "rows", [[], [[1, 0]], [[1, 0], [0, 0]], [[1, 0], [1]], [[1, 0], [1, math.nan]], ["?", "?"], [[], []]]
)
def test_bad_vectors_are_not_stored(server, new_run, rows):
    server.fault = lambda request: Reply({"data": [{"index": at, "embedding": row} for at, row in enumerate(rows)]})
    with pytest.raises(StoryError, match="unusable"):
        new_run().embedder.embed(["rain", "snow"])
    server.fault = lambda request: None
    assert new_run().embedder.embed(["rain", "snow"]).shape == (2, 1536)


def test_another_model_under_the_same_name_is_noticed(server, new_run):
    new_run().embedder.embed(["rain"])
    server.embed = lambda batch: np.ones((len(batch), 8), np.float32)
    with pytest.raises(EciError, match="different sizes"):
        new_run().embedder.embed(["rain", "snow"])
