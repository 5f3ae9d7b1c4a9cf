"""E-mail addresses, links and user names, also where a line ends inside one, and postal addresses."""

from collections.abc import Iterator

import regex

from lowres_ner.redaction.page import Page
from lowres_ner.redaction.proposals import Proposal, Reason

_LOCAL = r"(?:[\w\p{Cf}.+'’．－-]|%(?!40))"
_LABEL = r"[\w\p{Cf}－-]"
_BREAK = r"[\p{Zs}\t]{0,40}(?:\r\n|[\n\r\f\u2028])[\p{Zs}\t>]{0,40}"
_GAP = rf"(?:{_BREAK}|\p{{Zs}})?"
_DOT = rf"(?:[.．。]|{_GAP}[\[(]dot[\])]{_GAP}| dot | \. )"
_AT = rf"(?:{_GAP}(?:[@＠﹫]|&#0*64;|&#x0*40;|[\[(]at[\])]){_GAP}|%40(?=[a-z])| at (?={_LABEL}++ dot ))"
_DOMAINS = "com|org|net|edu|gov|info|io|me|ee|be|ly|tv|co|[cmkrtu][nzurk]"
_PATTERNS = {
    # A space before the @ alone makes a user name, unless a domain follows.
    "EMAIL": rf"(?i)(?<!{_LOCAL}){_LOCAL}++(?:{_DOT}{_LOCAL}++){{0,3}}(?!\s++@\w++(?!\.\w)){_AT}{_LABEL}++"
    rf"(?:{_DOT}{_LABEL}++)*+",
    "LINK": r"(?i)(?:(?<![a-z])(?:[a-z]{2,10}://|www\.)"
    rf"|(?<![a-z0-9.-])(?:[a-z0-9-]{{1,63}}\.){{1,4}}(?:(?:{_DOMAINS})\b|[a-z]{{2,10}}(?=/)))"
    r"(?:[^\s<>\"«»،؛，。]*[^\s<>\"«»،؛，。.,;:!?)\]'”’])?",
    "USERNAME": r"(?<![\w@])@\w++(?:\.\w++)*+"
    r"|(?<![A-Za-z0-9_.])(?:[A-Za-z][A-Za-z0-9.]*+(?:_++[A-Za-z0-9]++(?:\.[A-Za-z0-9]++)*+)++_*+"
    r"|[A-Za-z][a-z]{2,}+(?:\.[a-z]++)?\d{2,}+[a-z]*+|[a-z]{3,}+(?:\.[a-z]{3,}+)++)",
}
# Postal addresses as they are written on international mail. A language's lexicon has its own forms.
_HOUSE = r"\d{1,4}[A-Za-z]?(?:[/-]\d{1,4})?"
_POSTAL = regex.compile(
    rf"\b(?:(?i:flat|apartment|apt\.?|suite|p\.? ?o\.? box) (?:[Nn]o\. ?|#)?{_HOUSE}"
    rf"|{_HOUSE},? (?:\p{{Lu}}\p{{Ll}}++ ){{1,3}}(?:Street|Road|Avenue|Lane|Drive|Square|Boulevard|St|Rd|Ave)"
    r"|[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2})\b"
)
_COMPILED = {label: regex.compile(pattern) for label, pattern in _PATTERNS.items()}
_PART = r"[A-Za-z0-9._%+/=?&#~@-]"
_GOES_ON = regex.compile(rf"(?P<open>[./_=?&@-]?){_BREAK}(?P<rest>{_PART}*[A-Za-z0-9/])")
_BEGAN = regex.compile(rf"(?r)(?<!{_PART})(?P<rest>[A-Za-z0-9]{_PART}*){_BREAK}")
_INNER_SIGN = regex.compile(r"[A-Za-z0-9][._/=?&%@-]+[A-Za-z0-9]|^\.[a-z]|[a-z]\d|\d[a-z]")
_LOOK_BACK = 200


def find_addresses(page: Page) -> Iterator[Proposal]:
    text = page.text
    for label, pattern in _COMPILED.items():
        done = 0
        for match in pattern.finditer(text):
            if match.end() > done:
                start, done = _unwrapped(page, *match.span(), label)
                yield Proposal(start, done, label, Reason.PATTERN)
    yield from (Proposal(*match.span(), "ADDRESS", Reason.PATTERN) for match in _POSTAL.finditer(text))


def _unwrapped(page: Page, start: int, end: int, label: str) -> tuple[int, int]:
    """The span with the pieces on the lines before and after, where they do not read as words of the text."""
    text = page.text
    # Among the words of another script, any Latin piece belongs to the address.
    foreign = page.script != "Latn"
    while following := _GOES_ON.match(text, end):
        rest, last = following["rest"], text[end - 2 : end]
        unfinished = following["open"] or last[-1] in "/-_" or last[0] == "." or label != "EMAIL"
        item = rest.isdigit() and len(rest) < 3
        if item or "@" in rest or "://" in rest:
            break
        if not (foreign or _INNER_SIGN.search(rest) or (unfinished and not rest[0].isupper())):
            break
        end = following.end()
    before = _BEGAN.match(text, max(0, start - _LOOK_BACK), start) if label != "LINK" else None
    rest = before["rest"] if before else ""
    belongs = foreign or _INNER_SIGN.search(rest) or rest.endswith((".", "_", "-")) or not text[start].isalpha()
    if before and belongs and "@" not in rest and any(map(str.isalpha, rest)):
        start = before.start()
    return start, end
