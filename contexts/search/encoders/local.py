"""The built-in multilingual model, run on the CPU in this process."""

import ctypes
import logging
import os
import sys
import threading
import time
from collections.abc import Sequence
from pathlib import Path

import ctranslate2
import numpy as np
from sentencepiece import SentencePieceProcessor

from contexts.core.vector import Vector
from contexts.search.encoders import EncoderUnavailable, download, unit

logger = logging.getLogger(__name__)

MAX_TOKENS = 512
# Bounds the tokenizer's work: an argument is embedded before its length is validated.
MAX_CHARACTERS = 8000
START, END, UNKNOWN = 0, 2, 3
FIRST_RETRY_SECONDS = 15
LONGEST_RETRY_SECONDS = 900


class LoadedModel:
    def __init__(self, folder: Path) -> None:
        if _has_avx512():
            # CTranslate2 uses AVX-512 only when told to, and reads this variable on first use.
            os.environ.setdefault("CT2_FORCE_CPU_ISA", "AVX512")
        # It cuts text as the model's tokenizer.json does, in a fifth of the memory that `tokenizers` takes.
        self._pieces = SentencePieceProcessor(model_file=str(folder / download.PIECES))
        self._encoder = ctranslate2.Encoder(str(folder), compute_type="int8", intra_threads=1, inter_threads=2)
        # glibc would keep the 20 MB that loading has freed.
        if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
            trim(0)

    def encode(self, text: str) -> Vector:
        """One text at a time: in a batch, padding would let one text nudge the rounding of another."""
        pieces = self._pieces.encode(text[:MAX_CHARACTERS])[: MAX_TOKENS - 2]
        # The model's ids are the pieces' plus one, apart from that of the unknown piece.
        ids = [START, *(piece + 1 if piece else UNKNOWN for piece in pieces), END]
        output = self._encoder.forward_batch([ids])
        return unit(np.asarray(output.last_hidden_state)[0, 0])


def _has_avx512() -> bool:
    """True only from Ice Lake and Zen 4 on. Earlier processors lower their clock speed under AVX-512."""
    return "AVX512_ICL" in np.show_config(mode="dicts")["SIMD Extensions"].get("found", ())


class LocalEncoder:
    name = download.MODEL_NAME

    def __init__(self, *, cache: Path, source: str) -> None:
        self._folder = cache / "models" / self.name
        self._source = source
        self._lock = threading.Lock()
        self._model: LoadedModel | None = None
        self._fetcher: threading.Thread | None = None
        self._retry_at = 0.0
        self._retry_seconds = FIRST_RETRY_SECONDS

    def prepare(self) -> None:
        if not self._folder.exists():
            download.install(self._folder, source=self._source)
        self._loaded()

    def encode(self, texts: Sequence[str], *, urgent: bool) -> list[Vector]:
        model = self._model or self._loaded()
        return [model.encode(text) for text in texts]

    def _loaded(self) -> LoadedModel:
        with self._lock:
            if self._model is None:
                if not self._folder.exists():
                    self._fetch_in_background()
                    raise EncoderUnavailable("The model has not been downloaded yet.")
                try:
                    self._model = LoadedModel(self._folder)
                except (OSError, RuntimeError, ValueError) as error:
                    raise EncoderUnavailable(
                        f"The model cannot be loaded ({error}). Delete {self._folder} to fetch it again."
                    ) from error
            return self._model

    def _fetch_in_background(self) -> None:
        if time.monotonic() < self._retry_at or (self._fetcher and self._fetcher.is_alive()):
            return
        self._fetcher = threading.Thread(target=self._fetch, name="model-download", daemon=True)
        self._fetcher.start()

    def _fetch(self) -> None:
        try:
            self.prepare()
        except (EncoderUnavailable, OSError) as error:
            logger.warning("Search uses keywords alone until the model can be fetched. %s", error)
            self._retry_at = time.monotonic() + self._retry_seconds
            self._retry_seconds = min(2 * self._retry_seconds, LONGEST_RETRY_SECONDS)
        else:
            logger.info("The embedding model is ready.")
