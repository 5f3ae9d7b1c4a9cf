"""`predict`: tagging files, folders or stdin as a stream."""

import logging
import os
import select
import sys
import zlib
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

from lowres_ner import cluster
from lowres_ner.corpus.inputs import list_files, read_inputs
from lowres_ner.corpus.reading import read
from lowres_ner.corpus.spool import Place, Spool, spool_folder, spooling
from lowres_ner.corpus.writing import refuse_input, warn_if_misnamed, writable, write
from lowres_ner.errors import DataError, LowresNerError, UsageError
from lowres_ner.files import StrPath, digest
from lowres_ner.progress import progress
from lowres_ner.tagging.loading import load
from lowres_ner.tagging.tagger import OnError, Tagger
from lowres_ner.text import Document

log = logging.getLogger("lowres_ner")
DOCUMENTS_A_PROCESS = 256
Placed = tuple[Place, Document]


@dataclass(frozen=True)
class Predicted:
    """How many documents were tagged, and the message for each file or document that could not be."""

    documents: int
    errors: Sequence[str]


def predict(
    model: StrPath | Tagger,
    files: StrPath | Sequence[StrPath] = (),
    *,
    format: str | None = None,
    to: str = "jsonl",
    out: StrPath | None = None,
    force: bool = False,
) -> Predicted:
    """Tag `files`, or stdin, and write to `out`, or stdout. With `out`, a killed job is continued."""
    writable(to)
    named = [files] if isinstance(files, str | os.PathLike) else list(files)
    if not named and cluster.size() > 1:
        raise UsageError("several processes cannot share stdin. Name the files to tag.")
    target = None if out is None else Path(out)
    streamed = target is None or (target.exists() and not (target.is_file() or target.is_dir()))
    if target and not streamed:
        refuse_input(target, named)
    tagger = model if isinstance(model, Tagger) else load(model)
    errors: dict[str, None] = {}

    def report(error: LowresNerError) -> None:
        if str(error) not in errors and cluster.rank() == 0:
            log.error("%s", error)
        errors[str(error)] = None

    paths = list(chain.from_iterable(_listed(path, report) for path in named))
    if target:  # The output may lie in a folder that is being tagged.
        own = (target.absolute(), spool_folder(target))
        paths = [path for path in paths if not any(map(path.absolute().is_relative_to, own))]
    sources = [[path] for path in paths] if named else [[]]
    count = 0

    def tagged(start: Place) -> Iterator[Placed]:
        nonlocal count
        quiet = streamed and (sys.stdout.isatty() or not named)
        with progress("Documents tagged", show=not quiet) as advance:
            for placed in _tag(tagger, _placed(tagger, sources, format, start, report), live=not named):
                count += 1
                advance()
                yield placed

    with ExitStack() as stack:
        spools: list[Spool] = []

        def open_spool() -> Place:
            if target and not streamed:
                inputs = [[str(path.resolve()), path.stat().st_size, path.stat().st_mtime_ns] for path in paths]
                identity = {"model": tagger.version, "input": digest(inputs), "--format": format}
                spools.append(stack.enter_context(spooling(target, identity, force)))
            return spools[0].place if spools else Place()

        stream = tagged(cluster.on_first(open_spool))
        if cluster.rank():
            deque(stream, maxlen=0)
        elif target and spools:
            count = _spool(spools[0], stream, errors)
            _deliver(spools[0], target, to, tagger, force)
        else:
            write(
                (document for _, document in stream),
                target,
                to,
                language=tagger.language,
                schema=tagger.schema,
            )
    sys.stdout.flush()
    cluster.gather(None)  # If another process left first with an error, the launcher would kill the writer.
    return Predicted(count, list(errors))


def _listed(path: StrPath, report: OnError) -> list[Path]:
    try:
        return list_files([path])
    except DataError as error:
        report(error)
        return []


def _placed(
    tagger: Tagger, sources: Sequence[list[Path]], format: str | None, start: Place, report: OnError
) -> Iterator[Placed]:
    """The readable documents after `start`, each with the place just past it."""
    for number in range(start.file, len(sources)):
        skip, done, checksum = start.done if number == start.file else 0, 0, 0
        for document in read_inputs(sources[number], tagger.language, format=format, on_error=report):
            done, checksum = done + 1, zlib.crc32(document.text.encode(errors="surrogatepass"), checksum)
            if done == skip and checksum != start.checksum:
                break
            if done > skip and tagger.accepts(document, report):
                yield Place(number, done, checksum), document
        if done < skip or (done == skip and skip and checksum != start.checksum):
            raise UsageError(
                "this input is not what the unfinished job had read. Give it the same input, or delete the "
                ".unfinished folder beside --out."
            )


def _tag(tagger: Tagger, placed: Iterator[Placed], live: bool) -> Iterator[Placed]:
    def work(documents: Sequence[Document]) -> list[Document]:
        return list(tagger.pipe(documents, any_script=True))

    if cluster.size() > 1:
        while block := list(islice(placed, DOCUMENTS_A_PROCESS * cluster.size())):
            yield from zip(
                (place for place, _ in block),
                cluster.shared_map(work, [doc for _, doc in block]),
                strict=True,
            )
        return
    places: deque[Place] = deque()

    def burst(first: Placed) -> Iterator[Document]:
        """Documents until stdin pauses: whoever feeds it may be waiting for the answers so far."""
        for place, document in chain([first], placed):
            places.append(place)
            yield document
            if live and _stdin_is_waiting():
                return

    for first in placed:
        for document in tagger.pipe(burst(first), any_script=True):
            yield places.popleft(), document
        sys.stdout.flush()


def _stdin_is_waiting() -> bool:
    try:
        return not select.select([sys.stdin], [], [], 0.005)[0]
    except (
        OSError,
        ValueError,
    ):  # Windows cannot ask this of a pipe, and a stream in memory has no descriptor.
        return sys.stdin.isatty()


def _spool(spool: Spool, stream: Iterator[Placed], errors: dict[str, None]) -> int:
    if spool.documents:
        log.info("Continuing after %d documents.", spool.documents)
    for message in spool.errors.keys() - errors.keys():
        log.error("%s", message)
    errors |= spool.errors
    spool.errors = errors
    spool.fill(stream)
    return spool.documents


def _deliver(spool: Spool, out: Path, to: str, tagger: Tagger, force: bool) -> None:
    if spool.errors and not spool.documents:
        return  # Nothing could be read, and an empty file would pass for a result.
    if to == "jsonl" and out.suffix != ".gz" and not out.is_dir():
        spool.path.replace(out)
        warn_if_misnamed(out, writable(to))
    else:
        documents = read(spool.path, "jsonl") if spool.documents else iter(())
        write(documents, out, to, language=tagger.language, schema=tagger.schema, force=force)
