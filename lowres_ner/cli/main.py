"""The `lowres-ner` group. It imports a command only to run it, and turns errors into one line."""

import io
import logging
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pkgutil import resolve_name

import click

from lowres_ner.cli import options
from lowres_ner.errors import LowresNerError
from lowres_ner.files import writing
from lowres_ner.plugin import Command, registry

_SUMMARIES = {
    "run": "Train a tagger, score it and write a report.",
    "predict": "Tag texts with a trained model.",
    "evaluate": "Score a model or its predictions against gold labels.",
    "redact": "Replace people and places with placeholders.",
    "suggest": "Pick the sentences most worth labelling or checking.",
    "check": "Count a corpus and find its faults.",
    "convert": "Write a corpus in another format.",
    "split": "Split a corpus into training, validation and test parts.",
    "compare": "Compare two annotations of the same texts.",
    "extract": "Get the text of TXT, DOCX, PDF and scanned files.",
    "project": "Carry a labelled corpus into another language.",
    "normalize": "Normalise or transliterate text, line for line.",
    "vocab": "Show an encoder's coverage before and after expansion.",
    "benchmark": "Run a grid of data sets, encoders, recipes and seeds.",
    "distill": "Teach a small, fast student from a trained model.",
    "export": "Write a small model folder to hand on.",
    "new-language": "Write a plugin package for another language.",
    "plugins": "List what the installed plugins provide.",
}


def _commands() -> dict[str, Command]:
    own = {
        name: Command(name, summary, f"lowres_ner.cli.{name.replace('-', '_')}:command")
        for name, summary in _SUMMARIES.items()
    }
    return own | {name: registry.commands[name] for name in registry.commands if name not in own}


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_commands())

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        found = _commands().get(cmd_name)
        return resolve_name(found.target) if found else None

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name, command, rest = super().resolve_command(ctx, args)
        if command:
            options.refuse_repeats(command, ctx, rest)
        return name, command, rest

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(command.name, command.summary) for command in _commands().values()])

    def invoke(self, ctx: click.Context) -> object:
        _log_to_stderr()
        with _plain_errors():
            return super().invoke(ctx)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with _plain_errors():  # --help and --version write from here.
            return super().parse_args(ctx, args)


@contextmanager
def _plain_errors() -> Iterator[None]:
    try:
        with writing("stdout"):
            try:
                yield
            finally:
                _flush()
    except LowresNerError as error:
        failure = click.ClickException(str(error))
        failure.exit_code = error.exit_code  # type: ignore[misc]
        raise failure from error
    except BrokenPipeError:
        raise  # click ends quietly when the reader of a pipe has gone.
    except OSError as error:
        where = f"{error.filename}: " if error.filename else ""
        raise click.ClickException(f"{where}{error.strerror or error}") from error


def _flush() -> None:
    """Python would do it at exit, and there report a failure in its own words."""
    try:
        if sys.stdout:
            sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise


class _Messages(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        prefix = {logging.WARNING: "Warning: ", logging.ERROR: "Error: "}.get(record.levelno, "")
        # sys.stderr is looked up each time, since a progress bar stands in for it while it shows.
        print(prefix + record.getMessage(), file=sys.stderr, flush=True)


def _log_to_stderr() -> None:
    log = logging.getLogger("lowres_ner")
    log.handlers = [_Messages()]
    log.setLevel(logging.INFO if os.environ.get("RANK", "0") == "0" else logging.ERROR)


@click.group(cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="lowres-ner")
def cli() -> None:
    """Named-entity taggers for languages that big encoders barely know."""


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors=stream.errors, newline="")
    cli(prog_name="lowres-ner")
