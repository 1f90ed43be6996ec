"""The sentence classifiers of Kohli et al. (2022), which the extractor goes past."""
