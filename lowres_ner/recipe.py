"""A recipe: every setting of a run, validated."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

import tomli_w
from pydantic import BaseModel, ConfigDict, Field, NonNegativeInt, PositiveFloat, PositiveInt

Auto = Literal["auto"]
Share = Annotated[float, Field(ge=0, le=1)]
_NAMES_A_FILE = object()
FileSetting = Annotated[str, _NAMES_A_FILE]
"""A setting that may name a file or a folder. Its content identifies a run, and its path stays out of a model."""


class Settings(BaseModel):
    """Validated settings that refuse unknown keys. A method's own options may subclass it."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, use_attribute_docstrings=True)


class VocabSettings(Settings):
    mode: Literal["pieces", "words", "none"] = "pieces"
    """Add letters and merged pieces, add whole words as the paper does, or leave the vocabulary alone."""
    size: NonNegativeInt = 16_000
    """The most pieces to add, besides letters."""
    min_count: PositiveInt | Auto = "auto"
    """How often a new piece must occur. Auto: 2, 5 or 8, by how many words the encoder knows, or no new pieces."""
    init: str = "auto"
    """Where new rows start: random, mean or romanised. Auto goes by how many words the encoder knows."""
    deviation: PositiveFloat = 0.02
    """The standard deviation of random rows."""
    word_list: FileSetting = ""
    """For whole words: a file with one word a line, in place of the text's own words."""
    fraction: Share = 1.0
    """For whole words: the share of the list to add."""
    private: Literal["all", "names"] = "all"
    """What no new piece may spell: names, numbers and addresses, or only words that occur nowhere but in names."""


class ModelSettings(Settings):
    layers: PositiveInt | Literal["all", "auto"] = "all"
    """Keep only this many of the encoder's first layers. Auto: two thirds of them, or a third if it barely knows the
    language or gets merged pieces."""
    window: Annotated[int, Field(ge=8)] | Auto = "auto"
    """Pieces in a window. Auto: enough for 99% of the training passages, between 64 and 256."""


class TrainSettings(Settings):
    epochs: NonNegativeInt | Auto = "auto"
    """Passes over the training text. Auto: from 20 for a tiny corpus down to 2, and fewer for a shallow encoder
    or inside an ensemble."""
    rate: PositiveFloat | Auto = "auto"
    """The peak learning rate. Auto: 2e-4 with up to 6 trained layers and 1e-4 with more, or 3e-5 above 12 layers."""
    frozen_layers: NonNegativeInt | Auto = 0
    """Leave this many first layers as they are, and the embeddings with them. Auto: a third of the encoder's, or none
    if it barely knows the language or gets merged pieces."""
    layerwise: bool = False
    """Train the first layer at under half that rate, rising to twice it at the last layer and outside the layers."""
    batch_size: NonNegativeInt | Auto = "auto"
    """Windows in each process's batch. 0, and auto: as many as fill `batch_pieces`."""
    batch_pieces: PositiveInt | Auto = "auto"
    """Pieces in each process's batch. Auto: 256 to 768, by the corpus's size."""
    warmup_steps: NonNegativeInt | Literal["auto", "tenth"] = "auto"
    """Steps over which the rate rises, before it falls to zero. Auto: a tenth of all steps."""
    weight_decay: Annotated[float, Field(ge=0)] = 0.01
    """AdamW's weight decay."""
    attention_dropout: Annotated[float, Field(ge=0, lt=1)] = 0.0
    """Dropout on attention weights. It is slow on a CPU. The encoder's other dropout stays as it is."""
    word_dropout: Share | Auto = "auto"
    """The share of words to hide behind the unknown piece. Auto: 0.4 times the share that occur once."""
    resplit: Share | Auto = "auto"
    """The share of words whose new pieces are cut smaller. Auto: 1.2 times the share that occur once."""
    mention_swap: Share | Auto = "auto"
    """The share of mentions to swap for others of their type. Auto: 0.4 if 15% of words occur once, else 0."""
    name_swap: Share = 0.15
    """The share of people's names to swap for others each epoch, if the language or `--names` lists names."""
    adapt_words: NonNegativeInt = 0
    """With `--text`: first do masked language modelling on this many words at most, in three passes at most."""
    precision: Literal["auto", "bf16", "float32"] = "auto"
    """Auto: bf16 where the hardware has it."""
    checkpoint_seconds: Annotated[float, Field(ge=0)] = 120.0
    """The most work that a kill can lose. There is also a checkpoint after each epoch."""
    minutes: PositiveFloat | Literal["unlimited"] = "unlimited"
    """Fit the layers, the epochs and the members to this much time on this machine. `--minutes` sets it."""
    trackers: tuple[str, ...] = ()
    """Accelerate's trackers that get the loss and validation F1, such as ["tensorboard"]. They write to `logs/`."""


