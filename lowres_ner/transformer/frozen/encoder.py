"""The frozen encoder in training: its int8 graph is built once, and its word vectors are cached."""

import atexit
import logging
import os
import shutil
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from lowres_ner.encoding.pieces import PieceEncoder, without_word_marks
from lowres_ner.encoding.windows import Windower
from lowres_ner.files import digest, read_json, writing
from lowres_ner.plugin import registry
from lowres_ner.progress import progress
from lowres_ner.tagging.encoder_folder import load_windower
from lowres_ner.tagging.frozen_encoder import ENCODER_FILES, Passages, Vectors, WordEncoder
from lowres_ner.tagging.hub import cached_file
from lowres_ner.tagging.loading import local_model
from lowres_ner.transformer.frozen.cache import VectorCache, cache_folder, passage_key

log = logging.getLogger("lowres_ner")
# Raise it whenever the same encoder would give other vectors.
GRAPH_VERSION = 1
KEPT_GRAPHS = 3
# Vectors are stored after this many passages, so that a kill loses little.
PASSAGES_A_STEP = 128


class FrozenEncoder(WordEncoder):
    """An encoder that reads each passage only once, however many heads are trained on it.

    Args:
        name: An alias, a Hub id, a folder or a run.
        layers: The layers whose states make up a vector. By default they follow from the encoder's depth.
        spaced: Whether the script to be read has spaces between its words.
    """

    def __init__(self, name: str, layers: Sequence[int] = (), spaced: bool = True) -> None:
        super().__init__(_graph_folder(name, layers))
        settings = _settings(self.folder)
        self.name, self.spaced, self._cache = name, spaced, VectorCache()
        self.layers: list[int] = settings["layers"]
        self.width: int = settings["width"]
        self.fingerprint: str = settings["fingerprint"]
        self.revision: str = settings["revision"]

    @cached_property
    def windower(self) -> Windower:
        own = load_windower(self.folder)
        if self.spaced:
            return own
        return Windower(PieceEncoder(without_word_marks(own.pieces.tokenizer), own.pieces.unknown), own.length)

    def __call__(self, passages: Passages, show: bool = False) -> list[Vectors]:
        """For each non-empty passage, its read-only vectors shaped (words, width). `show` draws a progress bar."""
        keys = [passage_key(f"{self.folder.name} {self.spaced}", forms) for forms in passages]
        found = self._cache.get(keys)
        missing = list({key: forms for key, forms in zip(keys, passages, strict=True) if key not in found}.items())
        starts = range(0, len(missing), PASSAGES_A_STEP)
        with progress("Encoding", len(starts), show=show and len(starts) > 1) as step:
            for start in starts:
                some = dict(missing[start : start + PASSAGES_A_STEP])
                encoded = dict(zip(some, map(np.ndarray.tobytes, super().__call__(list(some.values()))), strict=True))
                self._cache.put(encoded)
                found |= encoded
                step()
        return [np.frombuffer(found[key], np.float16).reshape(-1, self.width) for key in keys]

    def save(self, folder: Path) -> None:
        """Copy the encoder into a model's folder, which then needs no cache."""
        with writing(folder):
            for name in ENCODER_FILES:
                shutil.copyfile(self.folder / name, folder / name)
            if not self.spaced:
                self.windower.pieces.tokenizer.save(str(folder / "tokenizer.json"), pretty=False)


def _graph_folder(name: str, layers: Sequence[int]) -> Path:
    graphs = _graphs()
    usual = graphs / _graph_key(name, ())
    if _is_whole(usual) and _settings(usual)["layers"] == list(layers):  # A settled recipe names the usual layers.
        layers = ()
    if not _is_whole(folder := graphs / _graph_key(name, layers)):
        # These import transformers, which takes seconds that a cached graph saves.
        from lowres_ner.transformer.encoder import Pretrained
        from lowres_ner.transformer.frozen.conversion import convert

        encoder = Pretrained(name)
        log.info("Converting %s to int8. This is done once.", name)
        with writing(graphs), tempfile.TemporaryDirectory(dir=graphs, prefix=".") as scratch:
            (built := Path(scratch, "graph")).mkdir(0o700)
            convert(encoder, layers, built)
            if not _is_whole(folder := graphs / _graph_key(name, layers)):  # It may only now have been downloaded.
                shutil.rmtree(folder, ignore_errors=True)
            with suppress(OSError):  # Another process may have built it meanwhile.
                built.rename(folder)
        for old in sorted(graphs.glob("[!.]*"), key=lambda path: path.stat().st_mtime)[:-KEPT_GRAPHS]:
            shutil.rmtree(old, ignore_errors=True)
    os.utime(folder)
    return folder


def _settings(folder: Path) -> Any:
    return read_json(folder / "config.json")["lowres_ner"]


def _is_whole(folder: Path) -> bool:
    return all((folder / name).is_file() for name in ENCODER_FILES)


def _graphs() -> Path:
    with suppress(OSError):
        (graphs := cache_folder() / "encoders").mkdir(parents=True, exist_ok=True)
        if os.access(graphs, os.W_OK):
            return graphs
    log.warning("the cache %s cannot be written. Set LOWRES_NER_CACHE to a folder that can.", cache_folder())
    atexit.register(shutil.rmtree, temporary := tempfile.mkdtemp(), ignore_errors=True)
    return Path(temporary)


def _graph_key(name: str, layers: Sequence[int]) -> str:
    """It changes with the encoder's files. A Hub model's folder is named after its revision."""
    hub_id = registry.encoders.find(name).hub_id if name.lower() in registry.encoders else None
    folder = Path(hub_id or local_model(name) or name).expanduser()
    if not folder.is_dir() and (config := cached_file(hub_id or name, "config.json")):
        folder = config.parent
    files = [(path.name, path.stat().st_size, path.stat().st_mtime_ns) for path in folder.glob("*") if path.is_file()]
    return digest([GRAPH_VERSION, str(folder.resolve()), sorted(files), list(layers)])[:24]
