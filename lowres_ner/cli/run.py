import logging
import shlex
from typing import TYPE_CHECKING, Any

import click

from lowres_ner import cluster
from lowres_ner.cli import options

if TYPE_CHECKING:
    from lowres_ner.runs.starting import RunResult

log = logging.getLogger("lowres_ner")


@click.command("run")
@options.lang
@options.encoder
@options.data
@options.train
@options.valid
@options.test
@options.source
@options.label_map
@options.script
@options.format_name
@options.text
@options.names
@options.recipe
@options.settings
@options.schema
@click.option("--folds", type=int, metavar="K", help="Cross-validate, then train on every record.")
@click.option("--minutes", type=float, metavar="N", help="Fit the recipe to this much time on this machine.")
@options.device
@options.recipe_seed
@click.option("--out", type=options.PATH, metavar="DIR", help="The run's folder.  [default: under runs/]")
@options.force
def command(settings: tuple[str, ...], format_name: str | None, **arguments: Any) -> None:
    """Train a tagger, score it and write a report. Repeat the command to continue a run that was cut short."""
    from lowres_ner.plugin.recipes import parse_settings
    from lowres_ner.workflows.run import run

    summarise(run(settings=parse_settings(settings), format=format_name, **arguments))


def summarise(result: "RunResult") -> None:
    from lowres_ner.redaction.types import describe_types
    from lowres_ner.report.summary import advice, score_lines
    from lowres_ner.tagging.loading import describe

    if cluster.rank():
        return
    for line in score_lines(result.metrics):
        click.echo(line)
    for line in advice(result.metrics):
        log.warning("%s", line)
    log.info("%s", describe_types(describe(result).label_schema))
    click.echo(f"Report: {result.folder / 'report.html'}")
    click.echo(f"Tag with: lowres-ner predict --model {shlex.quote(result.folder.as_posix())} FILE")
