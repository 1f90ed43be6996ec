"""Gives each role its model. Nothing is loaded until a request misses the cache."""

from collections import Counter
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from eci_assets.digest import digest, file_digest
from eci_assets.lake.cache import Cache
from eci_assets.models.hosted.settings import default_address
from eci_assets.models.hub import model_identity
from eci_assets.models.protocols import Embedder, Inverter, Judge, Writer
from eci_assets.settings import SENTENCE_EMBEDDER, Role, Settings

if TYPE_CHECKING:
    from eci_assets.models.hosted.client import Client
    from eci_assets.models.local.t5 import T5

Loaded = TypeVar("Loaded")

_PROMPTS = {"local": "local/prompts.py", "openai": "hosted/prompts.py"}


class Models:
    def __init__(self, settings: Settings, cache_path: Path) -> None:
        self.settings = settings
        self._cache_path = cache_path
        self._loaded: dict[object, Any] = {}

    @cached_property
    def cache(self) -> Cache:
        return Cache(self._cache_path)

    @property
    def usage(self) -> Counter[str]:
        return self.cache.usage

    def close(self) -> None:
        if "cache" in vars(self):
            self.cache.close()

    def check_ready(self) -> None:
        """Meet a missing key, extra or checkpoint before the first call is paid for."""
        for role in ("embedder", "judge", "writer", "inverter"):
            getattr(self, role)

    def load(self, name: object, make: Callable[[], Loaded]) -> Loaded:
        """Load a model once, however many stages and runs share these models."""
        if name not in self._loaded:
            self._loaded[name] = make()
        return self._loaded[name]

    def identity(self, role: Role) -> str:
        """Changes whenever the role could answer otherwise: its model, server, precision or prompts."""
        prompts = file_digest(Path(__file__).parent / _PROMPTS[role.provider])
        if role.provider == "local":
            return digest(model_identity(role.model), self.settings.hardware.precision, prompts)
        return digest(role.model, role.base_url or default_address(), self.settings.hosted.shaping_answers(), prompts)

    def local_embedder(self, model: str) -> Embedder:
        from eci_assets.models.local.embedder import LocalEmbedder

        return self.load(("embedder", model), lambda: LocalEmbedder(model, self.settings.hardware, self.cache))

    @property
    def sentence_embedder(self) -> Embedder:
        """The embedder that the fitted parts were made for, whichever one finds the twins."""
        return self.local_embedder(SENTENCE_EMBEDDER)

    def t5(self, model: str) -> "T5":
        from eci_assets.models.local.t5 import T5

        return self.load(("t5", model), lambda: T5(model, self.settings.hardware, self.cache))

    @cached_property
    def client(self) -> "Client":
        """One for all hosted roles, since they share the budget and the limit on requests in flight."""
        from eci_assets.models.hosted.client import Client

        return Client(self.settings.hosted, self.cache)

    @cached_property
    def embedder(self) -> Embedder:
        role = self.settings.embedder
        if role.provider == "local":
            return self.local_embedder(role.model)
        from eci_assets.models.hosted.embedder import HostedEmbedder

        return HostedEmbedder(role, self.client)

    @cached_property
    def judge(self) -> Judge:
        role = self.settings.judge
        if role.provider == "local":
            from eci_assets.models.local.judge import LocalJudge

            return LocalJudge(
                self.t5(role.model), self.sentence_embedder, self.settings.filtering.local_judge_threshold
            )
        from eci_assets.models.hosted.judge import HostedJudge

        return HostedJudge(role, self.client)

    @cached_property
    def writer(self) -> Writer:
        role = self.settings.writer
        if role.provider == "local":
            from eci_assets.models.local.writer import LocalWriter

            return LocalWriter(self.t5(role.model))
        from eci_assets.models.hosted.writer import HostedWriter

        return HostedWriter(role, self.client)

    @cached_property
    def inverter(self) -> Inverter:
        if self.settings.inverter.method == "search":
            from eci_assets.models.search_inverter import SearchInverter

            return SearchInverter(self.embedder, self.settings.inverter.steps, self.settings.inverter.beam)
        from eci_assets.models.vec2text_inverter import Vec2TextInverter

        return Vec2TextInverter(self.settings.inverter, self.embedder, self.settings.hardware, self.cache)
