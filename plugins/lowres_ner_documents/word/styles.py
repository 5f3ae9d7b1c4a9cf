"""How a Word file's defaults, styles and direct formatting add up to a run's appearance."""

from dataclasses import replace
from xml.etree.ElementTree import Element

from lowres_ner_documents.appearance import BLACK, MAX_TINY_POINTS, WHITE, Appearance, hex_lightness
from lowres_ner_documents.flow import whole_number

_HIGHLIGHTS = {
    "black": "000000", "blue": "0000FF", "cyan": "00FFFF", "green": "00FF00", "magenta": "FF00FF", "red": "FF0000",
    "yellow": "FFFF00", "white": "FFFFFF", "darkBlue": "000080", "darkCyan": "008080", "darkGreen": "008000",
    "darkMagenta": "800080", "darkRed": "800000", "darkYellow": "808000", "darkGray": "808080", "lightGray": "C0C0C0",
}  # fmt: skip
_THEME = {"background1": WHITE, "light1": WHITE, "text1": BLACK, "dark1": BLACK}
_PAGE_TWIPS = 12_000  # A page's width, in twentieths of a point.
_MIN_WIDTH_PERCENT, _MAX_STYLE_CHAIN = 10, 50


def value(element: Element | None, path: str, attribute: str = "val") -> str | None:
    found = None if element is None else element.find(path)
    return None if found is None else found.get(attribute)


def is_on(element: Element | None) -> bool:
    """Whether a switch such as <w:vanish/> is there and not turned off."""
    return element is not None and element.get("val") not in ("0", "false", "off")


def shading(properties: Element | None, behind: float | None = None) -> float | None:
    """The lightness of the shading that these properties set, or else what is `behind` it."""
    if properties is None or (shd := properties.find("shd")) is None or shd.get("val") == "nil":
        return behind
    fill, pattern = hex_lightness(shd.get("fill")), shd.get("val", "")
    share = 1 if pattern == "solid" else min(whole_number(pattern.removeprefix("pct")), 100) / 100
    if not share:
        return behind if fill is None else fill
    return share * (hex_lightness(shd.get("color")) or BLACK) + (1 - share) * (WHITE if fill is None else fill)


def with_run_properties(look: Appearance, properties: Element | None) -> Appearance:
    if properties is None or not len(properties):
        return look
    hidden, size, colour = look.hidden, look.size, look.colour
    if (vanish := properties.find("vanish")) is not None:
        hidden = is_on(vanish)
    # Arabic and other complex scripts have a size of their own.
    if sizes := [whole_number(found.get("val"), 24) / 2 for found in properties if found.tag in ("sz", "szCs")]:
        size = min(sizes)
    if (found := properties.find("color")) is not None:
        tinted = "themeShade" in found.attrib or "themeTint" in found.attrib
        colour = _THEME.get("" if tinted else found.get("themeColor", ""), hex_lightness(found.get("val")))
    # Word's text effects count transparency, not opacity, in thousandths of a percent.
    clear = whole_number(value(properties, "w14_textFill//w14_alpha", "w14_val")) > 92_000
    squeezed = whole_number(value(properties, "w"), 100) < _MIN_WIDTH_PERCENT
    hidden |= clear or squeezed or properties.find("w14_textFill/w14_noFill") is not None
    highlight = hex_lightness(_HIGHLIGHTS.get(value(properties, "highlight") or ""))
    highlight = shading(properties, look.highlight) if highlight is None else highlight
    return Appearance(hidden, size, colour, look.background, highlight)


def _with_paragraph_properties(look: Appearance, properties: Element | None) -> Appearance:
    """A paragraph may be pushed off the page, or have lines too low to show their letters."""
    if properties is None:
        return look
    places = [value(properties, "ind", side) for side in ("left", "start", "right", "end")]
    places += [value(properties, "framePr", axis) for axis in "xy"]
    off_page = any(not -_PAGE_TWIPS < whole_number(place) < 2 * _PAGE_TWIPS for place in places)
    exact = value(properties, "spacing", "lineRule") == "exact"
    clipped = exact and 0 < whole_number(value(properties, "spacing", "line")) <= 20 * MAX_TINY_POINTS
    return replace(look, hidden=look.hidden or off_page or clipped, background=shading(properties, look.background))


class Styles:
    """A file's styles.xml."""

    def __init__(self, root: Element) -> None:
        self.root = root
        self.defaults = with_run_properties(Appearance(), root.find("docDefaults/rPrDefault/rPr"))
        self._paragraph_defaults = root.find("docDefaults/pPrDefault/pPr")
        self._by_id = {style.get("styleId"): style for style in root.findall("style")}
        self._default = {s.get("type"): s for s in self._by_id.values() if s.get("default") in ("1", "true", "on")}
        self._resolved: dict[tuple[Appearance, str, str | None], Appearance] = {}

    def chain(self, kind: str, name: str | None) -> list[Element]:
        """A style after those that it is based on. With no name, it is the default style of its kind."""
        styles: list[Element] = []
        style = self._by_id.get(name, self._default.get(kind))
        while style is not None and style not in styles and len(styles) < _MAX_STYLE_CHAIN:
            styles.insert(0, style)
            style = self._by_id.get(value(style, "basedOn") or "")
        return styles

    def _styled(self, look: Appearance, kind: str, name: str | None) -> Appearance:
        if (key := (look, kind, name)) not in self._resolved:
            for style in self.chain(kind, name):
                look = with_run_properties(_with_paragraph_properties(look, style.find("pPr")), style.find("rPr"))
            self._resolved[key] = look
        return self._resolved[key]

    def paragraph(self, look: Appearance, properties: Element | None) -> Appearance:
        return _with_paragraph_properties(self._styled(look, "paragraph", value(properties, "pStyle")), properties)

    def run(self, look: Appearance, properties: Element | None) -> Appearance:
        return with_run_properties(self._styled(look, "character", value(properties, "rStyle")), properties)

    def cell(self, look: Appearance, table: Element | None, cell: Element | None, regions: set[str]) -> Appearance:
        """`table` and `cell` are their properties. `regions` names where the cell is, such as "firstRow"."""
        for style in self.chain("table", value(table, "tblStyle")):
            for part in [style, *(part for part in style.findall("tblStylePr") if part.get("type") in regions)]:
                behind = shading(part.find("tcPr"), shading(part.find("tblPr"), look.background))
                look = with_run_properties(replace(look, background=behind), part.find("rPr"))
        return replace(look, background=shading(cell, shading(table, look.background)))

    def paragraph_properties(self, properties: Element | None) -> list[Element]:
        """A paragraph's own properties, then those of its styles, then the defaults."""
        styled = (style.find("pPr") for style in reversed(self.chain("paragraph", value(properties, "pStyle"))))
        return [found for found in (properties, *styled, self._paragraph_defaults) if found is not None]

    def list_level(self, properties: Element | None) -> tuple[str | None, str]:
        """The list that a paragraph with these properties is an item of, and its level there."""
        for found in self.paragraph_properties(properties):
            if number := value(found, "numPr/numId"):
                return number, value(found, "numPr/ilvl") or "0"
        return None, "0"
