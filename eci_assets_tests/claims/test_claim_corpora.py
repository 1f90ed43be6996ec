import pytest

from eci_assets.claims import corpora
from eci_assets.claims.relation import untag
from eci_assets.errors import EciError


def test_tags_become_offsets_into_the_plain_text():
    text, relation = untag("<ARG1>They met</ARG1> <ARG0><SIG0>to</SIG0> sign</ARG0>.")
    assert text == "They met to sign."
    assert [text[slice(*span)] for span in (relation.cause, relation.effect, *relation.signals)] == [
        "to sign",
        "They met",
        "to",
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("sentence,label\nIt rained.,0", "no column text"),
        ("text,label\nIt rained.,0\nIt froze.,maybe", "line 3: the label must be 0 or 1"),
        ("text\nIt rained.", "label must be 0 or 1"),
        ("text,label\n ,1", "blank"),
        ("text\n<ARG0>Rain</ARG0> fell.", "<ARG1> and </ARG1>"),
        ("text\n</ARG0>Rain<ARG0> <ARG1>fell</ARG1>.", "out of place"),
        ("text\n<ARG0>Rain <ARG1>fell</ARG0> hard</ARG1>.", "overlap"),
        ("text\n<ARG0>a</ARG0> <ARG1>b</ARG1> ||| <ARG0>a</ARG0> <ARG1>c</ARG1>", "copies of the sentence differ"),
        ("text,label\n<ARG0>Rain</ARG0> <ARG1>fell</ARG1>.,0", "its label is 0"),
        ("text,label\nIt rained.,0", "two documents or more"),
    ],
)
def test_a_bad_labels_file_is_refused_with_the_cause(tmp_path, content, message):
    (tmp_path / "labels.csv").write_text(content)
    with pytest.raises(EciError, match=message):
        corpora.user_split(tmp_path / "labels.csv")


def test_rows_of_one_sentence_pool_their_relations(tmp_path):
    (tmp_path / "labels.csv").write_text("text\n<ARG0>a</ARG0> <ARG1>b</ARG1> c\na <ARG0>b</ARG0> <ARG1>c</ARG1>")
    (example,) = corpora.user_sentences(tmp_path / "labels.csv")
    assert example.is_causal and len(example.relations) == 2


def test_the_packaged_sentences_are_distinct_and_of_both_kinds():
    examples = corpora.incident_sentences()
    assert len({example.text for example in examples}) == len(examples)
    assert 0.3 < sum(example.is_causal for example in examples) / len(examples) < 0.7


def test_training_never_sees_a_scored_sentence_or_a_held_out_document(shared_data):
    split = corpora.public_split(shared_data)
    scored = {example.text for examples in corpora.scoring_sets(shared_data).values() for example in examples}
    assert not scored & {example.text for example in split.train}
    assert not {(e.source, e.document) for e in split.train} & {(e.source, e.document) for e in split.held_out}
    assert {example.source for example in split.train} == {"cnc", "because", "semeval2010t8", "incidents"}
