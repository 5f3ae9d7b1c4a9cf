"""The `serve`, `review` and `labelling-config` commands, and the options of every private page."""

from collections.abc import Callable
from pathlib import Path

import click

import lowres_ner
from lowres_ner.errors import UsageError, needs_extra
from lowres_ner.plugin import registry

_PATH = click.Path(path_type=Path)
_PORT = click.IntRange(0, 65535)


def private_page_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add --port and --browser, for `open_private`."""
    port = click.option("--port", type=_PORT, default=0, help="The port on this computer. By default, any free one.")
    browser = click.option("--browser/--no-browser", default=True, help="Open the page, or only print its address.")
    return port(browser(command))


@click.command("serve")
@click.option("--model", required=True, metavar="DIR|HUB_ID", help="A run, a model folder or a Hub id.")
@click.option("--lang", metavar="CODE", help="The language, for a model that was not trained here.")
@click.option("--device", metavar="NAME", help="cpu, cuda, cuda:N or mps.  [default: auto]")
@click.option("--host", default="127.0.0.1", show_default=True, help="Any but loopback needs a token.")
@click.option("--port", type=_PORT, default=8000, show_default=True, help="0: any free one.")
@click.option(
    "--token",
    envvar="LOWRES_NER_TOKEN",
    show_envvar=True,
    help="A secret that clients must send. Prefer the variable: other users can see an option.",
)
def serve(model: str, lang: str | None, device: str | None, host: str, port: int, token: str | None) -> None:
    """Serve a model as a page, an API and a Label Studio back end."""
    with needs_extra("server"):
        from lowres_ner_server.app import serve
    serve(model, host, port, token, lang, device)


@click.command("review")
@click.argument("folder", type=_PATH, metavar="DIR")
@private_page_options
def review(folder: Path, port: int, browser: bool) -> None:
    """Correct a redaction in the browser. DIR is the --out of `redact`."""
    with needs_extra("server"):
        from lowres_ner_server.review import serve_review
    serve_review(folder, port, browser)


@click.command("labelling-config")
@click.option("--model", type=_PATH, metavar="DIR", help="Take the schema, language and script from a model.")
@click.option("--schema", metavar="NAME|FILE", help="A schema's name, such as bilegalnerd, or a TOML file.")
@click.option("--lang", metavar="CODE", help="The language, whose script gives the direction of the text.")
@click.option("--script", metavar="CODE", help="An ISO 15924 code, if the texts are not in the usual script.")
def labelling_config(model: Path | None, schema: str | None, lang: str | None, script: str | None) -> None:
    """Print the Label Studio labelling config for a model, or for a language and a schema."""
    from lowres_ner_server.config import write_config

    if not (model or schema):
        schemas = registry.languages.find(lang).schemas if lang else registry.schemas
        raise UsageError(
            f"name a model with --model, or the types with --schema: a TOML file, or one of {', '.join(schemas)}."
        )
    manifest = lowres_ner.describe(model) if model else None
    owners = (known for known in registry.languages.values() if schema in known.schemas)
    name = lang or (manifest and manifest.language)
    language = registry.languages.find(name) if name else next(owners, None)
    types = manifest.label_schema if manifest and not schema else lowres_ner.find_schema(schema or "")
    if language is None:
        raise UsageError("this schema does not show which way the text runs. Name the language with --lang.")
    usual = manifest.script if manifest and not lang else next((own.code for own in language.scripts), None)
    if not (code := script or usual):
        raise UsageError("nothing shows which way the text runs. Name its script, as with --script Latn.")
    click.echo(write_config(types, language.script(code).direction))
