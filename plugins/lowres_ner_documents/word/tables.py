"""Which of a Word table's rows and cells are shown, and which parts of its style apply to a cell."""

from xml.etree.ElementTree import Element

from lowres_ner_documents import notes
from lowres_ner_documents.appearance import MAX_TINY_POINTS
from lowres_ner_documents.flow import Flow, whole_number
from lowres_ner_documents.word.styles import is_on, value

_WRAPPERS = ("sdt", "sdtContent", "customXml", "ins", "moveTo")
# Each region's attribute in <w:tblLook>, and its bit in the number that older files have instead.
_SWITCHES = {
    "firstRow": ("firstRow", 0x20),
    "lastRow": ("lastRow", 0x40),
    "firstCol": ("firstColumn", 0x80),
    "lastCol": ("lastColumn", 0x100),
}


def children(element: Element, tag: str) -> list[Element]:
    """A table's rows or a row's cells, also where a content control wraps them."""
    found = []
    for child in element:
        found += [child] if child.tag == tag else children(child, tag) if child.tag in _WRAPPERS else []
    return found


def _leave_out(element: Element, flow: Flow) -> None:
    flow.add("".join(text.text or "" for text in element.iter("t")), visible=False)


def shown_rows(table: Element, flow: Flow) -> list[Element]:
    rows = []
    for row in children(table, "tr"):
        exact = value(row, "trPr/trHeight", "hRule") == "exact"
        squashed = exact and 0 < whole_number(value(row, "trPr/trHeight")) <= 20 * MAX_TINY_POINTS
        if row.find("trPr/del") is not None:
            flow.left_out[notes.DELETED] += 1
        elif squashed or is_on(row.find("trPr/hidden")):
            _leave_out(row, flow)
        elif children(row, "tc"):
            rows.append(row)
    return rows


def shown_cell(cell: Element, flow: Flow) -> Element:
    """The cell, or an empty one if it was deleted or is merged into the one before it."""
    merged = any(
        found.get("val") != "restart" for found in cell.iterfind("tcPr/*") if found.tag in ("vMerge", "hMerge")
    )
    if merged or cell.find("tcPr/cellDel") is not None:
        _leave_out(cell, flow)
        return Element("tc")
    return cell


def regions(properties: Element | None, row: int, rows: int, column: int, columns: int) -> set[str]:
    """The names of the parts of a table's style that apply to a cell."""
    edges = {
        "firstRow": row == 0,
        "lastRow": row == rows - 1,
        "firstCol": column == 0,
        "lastCol": column == columns - 1,
    }
    bits = int(value(properties, "tblLook") or "04A0", 16)
    found = {"wholeTable"}
    for region, (attribute, bit) in _SWITCHES.items():
        switch = value(properties, "tblLook", attribute)
        if edges[region] and (switch in ("1", "true", "on") if switch else bits & bit):
            found.add(region)
    return found
