import openpyxl
import pytest

from eci_assets.claims import corpora
from eci_assets.claims.relation import Example, Relation, untag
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


TAGGED = "<ARG0>Rain</ARG0> wet <ARG1>the road</ARG1>."
CLEAN = f'text,label,document\n{TAGGED},1,a\n"Ann sang, and left.",0,b\n'


@pytest.mark.parametrize(
    "content",
    [
        f"text;label;document\r\n{TAGGED};1;a\r\nAnn sang, and left.;0;b\r\n",
        f"\ufeffLabels, batch 2\n\n{CLEAN}",
        CLEAN.replace("text,label,document", "Text, LABEL ,Document"),
        CLEAN.replace("\n", "\n\n,,\n"),
        CLEAN.replace(",1,", ",TRUE,").replace(",0,", ",No,"),
        CLEAN.replace(",1,", ",1.0,").replace(",0,", ",0.0,"),
        CLEAN.replace("ARG", "arg").replace(" ", "\xa0"),
    ],
)
def test_labels_as_people_save_them(tmp_path, content):
    (tmp_path / "labels.csv").write_bytes(content.encode())
    assert corpora.user_sentences(tmp_path / "labels.csv") == [
        Example("Rain wet the road.", True, (Relation((0, 4), (9, 17)),), "yours", "a"),
        Example("Ann sang, and left.", False, (), "yours", "b"),
    ]


def test_labels_in_a_workbook(tmp_path):
    workbook = openpyxl.Workbook()
    for row in (["Labels"], [], ["Text", "Label"], ["It broke because it froze.", True], ["It rained.", 0]):
        workbook.active.append(row)
    workbook.save(tmp_path / "labels.xlsx")
    assert [example.is_causal for example in corpora.user_sentences(tmp_path / "labels.xlsx")] == [True, False]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("labels.csv", b"text,label\nIt rained, and froze.,0", "line 2: it has 3 cells"),
        ("labels.csv", b"text,label\nIt rained.,0\nCaf\xe9 shut.,0", "line 3: it is not valid UTF-8"),
        ("labels.csv", b"text,label,Label\nIt rained.,0,1", "line 2: the columns 'label', 'Label' disagree"),
        ("labels.csv", b"", "no rows"),
        ("labels.xlsx", b"text,label", "cannot be read as XLSX"),
        ("labels.doc", b"text,label", r"Save it as \.csv"),
        ("labels.csv", None, "Check the path"),
    ],
)
def test_labels_that_cannot_be_read_say_why(tmp_path, name, content, message):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    with pytest.raises(EciError, match=message):
        corpora.user_sentences(tmp_path / name)
