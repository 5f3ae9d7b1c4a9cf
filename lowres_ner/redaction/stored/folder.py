"""One `redact --out` command: it guards the two folders, adds the inputs, and publishes what has changed."""

import csv
import io
import logging
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from uuid import uuid4

from lowres_ner.errors import LowresNerError, UsageError
from lowres_ner.files import (
    contents,
    digest,
    digest_files,
    locked,
    make_folder,
    move,
    real_path,
    record_output,
    refuse_overlap,
    write_text,
)
from lowres_ner.plugin import Lexicon
from lowres_ner.progress import progress
from lowres_ner.redaction.inputs import Input, is_the_inputs_fault
from lowres_ner.redaction.redactor import Redactor
from lowres_ner.redaction.reporting import Tally
from lowres_ner.redaction.stored.adding import Adder
from lowres_ner.redaction.stored.database import FILE, Database, private_folder
from lowres_ner.redaction.stored.outputs import SHARED, publish
from lowres_ner.redaction.stored.overview import OVERVIEW, render_overview
from lowres_ner.redaction.stored.store import Store
from lowres_ner.redaction.streaming import Each
from lowres_ner.tagging.tagger import Tagger

log = logging.getLogger("lowres_ner")
KEY = "key.csv"


@dataclass(frozen=True)
class Options:
    """The options of one command. Those that are None or off stay as an earlier command set them."""

    types: Sequence[str] | None
    hide: Lexicon | None
    keep: Lexicon | None
    case: bool
    format: str | None


def check_folders(out: Path, inputs: Sequence[object], models: Sequence[object], force: bool) -> None:
    """Refuse an `out` that holds an input, or that holds something other than a redaction."""
    private = private_folder(out)
    for folder in (out, private):
        if folder.exists() and not folder.is_dir():
            raise UsageError(f"{folder} is a file. Give --out the name of a folder.")
        refuse_overlap(folder, inputs, models)
    shared = (folder for folder in real_path(private).parents if folder.name)
    if outer := next((folder for folder in shared if (private_folder(folder) / FILE).is_file()), None):
        raise UsageError(f"{outer} is a redaction to share, so {private} cannot lie in it. Choose another --out.")
    if inner := next(out.glob(f"**/*.private/{FILE}"), None):
        raise UsageError(f"{out} holds the originals in {inner.parent}, so it cannot be shared. Choose another --out.")
    if (private / FILE).is_file():
        return
    if contents(private):
        raise UsageError(f"{private} holds other files, but is needed for the originals. Choose another --out.")
    if contents(out) and not force:
        raise UsageError(
            f"{out} is not empty, and {private} is missing. Choose another --out, or pass --force to start a new "
            "redaction beside what is there."
        )


def redact_into(
    out: Path, taggers: Sequence[Tagger], inputs: Sequence[Input], options: Options, each: Each | None
) -> None:
    """Bring the redaction in `out` up to date with these inputs. `each` gets the pages of the inputs."""
    # A model or a type that is refused must leave no folder behind.
    Redactor(taggers, _earlier_types(out) if options.types is None else options.types)
    with locked(out):
        _make_folders(out)
        with closing((store := Store(out, taggers[0].language)).database):
            adder, tally = _adder(store, taggers, options), Tally()
            numbers = _add(adder, inputs, tally)
            for problem in publish(store, numbers):
                tally.fail(problem)
            for row in map(store.database.row, dict.fromkeys(numbers)):
                tally.add(row.source, pages := store.redactions(row))
                if each:
                    for page in pages:
                        each(page)
            _write_key(store)
            write_text(store.private / OVERVIEW, render_overview(store), private=True)
            _warn_of_other_files(store)
    tally.finish(
        f"Names get missed, so read every text, and correct it with: lowres-ner review {out}\n"
        f"Then share only {out}. Keep {store.private} private: it holds the originals."
    )


def _earlier_types(out: Path) -> Sequence[str] | None:
    if not (private_folder(out) / FILE).is_file():
        return None
    with closing(Database(private_folder(out) / FILE)) as database:
        types: Sequence[str] | None = database.setting("types")
        return types


def _make_folders(out: Path) -> None:
    make_folder(private := private_folder(out), private=True)
    record_output(private, (), private=True)
    if (out / "private" / OVERVIEW).is_file():
        move(out / "private", private / "earlier")
        log.warning("%s held originals, so it was moved to %s.", out / "private", private / "earlier")
    make_folder(out / SHARED)
    record_output(out if contents(out) == [SHARED] else out / SHARED, ())


def _adder(store: Store, taggers: Sequence[Tagger], options: Options) -> Adder:
    given = {
        "types": options.types,
        "hide": None if options.hide is None else options.hide.lines(),
        "keep": None if options.keep is None else options.keep.lines(),
        "case": options.case or None,
    }
    for name, value in given.items():
        if value is not None:
            store.database.set(name, value)
        elif store.database.setting(name):
            log.info("The --%s of an earlier command still holds.", name)
    types, hide, keep, case = map(store.database.setting, given)
    redactor = Redactor(taggers, types, hide=Lexicon.parse(hide or ()), keep=Lexicon.parse(keep or ()))
    log.info("%s", redactor.summary())
    # A tagger that was built in memory has no version, so nothing shows it to be the one that was used before.
    models = [[tagger.version or uuid4().hex, repr(tagger.schema), tagger.threshold] for tagger in taggers]
    settings = digest([version("lowres-ner"), models, types, hide or [], keep or []])
    return Adder(store, redactor, settings, bool(case), options.format)


def _add(adder: Adder, inputs: Sequence[Input], tally: Tally) -> list[int]:
    numbers = []
    with progress("Redacting", len(inputs)) as step:
        for item in inputs:
            try:
                numbers.append(adder.add(item))
            except LowresNerError as error:
                if not is_the_inputs_fault(error):
                    raise
                tally.fail(error)
            step()
    for row in adder.outdated():
        try:
            adder.propose_again(row)
        except LowresNerError as error:
            if not is_the_inputs_fault(error):
                raise
            log.warning("%s Its earlier redaction stands.", error)
    adder.link()
    adder.forget_failures()
    return numbers


def _write_key(store: Store) -> None:
    """Say which original each output is. A key that someone has made notes in is set aside first."""
    path = store.private / KEY
    if path.is_file() and store.database.setting("key") not in (None, changed := digest_files([path])):
        move(path, edited := path.with_stem(f"key-edited-{changed[:8]}"))
        log.warning("%s had been edited, so it is now %s.", path, edited.name)
    writer = csv.writer(table := io.StringIO())
    writer.writerow(["output", "original"])
    writer.writerows((row.output, row.source) for row in store.database.rows("output != ''"))
    # The byte order mark is for spreadsheets.
    write_text(path, "\N{ZERO WIDTH NO-BREAK SPACE}" + table.getvalue(), private=True)
    store.database.set("key", digest_files([path]))


def _warn_of_other_files(store: Store) -> None:
    own = {SHARED, *(row.output for row in store.database.rows())}
    names = [*contents(store.out), *(f"{SHARED}/{name}" for name in contents(store.out / SHARED))]
    if others := [name for name in names if name not in own]:
        log.warning("%s also holds %d item(s) that redact did not write: %s ...", store.out, len(others), others[0])
