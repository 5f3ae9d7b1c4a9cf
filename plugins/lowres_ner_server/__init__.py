"""A web page, an HTTP API and a Label Studio back end for a trained model."""

from lowres_ner.plugin import Command, hookimpl


@hookimpl
def lowres_ner_commands() -> list[Command]:
    return [
        Command("serve", "Serve a model as a page, an API and a Label Studio back end.", f"{__name__}.cli:serve"),
        Command(
            "labelling-config",
            "Print the Label Studio labelling config for a schema.",
            f"{__name__}.cli:labelling_config",
        ),
    ]
