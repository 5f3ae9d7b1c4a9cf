"""How an OpenDocument file's styles add up to the appearance of its text."""

from dataclasses import replace
from xml.etree.ElementTree import Element

from lowres_ner_documents.appearance import WHITE, Appearance, hex_lightness, points

_MAX_STYLE_CHAIN = 50
_BACKGROUNDS = ("paragraph", "table-cell", "table-row", "table", "section", "graphic")


class OdtStyles:
    """The styles by family and name. Automatic styles that are added later hide earlier ones of the same name."""

    def __init__(self) -> None:
        self._styles: dict[tuple[str | None, str | None], Element] = {}
        self._resolved: dict[tuple[Appearance, str, str | None], Appearance] = {}
        self.page = Appearance()

    def add(self, root: Element) -> None:
        self._resolved.clear()
        for group in ("styles", "automatic-styles"):
            for style in root.iterfind(f"{group}/*"):
                if style.tag in ("style", "default-style"):
                    self._styles[style.get("family"), style.get("name")] = style
        look = self.apply(Appearance(), "paragraph", None)
        page = root.find("automatic-styles/page-layout/page-layout-properties")
        self.page = replace(look, background=_fill(page, self.page.background or WHITE))

    def chain(self, family: str, name: str | None) -> list[Element]:
        """A style after its parents. With no name, it is the family's default style."""
        styles: list[Element] = []
        style = self._styles.get((family, name))
        while style is not None and style not in styles and len(styles) < _MAX_STYLE_CHAIN:
            styles.insert(0, style)
            style = self._styles.get((family, style.get("parent-style-name", "")))
        return styles

    def apply(self, look: Appearance, family: str, name: str | None) -> Appearance:
        if (key := (look, family, name)) not in self._resolved:
            for style in self.chain(family, name):
                for properties in style:
                    kind = properties.tag.removesuffix("-properties")
                    if kind == "text":
                        look = _with_text_properties(look, properties)
                    elif kind in _BACKGROUNDS:
                        hidden = look.hidden or properties.get("display") == "false"
                        look = replace(look, hidden=hidden, background=_fill(properties, look.background))
            self._resolved[key] = look
        return self._resolved[key]

    def graphic(self, name: str | None) -> dict[str, str]:
        """The properties of a shape's style."""
        styles = [*self.chain("graphic", None), *self.chain("graphic", name)]
        return {
            key: text for style in styles for found in style.iter("graphic-properties") for key, text in found.items()
        }


def _fill(properties: Element | None, behind: float | None) -> float | None:
    if properties is None:
        return behind
    solid = properties.get("fill") == "solid"
    colour = hex_lightness(properties.get("fill-color" if solid else "background-color"))
    return behind if colour is None else colour


def _with_text_properties(look: Appearance, properties: Element) -> Appearance:
    # Text under a condition is left out, since the condition is not worked out.
    hidden = look.hidden if (display := properties.get("display")) is None else display != "true"
    # LibreOffice also writes this opacity beside an automatic colour, where it means nothing.
    hidden |= properties.get("opacity") == "0%" and "color" in properties.attrib
    sizes = [points(properties.get(f"font-size{script}"), look.size) for script in ("", "-complex")]
    colour = hex_lightness(properties.get("color"))
    highlight = hex_lightness(properties.get("background-color"))
    return Appearance(
        hidden,
        min((size for size in sizes if size is not None), default=look.size),
        None if properties.get("use-window-font-color") == "true" else look.colour if colour is None else colour,
        look.background,
        look.highlight if highlight is None else highlight,
    )
