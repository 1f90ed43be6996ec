"""Binds methods to tables as stages, and runs the stages that are stale."""
