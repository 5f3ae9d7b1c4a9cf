"""`lowres_ner.json`: what a model folder says about itself."""

import hashlib
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ValidationError, field_serializer

from lowres_ner.encoding.examples import word_forms
from lowres_ner.errors import DataError
from lowres_ner.files import PARTIAL, digest_files, read_json, remove, write_json
from lowres_ner.plugin import Language, Schema

MANIFEST = "lowres_ner.json"
FORMAT_VERSION = 1
Precision = Literal["float32", "int8", "int8-blocks"]


class Manifest(BaseModel):
    format_version: int = FORMAT_VERSION
    method: str
    language: str
    script: str
    normalization_version: int
    label_schema: Schema
    threshold: float = 0.0
    """Entities with this score or less are left out."""
    precision: Precision = "float32"
    """The arithmetic that the run found accurate enough for an ONNX copy."""
    version: str = ""
    """A short hash of the files."""
    files: dict[str, int] = {}
    """The size of each file that the model needs."""
    recipe: dict[str, Any] = {}
    libraries: dict[str, str] = {}
    data_name: str = ""
    data_terms: str = ""
    data_hashes: dict[str, str] = {}
    starter: bool = False
    scores: dict[str, dict[str, float]] = {}
    text_hashes: frozenset[str] = frozenset()

    @field_serializer("text_hashes")
    def _in_order(self, hashes: frozenset[str]) -> list[str]:
        return sorted(hashes)

    def sealed(self, folder: Path) -> "Manifest":
        """This manifest with the sizes and the hash of the model's files as they now are."""
        for leftover in folder.glob(f"{PARTIAL}*"):
            remove(leftover)
        paths = sorted(path for path in folder.iterdir() if path.is_file() and path.name not in (MANIFEST, "README.md"))
        sizes = {path.name: path.stat().st_size for path in paths}
        return self.model_copy(update={"files": sizes, "version": digest_files(paths)[:12]})

    def save(self, folder: Path) -> None:
        write_json(folder / MANIFEST, self.model_dump(mode="json"))


def read_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST
    content = read_json(path)
    found = content.get("format_version") if isinstance(content, dict) else None
    if isinstance(found, int) and found > FORMAT_VERSION:
        raise DataError(
            f"this model has format version {found}, and this release reads up to {FORMAT_VERSION}. "
            "Upgrade lowres-ner.",
            path,
        )
    try:
        return Manifest.model_validate(content)
    except ValidationError as error:
        first = error.errors()[0]
        field = ".".join(map(str, first["loc"]))
        raise DataError(f"this is damaged ({field}: {first['msg']}). Restore it from a copy.", path) from error


def text_hash(language: Language, script: str, text: str) -> str:
    """The same for texts that normalise to the same words."""
    words = " ".join(form for forms in word_forms([text], language, script) for form in forms)
    return hashlib.blake2b(words.encode(errors="surrogatepass"), digest_size=6).hexdigest()
