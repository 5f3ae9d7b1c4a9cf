"""A run's folder. Work happens in `unfinished/`, and moves up only when all of it is there."""

from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from lowres_ner import cluster
from lowres_ner.errors import UsageError
from lowres_ner.files import read_json, remove, write_json

METRICS = "metrics.json"
PUBLISHING = "publishing"
# The metrics come last: a folder that has them is a finished run.
RESULTS = ("model", "recipe.toml", "report.html", "test.predictions.jsonl", METRICS)


@contextmanager
def working_on(out: Path, identity: Mapping[str, object], force: bool) -> Iterator[Path]:
    """Lock `out` and yield the folder to work in, with what an earlier try of the same run left there."""
    work = out / "unfinished"
    with ExitStack() as held:
        cluster.on_first(lambda: _open(out, work, identity, force, held))
        yield work
        cluster.on_first(lambda: _publish(out, work))


def _open(out: Path, work: Path, identity: Mapping[str, object], force: bool, held: ExitStack) -> None:
    out.mkdir(parents=True, exist_ok=True)
    try:
        held.enter_context(FileLock(out / ".lock", timeout=0))
    except Timeout as error:
        raise UsageError(f"another run is working in {out}. Wait for it, or choose another --out.") from error
    marker = work / "run.json"
    if (out / METRICS).exists() and (work / PUBLISHING).exists():
        _publish(out, work)  # A kill left only the tidying up.
    progress = [path for path in work.rglob("[!.]*") if path.is_file() and path != marker]
    if marker.is_file():
        earlier = read_json(marker)
        changed = [key for key in identity if earlier.get(key) != identity[key]]
        if not changed:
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
    remove(work)
    write_json(marker, identity)


def _publish(out: Path, work: Path) -> None:
    """Safe to repeat after a kill at any point."""
    if (work / METRICS).exists():
        remove(out / METRICS)
        (work / PUBLISHING).touch()
    for name in RESULTS:
        if (work / name).exists():
            remove(out / name)
            (work / name).replace(out / name)
    remove(out / ".partial.unfinished")
    remove(work.replace(out / ".partial.unfinished"))
