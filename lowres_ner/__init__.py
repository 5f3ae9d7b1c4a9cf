"""Named-entity taggers for languages that big encoders barely know.

Each name below is imported on first use, so that `import lowres_ner` costs nothing.
"""

from importlib import import_module
from typing import Any

_HOMES = {
    "Document": "text",
    "Span": "text",
    "LowresNerError": "errors",
    "read": "corpus.reading",
    "read_inputs": "corpus.inputs",
    "find_schema": "corpus.schemas",
    "write": "corpus.writing",
    "Tagger": "tagging.tagger",
    "describe": "tagging.card",
    "load": "tagging.loading",
    "load_scorer": "tagging.loading",
    "Recipe": "recipe",
    "finetune": "transformer.training.finetune",
    "examples": "encoding.examples",
    "render_documents": "report.documents",
    "audit": "workflows.audit",
    "benchmark": "workflows.benchmark",
    "check": "workflows.check",
    "compare": "workflows.compare",
    "convert": "workflows.convert",
    "distill": "workflows.distill",
    "evaluate": "workflows.evaluate",
    "expand_vocabulary": "workflows.vocab",
    "export": "workflows.export",
    "extract": "workflows.extract",
    "new_language": "workflows.new_language",
    "normalize": "workflows.normalize",
    "predict": "workflows.predict",
    "project": "workflows.project",
    "Redaction": "workflows.redact",
    "Review": "workflows.redact",
    "Redactor": "workflows.redact",
    "redact": "workflows.redact",
    "run": "workflows.run",
    "split": "workflows.split",
    "suggest": "workflows.suggest",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'lowres_ner' has no attribute {name!r}")
    return getattr(import_module(f"lowres_ner.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted(_HOMES)
