"""Pictures, shapes and text boxes in a Word file, whether in DrawingML or in the older VML."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from xml.etree.ElementTree import Element

from lowres_ner_documents.appearance import MIN_BAND_POINTS, hex_lightness, points
from lowres_ner_documents.flow import whole_number
from lowres_ner_documents.word.positions import EMU_A_POINT, Extent, anchor_extents, vml_extents
from lowres_ner_documents.word.styles import value

_VML_SHAPES = ("shape", "rect", "roundrect", "oval")
_NAMED = {"black": "000000", "tx1": "000000", "dk1": "000000", "white": "FFFFFF", "bg1": "FFFFFF", "lt1": "FFFFFF"}
_OTHER_COLOUR = "4472C4"
_MIN_COVER = 7 * EMU_A_POINT  # A thinner shape is a ruled line.
_MAX_PATCH, _MAX_PATCH_WIDTH, _OFF_PAGE = 45 * EMU_A_POINT, MIN_BAND_POINTS * EMU_A_POINT, 1200 * EMU_A_POINT
_MAIN = "http://schemas.openxmlformats.org/drawingml/2006"
_SHAPES = "http://schemas.microsoft.com/office/word/2010/wordprocessingShape"
NAMESPACES = (
    f'xmlns:wp="{_MAIN}/wordprocessingDrawing" xmlns:a="{_MAIN}/main" xmlns:pic="{_MAIN}/picture" xmlns:wps="{_SHAPES}"'
)


@dataclass(frozen=True)
class Shape:
    """One thing in a drawing. `image` and `part` are the ids of links; `crop` is the share cut from each side.

    `floats_at` is set for a shape in front of the text. A picture is `see_through` if Word is told to draw it so.
    """

    width: int
    height: int
    anchor: Element | None = None
    floats_at: tuple[Extent, Extent] | None = None
    hidden: bool = False
    fill: str | None = None
    text_box: Element | None = None
    word_art: str | None = None
    image: str | None = None
    crop: tuple[float, ...] = (0, 0, 0, 0)
    part: str | None = None
    see_through: bool = False

    @property
    def may_cover(self) -> bool:
        """Whether it lies in front of the text, and is thicker than a ruled line."""
        return self.floats_at is not None and min(self.width, self.height) >= _MIN_COVER and not self.word_art

    @property
    def has_text(self) -> bool:
        return self.text_box is not None and any(text.text for text in self.text_box.iter("t"))

    @property
    def is_small(self) -> bool:
        return self.height <= _MAX_PATCH and self.width <= _MAX_PATCH_WIDTH

    @property
    def is_patch(self) -> bool:
        """Whether its fill is of the kind that people draw over text to hide it. A large box with words is a note."""
        return not self.has_text or self.is_small or (hex_lightness(self.fill) or 0) < 40


def _find(element: Element, tags: tuple[str, ...]) -> Iterator[Element]:
    """The outermost elements with these tags."""
    for child in element:
        yield from [child] if child.tag in tags else _find(child, tags)


def shapes(drawing: Element) -> Iterator[Shape]:
    """The shapes of a <w:drawing>, <w:pict> or <w:object>."""
    found = list(_find(drawing, ("wsp", "pic", "chart", "relIds", *_VML_SHAPES)))
    anchor = drawing.find("anchor")
    offsets = [whole_number(offset.text) for offset in drawing.iterfind("anchor/*/posOffset")]
    off_page = any(not -_OFF_PAGE / 2 < offset < _OFF_PAGE for offset in offsets)
    floats_at = None
    if anchor is not None and anchor.find("wrapNone") is not None and anchor.get("behindDoc") not in ("1", "true"):
        floats_at = anchor_extents(anchor)
    for shape in found:
        if shape.tag in _VML_SHAPES:
            yield _vml_shape(shape)
            continue
        size = shape.find("spPr/xfrm/ext") if len(found) > 1 else drawing.find("*/extent")
        crop = shape.find("blipFill/srcRect")
        width, height = (abs(whole_number(None if size is None else size.get(side), 10**6)) for side in ("cx", "cy"))
        yield Shape(
            width,
            height,
            anchor=anchor if len(found) == 1 else None,
            floats_at=floats_at,
            hidden=off_page
            or bool({value(drawing, "*/docPr", "hidden"), value(shape, "cNvPr", "hidden")} & {"1", "true"}),
            fill=_fill(shape),
            text_box=shape.find("txbx/txbxContent"),
            image=value(shape, "blipFill/blip", "embed") or value(shape, "spPr/blipFill/blip", "embed"),
            crop=tuple(0 if crop is None else max(whole_number(crop.get(side)), 0) / 100_000 for side in "ltrb"),
            part={"chart": shape.get("id"), "relIds": shape.get("dm")}.get(shape.tag),
            see_through=shape.find("blipFill/blip/clrChange") is not None,
        )


def _fill(shape: Element) -> str | None:
    """The colour of a shape that is opaque."""
    colour = shape.find("spPr/solidFill/*")
    if colour is None and shape.find("spPr/noFill") is None and value(shape, "style/fillRef", "idx") != "0":
        colour = shape.find("style/fillRef/*")
    if colour is None or whole_number(value(colour, "alpha"), 100_000) < 90_000:
        return None
    return _colour(colour.get("lastClr") or colour.get("val", ""))


def _colour(name: str) -> str:
    found = re.match("#?([0-9A-Fa-f]{6})", name)
    return found[1] if found else _NAMED.get(name.partition(" ")[0], _OTHER_COLOUR)


def _vml_shape(shape: Element) -> Shape:
    style = dict(re.findall(r"([\w-]+)\s*:\s*([^;]*)", shape.get("style", "")[:2000]))
    clear = shape.get("filled") in ("f", "false") or value(shape, "fill", "opacity")
    wraps = value(shape, "wrap", "type") not in (None, "none")
    in_front = style.get("position") == "absolute" and not style.get("z-index", "").startswith("-") and not wraps
    crops = (value(shape, "imagedata", f"crop{side}") or "0" for side in ("left", "top", "right", "bottom"))
    width, height = (round(abs(points(style.get(side)) or 72) * EMU_A_POINT) for side in ("width", "height"))
    return Shape(
        width,
        height,
        floats_at=vml_extents(style) if in_front else None,
        hidden=style.get("visibility") == "hidden",
        fill=None if clear else _colour(shape.get("fillcolor", "white")),
        text_box=shape.find("textbox/txbxContent"),
        word_art=value(shape, "textpath", "string"),
        image=value(shape, "imagedata", "id"),
        crop=tuple(map(_vml_fraction, crops)),
        see_through=value(shape, "imagedata", "chromakey") is not None,
    )


def _vml_fraction(text: str) -> float:
    return max(float(text.rstrip("f%")) / {"f": 65_536, "%": 100}.get(text[-1], 1), 0)


def _keyword(text: str | None, default: str) -> str:
    return text if text and re.fullmatch("[a-z][A-Za-z]{2,14}", text) else default


def _frame(shape: Shape, number: int, kind: str) -> tuple[str, str]:
    """The XML before and after a graphic, which puts it where the shape was."""
    size = f'<wp:extent cx="{shape.width}" cy="{shape.height}"/>'
    graphic = f'<wp:docPr id="{number}" name="Shape {number}"/><a:graphic><a:graphicData uri="{kind}">'
    end = "</a:graphicData></a:graphic></wp:{}></w:drawing></w:r>"
    if shape.anchor is None:
        return f"<w:r><w:drawing><wp:inline>{size}{graphic}", end.format("inline")
    place = ""
    for axis, default in (("positionH", "column"), ("positionV", "paragraph")):
        origin = _keyword(value(shape.anchor, axis, "relativeFrom"), default)
        align = _keyword(shape.anchor.findtext(f"{axis}/align"), "")
        offset = f"<wp:posOffset>{whole_number(shape.anchor.findtext(f'{axis}/posOffset'))}</wp:posOffset>"
        where = f"<wp:align>{align}</wp:align>" if align else offset
        place += f'<wp:{axis} relativeFrom="{origin}">{where}</wp:{axis}>'
    wrap = '<wp:wrapSquare wrapText="bothSides"/>'
    for other in ("wrapNone", "wrapTopAndBottom"):
        wrap = wrap if shape.anchor.find(other) is None else f"<wp:{other}/>"
    return (
        f'<w:r><w:drawing><wp:anchor simplePos="0" relativeHeight="{number}" locked="0" layoutInCell="1" '
        f'allowOverlap="1" behindDoc="{int(shape.anchor.get("behindDoc") == "1")}"><wp:simplePos x="0" y="0"/>'
        f"{place}{size}{wrap}{graphic}"
    ), end.format("anchor")


def _geometry(shape: Shape) -> str:
    size = f'<a:xfrm><a:off x="0" y="0"/><a:ext cx="{shape.width}" cy="{shape.height}"/></a:xfrm>'
    return f'{size}<a:prstGeom prst="rect"><a:avLst/></a:prstGeom>'


def text_box_xml(shape: Shape, number: int) -> tuple[str, str]:
    """The XML before and after the paragraphs of a plain text box."""
    start, end = _frame(shape, number, _SHAPES)
    fill = f'<a:solidFill><a:srgbClr val="{shape.fill}"/></a:solidFill>' if shape.fill else "<a:noFill/>"
    return (
        f'{start}<wps:wsp><wps:cNvSpPr txBox="1"/><wps:spPr>{_geometry(shape)}{fill}</wps:spPr>'
        "<wps:txbx><w:txbxContent>",
        f"</w:txbxContent></wps:txbx><wps:bodyPr><a:spAutoFit/></wps:bodyPr></wps:wsp>{end}",
    )


def picture_xml(shape: Shape, number: int, link: str) -> str:
    start, end = _frame(shape, number, f"{_MAIN}/picture")
    return (
        f'{start}<pic:pic><pic:nvPicPr><pic:cNvPr id="{number}" name="Shape {number}"/><pic:cNvPicPr/></pic:nvPicPr>'
        f'<pic:blipFill><a:blip r:embed="{link}"/><a:stretch><a:fillRect/></a:stretch></pic:blipFill>'
        f"<pic:spPr>{_geometry(shape)}</pic:spPr></pic:pic>{end}"
    )
