"""Embeddings from a server, in batches within the API's bounds, and cached text by text."""

import base64
from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np
from pydantic import BaseModel

from eci_assets.errors import EciError
from eci_assets.lake.cache import Cache
from eci_assets.models.hosted.budget import estimated_tokens
from eci_assets.models.hosted.client import Call, Client
from eci_assets.models.hosted.faults import Malformed
from eci_assets.models.protocols import Vectors
from eci_assets.settings import Role

# The API takes 300,000 tokens a request, and no token is shorter than a byte.
_BYTES_PER_REQUEST = 300_000

Batch = list[tuple[bytes, str]]


class _Embedding(BaseModel):
    index: int
    # Some servers ignore `encoding_format`.
    embedding: str | list[float]


class _Embeddings(BaseModel):
    data: list[_Embedding]


class HostedEmbedder:
    def __init__(self, role: Role, client: Client) -> None:
        self.name = role.model
        self._client = client
        self._server = client.server(role)

    def embed(self, texts: Sequence[str]) -> Vectors:
        """A long text is the mean of its parts, weighted by their lengths."""
        if not texts:
            return np.empty((0, 0), np.float32)
        # The API rejects an empty text.
        split = [list(_parts(text.strip() or ".", self._client.settings.embedding_bytes)) for text in texts]
        sent = [part for parts in split for part in parts]
        keys = [Cache.key(str(self._server), part) for part in sent]
        stored = self._client.answers(self._server, keys, sent, self._calls)
        if len(set(map(len, stored))) > 1:
            raise EciError(
                f"{self._server} has given vectors of different sizes, so the model behind that name has changed. "
                "Give the new model its own name in embedder.model."
            )
        rows = iter(np.frombuffer(b"".join(stored), "<f4").reshape(len(stored), -1))
        return _unit([np.average(list(islice(rows, len(parts))), 0, list(map(len, parts))) for parts in split])

    def _calls(self, missing: dict[bytes, str]) -> list[Call]:
        batches: list[Batch] = [[]]
        size = 0
        for key, text in missing.items():
            size += len(text.encode())
            if size > _BYTES_PER_REQUEST or len(batches[-1]) == self._client.settings.embedding_batch:
                batches.append([])
                size = len(text.encode())
            batches[-1].append((key, text))
        return [_call(batch) for batch in batches]


def _parts(text: str, most_bytes: int) -> Iterator[str]:
    start = 0
    while start < len(text):
        part = text[start : start + most_bytes].encode()[:most_bytes].decode(errors="ignore")
        start += len(part)
        yield part


def _call(batch: Batch) -> Call:
    texts = [text for _, text in batch]
    middle = len(batch) // 2
    return Call(
        keys=[key for key, _ in batch],
        path="/embeddings",
        body=lambda _: {"input": texts, "encoding_format": "base64"},
        read=lambda reply: _read(reply, len(texts)),
        tokens=sum(map(estimated_tokens, texts)),
        halves=lambda: [_call(batch[:middle]), _call(batch[middle:])] if middle else [],
    )


def _read(reply: str, count: int) -> list[bytes]:
    try:
        given = {item.index: item.embedding for item in _Embeddings.model_validate_json(reply).data}
        rows = [given[index] for index in range(count)]
        vectors = np.array(
            [np.frombuffer(base64.b64decode(row), "<f4") if isinstance(row, str) else row for row in rows]
        )
    except (ValueError, KeyError):
        raise Malformed("it does not hold one vector for each text") from None
    if not (np.isfinite(vectors).all() and vectors.any(axis=1).all()):
        raise Malformed("a vector is zero or not a number")
    return [vector.astype("<f4").tobytes() for vector in _unit(vectors)]


def _unit(rows: object) -> Vectors:
    vectors = np.asarray(rows, np.float64)
    return (vectors / np.linalg.norm(vectors, axis=1, keepdims=True)).astype(np.float32)
