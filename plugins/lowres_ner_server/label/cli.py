"""The `label` command."""

from pathlib import Path
from typing import Any

import click

import lowres_ner
from lowres_ner.errors import needs_extra
from lowres_ner_server.cli import private_page_options

_PATH = click.Path(path_type=Path)


@click.command("label")
@click.argument("project", type=_PATH)
@click.argument("files", nargs=-1, type=_PATH, metavar="[FILE|FOLDER]...")
@click.option("--lang", metavar="CODE", help="An ISO 639 language code, such as ug. A new project needs it.")
@click.option("--model", metavar="DIR|HUB_ID", help="Pre-label with this model, and download nothing else.")
@click.option("--schema", metavar="NAME|FILE", help="The entity types.  [default: the corpus's or the model's]")
@click.option("--types", multiple=True, metavar="A,B", help="The entity types, by name.")
@click.option("--format", metavar="NAME", help="The files' format, if not the guess.")
@click.option("--no-encoder", is_flag=True, help="Learn with the CRF, which needs no download and little memory.")
@click.option("--device", metavar="NAME", help="Where --model runs: cpu, cuda, cuda:N or mps.  [default: auto]")
@private_page_options
def label(types: tuple[str, ...], no_encoder: bool, port: int, browser: bool, **arguments: Any) -> None:
    """Label sentences in the browser, with a model that learns as you go.

    PROJECT is the file that keeps the texts and your answers, such as project.sqlite. FILES are added to it once.
    `run --data PROJECT` trains on it.
    """
    with needs_extra("server"):
        from lowres_ner_server.label.routes import label_app
        from lowres_ner_server.web import open_private
    names = ",".join(types).replace(",", " ").split()
    with lowres_ner.open_project(types=names, encoder=not no_encoder, **arguments) as project:
        open_private(label_app(project), port, browser)
    if project.errors:
        raise SystemExit(1)
