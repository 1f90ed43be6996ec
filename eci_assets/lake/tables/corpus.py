"""The documents that donors are drawn from, and their index."""

from eci_assets.lake.table import INTEGER, NUMBER, TEXT, Column, Table

ANONYMIZED_CORPUS = Table(
    "anonymized_corpus",
    "distinct document of the corpus",
    {
        "doc_id": Column(INTEGER, "A hash of its text, so it stays the same as the corpus changes"),
        "text": Column(TEXT, "The document as it was read"),
        "anonymized_text": Column(TEXT, "The same with people's names replaced, which is what is indexed"),
    },
    key=("doc_id",),
)

BM25_INDEX = Table(
    "bm25_index",
    "term of the anonymized corpus",
    {
        "term": Column(TEXT, "A run of letters and digits, in lower case"),
        "documents": Column(INTEGER, "How many documents hold it", between=(1, float("inf"))),
        "idf": Column(NUMBER, "Its weight in a score", between=(0, float("inf"))),
    },
    key=("term",),
)
