"""The method of Wang et al., Event Causality Identification with Synthetic Control (2024), one file a stage."""
