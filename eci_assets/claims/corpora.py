"""Reads labelled sentences: the public corpora, the package's own, and a user's table."""

import ast
import csv
import random
import re
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple, TypeVar

from eci_assets.claims.relation import TAG, Example, tagged_example
from eci_assets.digest import digest
from eci_assets.errors import EciError, StoryError
from eci_assets.readers.tables import named_cells

INCIDENTS = Path(__file__).parent / "model_labelled_incidents.txt"
COPY_SEPARATOR = " ||| "
# As people type a label, and as spreadsheets and pandas save one.
LABEL_SPELLINGS = {
    **dict.fromkeys(("true", "yes", "1.0", "1,0", "1.00", "1,00"), "1"),
    **dict.fromkeys(("false", "no", "0.0", "0,0", "0.00", "0,00"), "0"),
}
HELD_OUT_SHARE = 0.1
# The corpus names no articles, but numbers an article's sentences in a row. A run of this many stands for one.
DOCUMENT_RUN = 20
# All 8,000 would drown the other sources.
SEMEVAL_SAMPLE = {True: 500, False: 1000}
HOW_TO_GET = {
    "cnc": "Run `eci fetch cnc`, or name the folder that holds cnc/ with --data.",
    "other_causal": "Copy it from data/splits/ of github.com/tanfiona/UniCausal.",
}

Row = dict[str, str]
Parsed = TypeVar("Parsed")


class Split(NamedTuple):
    train: list[Example]
    held_out: list[Example]


def read_rows(path: Path, columns: Sequence[str], parse: Callable[[Row], Parsed]) -> list[Parsed]:
    """For the public corpora, whose form is fixed and whose cells are taken exactly as they are."""
    try:
        with path.open(encoding="utf-8-sig", newline="") as file:
            rows = csv.DictReader(file, restval="")
            if missing := [name for name in columns if name not in (rows.fieldnames or ())]:
                raise EciError(f"{path} has no column {missing[0]}. It needs: {', '.join(columns)}.")
            return list(map(parse, rows))
    except (OSError, UnicodeError) as error:
        raise EciError(f"Could not read {path} ({error}). It must be a UTF-8 CSV file.") from error
    except (ValueError, SyntaxError, TypeError, csv.Error) as error:
        raise EciError(f"{path}, line {rows.line_num}: {error}. Correct or remove that row.") from error


def corpus_file(data: Path, name: str) -> Path:
    if not (data / name).is_file():
        raise EciError(f"{data / name} is missing. {HOW_TO_GET[Path(name).parts[0]]}")
    return data / name


def cnc_labels(data: Path, split: str) -> list[Example]:
    """The 2022 sentence labels."""
    path = corpus_file(data, f"cnc/V1/{split}_subtask1.csv")
    return read_rows(path, ("text", "label"), lambda row: Example(row["text"], _label(row["label"]), source="cnc"))


def cnc_test_sentences(data: Path) -> list[str]:
    """The 2023 test set, if it is there. Its labels are not public."""
    path = data / "cnc/V2/test_subtask1_text.csv"
    return read_rows(path, ("text",), lambda row: row["text"]) if path.is_file() else []


def cnc_spans(data: Path, split: str) -> list[Example]:
    """The 2023 relations. A sentence has some exactly if its sentence label is causal."""

    def parse(row: Row) -> Example:
        batch, number = row["doc_id"].rsplit("_", 1)
        copies = ast.literal_eval(row["causal_text_w_pairs"]) or [row["text"]]
        return tagged_example(copies, "cnc", f"{batch}/{int(number) // DOCUMENT_RUN}")

    path = corpus_file(data, f"cnc/V2/{split}_subtask2_grouped.csv")
    return read_rows(path, ("doc_id", "text", "causal_text_w_pairs"), parse)


def other_corpus(data: Path, name: str) -> list[Example]:
    """Sentence labels only: these corpora mark arguments by other rules."""

    def parse(row: Row) -> Example:
        document = f"{row['doc_id']}/{int(row['sent_id']) // DOCUMENT_RUN}"
        return Example(row["text"], _label(row["seq_label"]), (), name, document)

    path = corpus_file(data, f"other_causal/{name}_train.csv")
    return unique(read_rows(path, ("doc_id", "sent_id", "text", "seq_label"), parse))


