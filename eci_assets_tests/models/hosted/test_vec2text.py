import json
import random
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest

from eci_assets.errors import EciError, StoryError
from eci_assets.models.protocols import Target
from eci_assets_tests.models.hosted.loopback import hashed_words


@pytest.fixture
def sentences(checkpoints):
    from eci_assets_tests.models.hosted.tiny_corrector import SENTENCES

    return SENTENCES


@pytest.fixture
def inverter(new_run, checkpoints):
    return lambda **changes: new_run({"preset": "paper", "inverter": checkpoints | changes}).inverter


@pytest.fixture
def copy(checkpoints, tmp_path):
    return Path(shutil.copytree(checkpoints["corrector"], tmp_path / "copy"))


def targets(texts):
    return [Target(vector, []) for vector in hashed_words(texts)]


@pytest.mark.parametrize(("steps", "beam"), [(10, 4), (1, 4), (2, 1), (0, 4)])
def test_the_real_package_recovers_the_sentences_through_our_embedder(server, inverter, sentences, steps, beam):
    inversions = inverter(steps=steps, beam=beam).invert(targets(sentences))
    assert [inversion.text for inversion in inversions] == sentences
    assert [inversion.cosine for inversion in inversions] == pytest.approx([1] * 6, abs=1e-5)
    embedded = server.paid_for()
    assert len(embedded) == len(set(embedded))
    assert (len(embedded) > len(sentences)) == (steps > 0 and beam > 1)


def test_a_second_run_loads_no_weights(inverter, sentences, monkeypatch):
    first = inverter(steps=1).invert(targets(sentences))
    monkeypatch.delattr("eci_assets.models.vec2text_inverter.load_corrector")
    assert inverter(steps=1).invert(targets(sentences[::-1])) == first[::-1]


def test_loading_leaves_no_trace(inverter, sentences, tmp_path, monkeypatch, capsys):
    import torch

    (tmp_path / "empty").mkdir()
    monkeypatch.chdir(tmp_path / "empty")

    def states():
        return random.getstate(), np.random.get_state()[1].tolist(), torch.get_rng_state().tolist()

    random.random(), np.random.rand(), torch.rand(1)
    before = states()
    inverter(steps=1).invert(targets(sentences[:1]))
    assert states() == before
    assert not list(Path.cwd().iterdir())
    assert capsys.readouterr() == ("", "")


def test_a_sharded_pickle_checkpoint_that_names_an_absent_local_embedder_loads(inverter, sentences, copy, checkpoints):
    import torch
    from safetensors.torch import load_file

    weights = load_file(Path(checkpoints["hypothesizer"]) / "model.safetensors")
    (copy / "model.safetensors").unlink()
    shards = {name: f"part{number % 2}.bin" for number, name in enumerate(weights)}
    for shard in set(shards.values()):
        torch.save({name: weights[name] for name in weights if shards[name] == shard}, copy / shard)
    (copy / "pytorch_model.bin.index.json").write_text(json.dumps({"weight_map": shards}))
    config = json.loads((copy / "config.json").read_text())
    older = {"embedder_model_name": str(copy / "absent"), "torch_dtype": "float32", "transformers_version": "4.35.0"}
    (copy / "config.json").write_text(json.dumps(config | older))
    assert inverter(hypothesizer=str(copy), steps=0).invert(targets(sentences[:1]))[0].text == sentences[0]


def test_another_embedder_is_refused_by_name_though_its_size_fits(server, new_run, checkpoints):
    with pytest.raises(EciError, match=r"text-embedding-ada-002, but the embedder is text-embedding-3-small"):
        _ = new_run({"inverter": checkpoints | {"method": "vec2text"}}).inverter
    assert not server.requests


def test_a_missing_extra_is_named(new_run, monkeypatch):
    monkeypatch.setitem(sys.modules, "vec2text", None)
    with pytest.raises(EciError, match="Vec2Text is not installed"):
        _ = new_run({"preset": "paper"}).inverter


@pytest.mark.parametrize(
    ("file", "content", "cause"),
    [
        ("model.safetensors", None, "has no model.safetensors"),
        ("config.json", None, "has no config.json"),
        ("config.json", "{", "damaged"),
        ("config.json", "{}", "not a Vec2Text checkpoint"),
    ],
)
def test_an_incomplete_checkpoint_is_refused_at_once(inverter, copy, file, content, cause):
    (copy / file).unlink() if content is None else (copy / file).write_text(content)
    with pytest.raises(EciError, match=cause):
        inverter(corrector=str(copy))


def test_swapped_checkpoints_are_refused(inverter, checkpoints, sentences):
    with pytest.raises(EciError, match="swapped"):
        inverter(hypothesizer=checkpoints["corrector"], corrector=checkpoints["hypothesizer"]).invert(
            targets(sentences)
        )


def test_vectors_of_another_size_are_refused(inverter):
    with pytest.raises(EciError, match="1536 numbers"):
        inverter().invert([Target(np.ones(384, np.float32), [])])


@pytest.mark.parametrize("value", [0, np.nan])
def test_a_target_without_a_direction_fails_its_story(inverter, value):
    with pytest.raises(StoryError):
        inverter().invert([Target(np.full(1536, value, np.float32), [])])
