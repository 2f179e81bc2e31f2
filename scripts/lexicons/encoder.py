"""Vectors of words and sentences from an open encoder, cached on disk."""

import sqlite3
from collections import defaultdict
from functools import cached_property
from pathlib import Path

import numpy as np

BATCH_TOKENS = 1024  # larger batches fall out of the processor's cache
MAX_TOKENS = 64


class Encoder:
    """Turns texts into vectors of unit length. Each text is encoded only once."""

    def __init__(self, name: str, cache: Path) -> None:
        self.name = name
        cache.mkdir(parents=True, exist_ok=True)
        self._store = sqlite3.connect(cache / f"{name.split('/')[-1]}.db", timeout=600)
        self._store.execute("CREATE TABLE IF NOT EXISTS vectors (text PRIMARY KEY, vector)")

    def __call__(self, texts: list[str]) -> np.ndarray:
        """Return a row per text."""
        found = {text: self._stored(text) for text in texts}
        missing = [text for text, vector in found.items() if vector is None]
        for start in range(0, len(missing), 10_000):
            encoded = self._encode(missing[start : start + 10_000])
            with self._store:
                self._store.executemany(
                    "INSERT OR IGNORE INTO vectors VALUES (?, ?)", encoded.items()
                )
            found |= encoded
        data = b"".join(found[text] for text in texts)
        return np.frombuffer(data, np.float16).reshape(len(texts), -1).astype(np.float32)

    def _stored(self, text: str) -> bytes | None:
        query = "SELECT vector FROM vectors WHERE text = ?"
        row = self._store.execute(query, [text]).fetchone()
        return row and row[0]

    @cached_property
    def _network(self) -> tuple:
        import torch
        from transformers import AutoModel, AutoTokenizer

        model = AutoModel.from_pretrained(self.name, dtype=torch.bfloat16)
        return AutoTokenizer.from_pretrained(self.name), model.eval()

    def _encode(self, texts: list[str]) -> dict[str, bytes]:
        import torch

        tokenizer, model = self._network
        tokens = tokenizer(texts, truncation=True, max_length=MAX_TOKENS)["input_ids"]
        by_length = defaultdict(list)  # texts of one length need no padding
        for text, numbers in zip(texts, tokens, strict=True):
            by_length[len(numbers)].append((text, numbers))
        encoded = {}
        for length, group in by_length.items():
            size = BATCH_TOKENS // length
            for start in range(0, len(group), size):
                batch, numbers = zip(*group[start : start + size], strict=True)
                with torch.inference_mode():
                    states = model(torch.tensor(numbers)).last_hidden_state
                vectors = torch.nn.functional.normalize(states.float().mean(dim=1))
                rows = vectors.half().numpy()
                encoded |= zip(batch, (row.tobytes() for row in rows), strict=True)
        return encoded
