import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from eci_assets.claims.corpora import cnc_spans
from eci_assets.claims.evaluate import score_extractor
from eci_assets.claims.extractor import Extractor, load_recipe
from eci_assets.claims.reading import sentence_probability, stated_claims
from eci_assets.claims.recipe import RECIPES
from eci_assets.claims.relation import overlap
from eci_assets.claims.settings import ClaimsSettings
from eci_assets.claims.windows import WINDOW_TOKENS, split_windows
from eci_assets.models.hardware import Hardware

SMALL = ClaimsSettings(adapter="small")


@pytest.fixture(scope="module")
def extractor():
    return Extractor.load(SMALL.adapter_file, Hardware())


def quotes(extractor, sentence):
    claims = stated_claims(extractor.read([sentence])[0], SMALL.threshold, SMALL.relation_threshold)
    return [[sentence[slice(*span)] for span in (r.cause, *r.signals, r.effect)] for r, _ in claims]


@pytest.mark.parametrize("name", RECIPES)
def test_each_shipped_adapter_is_small_and_made_by_its_recipe(name):
    adapter = ClaimsSettings(adapter=name).adapter_file
    assert adapter.stat().st_size < 15e6
    assert load_recipe(adapter).model_copy(update={"temperature": 1.0}) == RECIPES[name]


def test_finds_the_cause_on_either_side(extractor):
    assert quotes(extractor, "The plant's line stopped because a belt snapped.") == [
        ["a belt snapped", "because", "The plant's line stopped"]
    ]
    assert quotes(extractor, "A gas leak led to the evacuation of 1,200 people.") == [
        ["A gas leak", "led to", "the evacuation of 1,200 people"]
    ]
    assert quotes(extractor, "The office is on the third floor.") == []


def test_finds_several_relations_in_a_sentence(extractor):
    sentence = "Drivers went on strike to demand higher pay, causing long delays at the port."
    assert {"to", "causing"} <= {claim[1] for claim in quotes(extractor, sentence)}


def test_ordinary_and_pre_tokenized_text_read_alike(extractor):
    sentences = ["The city’s port (closed) lost “a lot”.", 'The city \'s port ( closed ) lost " a lot " .']
    ordinary, tokenized = split_windows(sentences, extractor.model.encoder.tokenizer)
    assert ordinary.token_ids == tokenized.token_ids


def test_a_relation_at_the_end_of_a_long_sentence_is_found(extractor):
    sentence = "the yard holds crates, drums and pallets, " * 40 + "and the crane fell because a cable snapped."
    assert [claim[:2] for claim in quotes(extractor, sentence)].count(["a cable snapped", "because"]) == 1


@given(
    st.lists(st.text(max_size=12) | st.sampled_from(["[SEP]", "\u200b", "語" * 300]), max_size=8), st.integers(1, 40)
)
def test_windows_hold_every_character_and_stay_short(extractor, pieces, repeats):
    sentence, tokenizer = " ".join(pieces * repeats), extractor.model.encoder.tokenizer
    windows = split_windows([sentence], tokenizer)
    covered = {at for window in windows for word in window.words for at in range(*word)}
    assert covered == {at for at, letter in enumerate(sentence) if not letter.isspace()}
    for window in windows:
        assert len(window.token_ids) <= WINDOW_TOKENS + 2
        assert window.token_ids.count(tokenizer.token_to_id("[SEP]")) == 1


@settings(max_examples=15)
@given(
    st.lists(
        st.lists(st.sampled_from(["ice", "so", "fell", ",", "é", "\n", "💥"]), max_size=6).map(" ".join), max_size=4
    )
)
def test_any_text_gives_well_formed_claims(extractor, sentences):
    for sentence, readings in zip(sentences, extractor.read(sentences), strict=True):
        assert 0 <= sentence_probability(readings) <= 1
        for relation, _ in stated_claims(readings, 0, 0):
            assert not overlap(relation.cause, relation.effect)
            assert all(0 <= a < b <= len(sentence) for a, b in (relation.cause, relation.effect, *relation.signals))


def test_the_small_adapter_keeps_its_quality_on_dev(extractor, shared_data):
    dev = cnc_spans(shared_data, "dev")[::2]
    scores = {s.measure: s.value for s in score_extractor(dev, extractor.read([e.text for e in dev]), SMALL)}
    assert scores["sentence MCC"] > 0.55
    assert scores["shared-task span F1"] > 0.6
    assert scores["exact span F1"] > 0.45
