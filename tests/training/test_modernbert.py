"""A tiny ModernBERT with random weights as a backbone, against transformers' own layers."""

import random

import numpy as np
import pytest

from speechseg import SpeechsegError
from speechseg.models.backbone import read_backbone
from speechseg.models.runtime import graph_function
from speechseg.models.windows import pack
from tests.corpora import tiny_backbone

torch = pytest.importorskip("torch", reason="the [train] extra is not installed")
transformers = pytest.importorskip("transformers", reason="the [train] extra is not installed")


@pytest.fixture(scope="module")
def backbone(tmp_path_factory):
    return tiny_backbone(tmp_path_factory.mktemp("modernbert"))


def adapter(backbone, styles=1, layers=2):
    from speechseg.training.modernbert.network import AdapterNetwork

    torch.manual_seed(0)
    return AdapterNetwork(read_backbone(backbone), layers, styles)


def window(network):
    draw = random.Random(0)
    return pack([[draw.choices(range(10, 200), k=draw.randint(1, 9)) for _ in range(9)]], network.special)


def relative_error(found, wanted):
    return np.linalg.norm(np.subtract(found, wanted)) / np.linalg.norm(wanted)


@pytest.mark.parametrize("adapted_layers", [1, 3])
def test_an_untrained_adapter_has_the_pretrained_models_states(adapted_layers, backbone):
    network = adapter(backbone, layers=adapted_layers)
    inputs = network.tensors(window(network))
    pretrained = transformers.AutoModel.from_pretrained(backbone.parent / "pretrained")
    with torch.no_grad():
        hidden, marks = pretrained(inputs["ids"]).last_hidden_state[0], inputs["marks"][0]
        found = network._pairs(**inputs)[0]
    assert relative_error(found.numpy(), torch.cat([hidden[marks], hidden[marks + 1]], dim=1).numpy()) < 0.2


@pytest.mark.parametrize(("styles", "output"), [(1, 0), (1, 1), (0, -1)])
def test_the_graph_gives_what_was_trained(styles, output, backbone, tmp_path):
    network = adapter(backbone, styles)
    untrained = network.as_graph(inputs := window(network))[output]
    for weights in network.factors.values():
        weights.data += 0.2 * torch.randn_like(weights)
    (tmp_path / "graph.onnx").write_bytes(network.exported())
    found, wanted = graph_function(tmp_path / "graph.onnx", backbone=backbone)(inputs), network.as_graph(inputs)
    assert relative_error(found[output] - untrained, wanted[output] - untrained) < 0.1


@pytest.mark.parametrize("tokens", [3, 64, 65, 200])
def test_attention_in_blocks_gives_the_same_states(tokens, backbone):
    from speechseg.training.modernbert.graph import GraphBuilder

    inputs, states = {"ids": np.random.default_rng(0).integers(10, 200, (1, tokens))}, []
    for in_blocks in (False, True):
        builder = GraphBuilder(read_backbone(backbone), {}, in_blocks)
        states += builder.opened(["ids"], {"states": builder.states(3)})(inputs)
    assert max(map(relative_error, states[1][0], states[0][0])) < 0.02


@pytest.mark.parametrize(("adapted_layers", "outputs"), [(2, 3), (3, 2)])
def test_only_a_layer_that_no_adapter_changes_is_given_as_frozen(
    adapted_layers, outputs, backbone, tmp_path, monkeypatch
):
    monkeypatch.setattr("speechseg.training.modernbert.network.FROZEN_LAYERS", 2)
    network = adapter(backbone, layers=adapted_layers)
    (tmp_path / "graph.onnx").write_bytes(network.exported())
    assert len(graph_function(tmp_path / "graph.onnx", backbone=backbone)(window(network))) == outputs


def test_an_adapter_goes_on_from_its_graph(backbone, tmp_path):
    trained, fresh = adapter(backbone), adapter(backbone)
    trained.standardise([inputs := window(trained)])
    for weights in trained.factors.values():
        weights.data += 0.2 * torch.randn_like(weights)
    (graph := tmp_path / "graph.onnx").write_bytes(trained.exported())
    fresh.load_exported(graph)
    assert fresh.as_graph(inputs)[1] == pytest.approx(trained.as_graph(inputs)[1], abs=0.02)
    with pytest.raises(SpeechsegError, match="no adapter of these layers"):
        adapter(backbone, layers=3).load_exported(graph)


def test_a_huge_channel_does_not_drown_the_others():
    from speechseg.training.modernbert.quantise import _needs_token_scales

    torch.manual_seed(0)
    values, matrix = torch.randn(50, 32), torch.randn(32, 32)
    rounded = matrix + 0.05 * torch.randn_like(matrix)
    assert not _needs_token_scales([values], matrix, rounded)
    values[0, 0] = 1000
    assert _needs_token_scales([values], matrix, rounded)
