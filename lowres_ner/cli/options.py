"""Options that several commands share."""

from pathlib import Path

import click

PATH = click.Path(path_type=Path)

lang = click.option("--lang", required=True, metavar="CODE", help="Language code, such as ug; und for any other.")
model = click.option("--model", required=True, type=PATH, metavar="DIR", help="A run or a model folder.")
force = click.option("--force", is_flag=True, help="Replace the output if it exists.")
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
format_name = click.option("--format", "format_name", metavar="NAME", help="The input's format, if not the guess.")
seed = click.option("--seed", type=click.IntRange(0, 2**32 - 1), default=0, show_default=True, help="Random seed.")
encoder = click.option("--encoder", metavar="NAME", help="An alias such as mbert or xlmr, a Hub id, a folder or a run.")
data = click.option("--data", metavar="NAME|FOLDER|FILE", help="A data set, a folder of splits, or one file to split.")
text = click.option("--text", multiple=True, type=PATH, metavar="FILE", help="Unlabelled text. May be repeated.")
recipe = click.option("--recipe", default="default", metavar="NAME|FILE", help="A named recipe or a TOML file.")
settings = click.option(
    "--set", "settings", multiple=True, metavar="KEY=VALUE", help="Change a recipe key. May be repeated."
)
recipe_seed = click.option("--seed", type=int, help="Random seed.  [default: the recipe's, 0]")
schema = click.option("--schema", metavar="NAME|FILE", help="The entity types.  [default: from the data]")
