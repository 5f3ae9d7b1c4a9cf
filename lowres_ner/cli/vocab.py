import json
from typing import Any

import click

from lowres_ner.cli import options


@click.command("vocab")
@options.lang
@options.encoder
@options.data
@options.format_name
@options.schema
@options.text
@options.recipe
@options.settings
@options.recipe_seed
@click.option("--out", type=options.PATH, metavar="DIR", help="Save the expanded encoder here.")
@options.force
@options.as_json
def command(settings: tuple[str, ...], format_name: str | None, as_json: bool, **arguments: Any) -> None:
    """Show an encoder's coverage of the test text, before and after expansion on the training text."""
    from lowres_ner.plugin.recipes import parse_settings
    from lowres_ner.workflows.vocab import expand_vocabulary

    found = expand_vocabulary(settings=parse_settings(settings), format=format_name, **arguments)
    if as_json:
        click.echo(json.dumps(found))
        return
    click.echo(f"{found['new_pieces']:,} new pieces. On the {found['measured_on']} text:")
    for stage in ("before", "after"):
        pieces, unknown = found[stage]["pieces_per_word"], found[stage]["unknown_word_rate"]
        click.echo(f"  {stage:<6}  {pieces:.2f} pieces a word, {unknown:.1%} unknown words")
