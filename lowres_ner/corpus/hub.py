"""Data sets on the Hugging Face Hub. Only their data files are downloaded, and none of their code is run."""

import logging
import re
from difflib import get_close_matches
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from lowres_ner.corpus.folders import folder_parts, is_part_name
from lowres_ner.corpus.hub_access import first_sentence, unreachable
from lowres_ner.errors import DataError, UsageError, unknown
from lowres_ner.files import contents
from lowres_ner.plugin import Language

log = logging.getLogger("lowres_ner")
PREFIX = "hf:"
_NAME = re.compile(r"(?P<id>(?P<owner>\w[\w.-]*)/(?P<name>\w[\w.-]*))(?::(?P<subset>[\w.-]+))?", re.ASCII)
_FILE_NAME = re.compile(r".*\.[A-Za-z]\w*")
_LOCAL_FOLDERS = {"models", "data", "corpus", "corpora", "datasets", "runs", "out", "labels", "input", "inputs"}
_DATA_FILES = [f"*.{suffix}" for suffix in ("parquet", "arrow", "json", "jsonl", "csv", "tsv", "txt", "conll*", "gz")]


def is_hub_name(name: str) -> bool:
    """Whether this is "hf:OWNER/NAME", or an OWNER/NAME that nothing shows to be a mistyped path.

    A path may be private, so one with a suffix, or whose folder is like one here, is never sent to the Hub.
    """
    if name.startswith(PREFIX):
        return True
    if not (found := _NAME.fullmatch(name)) or _FILE_NAME.fullmatch(found["name"]) or is_part_name(found["name"]):
        return False
    folders = {entry.lower() for entry in contents(Path()) if Path(entry).is_dir()} | _LOCAL_FOLDERS
    return not get_close_matches(found["owner"].lower(), folders, cutoff=0.75)


def hub_parts(name: str, language: Language | None) -> tuple[dict[str, list[Path]], str]:
    """Download the data set, or find it in the cache. Gives its files by the name of their split, and its terms."""
    if not (found := _NAME.fullmatch(name.removeprefix(PREFIX))):
        raise UsageError(f'"{name}" is no name of a Hub data set. Write it as hf:OWNER/NAME or hf:OWNER/NAME:SUBSET.')
    repository = found["id"]
    offline = unreachable(repository, dataset=True)
    card = _card(_download(repository, ["README.md"], offline) / "README.md", name)
    licence = card.get("license") or "not stated"
    terms = f"Licence on the Hub: {', '.join(map(str, licence)) if isinstance(licence, list) else licence}."
    log.info("Data: %s, from the Hugging Face Hub.\nTerms: %s", repository, terms)
    if patterns := _patterns(card, repository, found["subset"], language):
        folder = _download(repository, [pattern for listed in patterns.values() for pattern in listed], offline)
        parts = {split: _matching(folder, listed) for split, listed in patterns.items()}
    else:
        subset = found["subset"] or ""
        folder = _download(repository, [f"{subset}/*"] if subset else _DATA_FILES, offline) / subset
        parts = {}
        if set(contents(folder)) - {"README.md"}:
            parts, others = folder_parts(folder, language)
            parts |= {path.name: [path] for path in others}
    if not (parts and all(parts.values())):
        if offline:
            raise _not_downloaded(repository, offline)
        raise DataError("this data set has no data files, and its loading script is never run. Name another.", name)
    return parts, terms


def _download(repository: str, patterns: list[str], offline: str) -> Path:
    """With a reason to be `offline`, only the cache is asked."""
    from huggingface_hub import errors, snapshot_download

    try:
        cached = bool(offline)
        return Path(
            snapshot_download(repository, repo_type="dataset", allow_patterns=patterns, local_files_only=cached)
        )
    except errors.RepositoryNotFoundError as error:
        raise DataError(
            "there is no such file or folder, and the Hub has no such data set that you may read. Check the name. "
            "For a private or gated one, run: hf auth login",
            repository,
        ) from error
    except Exception as error:  # Those of the HTTP client come through as they are.
        raise _not_downloaded(repository, offline or first_sentence(error)) from error


def _not_downloaded(repository: str, cause: str) -> DataError:
    return DataError(
        f"there is no such file or folder, and no such data set could be downloaded from the Hub ({cause}). "
        "Check the name and the network.",
        repository,
    )


def _card(path: Path, name: str) -> dict[str, Any]:
    from huggingface_hub import metadata_load

    try:
        return (metadata_load(path) if path.is_file() else None) or {}
    except Exception as error:  # The YAML parser's errors share no base with the library's own.
        raise DataError("its card cannot be read. Download its files, and name those.", name) from error


def _patterns(
    card: dict[str, Any], repository: str, subset: str | None, language: Language | None
) -> dict[str, list[str]]:
    """The file patterns of each split, if the card lists them: of the subset named, or else the language's."""
    listed = [config for config in card.get("configs") or () if isinstance(config, dict) and config.get("data_files")]
    if not (configs := {str(config.get("config_name", "default")): config for config in listed}):
        return {}
    if subset and subset not in configs:
        raise unknown(f"subset of {repository}", subset, configs)
    defaults = [name for name, config in configs.items() if config.get("default") or len(configs) == 1]
    if not (
        chosen := next((n for n in (subset, language and language.code, *defaults, "default") if n in configs), "")
    ):
        raise UsageError(f"{repository} has the subsets {', '.join(configs)}. Name one as {repository}:SUBSET.")
    patterns: dict[str, list[str]] = {}
    for entry in _as_list(configs[chosen]["data_files"]):
        split, paths = (entry.get("split", "train"), entry.get("path")) if isinstance(entry, dict) else ("train", entry)
        patterns.setdefault(str(split), []).extend(map(str, _as_list(paths)))
    return patterns


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _matching(folder: Path, patterns: list[str]) -> list[Path]:
    """Only the folder's own files are matched, so that no card can name a file elsewhere on this computer."""
    names = sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())
    return [folder / name for name in names if any(fnmatchcase(name, pattern) for pattern in patterns)]
