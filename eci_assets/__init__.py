"""Tells which events in a text caused an outcome, and shows the evidence."""
