"""The Hugging Face Hub: what counts as a model's id, what is cached, downloading and uploading."""

import logging
from pathlib import Path

from lowres_ner.corpus.hub import PREFIX, is_hub_name
from lowres_ner.corpus.hub_access import first_sentence, unreachable
from lowres_ner.errors import DataError, EncoderUnavailable, LowresNerError
from lowres_ner.files import MANIFEST, StrPath

_WEIGHTS = ("model.safetensors", "pytorch_model.bin")
_TOKENIZERS = ("tokenizer.json", "tokenizer_config.json")


def hub_id(name: StrPath) -> str | None:
    """The model's id on the Hub, unless the name looks like a mistyped path. "hf:" before it leaves no doubt."""
    text = name if isinstance(name, str) else Path(name).as_posix()
    return text.removeprefix(PREFIX) if is_hub_name(text) else None


def cached_file(repository: str, name: str) -> Path | None:
    from huggingface_hub import try_to_load_from_cache
    from huggingface_hub.errors import HFValidationError

    try:
        found = try_to_load_from_cache(repository, name)
    except HFValidationError:
        return None
    return Path(found) if isinstance(found, str) else None


def is_cached(repository: str) -> bool:
    """Whether the cache holds a model's weights, which are downloaded last, and its tokenizer."""
    return all(any(cached_file(repository, name) for name in names) for names in (_WEIGHTS, _TOKENIZERS))


def _has_manifest(repository: str) -> bool:
    from huggingface_hub import file_exists
    from huggingface_hub.errors import HfHubHTTPError

    try:
        return file_exists(repository, MANIFEST)
    except HfHubHTTPError as error:
        # A mirror's 404 may lack the header by which the library knows a missing file.
        if error.response.status_code == 404:
            return False
        raise


def download_model(repository: str) -> Path | None:
    """The folder of a model of ours on the Hub, from the cache if it is there. None if it is another kind of model."""
    from huggingface_hub import snapshot_download

    from lowres_ner.tagging.manifest import read_manifest

    if cached := cached_file(repository, MANIFEST):
        if all((cached.parent / name).is_file() for name in read_manifest(cached.parent).files):
            return cached.parent
    elif is_cached(repository):
        return None
    reason = unreachable(repository)
    try:
        if not reason:
            return Path(snapshot_download(repository)) if _has_manifest(repository) else None
    except Exception as error:
        reason = first_sentence(error)
    raise EncoderUnavailable(
        f'the model "{repository}" is no folder here and could not be downloaded ({reason}). Check the name and the '
        "connection, or download it elsewhere and pass its folder."
    )


def upload_model(folder: Path, repository: str, public: bool) -> None:
    """Upload an export's files, and nothing else that its folder holds."""
    from huggingface_hub import HfApi

    from lowres_ner.tagging.manifest import CARD, read_manifest

    api = HfApi()
    try:
        address = api.create_repo(repository, private=not public, exist_ok=True)
        if not public and not api.repo_info(address.repo_id).private:
            raise DataError(f"{address.repo_id} exists and is public. Name a private repository, or pass --public.")
        files = [*read_manifest(folder).files, MANIFEST, CARD]
        api.upload_folder(repo_id=address.repo_id, folder_path=folder, allow_patterns=files)
    except LowresNerError:
        raise
    except Exception as error:
        raise LowresNerError(
            f"{folder} was written, but could not be uploaded to {repository} ({first_sentence(error)}). "
            "Check the name, log in with `hf auth login`, and repeat the command with --force."
        ) from error
    logging.getLogger("lowres_ner").info(
        "Uploaded to %s, as a %s repository.", address, "public" if public else "private"
    )
