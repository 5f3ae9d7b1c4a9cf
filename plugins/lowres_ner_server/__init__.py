"""The pages that run in a browser, the HTTP API and the Label Studio back end."""

from lowres_ner.plugin import Command, hookimpl


@hookimpl
def lowres_ner_commands() -> list[Command]:
    return [
        Command("serve", "Serve a model as a page, an API and a Label Studio back end.", f"{__name__}.cli:serve"),
        Command("label", "Label sentences in the browser, while a model learns.", f"{__name__}.label.cli:label"),
        Command("review", "Correct a redaction in the browser.", f"{__name__}.cli:review"),
        Command(
            "labelling-config",
            "Print the Label Studio labelling config for a schema.",
            f"{__name__}.cli:labelling_config",
        ),
    ]
