"""Reading the visible text of ODT, RTF, HTML and mail files."""
