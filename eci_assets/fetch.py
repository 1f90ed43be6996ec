"""Downloads the public data sets from their homes."""

import json
from dataclasses import dataclass
from pathlib import Path

from eci_assets.atomic import replacing
from eci_assets.errors import EciError
from eci_assets.progress import progress

_TIMEOUT_SECONDS = 60
_CHUNK_BYTES = 1 << 20


@dataclass(frozen=True)
class DataSet:
    home: str
    files: tuple[str, ...]
    licence: str
    # The name under which its one file of texts is kept, as JSON Lines.
    corpus: str | None = None


DATA_SETS = {
    "copes": DataSet(
        "https://raw.githubusercontent.com/HKUST-KnowComp/COLA/HEAD/COPES_data",
        ("COPES.json", "split_idx_42.json"),
        "MIT",
    ),
    "tinystories": DataSet(
        "https://huggingface.co/datasets/roneneldan/TinyStories/resolve/main",
        ("TinyStories-train.txt",),
        "CDLA-Sharing-1.0",
        corpus="tinystories.jsonl",
    ),
    "cnc": DataSet(
        "https://raw.githubusercontent.com/tanfiona/CausalNewsCorpus/HEAD/data",
        (
            "V1/train_subtask1.csv",
            "V1/dev_subtask1.csv",
            "V2/train_subtask1.csv",
            "V2/dev_subtask1.csv",
            "V2/test_subtask1_text.csv",
            "V2/train_subtask2_grouped.csv",
            "V2/dev_subtask2_grouped.csv",
        ),
        "CC0",
    ),
}


def fetch(name: str, downloads: Path, *, mirror: str | None = None) -> list[Path]:
    """Puts the data set in `downloads / name`. A file that is there is whole, so it is not fetched again."""
    data_set = DATA_SETS[name]
    folder = downloads / name
    corpus = folder / data_set.corpus if data_set.corpus else None
    if corpus and corpus.exists():
        return [corpus]
    for file in data_set.files:
        if not (folder / file).exists():
            _download(f"{(mirror or data_set.home).rstrip('/')}/{file}", folder / file)
    if corpus:
        _convert(folder / data_set.files[0], corpus)
        return [corpus]
    return [folder / file for file in data_set.files]


def _download(url: str, path: Path) -> None:
    import requests

    try:
        # Uncompressed, Content-Length counts the bytes that are written. urllib3 raises if fewer arrive.
        headers = {"Accept-Encoding": "identity"}
        with requests.get(url, headers=headers, stream=True, timeout=_TIMEOUT_SECONDS) as response:
            response.raise_for_status()
            if "text/html" in response.headers.get("Content-Type", ""):
                raise requests.RequestException("a web page came instead, such as a proxy's sign-in")
            size = response.headers.get("Content-Length", "")
            with (
                replacing(path) as draft,
                draft.open("wb") as stream,
                progress(f"{path.name} (bytes)", int(size) if size.isdecimal() else None) as advance,
            ):
                for chunk in response.iter_content(_CHUNK_BYTES):
                    advance(stream.write(chunk))
                if not stream.tell():
                    raise requests.RequestException("the answer was empty")
    except requests.RequestException as error:
        raise EciError(
            f"Could not download {url} ({error}). Check the network and try again, name another source with "
            f"--mirror, or save the file yourself as {path}."
        ) from error


def _convert(source: Path, corpus: Path) -> None:
    from eci_assets.readers.corpus import read_corpus

    with (
        replacing(corpus) as draft,
        draft.open("w", encoding="utf-8") as stream,
        progress(corpus.name, None) as advance,
    ):
        for text in read_corpus(source):
            stream.write(json.dumps({"text": text}, ensure_ascii=False) + "\n")
            advance(1)
    source.unlink()
