"""Undoing the quotation marks that a spreadsheet program adds when it saves a file with tabs."""

import re

_QUOTED = re.compile(r'"((?:[^"]|"")*+)"')
# A quotation mark, a comma and the tag O, as only such a program writes them.
_SIGNS = {'""""', '","', '"O"'}


def unquote(cell: str) -> str:
    quoted = _QUOTED.fullmatch(cell)
    return quoted[1].replace('""', '"') if quoted else cell


def unquote_cells(line: str) -> str:
    return "\t".join(map(unquote, line.rstrip("\r\n").split("\t")))


def was_resaved(lines: list[str]) -> bool:
    """In other files, quotation marks are text."""
    cells = {cell for line in lines if '"' in line and "\t" in line for cell in line.split("\t") if '"' in cell}
    return bool(cells & _SIGNS) and all(map(_QUOTED.fullmatch, cells))
