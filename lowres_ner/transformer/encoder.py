"""Everything that knows the details of transformers: finding, loading and saving encoders."""

import re
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
import transformers
from huggingface_hub import constants, get_hf_file_metadata, hf_hub_url
from huggingface_hub.errors import HfHubHTTPError
from tokenizers import Tokenizer, pre_tokenizers
from transformers import AutoConfig, AutoModelForMaskedLM, AutoModelForTokenClassification, AutoTokenizer

from lowres_ner.encoding.pieces import PieceEncoder
from lowres_ner.errors import DataError, EncoderUnavailable, unknown
from lowres_ner.files import writing
from lowres_ner.plugin import registry
from lowres_ner.tagging.manifest import MANIFEST

transformers.logging.set_verbosity_error()
transformers.logging.disable_progress_bar()


def locate(name: str) -> str:
    """The Hub id or folder that a name stands for. An alias wins over a folder."""
    if name.lower() in registry.encoders:
        return registry.encoders.find(name).hub_id
    path = Path(name).expanduser()
    if (path / "model" / MANIFEST).is_file():
        path /= "model"
    if path.is_dir() and not (path / "config.json").is_file():
        raise DataError("this folder has no config.json, so it holds no encoder. Name a transformers folder.", path)
    return str(path) if path.is_dir() else name


def _hub_answers(hub_id: str) -> bool:
    """One try. Without a network, transformers retries for minutes before it takes what is in its cache."""
    try:
        get_hf_file_metadata(hf_hub_url(hub_id, "config.json"), timeout=constants.HF_HUB_ETAG_TIMEOUT)
    except HfHubHTTPError as error:
        return error.response.status_code < 500
    except Exception:  # The kinds are those of whichever HTTP library the Hub's client uses.
        return False
    return True


@contextmanager
def _loading(name: str, offline: bool) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # transformers, safetensors and pickle each have their own kinds.
        # After its first sentence, a message gives advice to those who call transformers themselves.
        reason = re.split(r"\.\s|\n", str(error).strip())[0] or type(error).__name__
        if Path(locate(name)).is_dir():
            raise DataError(f"this encoder cannot be loaded ({reason}). Restore its files.", name) from error
        if "/" not in locate(name):
            hint = unknown("encoder", name, registry.encoders)
            raise type(hint)(f"{hint} It is no folder either, and the Hub gave no such model.") from error
        reason = "the Hub is out of reach, and the cache does not hold all of it" if offline else reason
        raise EncoderUnavailable(
            f'the encoder "{locate(name)}" is no folder here and could not be downloaded ({reason}). Check the '
            "name and the connection, or download it elsewhere and pass its folder to --encoder."
        ) from error


class Pretrained:
    """An encoder's configuration and tokenizer. Its weights load only when asked for."""

    def __init__(self, name: str) -> None:
        self.name, self.location = name, locate(name)
        self._offline = Path(self.location).is_dir() or not _hub_answers(self.location)
        self._options: dict[str, Any] = {"local_files_only": self._offline, "trust_remote_code": False}
        with _loading(name, self._offline):
            # A config may name a kernel on the Hub as its attention, which transformers would fetch and run.
            self.config = AutoConfig.from_pretrained(self.location, attn_implementation=None, **self._options)
            loaded = AutoTokenizer.from_pretrained(self.location, **self._options)
            self.tokenizer: Tokenizer = loaded.backend_tokenizer
            size, rows = self.tokenizer.get_vocab_size(), self.config.vocab_size
            if not rows / 2 <= size <= rows:  # Without its files, a tokenizer loads with its special pieces alone.
                raise ValueError(f"its tokenizer has {size} pieces but its model has {rows}")
        self.special_tokens = dict(loaded.special_tokens_map)
        self.unknown: int = next(id for id in (loaded.unk_token_id, loaded.pad_token_id, 0) if id is not None)
        self.mask: int = self.unknown if loaded.mask_token_id is None else loaded.mask_token_id
        if isinstance(self.tokenizer.pre_tokenizer, pre_tokenizers.ByteLevel):
            self.tokenizer.pre_tokenizer.add_prefix_space = True  # Words come one at a time.
        self.pieces = PieceEncoder(self.tokenizer, self.unknown)

    @property
    def longest_window(self) -> int:
        # RoBERTa's family spends two positions on padding.
        return int(getattr(self.config, "max_position_embeddings", 512)) - 2

    def classifier(self, tags: Sequence[str], layers: int | None = None, attention_dropout: float = 0.0) -> Any:
        """The encoder under a head for these tags. Rows for tags that it was already trained on are kept."""
        config = self.config
        if layers and layers < config.num_hidden_layers:
            config.num_hidden_layers = layers
            if getattr(config, "layer_types", None):
                config.layer_types = config.layer_types[:layers]
        for key in ("attention_probs_dropout_prob", "attention_dropout"):
            if hasattr(config, key):
                setattr(config, key, attention_dropout)
        model = self.model()
        old, old_tags = model.classifier, {tag: id for id, tag in model.config.id2label.items()}
        model.classifier = head = torch.nn.Linear(old.in_features, len(tags))
        with torch.no_grad():
            head.weight.normal_(0.0, 0.02)
            head.bias.zero_()
            for id, tag in enumerate(tags):
                if tag in old_tags:
                    head.weight[id], head.bias[id] = old.weight[old_tags[tag]], old.bias[old_tags[tag]]
        model.config.id2label = dict(enumerate(tags))
        model.config.label2id = {tag: id for id, tag in enumerate(tags)}
        return model

    def guesser(self, classifier: Any, rows: torch.nn.Parameter) -> Any:
        """The classifier's encoder under the masked-language head, which chooses among these embedding rows."""
        model = self.model(AutoModelForMaskedLM)
        setattr(model, model.base_model_prefix, classifier.base_model)
        if (old_bias := model.get_output_embeddings().bias) is not None:
            old_bias.requires_grad_(False)  # Some heads keep it, unused, and several processes would wait for it.
        head = torch.nn.Linear(rows.shape[1], len(rows))
        head.weight = rows
        torch.nn.init.zeros_(head.bias)
        model.set_output_embeddings(head)
        return model

    def model(self, kind: Any = AutoModelForTokenClassification) -> Any:
        with _loading(self.name, self._offline):
            return kind.from_pretrained(self.location, config=self.config, dtype=torch.float32, **self._options)

    def save(self, model: Any, tokenizer: Tokenizer, folder: Path) -> None:
        # The encoder's own tokenizer class would rebuild its pipeline on loading, and lose the edits.
        wrapped = transformers.TokenizersBackend(
            tokenizer_object=tokenizer, model_max_length=self.longest_window, **self.special_tokens
        )
        with writing(folder):
            model.save_pretrained(folder)
            wrapped.save_pretrained(folder)
        for weights in folder.glob("*.safetensors"):  # safetensors makes them readable by their owner alone.
            shutil.copymode(folder / "config.json", weights)
