"""The one resource: a run on the lake, which every asset of a Dagster run shares, so that models load once."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import dagster as dg

from eci_assets.errors import EciError
from eci_assets.pipeline.run import Run
from eci_assets.settings import load_settings


def run_resource(layers: Sequence[Mapping[str, Any]]) -> dg.ResourceDefinition:
    @dg.resource(
        config_schema=dg.Permissive(),
        description="The lake and the models. Its config overrides any setting, for example `preset: small`.",
    )
    def eci(context: dg.InitResourceContext) -> Iterator[Run]:
        with plain_failures():
            run = Run(load_settings(*layers, context.resource_config))
        with run:
            yield run

    return eci


@contextmanager
def plain_failures() -> Iterator[None]:
    """Show a user's mistake as its message, not as a chain of tracebacks."""
    try:
        yield
    except EciError as error:
        raise dg.Failure(str(error), allow_retries=False) from None
