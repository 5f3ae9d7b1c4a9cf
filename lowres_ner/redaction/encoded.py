"""Text in escapes, in Base64 or in the wrong encoding. No model can read it, but anyone can decode it."""

import regex


def _misread(encoding: str, leads: range) -> str:
    """Four or more UTF-8 letters with these first bytes, as they look when they are read in this encoding."""

    def signs(codes: range) -> str:
        return regex.escape(bytes(codes).decode(encoding, "replace"))

    letter = f"[{signs(leads)}][{signs(range(0x80, 0xC0))}]"
    # Real words have capitals that alternate with the dotted I.
    return rf"(?!(?:.[Іі][ .,]{{0,2}}){{3}})(?:{letter}[ .,]{{0,2}}){{3}}(?:[ .,]{{0,2}}{letter})++"


_FORMS = (
    # Escaped letters.
    r"(?:[A-Za-z0-9]{0,40}(?:[%=][0-9A-F]{2}=?\r?\n?|&#x?[0-9a-fA-F]{2,6};|\\u[0-9a-fA-F]{4}|\\['x][0-9a-f]{2})){2,}+\w*+",
    r"(?<![\w%])\w++(?:%20\w++)++",
    r"(?<!\w)\w*+(?:(?:&(?:[A-Za-z]{1,2}(?:uml|acute|grave|circ|tilde|cedil|caron|slash|ring|lig)|#x?\d\w{1,4});"
    r"|\\u0[0-9a-fA-F]{3})\w*+)++",
    # Base64: alone, in a mail's header, and in UTF-7.
    r"(?<![A-Za-z0-9+/])(?=[A-Za-z+/]{0,40}\d)[A-Za-z0-9+/]{24,}+(?:\r?\n[A-Za-z0-9+/]{4,}+(?=[=\r\n]|$))*+=*",
    r"(?<![A-Za-z0-9+/])(?:[A-Za-z0-9+/]{4}){2,6}(?:[A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=(?![\w\"']))",
    r"=\?[\w-]{1,20}\?[BbQq]\?[^?\s]{1,500}\?=",
    r"(?<!\w)\+[A-D][A-Za-z0-9+/]{7,}+-?",
    # UTF-8 that was read in a Western, a Cyrillic or an Arabic code page.
    r"(?<!\w)\w*?(?:(?:[\xc2-\xe1][\x80-\xbf\u0152-\u02dc\u2013-\u2122]{1,2}){2,}+|(?<=[A-Za-z])[ÃÅ][\x80-\x9f\xa1-\xbf])\S*+",
    *(_misread(encoding, range(0xD0, 0xD4)) for encoding in ("cp1251", "cp866")),
    *(_misread(encoding, range(0xD8, 0xDC)) for encoding in ("cp1251", "cp1256")),
)
ENCODED = regex.compile("|".join(_FORMS))
