"""Everything that knows the details of transformers: finding, loading and saving encoders."""

import logging
import re
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
import transformers
from tokenizers import Tokenizer, pre_tokenizers
from transformers import AutoConfig, AutoModelForMaskedLM, AutoModelForTokenClassification, AutoTokenizer

from lowres_ner.corpus.hub_access import first_sentence, unreachable
from lowres_ner.encoding.pieces import PieceEncoder, without_word_marks
from lowres_ner.errors import DataError, EncoderUnavailable, unknown
from lowres_ner.files import writing
from lowres_ner.plugin import Corpus, registry
from lowres_ner.tagging.hub import cached_file, is_cached
from lowres_ner.tagging.loading import local_model

log = logging.getLogger("lowres_ner")
_PREFIXED = re.compile(r"([BIESLUM])[-_](.+)")

transformers.logging.set_verbosity_error()
transformers.logging.disable_progress_bar()


def locate(name: str) -> str:
    """The Hub id or folder that a name stands for. An alias wins over a folder."""
    if name.lower() in registry.encoders:
        return registry.encoders.find(name).hub_id
    path = local_model(name) or Path(name).expanduser()
    if path.is_dir() and not (path / "config.json").is_file():
        raise DataError("this folder has no config.json, so it holds no encoder. Name a transformers folder.", path)
    return str(path) if path.is_dir() else name


def offline_reason(location: str) -> str:
    """Why transformers must load this folder or Hub id without the network, or "" if it may download."""
    if Path(location).is_dir() or is_cached(location):
        return "its files in the cache are damaged; `hf cache rm` removes them"
    return unreachable(location)


def iob2_tag(label: str) -> str:
    """The IOB2 tag for a label of any scheme. A bare type counts as an I."""
    if label in ("O", "0", "X", "") or label[0] in "[<":  # Some heads have labels for padding and for later pieces.
        return "O"
    if found := _PREFIXED.fullmatch(label):
        return f"{'B' if found[1] in 'BSU' else 'I'}-{found[2]}"
    return f"I-{label}"


@contextmanager
def _loading(name: str, offline: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # transformers, safetensors and pickle each have their own kinds.
        reason = first_sentence(error)
        if Path(locate(name)).is_dir():
            raise DataError(f"this encoder cannot be loaded ({reason}). Restore its files.", name) from error
        if "/" not in locate(name):
            hint = unknown("encoder", name, registry.encoders)
            raise type(hint)(f"{hint} It is no folder either, and the Hub gave no such model.") from error
        reason = offline or reason
        raise EncoderUnavailable(
            f'the encoder "{locate(name)}" is no folder here and could not be downloaded ({reason}). Check the '
            "name and the connection, or download it elsewhere and name its folder instead."
        ) from error


class Pretrained:
    """An encoder's configuration and tokenizer. Its weights load only when asked for.

    With a `corpus` in a script without spaces, the tokenizer reads its words as running text.
    """

    def __init__(self, name: str, corpus: Corpus | None = None) -> None:
        self.name, self.location = name, locate(name)
        self._offline = offline_reason(self.location)
        self._options: dict[str, Any] = {"local_files_only": bool(self._offline), "trust_remote_code": False}
        with _loading(name, self._offline):
            # A config may name a kernel on the Hub as its attention, which transformers would fetch and run.
            self.config = AutoConfig.from_pretrained(self.location, attn_implementation=None, **self._options)
            loaded = AutoTokenizer.from_pretrained(self.location, **self._options)
            self.tokenizer: Tokenizer = loaded.backend_tokenizer
            size, rows = self.tokenizer.get_vocab_size(), self.config.vocab_size
            if not rows / 2 <= size <= rows:  # Without its files, a tokenizer loads with its special pieces alone.
                raise ValueError(f"its tokenizer has {size} pieces but its model has {rows}")
        cached = None if Path(self.location).is_dir() else cached_file(self.location, "config.json")
        self.revision = cached.parent.name if cached else ""  # The cache names each snapshot by its commit.
        self.special_tokens = dict(loaded.special_tokens_map)
        self.unknown: int = next(id for id in (loaded.unk_token_id, loaded.pad_token_id, 0) if id is not None)
        self.mask: int = self.unknown if loaded.mask_token_id is None else loaded.mask_token_id
        if not hasattr(self.config, "lowres_ner"):  # A model of ours reads as it was trained to.
            if isinstance(self.tokenizer.pre_tokenizer, pre_tokenizers.ByteLevel):
                self.tokenizer.pre_tokenizer.add_prefix_space = True  # Words come one at a time.
            if corpus and not corpus.language.script(corpus.script).spaced:
                self.tokenizer = without_word_marks(self.tokenizer)
        self.pieces = PieceEncoder(self.tokenizer, self.unknown)

    @property
    def longest_window(self) -> int:
        # RoBERTa's family spends two positions on padding.
        return int(getattr(self.config, "max_position_embeddings", 512)) - 2

    @property
    def head_types(self) -> list[str]:
        """The entity types that its head was trained on, if it is a token classifier."""
        if not any(name.endswith("ForTokenClassification") for name in self.config.architectures or ()):
            return []
        tags = [iob2_tag(label) for _, label in sorted(self.config.id2label.items())]
        return list(dict.fromkeys(tag[2:] for tag in tags if tag != "O"))

    def tell_of_head(self, labels: Sequence[str]) -> None:
        if old := self.head_types:
            groups = {
                "It is kept for": [label for label in labels if label in old],
                "starts anew for": [label for label in labels if label not in old],
                "is dropped for": [label for label in old if label not in labels],
            }
            told = "; ".join(f"{verb} {', '.join(group) or 'no type'}" for verb, group in groups.items())
            log.info("The encoder has a trained head. %s.", told)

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
        old = model.classifier
        old_tags: dict[str, int] = {}
        if self.head_types:  # The label that is spelt like our tag goes last, and so wins.
            for id, label in sorted(model.config.id2label.items(), key=lambda pair: iob2_tag(pair[1]) == pair[1]):
                old_tags[iob2_tag(label)] = id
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

    def masked_lm(self, classifier: Any, rows: torch.nn.Parameter) -> Any:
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
