"""Text vectors from all-MiniLM-L6-v2 (Reimers and Gurevych 2019), quantised, on onnxruntime."""

import importlib
import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
FOLDER_VARIABLE = "CONCEPTATLAS_ENCODER"
MAX_TOKENS = 256

_MODEL, _TOKENIZER = "onnx/model_quantized.onnx", "tokenizer.json"
_MODELS_IN_A_FOLDER = (_MODEL, "model_quantized.onnx", "onnx/model.onnx", "model.onnx")
_MAX_CHARACTERS = 16 * MAX_TOKENS
_HUB_PATIENCE_SECONDS = 8
_ADVICE = f"Connect once, or set {FOLDER_VARIABLE} to a folder that holds its {_TOKENIZER} and {_MODEL}."
_PROBE = "A sentence whose vector tells one model from another."


class EncoderUnavailableError(Exception):
    """The model is not on this machine and cannot be fetched, or its files are unusable."""


class Encoder:
    """Threads may share one."""

    def __init__(self, model: Path, tokenizer: Path) -> None:
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.log_severity_level = 4
        try:
            self._session = onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
            self._inputs = [entry.name for entry in self._session.get_inputs()]
            self._tokenizer = _read_tokenizer(tokenizer)
            self.signature = self._run(self._tokens(_PROBE))
        except Exception as error:  # Neither library has a narrower base for its errors.
            raise EncoderUnavailableError(f"{model} is not a usable text encoder: {error}") from error

    def encode(self, texts: Sequence[str], threads: int = 1) -> NDArray[np.float32]:
        """A unit vector for each text, from its first `MAX_TOKENS` tokens."""
        vectors = np.empty((len(texts), len(self.signature)), np.float32)
        # One at a time: quantisation scales by the whole batch, so a vector would depend on its neighbours.
        with ThreadPoolExecutor(threads) as pool:
            each = pool.map if threads > 1 else map
            for row, vector in enumerate(each(self._run, map(self._tokens, texts))):
                vectors[row] = vector
        return vectors

    def has_word(self, word: str) -> bool:
        """Whether it is among the 20,000 or so commonest in English, which have a token of their own."""
        return len(self._tokens(word)) == len(self._tokens("a"))

    def _tokens(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(text[:_MAX_CHARACTERS]).ids)

    def _run(self, tokens: list[int]) -> NDArray[np.float32]:
        ids = np.array([tokens], np.int64)
        given = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        total = self._session.run(None, {name: given[name] for name in self._inputs})[0][0].sum(axis=0)
        return np.asarray(total / np.linalg.norm(total), np.float32)


def _read_tokenizer(path: Path) -> Any:
    """The library's interface changed at 1.0, and many environments still hold it back."""
    library: Any = importlib.import_module("tokenizers")
    tokenizer = library.Tokenizer.from_file(str(path))
    if hasattr(tokenizer, "compile"):
        tokenizer.padding = None
        tokenizer.truncation = library.Truncation(max_length=MAX_TOKENS)
        return tokenizer.compile()
    tokenizer.no_padding()
    tokenizer.enable_truncation(MAX_TOKENS)
    return tokenizer


def same_model(signature: NDArray[np.float32], other: NDArray[np.float32]) -> bool:
    """Whether two encoders' vectors can be compared. Another CPU or precision changes them only slightly."""
    return signature.shape == other.shape and float(signature @ other) > 0.95


def load_encoder(*, download: bool = True) -> Encoder:
    """From the folder that the environment names, or else the hub's cache, or else the hub."""
    folder = os.environ.get(FOLDER_VARIABLE)
    if folder:
        return _open(*_files_in(Path(folder).expanduser()))
    return _open(_from_hub(_MODEL, download), _from_hub(_TOKENIZER, download))


_open = lru_cache(maxsize=2)(Encoder)


def _files_in(folder: Path) -> tuple[Path, Path]:
    models = [folder / name for name in _MODELS_IN_A_FOLDER if (folder / name).is_file()]
    if not models or not (folder / _TOKENIZER).is_file():
        raise EncoderUnavailableError(
            f"{FOLDER_VARIABLE} names {folder}, which does not hold both {_TOKENIZER} and {_MODEL}."
        )
    return models[0], folder / _TOKENIZER


def _from_hub(file: str, download: bool) -> Path:
    import huggingface_hub as hub
    from huggingface_hub.constants import HF_HUB_CACHE

    # By the cache's documented layout, since the hub's own look-up takes longer to import than the model to load.
    cached = Path(HF_HUB_CACHE, f"models--{REPOSITORY.replace('/', '--')}", "snapshots", REVISION, file)
    if cached.is_file():
        return cached
    if not download:
        raise EncoderUnavailableError(f"The text encoder {REPOSITORY} is not on this machine. {_ADVICE}")
    try:
        # A download retries for a long while, so first ask once whether the hub is there.
        hub.get_hf_file_metadata(
            hub.hf_hub_url(REPOSITORY, file, revision=REVISION), timeout=_HUB_PATIENCE_SECONDS
        )
        return Path(hub.hf_hub_download(REPOSITORY, file, revision=REVISION))
    except Exception as error:  # The hub's client lets the errors of its HTTP library through.
        raise EncoderUnavailableError(
            f"The text encoder {REPOSITORY} could not be downloaded ({type(error).__name__}). {_ADVICE}"
        ) from error
