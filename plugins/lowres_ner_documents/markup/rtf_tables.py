"""The tables of an RTF file, which has no group for a table, only control words that end its cells and rows."""

from lowres_ner_documents.flow import Flow, Row

CONTROL_WORDS = ("cell", "row", "trowd", "intbl", "cellx", "clcbpat")


class RtfTables:
    def __init__(self, flow: Flow) -> None:
        self._flow = flow
        self._table: list[Row] | None = None
        self._row: Row = []
        self._cell_start: int | None = None
        self._shades: list[float | None] = [None]

    @property
    def shade(self) -> float | None:
        """The lightness of the current cell's shading, if it has any."""
        inside = self._cell_start is not None and len(self._row) < len(self._shades)
        return self._shades[len(self._row)] if inside else None

    def end_paragraph(self) -> None:
        """A paragraph outside any row ends the table."""
        if self._cell_start is None:
            self._table = None

    def control(self, word: str, colour: float | None) -> None:
        """Follow one of `CONTROL_WORDS`. `colour` is what its number means as a colour."""
        if word == "row":
            self._table = self._flow.add_table() if self._table is None else self._table
            self._table.append(self._row)
            self._row, self._cell_start = [], None
            return
        if self._cell_start is None:
            self._cell_start = len(self._flow.paragraphs) - (self._flow.current is not None)
        if word == "trowd":
            self._shades = [None]
        elif word == "clcbpat":
            self._shades[-1] = colour
        elif word == "cellx":
            self._shades.append(None)
        elif word == "cell":
            self._flow.add_cell(self._row, self._cell_start)
            self._cell_start = self._flow.end_paragraph()
