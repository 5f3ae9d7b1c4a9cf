"""`lowres_ner.json`: what a model folder says about itself."""

from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, Field, ValidationError, field_serializer

from lowres_ner.errors import DataError
from lowres_ner.files import MANIFEST, PARTIAL, digest, digest_files, is_hidden, read_json, remove, write_json
from lowres_ner.files.receipts import written_with
from lowres_ner.plugin import Language, LanguageSpec, Precision, Schema, registry

FORMAT_VERSION = 3
CARD = "README.md"
MEMBERS = "members"
Scores = dict[str, dict[str, float]]


class Member(BaseModel):
    """A model that an ensemble keeps in a sub-folder, and its share in the mean of probabilities."""

    name: Annotated[str, Field(pattern=r"^\w[\w.-]*$")]
    method: str
    weight: Annotated[float, Field(gt=0, lt=1)]
    precision: Precision = "float32"

    @property
    def folder(self) -> Path:
        return Path(MEMBERS, self.name)


class Manifest(BaseModel):
    """A model's description. One of an earlier format lacks the later fields, whose defaults describe it."""

    format_version: int = FORMAT_VERSION
    method: str
    """The method of the model at the top of the folder."""
    language: str
    script: str
    normalization_version: int
    language_spec: LanguageSpec | None = None
    """The language's letter rules, where they came from a file and not from a plugin."""
    label_schema: Schema
    members: list[Member] = []
    """The other members of an ensemble. The model at the top has the weight that they leave."""
    geometric: bool = False
    """Whether the members' probabilities are joined by their geometric mean, or by the arithmetic one."""
    threshold: float = 0.0
    """Entities with this score or less are left out."""
    precision: Precision = "float32"
    """The arithmetic that the run found accurate enough for an ONNX copy."""
    version: str = ""
    """A short hash of the files."""
    files: dict[str, int] = {}
    """The size of each file that the model needs, its members' too."""
    letters: str = ""
    """The letters that training saw."""
    recipe: dict[str, Any] = {}
    encoder_revision: str = ""
    """The encoder's commit on the Hub."""
    libraries: dict[str, str] = {}
    data_name: str = ""
    """The names of the public data sets that it learned from. A user's own files are not named."""
    data_terms: str = ""
    data_hashes: dict[str, str] = {}
    starter: bool = False
    scores: Scores = {}
    scores_alone: Scores = {}
    """In an ensemble, the scores of the model at the top without the others."""
    text_hashes: frozenset[str] = frozenset()
    """A short hash of each training and validation text."""
    valid_hashes: frozenset[str] = frozenset()
    """Those of them that it was only validated on."""
    sentence_hashes: frozenset[str] = frozenset()
    """A short hash of each sentence of the training, validation and test records."""

    @field_serializer("text_hashes", "valid_hashes", "sentence_hashes")
    def _in_order(self, hashes: frozenset[str]) -> list[str]:
        return sorted(hashes)

    def restore_language(self) -> Language:
        """The language as it read text when the model was trained."""
        spec = self.language_spec or LanguageSpec(code=self.language, version=self.normalization_version)
        return registry.languages.restore(spec)

    def sealed(self, folder: Path) -> "Manifest":
        """This manifest with the sizes and the hash of the model's files as they now are."""
        for leftover in list(folder.rglob(f"{PARTIAL}*")):
            remove(leftover)
        found = {path.relative_to(folder).as_posix(): path for path in folder.rglob("*") if not is_hidden(path)}
        paths = {name: found[name] for name in sorted(found.keys() - {MANIFEST, CARD}) if found[name].is_file()}
        version = digest([digest_files(paths.values()), [member.weight for member in self.members]])
        sizes = {name: path.stat().st_size for name, path in paths.items()}
        return self.model_copy(update={"files": sizes, "version": version[:12]})

    def save(self, folder: Path) -> None:
        write_json(folder / MANIFEST, self.model_dump(mode="json"))


def manifest_for(method: str, language: Language, script: str, schema: Schema) -> Manifest:
    """The least that a tagger needs to know about its scorer."""
    return Manifest(
        method=method,
        language=language.code,
        script=script,
        normalization_version=language.normalization_version,
        language_spec=language.spec,
        label_schema=schema,
    )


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


def checked_manifest(folder: Path) -> Manifest:
    """The manifest of a model whose files are whole and whose language can still read text as it did."""
    manifest = read_manifest(folder)
    for name, size in manifest.files.items():
        file = folder / name
        found = file.stat().st_size if file.is_file() else None
        # Copying may change a text file's line ends. Its parser notices a cut.
        if found is None or (found != size and file.suffix not in (".json", ".txt")):
            state = "is missing" if found is None else f"has {found} bytes, not {size}"
            raise DataError(f"this file of the model {state}. Copy the whole model folder again.", file)
    try:
        manifest.restore_language()
    except DataError as error:
        raise DataError(str(error), folder) from error
    return manifest


def unchanged_files(folder: Path) -> list[str]:
    """The files of a model of format 1, which has no receipt, that are still as they were written."""
    try:
        manifest = read_manifest(folder)
        whole = digest_files(folder / name for name in manifest.files)[:12] == manifest.version
    except (DataError, OSError):
        return []
    return [*manifest.files, MANIFEST, *written_with(folder / MANIFEST, [CARD])] if whole else []
