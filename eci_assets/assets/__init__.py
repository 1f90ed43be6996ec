"""Dagster assets, checks and jobs: the only package that imports Dagster."""
