"""ROCK (Zhang et al., 2022): the covariates are what could have come before the event itself."""

from eci_assets.baselines.temporal.matching import matched

METHOD = matched(covariate_events=1)