def incident_sentences() -> list[Example]:
    lines = INCIDENTS.read_text(encoding="utf-8").splitlines()
    return [tagged_example(line.split(COPY_SEPARATOR), "incidents", line) for line in lines]


def user_sentences(path: Path) -> list[Example]:
    """`text` may hold tags; `label` is needed where it does not; `document` keeps sentences together in the split."""
    examples = []
    try:
        for place, row in named_cells(path, "text", optional=("label", "document")):
            try:
                examples.append(_user_example(row))
            except ValueError as error:
                raise EciError(f"{path}, {place}: {error}. Correct or remove that row.") from error
    except StoryError as error:
        raise EciError(f"{path}: {error}") from error
    return unique(examples)


def _user_example(row: Row) -> Example:
    text = re.sub(TAG.pattern, lambda tag: tag[0].upper(), row["text"].replace("\xa0", " "), flags=re.IGNORECASE)
    example = tagged_example(text.split(COPY_SEPARATOR), "yours", row["document"] or text)
    if not example.text.strip():
        raise ValueError("the text is blank")
    label = row["label"] or ("1" if example.relations else "")
    is_causal = _label(LABEL_SPELLINGS.get(label.casefold(), label))
    if example.relations and not is_causal:
        raise ValueError("the text marks a cause, but its label is 0")
    return example._replace(is_causal=is_causal)


def public_split(data: Path) -> Split:
    """What the shipped adapters learn from. AltLex states no licence, and dev's sentences are kept out."""
    dev = {example.text for example in cnc_spans(data, "dev")}
    news = [example for example in cnc_spans(data, "train") if example.text not in dev]
    main = split_by_document([*news, *other_corpus(data, "because"), *incident_sentences()])
    semeval = split_by_document(other_corpus(data, "semeval2010t8"))
    for label, size in SEMEVAL_SAMPLE.items():
        alike = [example for example in semeval.train if example.is_causal == label]
        main.train.extend(random.Random(0).sample(alike, min(size, len(alike))))
    return Split(main.train, main.held_out + semeval.held_out)


def scoring_sets(data: Path) -> dict[str, list[Example]]:
    """Sentences that no shipped adapter was trained on. Only the held-out ones guided any choice."""
    held_out = public_split(data).held_out
    sources = dict.fromkeys(example.source for example in held_out)
    sets = {f"{source}, held out": [e for e in held_out if e.source == source] for source in sources}
    return sets | {"cnc V2 dev": cnc_spans(data, "dev"), "altlex": other_corpus(data, "altlex")}


def user_split(path: Path) -> Split:
    """The package's own sentences join the user's, so that labels without spans do not undo the span layers."""
    split = split_by_document(user_sentences(path))
    if not split.train:
        raise EciError(f"{path} needs sentences of two documents or more, since one is held out. Add rows.")
    held_out = {example.text for example in split.held_out}
    marked = [example for example in incident_sentences() if example.text not in held_out]
    return Split(split.train + random.Random(0).sample(marked, min(len(marked), len(split.train))), split.held_out)


def split_by_document(examples: Sequence[Example]) -> Split:
    """Hold out a tenth of each source's documents, and at least one."""
    held_out: set[tuple[str, str]] = set()
    for source in {example.source for example in examples}:
        documents = sorted({(source, example.document) for example in examples if example.source == source}, key=digest)
        held_out.update(documents[: max(1, round(HELD_OUT_SHARE * len(documents)))])
    split = Split([], [])
    for example in unique(examples):
        (split.held_out if (example.source, example.document) in held_out else split.train).append(example)
    return split


def unique(examples: Iterable[Example]) -> list[Example]:
    """One example for each text, with the relations of all its rows."""
    merged: dict[str, Example] = {}
    for example in examples:
        first = merged.get(example.text, example)
        relations = tuple(dict.fromkeys(first.relations + example.relations))
        merged[example.text] = first._replace(is_causal=first.is_causal or example.is_causal, relations=relations)
    return list(merged.values())


def _label(cell: str) -> bool:
    if cell.strip() not in ("0", "1"):
        raise ValueError(f"the label must be 0 or 1, not {cell[:20]!r}")
    return cell.strip() == "1"
