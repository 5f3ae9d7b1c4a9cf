"""Options that several commands share."""

from pathlib import Path

import click

PATH = click.Path(path_type=Path)

lang = click.option(
    "--lang", required=True, metavar="CODE", help="Language code, such as ug; und for any other."
)
model = click.option("--model", required=True, type=PATH, metavar="DIR", help="A run or a model folder.")
force = click.option("--force", is_flag=True, help="Replace the output if it exists.")
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
format_name = click.option(
    "--format", "format_name", metavar="NAME", help="The input's format, if not the guess."
)
seed = click.option(
    "--seed", type=click.IntRange(0, 2**32 - 1), default=0, show_default=True, help="Random seed."
)
