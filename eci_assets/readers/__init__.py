"""Files to stories, corpora and events."""
