"""A recipe: every setting of a run, validated."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

import tomli_w
from pydantic import BaseModel, ConfigDict, Field, NonNegativeInt, PositiveFloat, PositiveInt

Auto = Literal["auto"]
Share = Annotated[float, Field(ge=0, le=1)]


class _Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, use_attribute_docstrings=True)


class VocabSettings(_Section):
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
    word_list: str = ""
    """For whole words: a file with one word a line, in place of the text's own words."""
    fraction: Share = 1.0
    """For whole words: the share of the list to add."""


class ModelSettings(_Section):
    layers: PositiveInt | Literal["all"] = "all"
    """Keep only this many of the encoder's first layers."""
    window: Annotated[int, Field(ge=8)] | Auto = "auto"
    """Pieces in a window. Auto: enough for 99% of the training passages, between 64 and 256."""


class TrainSettings(_Section):
    epochs: NonNegativeInt | Auto = "auto"
    """Passes over the training text. Auto: from 20 for a tiny corpus down to 2, and fewer for a shallow encoder."""
    rate: PositiveFloat | Auto = "auto"
    """The peak learning rate. Auto: 2e-4 up to 6 layers, 1e-4 up to 12, and 3e-5 above."""
    layerwise: bool = False
    """Train the first layer at under half that rate, rising to twice it at the last layer and outside the layers."""
    batch_size: PositiveInt | Auto = "auto"
    """Windows in each process's batch. Auto: as many as fill 256 to 768 pieces, by the corpus's size."""
    warmup_steps: NonNegativeInt | Auto = "auto"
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
    """The share of people's names to swap for invented ones each epoch, if the language lists names."""
    adapt_words: NonNegativeInt = 0
    """With `--text`: first learn to guess hidden pieces, from this many words at most, in three passes at most."""
    precision: Literal["auto", "bf16", "float32"] = "auto"
    """Auto: bf16 where the hardware has it."""
    checkpoint_seconds: Annotated[float, Field(ge=0)] = 120.0
    """The most work that a kill can lose. There is also a checkpoint after each epoch."""


class DistillSettings(_Section):
    teacher: str = ""
    """A run or model folder whose scores to learn from. `distill` sets it."""
    ensemble: tuple[str, ...] = ()
    """Other methods to train. The fine-tuned encoder goes on to learn from the joint scores of them and itself."""
    augment: Annotated[float, Field(ge=0)] = 0.5
    """How much augmented text the teacher labels each epoch, as a multiple of the training text."""


class ExportSettings(_Section):
    int8: bool = True
    """Make an int8 ONNX copy for tagging on a CPU, and keep it if it is accurate enough."""


class Recipe(_Section):
    method: str = "transformer"
    """The method plugin that trains the model."""
    encoder: str = ""
    """An alias, a Hub id, a folder or a run. `--encoder` sets it."""
    seed: Annotated[int, Field(ge=0, lt=2**32)] = 0
    """`--seed` sets it."""
    baseline: bool = True
    """Also train a CRF and report its score, if the corpus is small enough for that to be quick."""
    vocab: VocabSettings = VocabSettings()
    model: ModelSettings = ModelSettings()
    train: TrainSettings = TrainSettings()
    distill: DistillSettings = DistillSettings()
    export: ExportSettings = ExportSettings()
    options: dict[str, Any] = {}
    """The settings of a method other than the transformer."""

    def to_toml(self) -> str:
        return tomli_w.dumps(self.model_dump())


def flatten(settings: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    """Nested settings under dotted keys."""
    flat: dict[str, Any] = {}
    for key, value in settings.items():
        flat |= flatten(value, f"{prefix}{key}.") if isinstance(value, Mapping) else {prefix + key: value}
    return flat
