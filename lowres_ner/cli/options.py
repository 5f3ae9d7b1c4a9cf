"""Options that several commands share."""

from collections import Counter
from pathlib import Path

import click

PATH = click.Path(path_type=Path)

lang = click.option("--lang", required=True, metavar="CODE", help="An ISO 639 language code, such as ug.")
model = click.option("--model", required=True, metavar="DIR|HUB_ID", help="A run, a model folder or a Hub id.")
model_lang = click.option("--lang", metavar="CODE", help="The language, for a model that was not trained here.")
device = click.option("--device", metavar="NAME", help="cpu, cuda, cuda:N or mps.  [default: auto]")
to = click.option("--to", metavar="FORMAT", help="The output's format.  [default: by the suffix of --out, or jsonl]")
force = click.option("--force", is_flag=True, help="Replace the output if it exists.")
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
format_name = click.option("--format", "format_name", metavar="NAME", help="The input's format, if not the guess.")
seed = click.option("--seed", type=click.IntRange(0, 2**32 - 1), default=0, show_default=True, help="Random seed.")
encoder = click.option("--encoder", metavar="NAME", help="An alias such as mbert or xlmr, a Hub id, a folder or a run.")
data = click.option(
    "--data",
    multiple=True,
    metavar="NAME|FOLDER|FILE",
    help="A data set here or on the Hub, a folder of splits, or one file to split. May be repeated.",
)
train = click.option(
    "--train", multiple=True, type=PATH, metavar="FILE", help="A training file, in place of --data. May be repeated."
)
valid = click.option("--valid", multiple=True, type=PATH, metavar="FILE", help="A validation file. May be repeated.")
test = click.option("--test", multiple=True, type=PATH, metavar="FILE", help="A test file. May be repeated.")
source = click.option(
    "--source",
    multiple=True,
    metavar="NAME|[LANG:]FILE",
    help="A corpus in another language, to learn from too. May be repeated.",
)
label_map = click.option(
    "--map", "label_map", multiple=True, metavar="OLD=NEW", help="Rename a type, or drop it with OLD=. May be repeated."
)
script = click.option("--script", metavar="CODE", help="Transliterate the corpus into this script, such as Latn.")
names = click.option(
    "--names", multiple=True, metavar="FILE", help="A list of names, one on each line. May be repeated."
)
text = click.option("--text", multiple=True, type=PATH, metavar="FILE", help="Unlabelled text. May be repeated.")
recipe = click.option("--recipe", default="default", metavar="NAME|FILE", help="A named recipe or a TOML file.")
settings = click.option(
    "--set", "settings", multiple=True, metavar="KEY=VALUE", help="Change a recipe key. May be repeated."
)
recipe_seed = click.option("--seed", type=int, help="Random seed.  [default: the recipe's, 0]")
schema = click.option("--schema", metavar="NAME|FILE", help="The entity types.  [default: from the data]")


def refuse_repeats(command: click.Command, parent: click.Context, args: list[str]) -> None:
    """Stop if an option that takes one value is given twice. click would keep the last in silence."""
    context = click.Context(command, parent, command.name, resilient_parsing=True)
    _, _, given = command.make_parser(context).parse_args(list(args))
    for option, times in Counter(given).items():
        if times > 1 and isinstance(option, click.Option) and not (option.multiple or option.is_flag or option.count):
            raise click.UsageError(f"{option.opts[0]} is given {times} times, but takes one value. Keep one.", context)
