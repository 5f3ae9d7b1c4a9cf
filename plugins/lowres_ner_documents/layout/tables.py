"""Finding tables on a page: rows of short paragraphs that stand side by side."""

from lowres_ner_documents.layout.paragraphs import Paragraph

Cell = tuple[Paragraph, list[int]]
"""A paragraph, with its start and end in the page's text."""
_MAX_LINES, _MAX_COLUMNS = 10, 64
_MAX_ROW_GAP = 4  # In multiples of the font size.


def find_tables(cells: list[Cell]) -> list[list[list[list[int]]]]:
    """Each table as rows of offsets. Its first row sets the columns, and a missing cell is empty."""
    tables: list[list[list[Cell]]] = [[]]
    for row in _rows(cells):
        is_row = 1 < len(row) <= _MAX_COLUMNS and all(len(paragraph.lines) <= _MAX_LINES for paragraph, _ in row)
        if tables[-1] and not (is_row and _follows(tables[-1], row)):
            tables.append([])
        if is_row:
            tables[-1].append(row)
    return [[_in_columns(row, table[0]) for row in table] for table in tables if len(table) > 1]


def _rows(cells: list[Cell]) -> list[list[Cell]]:
    rows: list[list[Cell]] = []
    bottom = 0.0
    for cell in sorted(cells, key=lambda cell: -cell[0].lines[0].y):
        first, last = cell[0].lines[0], cell[0].lines[-1]
        if rows and first.y > bottom - first.size / 2:
            rows[-1].append(cell)
            bottom = min(bottom, last.y)
        else:
            rows.append([cell])
            bottom = last.y
    return [sorted(row, key=lambda cell: cell[1]) for row in rows]


def _follows(table: list[list[Cell]], row: list[Cell]) -> bool:
    """A row with more cells than the first starts a table of its own, as headings under a title do."""
    first = row[0][0].lines[0]
    near = min(paragraph.lines[-1].y for paragraph, _ in table[-1]) - first.y < _MAX_ROW_GAP * first.size
    return near and (len(table) > 1 or len(row) <= len(table[0]))


def _in_columns(row: list[Cell], headings: list[Cell]) -> list[list[int]]:
    columns = [[row[0][1][0]] * 2 for _ in headings]
    for paragraph, offsets in row:
        line = paragraph.lines[0]
        overlaps = [min(line.right, h.lines[0].right) - max(line.left, h.lines[0].left) for h, _ in headings]
        start, end = columns[column := overlaps.index(max(overlaps))]
        if start == end:
            columns[column] = offsets
        elif offsets[0] == end + 1:  # A cell's second paragraph.
            columns[column] = [start, offsets[1]]
    return columns
