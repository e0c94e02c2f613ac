"""A pretrained sentence model on ONNX Runtime, laid out as sentence-transformers and Optimum save one."""

import json
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any

import huggingface_hub
import numpy as np
import onnxruntime
import tokenizers
from numpy.typing import NDArray

from amble._errors import InputError

_NETWORKS = ("onnx/model.onnx", "model.onnx")
_SETTINGS = ("tokenizer.json", "modules.json", "sentence_bert_config.json", "1_Pooling/config.json")
# What BERT and its kin accept, for a model that does not say.
_USUAL_MOST_TOKENS = 512
# About a thousand tokens: enough for fast products, and few enough for every thread to hold a batch.
_BATCH_CHARACTERS = 4000
_POOLED = "sentence_embedding"


def _network_in(folder: Path) -> Path | None:
    """None also if the tokenizer is missing."""
    found = [folder / path for path in _NETWORKS if (folder / path).exists()]
    return found[0] if found and (folder / "tokenizer.json").exists() else None


def _folder_of(name: str) -> Path:
    if Path(name).is_dir():
        return Path(name)
    # Large networks keep their weights in files beside the graph.
    wanted = [*_SETTINGS, *(network + "*" for network in _NETWORKS)]
    # The downloaded copy comes first: it is the one that earlier vectors came from, and needs no network.
    with suppress(OSError, ValueError):
        cached = Path(huggingface_hub.snapshot_download(name, allow_patterns=wanted, local_files_only=True))
        if _network_in(cached):
            return cached
    try:
        return Path(huggingface_hub.snapshot_download(name, allow_patterns=wanted))
    except (OSError, ValueError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise InputError(
            f"the text model {name} is not a folder, and could not be fetched from Hugging Face: {cause}"
        ) from error


def _settings(path: Path) -> Any:
    return json.loads(path.read_bytes()) if path.exists() else {}


def _batches(texts: Sequence[str]) -> Iterator[list[int]]:
    """The positions of texts of about one length, so that little of a batch is padding. Longest first."""
    order = sorted(range(len(texts)), key=lambda index: -len(texts[index]))
    first = 0
    while first < len(order):
        size = _BATCH_CHARACTERS // max(len(texts[order[first]]), 8) + 1
        yield order[first : first + size]
        first += size


class SentenceModel:
    """Gives each text a vector of unit length. `name` is a folder, or else a model on Hugging Face."""

    def __init__(self, name: str) -> None:
        self._name = name
        folder = _folder_of(name)
        network = _network_in(folder)
        if network is None:
            raise InputError(
                f"the text model {name} needs tokenizer.json, and onnx/model.onnx or model.onnx. "
                "Choose one that comes in ONNX form, such as Xenova/all-MiniLM-L6-v2."
            )
        try:
            self._open_network(network)
            self._open_tokenizer(folder)
            self._pooling = self._pooling_of(folder)
        # Neither library's errors have a narrower base.
        except Exception as error:
            raise InputError(f"the text model {name} cannot be used: {error}") from error

    def encode(self, texts: Sequence[str], threads: int) -> Iterator[tuple[list[int], NDArray[np.float32]]]:
        """Batches of positions in `texts`, with a row for each: the same on any number of threads."""
        batches = list(_batches(texts))
        pool = ThreadPoolExecutor(threads)
        try:
            rows = pool.map(lambda batch: self._encode_batch([texts[index] for index in batch]), batches)
            yield from zip(batches, rows, strict=True)
        finally:
            pool.shutdown(cancel_futures=True)

    def _open_network(self, path: Path) -> None:
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        # Threads take whole batches, so that no sum depends on how many there are.
        options.intra_op_num_threads = 1
        options.log_severity_level = 4
        self._session = onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
        outputs = [output.name for output in self._session.get_outputs()]
        self._output = _POOLED if _POOLED in outputs else outputs[0]
        if self._output == "logits":
            raise ValueError("it gives scores, not vectors of sentences")

    def _open_tokenizer(self, folder: Path) -> None:
        tokenizer = tokenizers.Tokenizer.from_file(folder / "tokenizer.json")
        self._padding = tokenizer.padding.pad_id if tokenizer.padding else 0
        usual = tokenizer.truncation.max_length if tokenizer.truncation else _USUAL_MOST_TOKENS
        most = _settings(folder / "sentence_bert_config.json").get("max_seq_length") or usual
        tokenizer.padding, tokenizer.truncation = None, tokenizers.Truncation(most)
        self._tokenizer = tokenizer.compile()

    def _pooling_of(self, folder: Path) -> str:
        if self._output == _POOLED:
            return "done"
        for module in _settings(folder / "modules.json"):
            if not module["type"].endswith(("Transformer", "Pooling", "Normalize")):
                raise ValueError(f"its ONNX file lacks the layer {module['path']}")
        settings = _settings(folder / "1_Pooling" / "config.json")
        chosen = [
            key.removeprefix("pooling_mode_")
            for key, on in settings.items()
            if on is True and "pooling_mode_" in key
        ]
        mode = str(settings.get("pooling_mode", " and ".join(chosen) or "mean"))
        short = mode.removesuffix("_tokens").removesuffix("_token")
        if short not in ("mean", "cls", "max", "lasttoken"):
            raise ValueError(f"it pools its tokens by {mode}, which amble does not")
        return short

    def _encode_batch(self, texts: list[str]) -> NDArray[np.float32]:
        tokens = [self._tokenizer.encode(text).ids for text in texts]
        lengths = np.array([len(ids) for ids in tokens])
        present = np.arange(max(lengths.max(), 1)) < lengths[:, None]
        ids = np.full(present.shape, self._padding, np.int64)
        ids[present] = [token for text in tokens for token in text]
        known = {
            "input_ids": ids,
            "attention_mask": present.astype(np.int64),
            "token_type_ids": np.zeros_like(ids),
            "position_ids": np.indices(ids.shape, np.int64)[1],
        }
        feeds = {given.name: known[given.name] for given in self._session.get_inputs() if given.name in known}
        try:
            states = self._session.run([self._output], feeds)[0].astype(np.float32)
        except Exception as error:
            raise InputError(f"the text model {self._name} failed: {error}") from error
        rows = states if states.ndim == 2 else self._pooled(states, present)
        rows[lengths == 0] = 0
        if not np.isfinite(rows).all():
            raise InputError(f"the text model {self._name} gave numbers that are not finite")
        unit: NDArray[np.float32] = rows / np.linalg.norm(rows, axis=1, keepdims=True).clip(1e-30)
        return unit

    def _pooled(self, states: NDArray[np.float32], present: NDArray[np.bool_]) -> Any:
        if self._pooling == "cls":
            return states[:, 0]
        if self._pooling == "lasttoken":
            return states[np.arange(len(states)), present.sum(axis=1) - 1]
        if self._pooling == "max":
            return states.max(axis=1, where=present[:, :, None], initial=-np.inf)
        # The sum points the way of the mean.
        return states.sum(axis=1, where=present[:, :, None])
