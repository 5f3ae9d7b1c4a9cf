"""From glyphs on a page, whether typed or found by OCR, to lines, paragraphs and tables."""
