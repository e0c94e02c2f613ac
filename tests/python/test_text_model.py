"""Sentence models: a tiny one made here, and a real one where it can be downloaded."""

import json
import pickle
import shutil
import sys

import networkx as nx
import numpy as np
import onnx
import pytest
from onnx import TensorProto, helper

import amble
import command
from amble import _text_model
from amble._sentence_model import SentenceModel
from networks import GROUP_SIZE, GROUPS, TOPICS, group_of, planted_links

# No node uses these. Each means the same as the words of one topic.
SYNONYMS = ("lake", "violin", "pastry")
WORDS = ["[PAD]", "[UNK]", *" ".join(TOPICS).split(), *SYNONYMS]
MEANINGS = np.eye(5, dtype=np.float32)[[3, 4, 0, 0, 0, 1, 1, 1, 2, 2, 2, 0, 1, 2]]
COUNT = GROUPS * GROUP_SIZE
NODES = {"node": list(range(COUNT)), "text": [TOPICS[group_of(node)] for node in range(COUNT)]}


@pytest.fixture
def tiny(tmp_path):
    """A model that looks each word up in MEANINGS."""
    folder = tmp_path / "tiny"
    (folder / "onnx").mkdir(parents=True)
    network = helper.make_graph(
        [helper.make_node("Gather", ["meanings", "input_ids"], ["last_hidden_state"])],
        "tiny",
        [helper.make_tensor_value_info("input_ids", TensorProto.INT64, ["batch", "tokens"])],
        [helper.make_tensor_value_info("last_hidden_state", TensorProto.FLOAT, ["batch", "tokens", 5])],
        [onnx.numpy_helper.from_array(MEANINGS, "meanings")],
    )
    model = helper.make_model(network, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)
    onnx.save(model, folder / "onnx" / "model.onnx")
    vocabulary = {word: index for index, word in enumerate(WORDS)}
    tokenizer = {
        "version": "1.0",
        "added_tokens": [],
        "pre_tokenizer": {"type": "Whitespace"},
        "model": {"type": "WordLevel", "vocab": vocabulary, "unk_token": "[UNK]"},
    }
    (folder / "tokenizer.json").write_text(json.dumps(tokenizer))
    return folder


def encoded(model, texts, threads=1):
    rows = {}
    for positions, batch in model.encode(texts, threads):
        rows |= zip(positions, batch, strict=True)
    return np.array([rows[index] for index in range(len(texts))])


def groups_of(found):
    return {group_of(int(node)) for node, _ in found}


def run_packaged(*words, status=0):
    return command.run("-m", "amble", *words, status=status, program=command.PYTHON)


def test_tokens_are_pooled_and_cut_as_the_model_says_and_padding_is_left_out(tiny):
    texts = ["oven", "river boat boat piano piano piano piano", "song"]
    assert np.allclose(encoded(SentenceModel(str(tiny)), texts)[:2], [[0, 0, 1, 0, 0], [0.6, 0.8, 0, 0, 0]])
    (tiny / "sentence_bert_config.json").write_text('{"max_seq_length": 4}')
    assert np.allclose(encoded(SentenceModel(str(tiny)), texts)[1], np.array([3, 1, 0, 0, 0]) / 10**0.5)
    (tiny / "1_Pooling").mkdir()
    for mode, row in (("cls_token", [1, 0]), ("lasttoken", [0, 1]), ("max_tokens", [0.5**0.5] * 2)):
        (tiny / "1_Pooling" / "config.json").write_text(json.dumps({f"pooling_mode_{mode}": True}))
        assert np.allclose(encoded(SentenceModel(str(tiny)), texts)[:2, :3], [[0, 0, 1], [*row, 0]])


