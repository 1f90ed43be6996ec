"""The Parquet store, its DuckDB catalog and the cache of model calls."""

# Every lake has this file, so it also tells a lake from a folder of documents.
LOCK = "writer.lock"
