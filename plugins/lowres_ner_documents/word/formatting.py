"""The formatting that a redacted DOCX keeps. Whatever is not listed here is not carried over."""

import re
from xml.etree.ElementTree import Element
from xml.sax.saxutils import quoteattr

from lowres_ner_documents.word.styles import Styles, value


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


_ELEMENTS = _names("""
    rPr rStyle rFonts b bCs i iCs caps smallCaps strike dstrike outline shadow emboss imprint color spacing w kern
    position sz szCs highlight u bdr shd vertAlign rtl cs em lang
    pPr pStyle keepNext keepLines pageBreakBefore framePr widowControl numPr ilvl numId pBdr tabs tab bidi snapToGrid
    ind contextualSpacing mirrorIndents jc textDirection textAlignment outlineLvl suppressAutoHyphens
    top left bottom right start end between bar insideH insideV tl2br tr2bl
    tblPr tblStyle tblpPr tblOverlap bidiVisual tblStyleRowBandSize tblStyleColBandSize tblW tblCellSpacing tblInd
    tblBorders tblLayout tblCellMar tblLook tblGrid gridCol tblPrEx trPr gridBefore gridAfter wBefore wAfter cantSplit
    trHeight tblHeader tcPr tcW gridSpan hMerge vMerge tcBorders noWrap tcMar vAlign
    type pgSz pgMar pgBorders lnNumType pgNumType cols col titlePg rtlGutter docGrid footnotePr endnotePr pos numFmt
    numStart numRestart
    docDefaults rPrDefault pPrDefault basedOn next link uiPriority semiHidden unhideWhenUsed qFormat tblStylePr
    multiLevelType styleLink numStyleLink lvlRestart isLgl suff lvlJc abstractNumId startOverride
""")
_ATTRIBUTES = _names("""
    val w h sz space color fill type hint bidi eastAsia before after line lineRule beforeLines afterLines
    beforeAutospacing afterAutospacing left right top bottom start end hanging firstLine firstLineChars leftChars
    pos leader hRule orient header footer gutter num sep equalWidth fmt linePitch charSpace countBy restart offsetFrom
    firstRow lastRow firstColumn lastColumn noHBand noVBand x y xAlign yAlign hAnchor vAnchor wrap hSpace vSpace dropCap
    lines tblpX tblpY tblpXSpec tblpYSpec horzAnchor vertAnchor leftFromText rightFromText topFromText bottomFromText
    default ilvl numId abstractNumId clear
""")
_TOKEN = re.compile(r"-?[0-9.]{1,8}(?:%|pt|cm|mm|in)?|[0-9A-Fa-f]{4,6}|[a-z][A-Za-z0-9-]{0,27}")
_STYLE_LINKS = _names("rStyle pStyle tblStyle basedOn next link styleLink numStyleLink")
_FONTS = {"ascii": "asciiTheme", "hAnsi": "hAnsiTheme", "eastAsia": "eastAsiaTheme", "cs": "cstheme"}
_MAX_FONT_NAME = 31
# Word goes by the names of its own styles. Any other name was typed by someone, and may be a person's.
_BUILT_IN_STYLE_WORDS = _names("""
    normal heading title subtitle default paragraph font table no list grid header footer footnote endnote text
    reference caption quote intense emphasis strong subtle book body bullet number continue indent first spacing toc
    hyperlink light medium dark colorful shading accent plain char page block date signature closing salutation (web)
    1 2 3 4 5 6 7 8 9
""")


def attributes(element: Element) -> str:
    """The attributes that are listed and hold a number, a colour or a keyword."""
    kept = ((key, text) for key, text in element.items() if key in _ATTRIBUTES and _TOKEN.fullmatch(text))
    return "".join(f' w:{key}="{text}"' for key, text in kept)


class Formatting:
    """Writes properties and styles again, from the listed elements and attributes alone."""

    def __init__(self, styles: Styles, theme: Element) -> None:
        self._styles, self._theme = styles, theme
        self._names: dict[str | None, str] = {}
        taken = {""}
        for number, style in enumerate(styles.root.findall("style"), 1):
            name = value(style, "name") or ""
            built_in = set(words := name.lower().split()) <= _BUILT_IN_STYLE_WORDS and "".join(words) not in taken
            taken.add("".join(words))
            self._names[style.get("styleId")] = name if built_in else f"Style {number}"

    def _style_id(self, original: str | None) -> str:
        return re.sub(r"\W", "", self._names[original].title())

    def xml(self, element: Element | None, more: str = "") -> str:
        """An element of formatting, with `more` as its last content. It is empty if the element is not listed."""
        if element is None or element.tag not in _ELEMENTS:
            return ""
        if element.tag in _STYLE_LINKS:
            known = element.get("val") in self._names
            return f'<w:{element.tag} w:val="{self._style_id(element.get("val"))}"/>' if known else ""
        kept = self._fonts(element) if element.tag == "rFonts" else attributes(element)
        content = self.children(element) + more
        return f"<w:{element.tag}{kept}>{content}</w:{element.tag}>" if content else f"<w:{element.tag}{kept}/>"

    def children(self, element: Element) -> str:
        return "".join([self.xml(child) for child in element])

    def _fonts(self, element: Element) -> str:
        """The theme is not copied, so its fonts are named outright."""
        fonts = ""
        for key, theme_key in _FONTS.items():
            themed = element.get(theme_key, "")
            script = {"Bidi": "cs", "EastAsia": "ea"}.get(themed[5:], "latin")
            group = themed[:5] if themed[:5] in ("major", "minor") else "none"
            if name := value(self._theme, f".//{group}Font/{script}", "typeface") or element.get(key):
                fonts += f" w:{key}={quoteattr(name[:_MAX_FONT_NAME])}"
        return fonts

    def styles_xml(self) -> str:
        """The content of styles.xml."""
        pieces = [self.xml(self._styles.root.find("docDefaults"))]
        for style in self._styles.root.findall("style"):
            name, style_id = self._names[style.get("styleId")], self._style_id(style.get("styleId"))
            custom = ' w:customStyle="1"' if name.startswith("Style ") else ""
            pieces.append(
                f'<w:style{attributes(style)}{custom} w:styleId="{style_id}"><w:name w:val={quoteattr(name)}/>'
                f"{self.children(style)}</w:style>"
            )
        return "".join(pieces)
