"""Stated causality: which sentences state a cause, and which words are the cause, the effect and the signal."""
