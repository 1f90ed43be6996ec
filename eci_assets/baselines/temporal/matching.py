"""Runs the steps of ROCK and COLA through the cache, so that what the two share is computed once."""

from collections.abc import Sequence
from itertools import islice
from pathlib import Path

import numpy as np

from eci_assets.baselines.method import Calls, Method, Pair
from eci_assets.baselines.settings import BaselineSettings
from eci_assets.baselines.temporal.estimate import choose_eps, effects
from eci_assets.digest import file_digest
from eci_assets.errors import EciError
from eci_assets.models.hub import model_identity
from eci_assets.models.roles import Models
from eci_assets.settings import Settings

SHIPPED_PREDICTOR = Path(__file__).with_name("predictor.safetensors")
# The models read little more than this, and a longer event would be copied into every request.
_EVENT_CHARACTERS = 400

# A text, and the event with its interventions.
Comparison = tuple[str, tuple[str, ...]]


def matched(covariate_events: int) -> Method:
    """`covariate_events` is how many events, from the candidate back, the covariates are drawn from."""

    def score(calls: Calls, pairs: Sequence[Pair]) -> list[list[float]]:
        events = list({pair.cause: None for pair in pairs})
        clipped = [event[:_EVENT_CHARACTERS] for event in events]
        pasts = dict(zip(events, _covariates(calls, clipped), strict=True))
        versions = {
            event: (short, *altered)
            for event, short, altered in zip(events, clipped, _interventions(calls, clipped), strict=True)
        }
        comparisons = []
        for pair in pairs:
            sources = pair.events[max(0, pair.cause_idx + 1 - covariate_events) : pair.cause_idx + 1]
            covariates = in_turn([pasts[event] for event in reversed(sources)], calls.settings.covariates)
            comparisons.append(
                [(text, versions[pair.cause]) for text in (pair.outcome[:_EVENT_CHARACTERS], *covariates)]
            )
        answers = iter(_precedence(calls, [comparison for own in comparisons for comparison in own]))
        tables = (np.array(list(islice(answers, len(own)))) for own in comparisons)
        return [effects(covariates=table[1:, :, 0], outcome=table[0]) for table in tables]

    return Method(score=score, fit=choose_eps, reads=_identities, sizes=_sizes)


def in_turn(pasts: Sequence[Sequence[str]], count: int) -> list[str]:
    """Each event's best covariate, then each one's second best, and so on."""
    return [covariate for turn in zip(*pasts, strict=False) for covariate in turn][:count]


def _covariates(calls: Calls, events: Sequence[str]) -> list[list[str]]:
    def write(missing: list[str]) -> list[list[str]]:
        from eci_assets.baselines.temporal.covariates import CovariateWriter

        model, hardware = calls.settings.generator, calls.models.settings.hardware
        writer = calls.models.load(("covariates", model), lambda: CovariateWriter(model, hardware))
        return writer.write(missing, calls.settings.covariates)

    return calls.ask(_identities(calls.models)["covariates"], events, write)


def _interventions(calls: Calls, events: Sequence[str]) -> list[list[str]]:
    def write(missing: list[str]) -> list[list[str]]:
        from eci_assets.baselines.temporal.interventions import InterventionWriter

        model, hardware = calls.settings.infiller, calls.models.settings.hardware
        writer = calls.models.load(("interventions", model), lambda: InterventionWriter(model, hardware))
        return writer.write(missing, calls.settings.interventions)

    return calls.ask(_identities(calls.models)["interventions"], events, write)


def _precedence(calls: Calls, comparisons: Sequence[Comparison]) -> list[list[list[float]]]:
    """For each version of the event, the probabilities that the text precedes it and follows it."""

    def predict(missing: list[Comparison]) -> list[list[list[float]]]:
        from eci_assets.baselines.temporal.predictor import TemporalPredictor

        adapter, hardware = _predictor_file(calls.settings), calls.models.settings.hardware
        predictor = calls.models.load(("temporal", adapter), lambda: TemporalPredictor.load(adapter, hardware))
        answers = predictor.precedence([(text, version) for text, versions in missing for version in versions])
        return [part.tolist() for part in answers.split([len(versions) for _, versions in missing])]

    return calls.ask(_identities(calls.models)["precedence"], comparisons, predict)


def _identities(models: Models) -> dict[str, object]:
    settings, precision = models.settings.baselines, models.settings.hardware.precision
    return {
        "covariates": ("covariates", model_identity(settings.generator), settings.covariates, precision),
        "interventions": ("interventions", model_identity(settings.infiller), settings.interventions, precision),
        "precedence": ("precedence", file_digest(_predictor_file(settings)), precision),
    }


def _predictor_file(settings: BaselineSettings) -> Path:
    file = Path(settings.temporal_predictor).expanduser() if settings.temporal_predictor else SHIPPED_PREDICTOR
    if not file.is_file():
        raise EciError(f"baselines.temporal_predictor is {file}, which is no file. Make one with `eci train temporal`.")
    return file


def _sizes(settings: Settings) -> str:
    sizes = settings.baselines
    return (
        f"N={sizes.covariates} from {sizes.generator}, M={sizes.interventions} from {sizes.infiller}, "
        f"predictor: {sizes.temporal_predictor or 'shipped'}"
    )
