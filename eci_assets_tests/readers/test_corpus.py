import json
import tracemalloc

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from eci_assets.errors import EciError
from eci_assets.readers.corpus import input_files, read_corpus

TEXTS = ["Ann ran home.\nShe fell.", "Tom ate, then slept."]


def test_every_format_gives_the_same_texts(write, tmp_path):
    write("a.jsonl", "\n".join(json.dumps({"text": text}) for text in TEXTS))
    write("b/c.csv", "text\n" + "".join(f'"{text}"\n' for text in TEXTS))
    write("d.txt", "\n" + "\n<|endoftext|>\n".join(TEXTS))
    pq.write_table(pa.table({"text": TEXTS}), tmp_path / "e.parquet")
    assert [file.name for file in input_files(tmp_path)] == ["a.jsonl", "c.csv", "d.txt", "e.parquet"]
    assert list(read_corpus(tmp_path)) == TEXTS * 4


def test_bad_rows_and_files_are_told_and_passed_over(write, tmp_path):
    write("a.jsonl", '{"sentences": ["Ann ran.", "She fell."]}\n{oops\n{"text": "Tom ate it."}\n')
    write("b.xlsx", "not a workbook")
    write("c.md", "# Title\n\nThe disk filled up.")
    failures = []
    texts = list(read_corpus(tmp_path, on_failure=failures.append))
    assert texts == ["Ann ran. She fell.", "Tom ate it.", "The disk filled up."]
    assert [failure.message.split(":")[0] for failure in failures] == ["a.jsonl, line 2", "b.xlsx"]


@pytest.mark.parametrize(
    ("name", "content"), [("a.jsonl", ""), ("a.jsonl", '{"text": " "}'), ("a.csv", "text\n"), ("a.txt", "\n")]
)
def test_an_empty_corpus_is_one_error(write, name, content):
    with pytest.raises(EciError, match=r"The corpus .* (is empty|no text|no column holds)"):
        list(read_corpus(write(name, content)))


def test_a_missing_corpus_raises_before_it_is_read(tmp_path):
    with pytest.raises(EciError, match="does not exist"):
        read_corpus(tmp_path / "missing.jsonl")


@pytest.mark.parametrize(
    ("name", "header", "row"),
    [("a.jsonl", "", '{"text": "%s"}\n'), ("a.csv", "text\n", "%s\n"), ("a.txt", "", "%s\n<|endoftext|>\n")],
)
def test_it_streams(write, name, header, row):
    path = write(name, header + row % ("The dog ran home. " * 500) * 4000)
    tracemalloc.start()
    try:
        assert sum(1 for _ in read_corpus(path)) == 4000
        assert tracemalloc.get_traced_memory()[1] < path.stat().st_size / 2
    finally:
        tracemalloc.stop()
