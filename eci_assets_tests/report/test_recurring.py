import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster.hierarchy import fcluster, linkage

from eci_assets.models.roles import Models
from eci_assets.models.vectors import unit
from eci_assets.report.clustering import clusters
from eci_assets.report.gist import gist, label
from eci_assets.report.recurring import Quote, recurring_causes
from eci_assets.settings import Settings


@pytest.mark.parametrize(
    ("quote", "expected"),
    [
        ("At about 9:15 a.m. on June 2, 2011, Employee #1 was oiling a 40 ton press.", "Oiling a 40 ton press"),
        ("On 3/4/2020, a worker, employed by a bakery, slipped on flour.", "Slipped on flour"),
        ("Employee #2, a welder, and a coworker were cutting a drum (Model X-9).", "Cutting a drum"),
        ("14:05 UTC - The disk of the\nregistry filled up.", "The disk of the registry filled up"),
        ("The hook struck Employee #3.", "The hook struck the employee"),
        ("THE BRAKES FAILED.", "The brakes failed"),
        ("The valve may leak.", "The valve may leak"),
    ],
)
def test_a_label_drops_when_and_who(quote, expected):
    assert label(quote) == expected


@pytest.mark.parametrize(
    "quote", ["his injuries", "On May 1, 2015, Employee #1 was working at a job site.", "An ambulance was called.", "…"]
)
def test_boilerplate_has_no_gist(quote):
    assert gist(quote) == ""


def test_the_gist_ignores_person_side_and_measure():
    assert gist("The employee's left foot slid 3 feet.") == gist("Her right foot slid about 12 inches.")


@given(st.text())
def test_any_text_has_a_gist_or_none(text):
    assert not gist(text) or label(text)


def test_causes_are_grouped_by_what_went_wrong_and_not_by_their_openings(tmp_path):
    first, second = "At 8:30 a.m. on March 14, 2016, Employee #1", "At 4:00 p.m. on July 9, 2012, a coworker"
    said = [
        ("a", "inferred", f"{first} slipped off a ladder."),
        ("b", "inferred", f"{first} touched a live power line."),
        ("c", "inferred", f"{second} fell from the ladder."),
        ("d", "inferred", f"{second} came into contact with an energized power line."),
        ("d", "stated", "contact with the power line"),
        ("e", "stated", "a fall from a ladder"),
        ("e", "stated", "his injuries"),
        ("f", "stated", "his injuries"),
        ("f", "inferred", "The soup boiled over."),
        ("f", "stated", "the soup boiled over"),
    ]
    quotes = [Quote(story_id, kind, index, 0, len(text), text) for index, (story_id, kind, text) in enumerate(said)]
    models = Models(Settings(), tmp_path / "answers.sqlite")
    ladders, lines = recurring_causes(quotes, models.sentence_embedder)
    models.close()
    assert (sorted(ladders["event_indices"]), sorted(lines["event_indices"])) == ([0, 2, 5], [1, 3, 4])
    counts = ("group_idx", "documents", "inferred_documents", "stated_documents")
    assert [[group[name] for name in counts] for group in (ladders, lines)] == [[0, 3, 2, 1], [1, 2, 2, 1]]
    assert ladders["quote"] == said[ladders["event_indices"][0]][2]


def as_sets(found):
    return {frozenset(members) for members in found}


@given(st.integers(0, 1000), st.integers(2, 60), st.floats(0.1, 0.9))
def test_within_a_block_it_is_scipys_average_linkage(seed, count, cosine):
    vectors = unit(np.random.default_rng(seed).standard_normal((count, 4), dtype=np.float32))
    labels = fcluster(linkage(vectors, "average", "cosine"), 1 - cosine, "distance")
    assert as_sets(clusters(vectors, cosine)) == as_sets(np.flatnonzero(labels == one) for one in set(labels))


def test_clusters_that_blocks_cut_apart_are_joined_again():
    random = np.random.default_rng(0)
    truth = random.integers(30, size=1500)
    vectors = unit((random.standard_normal((30, 64))[truth] + random.normal(0, 0.5, (1500, 64))).astype(np.float32))
    assert as_sets(clusters(vectors, 0.5, block=100)) == as_sets(np.flatnonzero(truth == one) for one in range(30))


def test_equal_vectors_are_one_cluster():
    assert as_sets(clusters(unit(np.ones((50, 3), np.float32)), 0.5, block=8)) == {frozenset(range(50))}
