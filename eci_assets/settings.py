"""Every setting, with the `local` preset's value. A preset, a file and flags are laid over these in turn."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

import yaml
from pydantic import AfterValidator, Field, NonNegativeFloat, NonNegativeInt, PositiveInt, ValidationError

from eci_assets.baselines.settings import BaselineSettings
from eci_assets.claims.settings import ClaimsSettings, ClassifierSettings
from eci_assets.errors import EciError
from eci_assets.example import CORPUS, STORIES
from eci_assets.models.hardware import Hardware
from eci_assets.models.hosted.settings import Address, HostedSettings, VariableName
from eci_assets.presets import PRESETS
from eci_assets.section import Section

SENTENCE_EMBEDDER = "sentence-transformers/all-MiniLM-L6-v2"

Read = TypeVar("Read")
AbsolutePath = Annotated[Path, AfterValidator(lambda path: path.expanduser().absolute())]
Cosine = Annotated[float, Field(ge=-1, le=1)]


class Input(Section):
    # With no stories, the bundled example runs. With no corpus, the other stories are the donors.
    stories: AbsolutePath | None = None
    corpus: AbsolutePath | None = None
    text_column: str | None = None
    corpus_text_column: str | None = None
    id_column: str | None = None
    outcome: str | None = Field(None, coerce_numbers_to_str=True)
    outcome_column: str | None = None
    limit: PositiveInt | None = None
    one_sentence_per_row: bool = False

    def read(self, reader: Callable[..., Read], limit: int | None) -> Read:
        options = self.model_dump(exclude={"stories", "corpus", "corpus_text_column", "limit"})
        return reader(self.stories or STORIES, limit=limit, **options)


class Role(Section):
    provider: Literal["local", "openai"] = "local"
    model: str
    # For "openai". OPENAI_BASE_URL if unset.
    base_url: Address | None = None
    # The environment variable with its key. If unset, OPENAI_API_KEY for the server at OPENAI_BASE_URL, else no key.
    api_key_env: VariableName | None = None


class Inverter(Section):
    method: Literal["search", "vec2text"] = "search"
    steps: NonNegativeInt = 3
    beam: PositiveInt = 2
    # Vec2Text's two checkpoints, by name or folder.
    hypothesizer: str = "jxm/vec2text__openai_ada002__msmarco__msl128__hypothesizer"
    corrector: str = "jxm/vec2text__openai_ada002__msmarco__msl128__corrector"


class Retrieval(Section):
    retriever: Literal["sparse", "rank_bm25"] = "sparse"
    candidates: PositiveInt = 100
    # The paper asks with the whole story, which favours donors that end as it does.
    query: Literal["story", "pretreatment"] = "pretreatment"
    # How many of the events before a treatment make its pretreatment.
    pretreatment_events: PositiveInt = 4


class Filtering(Section):
    min_pretreatment_cosine: Cosine = 0.25
    max_intervention_cosine: Cosine = 0.6
    min_donors: PositiveInt = 2
    max_donors: PositiveInt = 5
    # Off, every candidate that passes the cosine filter is judged.
    lazy: bool = True
    # A local judge says yes above this probability. The smallest T5 rarely reaches a half.
    local_judge_threshold: float = Field(0.5, gt=0, lt=1)


class Estimation(Section):
    ridge_lambda: NonNegativeFloat = 1.0
    effect: Literal["outcome_model", "similarity"] = "outcome_model"
    placebos: NonNegativeInt = 19


class Verdict(Section):
    # "large", "small", or a folder made by `eci train verdict`.
    reader: str = "large"
    # With `--outcome all`, how many of the events before each one are its candidate causes.
    graph_reach: PositiveInt = 10


class Settings(Section):
    preset: str = "local"
    lake: AbsolutePath = Field(Path("data_lake"), validate_default=True)
    input: Input = Input()
    embedder: Role = Role(model=SENTENCE_EMBEDDER)
    judge: Role = Role(model="google/flan-t5-base")
    writer: Role = Role(model="google/flan-t5-base")
    inverter: Inverter = Inverter()
    retrieval: Retrieval = Retrieval()
    filtering: Filtering = Filtering()
    estimation: Estimation = Estimation()
    verdict: Verdict = Verdict()
    claims: ClaimsSettings = ClaimsSettings()
    classifiers: ClassifierSettings = ClassifierSettings()
    baselines: BaselineSettings = BaselineSettings()
    hosted: HostedSettings = HostedSettings()
    hardware: Hardware = Hardware()
    # The address of a Dask scheduler.
    cluster: str | None = None

    @property
    def is_hosted(self) -> bool:
        return any(role.provider != "local" for role in (self.embedder, self.judge, self.writer))


def load_settings(*layers: Mapping[str, Any]) -> Settings:
    """Later layers win. The last `preset` that one of them names lies under them all."""
    given: dict[str, Any] = {}
    for layer in layers:
        given = _merged(given, layer)
    preset = given.get("preset", "local")
    if not isinstance(preset, str) or preset not in PRESETS:
        raise EciError(f"There is no preset {preset!r}. Choose one of: {', '.join(PRESETS)}.")
    try:
        settings = Settings.model_validate(_merged(_defaults(preset, given), given))
    except ValidationError as error:
        problems = (f"{'.'.join(map(str, problem['loc']))}: {_explain(problem)}" for problem in error.errors())
        raise EciError(f"Bad settings. {'; '.join(problems)}. docs/settings.md lists them all.") from error
    if settings.filtering.min_donors > settings.filtering.max_donors:
        raise EciError("filtering.min_donors is above filtering.max_donors, so no pair could be decided. Lower it.")
    if settings.input.stories is None and settings.input.corpus is None:
        return settings.model_copy(update={"input": settings.input.model_copy(update={"corpus": CORPUS})})
    return settings


def departures(settings: Settings) -> dict[str, Any]:
    """The layer that gives these settings again, whatever the lake: their preset, and what differs from it."""

    def differing(given: dict[str, Any], usual: dict[str, Any]) -> dict[str, Any]:
        changed = {name: value for name, value in given.items() if value != usual.get(name)}
        return {
            name: differing(value, usual[name]) if isinstance(usual.get(name), dict) else value
            for name, value in changed.items()
        }

    usual = load_settings({"preset": settings.preset}).model_dump(mode="json")
    if settings.input.stories:
        # The bundled corpus is the default of the bundled stories only.
        usual["input"]["corpus"] = None
    return {"preset": settings.preset, **differing(settings.model_dump(mode="json", exclude={"lake"}), usual)}


def read_config(path: Path) -> dict[str, Any]:
    try:
        config = yaml.safe_load(path.read_bytes())
    except (OSError, yaml.YAMLError) as error:
        raise EciError(f"Cannot read the settings in {path}: {' '.join(str(error).split())}") from error
    if not isinstance(config, dict | None):
        raise EciError(f"{path} must hold YAML keys and values, such as `retrieval: {{candidates: 50}}`.")
    return config or {}


def _defaults(preset: str, given: Mapping[str, Any]) -> dict[str, Any]:
    """A role that is moved to the other provider starts from that provider's model, not the preset's."""
    local = Settings().model_dump()
    defaults = _merged(local, PRESETS[preset])
    for role in ("embedder", "judge", "writer"):
        provider = given[role].get("provider") if isinstance(given.get(role), Mapping) else None
        if provider not in (None, defaults[role]["provider"]):
            defaults[role] = (PRESETS["openai"] if provider == "openai" else local)[role]
    return defaults


def _merged(under: Mapping[str, Any], over: Mapping[str, Any]) -> dict[str, Any]:
    merged = dict(under)
    for name, value in over.items():
        nested = isinstance(value, Mapping) and isinstance(under.get(name), Mapping)
        merged[name] = _merged(under[name], value) if nested else value
    return merged


def _explain(problem: Mapping[str, Any]) -> str:
    return "no such setting" if problem["type"] == "extra_forbidden" else str(problem["msg"])
