"""Partitions by sample. Keys are the project's own ordinals, never a user's id."""

# Dagster's bookkeeping grows with assets times partitions, so large inputs get a fixed number of shards.
MOST_SINGLE_SAMPLES = 400
SHARDS = 100


def sample_partitions(stories: int) -> dict[str, range]:
    """The positions of each partition's stories, by key: "7" for one sample, "0-48" for a shard."""
    if stories <= MOST_SINGLE_SAMPLES:
        return {str(position): range(position, min(position + 1, stories)) for position in range(max(1, stories))}
    size = -(-stories // SHARDS)
    shards = (range(start, min(start + size, stories)) for start in range(0, stories, size))
    return {f"{shard[0]}-{shard[-1]}": shard for shard in shards}
