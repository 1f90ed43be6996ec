"""Scores methods against labelled stories."""
