"""COLA (Wang et al., 2023): the covariates are drawn from the event and from the three before it."""

from eci_assets.baselines.temporal.matching import matched

METHOD = matched(covariate_events=4)
