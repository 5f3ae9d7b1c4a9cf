from pathlib import Path
from typing import Any

import click

import lowres_ner
from lowres_ner.cli import options
from lowres_ner.errors import UsageError


@click.command("benchmark")
@click.argument("grid", required=False, type=options.PATH)
@click.option("--lang", multiple=True, metavar="CODE", help="One for all the data, or one for each.")
@click.option("--data", multiple=True, metavar="NAME|PATH", help="A data set, a folder or a file.")
@click.option("--encoder", "encoders", multiple=True, help="An alias, a Hub id or a folder.")
@click.option("--recipe", "recipes", multiple=True, help="A preset or a TOML file.  [default: default]")
@click.option("--seed", "seeds", multiple=True, type=int, help="A random seed.  [default: 0]")
@click.option("--text", multiple=True, metavar="FILE", help="Unlabelled text for every cell.")
@click.option("--set", "settings", multiple=True, metavar="KEY=VALUE", help="A setting for every cell.")
@click.option("--out", type=options.PATH, default="runs/benchmark", show_default=True, metavar="DIR")
@click.option("--tables-only", is_flag=True, help="Train nothing: write the tables from the finished cells.")
@click.option("--dry-run", is_flag=True, help="List the cells to run and estimate their time.")
def command(grid: Path | None, out: Path, tables_only: bool, dry_run: bool, **flags: Any) -> None:
    """Run a grid, from the TOML file GRID or from flags, each of which can be repeated.

    Finished cells are skipped. Exits with 1 if a cell failed, after running the rest.
    """
    from lowres_ner.plugin.recipes import parse_settings
    from lowres_ner.report.benchmark import markdown

    given = {name: values for name, values in flags.items() if values}
    if bool(grid) == bool(given):
        raise UsageError("give either a grid file, or the grid as flags such as --data and --recipe.")
    given["settings"] = parse_settings(flags["settings"])
    if results := lowres_ner.benchmark(grid or given, out, tables_only=tables_only, dry_run=dry_run):
        click.echo(markdown(results), nl=False)
        if not tables_only and any(run["status"] == "failed" for row in results["rows"] for run in row["runs"]):
            raise SystemExit(1)
