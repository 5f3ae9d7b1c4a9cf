"""Label Studio's labelling config: writing one for a schema, and reading a project's."""

import colorsys
from dataclasses import dataclass
from xml.etree import ElementTree

from lowres_ner.errors import DataError
from lowres_ner.plugin import Schema

# Every entity of an answer repeats the config's names.
_MAX_NAME = 200
_STYLES = {
    "ltr": "",
    # Label Studio can draw a region's label inside the text, where it would reorder the words around it.
    "rtl": ".text { direction: rtl; text-align: right; font-size: 1.3em } "
    ".text .htx-highlight::after { unicode-bidi: isolate }",
    "ttb": ".text { writing-mode: vertical-lr; height: 30em; font-size: 1.3em; overflow-x: auto }",
}


@dataclass(frozen=True)
class Target:
    """Where a project wants its entities. `labels` maps a model's label to the project's."""

    from_name: str
    to_name: str
    data_key: str
    labels: dict[str, str]


def write_config(schema: Schema, direction: str) -> str:
    view = ElementTree.Element("View")
    if _STYLES[direction]:
        ElementTree.SubElement(view, "Style").text = _STYLES[direction]
    labels = ElementTree.SubElement(view, "Labels", name="label", toName="text")
    for kind in map(schema.__getitem__, schema.labels):
        hint = f"{kind.title}: {kind.description}" if kind.description else kind.title
        ElementTree.SubElement(labels, "Label", value=kind.name, hint=hint, background=_darker(kind.colour))
    frame = ElementTree.SubElement(view, "View", className="text")
    ElementTree.SubElement(frame, "Text", name="text", value="$text")
    ElementTree.indent(view)
    return ElementTree.tostring(view, encoding="unicode")


def _darker(colour: str) -> str:
    """Label Studio writes labels in their colour and tints the text with it, so a pale one would vanish."""
    hue, _, saturation = colorsys.rgb_to_hls(*(channel / 255 for channel in bytes.fromhex(colour[1:])))
    return "#" + bytes(round(255 * channel) for channel in colorsys.hls_to_rgb(hue, 0.38, saturation)).hex()


def read_config(config: str, schema: Schema) -> Target:
    """The first set of labels on a text that has any of the schema's types, by name or by title."""
    if "<!DOCTYPE" in config:
        raise DataError("the labelling config has a DOCTYPE. Remove it.")
    try:
        view = ElementTree.fromstring(config)
    except (ElementTree.ParseError, ValueError) as error:
        raise DataError(f"the labelling config is not XML ({error}). Correct it.") from error
    texts = {text.get("name"): text for text in view.iter("Text")}
    names = {schema[label].title.casefold(): label for label in schema.labels}
    names |= {label.casefold(): label for label in schema.labels}
    for control in view.iter("Labels"):
        text = texts.get(control.get("toName"))
        labels = {
            names[spelling.casefold()]: label.get("alias") or label.get("value", "")
            for label in control.iter("Label")
            for spelling in (label.get("value", ""), label.get("alias", ""))
            if spelling.casefold() in names
        }
        if text is None or not labels:
            continue
        if text.get("valueType", "text").lower() == "url":
            raise DataError("this project's texts are addresses, which are never fetched. Import the texts.")
        key = text.get("value", "").removeprefix("$")
        target = Target(control.get("name", ""), text.get("name", ""), key, labels)
        if max(map(len, [target.from_name, target.to_name, key, *labels.values()])) > _MAX_NAME:
            raise DataError(f"a name in the labelling config has over {_MAX_NAME} characters. Shorten it.")
        return target
    raise DataError(
        f"the labelling config has no <Labels> on a <Text> with any of {', '.join(schema.labels)}. "
        "`lowres-ner labelling-config` prints one that fits."
    )