class DistillSettings(Settings):
    teacher: FileSetting = ""
    """A run or model folder whose scores to learn from. `distill` sets it."""
    augment: Annotated[float, Field(ge=0)] = 0.5
    """How much augmented text the teacher labels each epoch, as a multiple of the training text."""


class EnsembleSettings(Settings):
    members: tuple[str, ...] = ()
    """Recipes to train beside this one, as NAME or NAME:ENCODER. Those that help on validation join the model."""


class ExportSettings(Settings):
    int8: bool = True
    """Make an int8 ONNX copy for tagging on a CPU, and keep it if it is accurate enough."""


class Recipe(Settings):
    """Every setting of a run. docs/reference.md lists the keys."""

    method: str = "transformer"
    """The method plugin that trains the model."""
    encoder: FileSetting = ""
    """An alias, a Hub id, a folder or a run. `--encoder` sets it."""
    seed: Annotated[int, Field(ge=0, lt=2**32)] = 0
    """`--seed` sets it."""
    baseline: bool = True
    """Also train a CRF and report its score, if the corpus is small enough for that to be quick."""
    vocab: VocabSettings = VocabSettings()
    model: ModelSettings = ModelSettings()
    train: TrainSettings = TrainSettings()
    distill: DistillSettings = DistillSettings()
    ensemble: EnsembleSettings = EnsembleSettings()
    export: ExportSettings = ExportSettings()
    options: dict[str, Any] = {}
    """The settings of a method other than the transformer."""

    def to_toml(self) -> str:
        """The recipe as a file that `--recipe` takes."""
        return tomli_w.dumps(self.model_dump())

    def updated(self, settings: Mapping[str, Any]) -> "Recipe":
        """A copy with these dotted keys changed."""
        return Recipe.model_validate(nest(flatten(self.model_dump()) | dict(settings)))

    def files(self) -> dict[str, Path]:
        """The settings that name a file or a folder on this machine, by their dotted keys."""
        named = {key: Path(value).expanduser() for key, value in _file_settings(self) if value}
        return {key: path for key, path in named.items() if path.exists()}


def _file_settings(section: Settings, prefix: str = "") -> Iterator[tuple[str, str]]:
    for name, value in section:
        if isinstance(value, Settings):
            yield from _file_settings(value, f"{prefix}{name}.")
        elif _NAMES_A_FILE in type(section).model_fields[name].metadata:
            yield prefix + name, value


def is_within(key: str, sections: Iterable[str]) -> bool:
    """Whether a dotted key is one of these keys, or lies in one of these sections."""
    return any(f"{key}.".startswith(f"{section}.") for section in sections)


def nest(flat: Mapping[str, Any]) -> dict[str, Any]:
    """The reverse of `flatten`."""
    nested: dict[str, Any] = {}
    for key, value in flat.items():
        section, _, name = key.rpartition(".")
        (nested.setdefault(section, {}) if section else nested)[name] = value
    return nested


def flatten(settings: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    """Nested settings under dotted keys."""
    flat: dict[str, Any] = {}
    for key, value in settings.items():
        flat |= flatten(value, f"{prefix}{key}.") if isinstance(value, Mapping) else {prefix + key: value}
    return flat
