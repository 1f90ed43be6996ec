"""The Parquet store, its DuckDB catalog and the cache of model calls."""
