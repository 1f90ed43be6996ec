import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

from eci_assets.claims.classifiers.comparison import compare
from eci_assets.claims.label_scores import confusion, measures
from eci_assets.claims.relation import Example, tagged_example
from eci_assets.claims.span_scores import exact_pair_counts, exact_span_counts, pooled_f1, shared_task_counts

RIGHT = "<ARG0>a b</ARG0> <SIG0>c</SIG0> <ARG1>d e</ARG1> f"
SHORT_CAUSE = "a <ARG0>b</ARG0> <SIG0>c</SIG0> <ARG1>d e</ARG1> f"
REVERSED = "<ARG1>a b</ARG1> <SIG0>c</SIG0> <ARG0>d e</ARG0> f"
OTHER = "a b c <ARG0>d e</ARG0> <ARG1>f</ARG1>"
PLAIN = "a b c d e f"


def counts(count, gold, predicted):
    return count([tagged_example(gold, "", "")], [tagged_example(predicted, "", "").relations])[0].tolist()


@pytest.mark.parametrize(
    ("gold", "predicted", "shared_task", "exact_spans", "exact_pairs"),
    [
        ([RIGHT], [RIGHT], [3, 0], [2, 0], [1, 0]),
        ([RIGHT], [SHORT_CAUSE], [2, 1], [1, 2], [0, 2]),
        ([RIGHT], [REVERSED], [1, 2], [0, 4], [0, 2]),
        ([RIGHT], [PLAIN], [0, 3], [0, 2], [0, 1]),
        ([RIGHT], [OTHER, RIGHT], [3, 0], [2, 2], [1, 1]),
        ([RIGHT, OTHER], [OTHER, RIGHT], [5, 0], [4, 0], [2, 0]),
        ([RIGHT, OTHER], [OTHER], [2, 3], [2, 2], [1, 1]),
        ([PLAIN], [RIGHT], [0, 0], [0, 2], [0, 1]),
    ],
)
def test_hits_and_errors(gold, predicted, shared_task, exact_spans, exact_pairs):
    assert counts(shared_task_counts, gold, predicted) == shared_task
    assert counts(exact_span_counts, gold, predicted) == exact_spans
    assert counts(exact_pair_counts, gold, predicted) == exact_pairs


def test_counts_are_pooled_over_sentences():
    marked = tagged_example([RIGHT], "", "")
    assert pooled_f1(exact_span_counts([marked, Example(PLAIN, False)], [marked.relations] * 2)) == pytest.approx(2 / 3)


@pytest.mark.filterwarnings("ignore")
@given(st.lists(st.tuples(st.booleans(), st.booleans()), min_size=1, max_size=12))
def test_sentence_measures_agree_with_scikit_learn(pairs):
    labels, predicted = zip(*pairs, strict=True)
    precision, recall, f1, _ = metrics.precision_recall_fscore_support(labels, predicted, average="binary")
    expected = [
        recall,
        precision,
        f1,
        metrics.accuracy_score(labels, predicted),
        metrics.matthews_corrcoef(labels, predicted),
    ]
    assert list(measures(confusion(labels, predicted)).values()) == pytest.approx(expected)


def test_a_gain_is_paired_with_its_control():
    labels, poor = [True, False] * 50, [True, True, False, False] * 25
    rows = {
        r["system"]: r
        for r in compare(labels, {"roberta": poor, "roberta_cross": poor, "roberta_cross_augmented": labels})
    }
    assert rows["roberta_cross"]["f1_gain_low"] == rows["roberta_cross"]["f1_gain_high"] == 0
    assert 0 < rows["roberta_cross_augmented"]["f1_gain_low"] < 0.5 < rows["roberta_cross_augmented"]["f1_gain_high"]
    assert rows["always_yes"]["f1"] == pytest.approx(2 / 3)
