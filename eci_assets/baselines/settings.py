"""Settings of the scoreboard and its baselines."""

from pydantic import Field, PositiveInt

from eci_assets.section import Section


class BaselineSettings(Section):
    methods: tuple[str, ...] = Field(
        (
            "always_yes",
            "last_event",
            "position",
            "direct",
            "counterfactual",
            "rock",
            "cola",
            "synthetic_control",
            "default",
        ),
        min_length=1,
    )
    folds: int = Field(5, ge=2)
    # A prompt shows this many events on either side of the candidate, and before the outcome.
    prompt_reach: PositiveInt = 4
    # N and M of ROCK and COLA. The time grows with their product.
    covariates: int = Field(4, ge=1, le=200)
    interventions: int = Field(4, ge=1, le=200)
    # A language model that continues an event, and a masked one that alters it.
    generator: str = "distilbert/distilgpt2"
    infiller: str = "distilbert/distilroberta-base"
    # A file made by `eci train temporal`. The shipped one if unset.
    temporal_predictor: str | None = None
