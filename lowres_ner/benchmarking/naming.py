"""The part of a recipe that goes into a cell's name, such that a new recipe key renames no finished cell."""

from typing import Any

from lowres_ner.plugin import registry
from lowres_ner.plugin.recipes import resolve_recipe
from lowres_ner.recipe import Recipe, flatten

# The keys of the first release, which are in every name. Never add to these.
_ALWAYS = frozenset({
    "method", "encoder", "seed", "baseline", "options",
    "vocab.mode", "vocab.size", "vocab.min_count", "vocab.init", "vocab.deviation", "vocab.word_list", "vocab.fraction",
    "model.layers", "model.window",
    "train.epochs", "train.rate", "train.batch_size", "train.warmup_steps", "train.weight_decay",
    "train.attention_dropout", "train.word_dropout", "train.resplit", "train.mention_swap", "train.name_swap",
    "train.precision", "train.checkpoint_seconds",
    "distill.teacher", "distill.augment",
    "export.int8",
})  # fmt: skip


def deciding_settings(recipe: Recipe, source: str) -> dict[str, Any]:
    """A later key counts only if the user has changed it: from the preset's value, or in a file from the default."""
    stock = flatten((resolve_recipe(source) if source in registry.recipes else Recipe()).model_dump())

    def kept(section: dict[str, Any], prefix: str = "") -> dict[str, Any]:
        found = {}
        for name, value in section.items():
            if (key := prefix + name) in _ALWAYS:
                found[name] = value
            elif isinstance(value, dict):
                found |= {name: inner} if (inner := kept(value, f"{key}.")) else {}
            elif value != stock.get(key):
                found[name] = value
        return found

    return kept(recipe.model_dump())
