"""What a page's style sheets make of an element: whether it is shown, and how its text looks."""

import re
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import cssselect2
import tinycss2
from tinycss2.color4 import parse_color

from lowres_ner_documents.appearance import Appearance, lightness, points

# The rules of a browser's own style sheet that hide things, and the classes of Word's comments and deletions.
_BROWSER = """
    [hidden], dialog:not([open]), details:not([open]) > :not(summary), input[type=hidden i], input[type=password i],
    .MsoCommentText, .msocomtxt, .msocomanchor, .msoDel, comment { display: none }
    pre, textarea { white-space: pre }
"""
_ATTRIBUTES = {"color": "color", "text": "color", "bgcolor": "background-color", "background": "background-image"}
_FAR, _FAINT = -500, 0.08
_NO_AREA = re.compile(r"rect\((?:[01](?:px)?[, ]*){4}\)|inset\((?:50|100)%\)|circle\(0\w*\)|scale[xy]?\(0[,)]")
Style = dict[str, str]


class StyleSheets:
    """A page's own style sheets. Linked ones are never fetched."""

    def __init__(self, sheets: Iterable[str]) -> None:
        self._matcher = cssselect2.Matcher()
        for rank, sheet in enumerate([_BROWSER, *sheets]):
            self._add(tinycss2.parse_stylesheet(sheet, skip_comments=True, skip_whitespace=True), min(rank, 1))

    def _add(self, rules: list[Any], origin: int) -> None:
        for rule in rules:
            if rule.type == "qualified-rule":
                try:
                    selectors = cssselect2.compile_selector_list(rule.prelude)
                except cssselect2.SelectorError:  # A browser passes over such a rule too.
                    continue
                for selector in selectors:
                    self._matcher.add_selector(selector, (origin, _declarations(rule.content)))
            elif rule.type == "at-rule" and rule.content and _applies_on_screen(rule):
                self._add(tinycss2.parse_rule_list(rule.content, skip_comments=True, skip_whitespace=True), origin)

    def style(self, element: Any) -> Style:
        """The declarations that win the cascade for a `cssselect2.ElementWrapper`."""
        attributes = element.etree_element.attrib
        matched = [payload for _, _, pseudo, payload in self._matcher.match(element) if not pseudo]
        found = [(name, attributes[key].lower(), False) for key, name in _ATTRIBUTES.items() if key in attributes]
        found += [entry for _, entries in sorted(matched, key=lambda payload: payload[0]) for entry in entries]
        found += _declarations(attributes["style"]) if "style" in attributes else []
        return {name: value for name, value, _ in sorted(found, key=lambda entry: entry[2])}


def _applies_on_screen(rule: Any) -> bool:
    """The screen is taken to be a wide one."""
    query = tinycss2.serialize(rule.prelude).lower()
    on_screen = "max-" not in query and "prefers" not in query and ("print" not in query or "screen" in query)
    return rule.lower_at_keyword in ("layer", "supports") or (rule.lower_at_keyword == "media" and on_screen)


def _declarations(content: Any) -> list[tuple[str, str, bool]]:
    parsed = tinycss2.parse_blocks_contents(content, skip_comments=True, skip_whitespace=True)
    return [
        (found.lower_name.removesuffix("-color") if found.lower_name == "background-color" else found.lower_name,
         tinycss2.serialize(found.value).strip().lower(), found.important)
        for found in parsed
        if found.type == "declaration"
    ]  # fmt: skip


def _colour(text: str) -> tuple[float, float] | None:
    """The lightness and the opacity of the first colour in a value."""
    text = f"#{text}" if re.fullmatch("[0-9a-f]{6}", text) else text
    for token in tinycss2.parse_component_value_list(text):
        if (colour := parse_color(token)) and colour != "currentcolor" and colour.space in ("srgb", "hsl", "hwb"):
            return 255 * lightness(*(part or 0 for part in colour.to("srgb").coordinates)), colour.alpha
    return None


def is_removed(style: Style) -> bool:
    """Whether an element is hidden with all that is in it."""

    def length(name: str) -> float:
        found = points(style.get(name))
        return 99 if found is None else found

    opacity = re.fullmatch(r"(\d*\.?\d+)(%?)", style.get("opacity", ""))
    clips = any(style.get(f"overflow{axis}") in ("hidden", "clip") for axis in ("", "-x", "-y"))
    placed = style.get("position") in ("absolute", "fixed", "relative")
    return (
        style.get("display") == "none"
        or style.get("content-visibility") == "hidden"
        or style.get("mso-element", "").startswith("comment")
        or style.get("mso-hide") == "all"
        or bool(opacity and float(opacity[1]) / (100 if opacity[2] else 1) < _FAINT)
        or (clips and min(map(length, ("height", "max-height", "width", "max-width"))) <= 1)
        or (placed and min(map(length, ("left", "right", "top"))) < _FAR)
        or min(map(length, ("text-indent", "margin-left", "margin-top"))) < _FAR
        or any(_NO_AREA.match(style.get(name, "")) for name in ("clip", "clip-path", "transform"))
    )


def with_style(look: Appearance, style: Style) -> Appearance:
    """The appearance of an element's text, given its parent's. Its children may undo what hides it here."""
    if not style:
        return look
    if (visibility := style.get("visibility")) in ("hidden", "collapse", "visible"):
        look = replace(look, hidden=visibility != "visible")
    size = style.get("font-size") or next(iter(re.findall(r"(?:^| )([\d.]+[a-z%]+|0)\b", style.get("font", ""))), None)
    if size:
        look = replace(look, size=12 if (found := points(size, look.size)) is None else found)
    background = " ".join(style.get(name, "") for name in ("background", "background-color", "background-image"))
    if "background-image" in style or re.search(r"url\(|gradient\(|var\(", background):
        look = replace(look, background=None)
    elif (behind := _colour(background.strip())) and behind[1]:
        look = replace(look, background=behind[0] if behind[1] > 0.9 else None)
    if style.get("color", "inherit") != "inherit":
        colour = _colour(style["color"])
        look = replace(look, colour=colour[0] if colour else None)
        if colour and colour[1] < _FAINT:
            look = replace(look, colour=look.background or 0, background=look.background or 0)
    return look
