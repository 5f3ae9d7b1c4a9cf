import logging
import shlex
from typing import Any

import click

from lowres_ner import cluster
from lowres_ner.cli import options

log = logging.getLogger("lowres_ner")
# A score on fewer entities is uncertain by some ten points.
FEW_ENTITIES = 100


@click.command("run")
@options.lang
@options.encoder
@options.data
@click.option("--train", type=options.PATH, metavar="FILE", help="The training file, in place of --data.")
@click.option("--valid", type=options.PATH, metavar="FILE", help="The validation file.  [default: a tenth of --train]")
@click.option("--test", type=options.PATH, metavar="FILE", help="The test file.")
@options.format_name
@options.text
@options.recipe
@options.settings
@options.schema
@click.option("--folds", type=int, metavar="K", help="Cross-validate, then train on every record.")
@options.recipe_seed
@click.option("--out", type=options.PATH, metavar="DIR", help="The run's folder.  [default: under runs/]")
@options.force
def command(settings: tuple[str, ...], format_name: str | None, **arguments: Any) -> None:
    """Train a tagger, score it and write a report. Repeat the command to continue a run that was cut short."""
    from lowres_ner.plugin.recipes import parse_setting
    from lowres_ner.workflows.run import run

    result = run(settings=dict(map(parse_setting, settings)), format=format_name, **arguments)
    summarise(result)
    scores = result.metrics["test"] or result.metrics["valid"]
    if scores["support"] < FEW_ENTITIES and not arguments["folds"]:
        low, high = scores["interval"]
        log.warning(
            f"few entities were scored ({scores['support']}), so F1 may be anywhere from {low:.0%} to {high:.0%}. "
            "--folds 5 scores every record."
        )


def summarise(result: Any) -> None:
    from lowres_ner.report.run import baseline_wins

    if cluster.rank():
        return
    metrics = result.metrics
    for split, title in (
        ("valid", "Cross-validation" if "folds" in metrics else "Validation"),
        ("test", "Test"),
    ):
        if not (scores := metrics[split]):
            continue
        line = f"{title}: F1 {scores['f1']:.1%}, precision {scores['precision']:.1%}, recall {scores['recall']:.1%}"
        if (rival := metrics.get("baseline", {}).get(f"{split}_f1")) is not None:
            wins = baseline_wins(metrics, split)
            line += f" (CRF: F1 {rival:.1%}{', so the CRF wins: try --recipe crf' * wins})"
        click.echo(line)
    click.echo(f"Report: {result.folder / 'report.html'}")
    click.echo(f"Tag with: lowres-ner predict --model {shlex.quote(str(result.folder))} FILE")
