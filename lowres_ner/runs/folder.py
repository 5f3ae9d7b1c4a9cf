"""A run's folder. Work happens in `unfinished/`, and moves up only when all of it is there."""

import json
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path

from lowres_ner import cluster
from lowres_ner.errors import UsageError
from lowres_ner.files import discard, locked, read_json, remove, write_json, writing
from lowres_ner.plugin import registry
from lowres_ner.recipe import Recipe, flatten

METRICS = "metrics.json"
PUBLISHING = "publishing"
# The metrics come last: a folder that has them is a finished run.
RESULTS = ("model", "recipe.toml", "report.html", "test.predictions.jsonl", METRICS)


@contextmanager
def working_on(out: Path, identity: Mapping[str, object], force: bool) -> Iterator[Path]:
    """Lock `out` and yield the folder to work in, with what an earlier try of the same run left there."""
    work = out / "unfinished"
    with ExitStack() as held, writing(out):
        cluster.on_first(lambda: _open(out, work, identity, force, held))
        yield work
        cluster.on_first(lambda: _publish(out, work))


def _open(out: Path, work: Path, identity: Mapping[str, object], force: bool, held: ExitStack) -> None:
    held.enter_context(locked(out, out / ".lock", by="run"))
    marker = work / "run.json"
    if (out / METRICS).exists() and (work / PUBLISHING).exists():
        _publish(out, work)  # A kill left only the tidying up.
    progress = [path for path in work.rglob("[!.]*") if path.is_file() and path != marker]
    if marker.is_file():
        if not (changed := _differences(read_json(marker), identity)):
            return
        if progress and not force:
            raise UsageError(
                f"{out} holds an unfinished run that differs in: {', '.join(changed)}. Repeat its command to "
                "continue it, choose another --out, or pass --force to start anew."
            )
    elif progress or work.is_file():
        raise UsageError(f"{work} holds something else, which would be lost. Move it, or choose another --out.")
    if not force and (found := [name for name in RESULTS if (out / name).exists()]):
        what = "a finished run" if METRICS in found else found[0]
        raise UsageError(f"{out} already holds {what}. Choose another --out, or pass --force to replace it.")
    discard(work)
    write_json(marker, identity)


def _differences(earlier: Mapping[str, object], identity: Mapping[str, object]) -> list[str]:
    """A recipe key that the earlier try's release lacked is no difference, as long as the user has not set it."""
    stock = [
        Recipe().model_dump(),
        *(preset.settings for preset in registry.recipes.values()),
        *({"options": method.options} for method in registry.methods.values()),
    ]
    # Through JSON, as `earlier` came: a tuple is read back as a list.
    now, *stock = json.loads(json.dumps([identity, *map(flatten, stock)], default=str))
    unset = [[key, value] for settings in stock for key, value in settings.items()]
    return [
        key for key, value in now.items() if value != earlier.get(key) and (key in earlier or [key, value] not in unset)
    ]


def _publish(out: Path, work: Path) -> None:
    """Safe to repeat after a kill at any point."""
    if (work / METRICS).exists():
        remove(out / METRICS)
        (work / PUBLISHING).touch()
    for name in RESULTS:
        if (work / name).exists():
            discard(out / name)
            (work / name).replace(out / name)
    discard(work)