def test_a_saved_model_searches_and_updates_by_meaning_from_any_folder(tiny, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    amble.train(planted_links(), NODES, text_model="tiny", quiet=True).save("m.amble")
    monkeypatch.chdir(tiny)
    model = pickle.loads(pickle.dumps(amble.load(tmp_path / "m.amble")))
    for group, word in enumerate(SYNONYMS):
        assert groups_of(model.similar(text=word)) == {group}
    updated = model.update(nodes={"node": ["x", "y", "z"], "text": SYNONYMS}, quiet=True)
    for group, node in enumerate("xyz"):
        assert groups_of(updated.similar(node, k=5)) == {group}
    assert len(model.update([("new", 1)], quiet=True)) == COUNT + 1
    with pytest.raises(amble.InputError, match="was trained with"):
        model.update(
            nodes={"node": ["x"], "text": ["lake"]}, text_model=shutil.copytree(tiny, tmp_path / "other")
        )


def test_update_keeps_encoded_texts_apart_from_features_of_the_same_width(tiny):
    values = np.random.default_rng(1).random((COUNT, MEANINGS.shape[1]))
    model = amble.train(planted_links(), NODES, features=values, text_model=tiny, quiet=True)
    newer = model.update(nodes={"node": ["x"], "text": ["lake"]}, quiet=True)
    sources = [(source.get("text_model"), source["nodes"]) for source in newer.graph.summary["features"]]
    assert sources == [(None, COUNT), (str(tiny), COUNT + 1)]


def test_meaning_reaches_the_vectors_of_a_networkx_graph(tiny):
    graph = nx.Graph(planted_links())
    nx.set_node_attributes(graph, dict(enumerate(NODES["text"])), "text")
    graph.add_node(COUNT, text="violin")
    model = amble.train(graph, text_model=tiny, quiet=True)
    assert groups_of(model.similar(COUNT, k=5)) == {1}


def test_the_packages_command_has_it_and_the_binary_says_how_to_get_it(tiny, edges, nodes, tmp_path):
    training = ("train", edges, "--nodes", nodes, "--text-model", tiny, "-o", tmp_path / "m.amble")
    assert "pip install '.[text]'" in command.refusal(*training)
    run_packaged(*training)
    search = ("similar", tmp_path / "m.amble", "--text", "violin", "--json")
    assert len(json.loads(run_packaged(*search).stdout)) == 10
    assert "pip install '.[text]'" in command.refusal(*search)
    command.run("similar", tmp_path / "m.amble", "0")


def test_what_cannot_be_encoded_is_refused(tiny, monkeypatch):
    def train(nodes=NODES):
        _text_model._opened.cache_clear()
        amble.train(planted_links(), nodes, text_model=tiny, quiet=True)

    with pytest.raises(amble.InputError, match="no node has text"):
        train(None)
    (tiny / "modules.json").write_text('[{"type": "sentence_transformers.models.Dense", "path": "2_Dense"}]')
    with pytest.raises(amble.InputError, match="lacks the layer 2_Dense"):
        train()
    (tiny / "onnx" / "model.onnx").write_text("cut short")
    with pytest.raises(amble.InputError, match="cannot be used"):
        train()
    (tiny / "onnx" / "model.onnx").unlink()
    with pytest.raises(amble.InputError, match="ONNX form"):
        train()
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    with pytest.raises(amble.InputError, match=r"pip install onnxruntime$"):
        train()


def test_a_missing_folder_is_refused(tmp_path):
    with pytest.raises(amble.InputError, match="is not a folder"):
        amble.train(planted_links(), NODES, text_model=tmp_path / "gone", quiet=True)


def test_minilm_knows_words_that_no_node_uses():
    name = "Xenova/all-MiniLM-L6-v2"
    try:
        sentences = SentenceModel(name)
    except amble.InputError as error:
        if "could not be fetched" not in str(error):
            raise
        pytest.skip(str(error))
    texts = [f"{topic} " * count for topic in TOPICS for count in (1, 5, 400)]
    together = encoded(sentences, texts)
    assert np.array_equal(together, encoded(sentences, texts, threads=3))
    assert np.allclose(together[0], encoded(sentences, texts[:1])[0], atol=1e-5)
    model = amble.train(planted_links(), NODES, text_model=name, quiet=True)
    for group, query in enumerate(("sailing on a lake", "an orchestra's concert", "baking cakes")):
        assert groups_of(model.similar(text=query)) == {group}
