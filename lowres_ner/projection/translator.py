"""Translation with any of transformers' encoder-decoder models. No text is ever cut."""

from collections.abc import Collection
from pathlib import Path
from typing import Any

import torch
from transformers import AutoConfig, AutoModelForSeq2SeqLM, AutoTokenizer

from lowres_ner.corpus.hub_access import first_sentence
from lowres_ner.devices import device
from lowres_ner.errors import DataError, UsageError
from lowres_ner.progress import progress
from lowres_ner.projection.matching import LeftOut
from lowres_ner.tagging.hub import is_cached
from lowres_ner.transformer.encoder import offline_reason

_PIECES_A_BATCH = 1024
_USUAL_LIMIT = 512


class Translator:
    """`source` and `target` are the model's own codes: en and de for T5, eng_Latn and uig_Arab for NLLB."""

    def __init__(self, model: str, source: str | None, target: str | None, prefix: str | None) -> None:
        offline = offline_reason(model)
        loading: dict[str, Any] = {"local_files_only": bool(offline), "trust_remote_code": False}
        try:
            # A config may name a kernel on the Hub as its attention, which transformers would fetch and run.
            config = AutoConfig.from_pretrained(model, attn_implementation=None, **loading)
            self.model = AutoModelForSeq2SeqLM.from_pretrained(model, config=config, **loading).eval()
            self.tokenizer = AutoTokenizer.from_pretrained(model, **loading)
        except Exception as error:  # transformers, safetensors and pickle each have their own kinds.
            unreachable = offline and not (Path(model).is_dir() or is_cached(model))
            raise DataError(
                f"no translation model could be loaded ({offline if unreachable else first_sentence(error)}). "
                "Name a folder or a Hub id, such as facebook/nllb-200-distilled-600M.",
                model,
            ) from error
        self.model.to(device())
        positions = getattr(self.model.config, "max_position_embeddings", None) or _USUAL_LIMIT
        self.limit = min(self.tokenizer.model_max_length, positions)
        self.options: dict[str, int] = {}
        if hasattr(self.tokenizer, "src_lang"):
            self._code(source, "--source")
            self.tokenizer.src_lang = source
            self.options["forced_bos_token_id"] = self._code(target, "--target")
        self.prefix = self._prefix(source, target) if prefix is None else f"{prefix.rstrip()} ".lstrip()

    def _code(self, code: str | None, option: str) -> int:
        """An unknown code would be read as the unknown piece, and give some other language without a word."""
        known: dict[str, int] = getattr(self.tokenizer, "lang_code_to_id", None) or {
            token: number for token, number in self.tokenizer.get_added_vocab().items() if token[0].isalpha()
        }
        if code not in known:
            close = sorted(name for name in known if code and name[0] == code[0].lower()) or sorted(known)
            raise UsageError(f"{option} must be one of this model's language codes, such as {', '.join(close[:20])}.")
        return known[code]

    def _prefix(self, source: str | None, target: str | None) -> str:
        """T5 is told its task in words, which its config holds. Models for many targets take a tag."""
        tasks = getattr(self.model.config, "task_specific_params", None) or {}
        pairs = {
            tuple(name.removeprefix("translation_").split("_to_")): str(task["prefix"])
            for name, task in tasks.items()
            if name.startswith("translation_") and "prefix" in task
        }
        tags = getattr(self.tokenizer, "supported_language_codes", None) or []
        if tags and f">>{target}<<" not in tags:
            raise UsageError(f"--target must be one of: {', '.join(tag.strip('<>') for tag in tags)}.")
        if pairs and (source, target) not in pairs:
            known = "; ".join(f"--source {pair[0]} --target {pair[-1]}" for pair in pairs)
            raise UsageError(f"this model translates with {known}. For another pair, give its --prefix.")
        return f">>{target}<< " if tags else pairs.get((source or "", target or ""), "")

    def translate(self, texts: Collection[str]) -> dict[str, list[str] | LeftOut]:
        """Each text's translation, or the reason why it has no whole one."""
        pieces = {text: self.tokenizer(self.prefix + text, verbose=False)["input_ids"] for text in texts}
        done: dict[str, list[str] | LeftOut] = {
            text: LeftOut("a sentence is too long for the model", text)
            for text in texts
            if len(pieces[text]) > self.limit
        }
        waiting = sorted((text for text in texts if text not in done), key=lambda text: -len(pieces[text]))
        with progress("Translating", len(waiting)) as step:
            place = 0
            while place < len(waiting):
                batch = waiting[place : place + min(max(_PIECES_A_BATCH // len(pieces[waiting[place]]), 1), 32)]
                for text, output in zip(batch, self._generate([pieces[t] for t in batch]), strict=True):
                    done[text] = self._decode(text, output)
                    step()
                place += len(batch)
        return done

    def _generate(self, batch: list[list[int]]) -> list[list[int]]:
        inputs = self.tokenizer.pad({"input_ids": batch}, return_tensors="pt").to(self.model.device)
        with torch.inference_mode():
            outputs = self.model.generate(
                **inputs,
                **self.options,
                max_new_tokens=min(4 * len(batch[0]) + 20, self.limit - 1),
                do_sample=False,
                # Some models force an end mark at the limit, which would make a cut translation look whole.
                forced_eos_token_id=None,
            )
        return [output[1:] for output in outputs.tolist()]

    def _decode(self, text: str, output: list[int]) -> list[str] | LeftOut:
        if self.tokenizer.eos_token_id not in output:
            return LeftOut("the model did not finish a translation", text)
        if self.tokenizer.unk_token_id in output:
            return LeftOut("the model lacks a letter", text)
        translation = str(self.tokenizer.decode(output, skip_special_tokens=True)).strip()
        return [translation] if translation else LeftOut("the model gave no translation", text)
