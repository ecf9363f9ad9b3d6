"""HTML, rewritten so that it can run nothing and request nothing. Markdown and DOCX come through here too.

The markup and the text are written together, so the markup's text nodes, joined, are exactly the text. That is what
lets a selection in the browser become offsets that the server can check.
"""

import re
from dataclasses import dataclass
from html import escape
from html.parser import HTMLParser

import nh3

from documents.formats import pictures, styles
from documents.numerals import numeral
from documents.outline import find_outline
from documents.parts import PART_LENGTH, part
from documents.values import Extraction, Heading, storable

HEADINGS = {f"h{level}": level for level in range(1, 7)}
PLAIN_BLOCKS = {"address", "article", "aside", "center", "dd", "details", "dl", "dt", "fieldset", "figcaption"}
PLAIN_BLOCKS |= {"figure", "footer", "form", "header", "legend", "main", "nav", "pre", "section", "summary"}
# What separates an element from its neighbours in the text.
BREAKS = {
    **dict.fromkeys(["p", "div", "blockquote", "table", "ul", "ol", "hr", *HEADINGS, *PLAIN_BLOCKS], "\n\n"),
    **dict.fromkeys(["li", "tr", "caption", "thead", "tbody", "tfoot"], "\n"),
    **dict.fromkeys(["td", "th"], "\t"),
}
INLINE = {"b", "strong", "i", "em", "u", "s", "strike", "del", "ins", "sub", "sup", "code", "span", "font", "a"}
INLINE |= {"option"}
TABLE_FRAME = {"table", "thead", "tbody", "tfoot", "tr"}
VOID = {"br", "hr", "img", "input"}
# The page has its own first two levels of heading, and the rest of these tags bring roles or behaviour with them.
RENAMED = {
    **{tag: f"h{min(level + 2, 6)}" for tag, level in HEADINGS.items()},
    **dict.fromkeys(PLAIN_BLOCKS, "section"),
    **dict.fromkeys(["font", "a", "option"], "span"),
    "strike": "s",
}
UNSEEN = {"script", "style", "title", "template", "noembed", "noframes", "iframe", "datalist", "comment"}
ATTRIBUTES = {"style", "align", "hidden", "colspan", "rowspan", "start", "type", "value", "src", "border", "checked"}
ATTRIBUTES |= {"selected", "class", "id", "data-marker"}
# Reviewers' comments, as Word and Google Docs save them in a web page.
COMMENT_MARK = re.compile(r"\bmsocom(?:anch|txt|off)|\bcmnt_ref\d|mso-element: *comment", re.IGNORECASE)
GOOGLE_COMMENT = re.compile(r'<div[^<>]*>(?=\s*<p[^<>]*>\s*<a [^<>]*id="cmnt\d)')
LIST_FORMATS = {"a": "lowerLetter", "A": "upperLetter", "i": "lowerRoman", "I": "upperRoman"}
# Deeper elements are unwrapped: browsers stop nesting at some point, which would reorder the text.
MAX_DEPTH = 200

Attributes = dict[str, str]


def extract(source: str, *, kind: str = "html", notices: tuple[str, ...] = ()) -> Extraction:
    cleaner = nh3.Cleaner(
        tags={*BREAKS, *INLINE, *VOID},
        clean_content_tags=UNSEEN,
        attributes={"*": ATTRIBUTES},
        url_schemes={"data"},
        link_rel=None,
    )
    # Twice, since mending a table or dropping a tag can leave a nesting that a browser would take apart.
    well_formed = cleaner.clean(cleaner.clean(source))
    writer = _Writer()
    writer.feed(GOOGLE_COMMENT.sub("<div hidden>", well_formed))
    writer.close()
    text = "".join(writer.text)
    return Extraction(
        kind,
        text,
        markup="".join(writer.parts),
        outline=find_outline(text, [Heading(start, level, text[start:end]) for start, end, level in writer.headings]),
        notices=[*notices, *pictures.notices(shown=writer.pictures_shown, missing=writer.pictures_missing)],
    )


@dataclass
class _Open:
    tag: str
    attributes: Attributes
    start: int
    written_as: str = ""
    hidden: bool = False
    preformatted: bool = False
    next_number: int = 1


class _Writer(HTMLParser):
    """Reads well-formed HTML. Writes only tags and classes of its own, and escapes everything else."""

    def __init__(self) -> None:
        super().__init__()
        self.text: list[str] = []
        self.parts: list[str] = []
        self.headings: list[tuple[int, int, int]] = []
        self.pictures_shown = self.pictures_missing = 0
        self._markup: list[str] = []
        self._open = [_Open("body", {}, 0)]
        self._length = self._part_start = 0
        self._gap = ""  # White space that is owed before the next word.
        self._marker = ""  # A list item's number, owed before its first word.

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        attributes, parent = {name: value or "" for name, value in attrs}, self._open[-1]
        hidden = parent.hidden or _is_left_out(tag, attributes)
        if tag in VOID:
            if not hidden:
                self._void(tag, attributes)
            return
        element = _Open(tag, attributes, self._length, hidden=hidden, next_number=_number(attributes, "start", 1))
        element.preformatted = parent.preformatted or tag == "pre"
        self._open.append(element)
        if hidden:
            return
        if not (parent.tag in ("td", "th") and parent.start == self._length):
            self._separate(BREAKS.get(tag, ""), parent)
        if tag == "li":
            self._marker = _list_marker(attributes, parent)
        if tag in ("td", "th") and self._gap == "\t" and parent.start < self._length:
            self._write("\t")  # Written now, so that an empty cell keeps its column in the text.
            self._gap, element.start = "", self._length
        if tag in INLINE and (self._gap == " " or self._marker):
            self._words("")  # What is owed must not take on this element's underline or weight.
        if len(self._open) < MAX_DEPTH and not (
            RENAMED.get(tag, tag) == "span" and not styles.classes(tag, attributes)
        ):
            element.written_as = RENAMED.get(tag, tag)
            self._markup.append(f"<{element.written_as}{_written_attributes(tag, attributes)}>")

    def handle_endtag(self, tag: str) -> None:
        if tag in VOID or len(self._open) == 1:
            return
        element = self._open.pop()
        if element.written_as:
            self._markup.append(f"</{element.written_as}>")
        if element.hidden or tag not in BREAKS:
            return
        if tag in HEADINGS:
            self._note_heading(element)
        if tag == "li":
            self._marker = ""
        if tag in ("td", "th"):
            self._gap = "\t" if self._open[-1].start < self._length else self._gap
        else:
            self._separate(BREAKS[tag], self._open[-1])
        if self._length - self._part_start >= PART_LENGTH and all(e.tag in ("body", "div") for e in self._open):
            self._end_part()

    def handle_data(self, data: str) -> None:
        element = self._open[-1]
        if element.hidden:
            return
        data = storable(data)
        # Between cells there is only white space, and a browser would move our markup for it out of the table.
        if element.preformatted and element.tag not in TABLE_FRAME:
            self._words(data)
            return
        words = re.sub(r"[ \t\n\f]+", " ", data)
        if words.startswith(" "):
            self._gap = self._gap or " "
        if words.strip() or words.strip(" ") and not self._gap.strip(" ") and self._length:
            self._words(words.strip(" "))
            self._gap = " " if words.endswith(" ") else ""

    def close(self) -> None:
        super().close()
        self._end_part()

    def _void(self, tag: str, attributes: Attributes) -> None:
        if tag == "br":
            self._markup.append("<br>")
            self._gap = "\n\n" if "\n" in self._gap else "\n"
        elif tag == "hr":
            self._markup.append("<hr>")
            self._gap = "\n\n"
        elif tag == "img":
            markup = pictures.markup(attributes.get("src", ""))
            self.pictures_shown += markup.startswith("<img")
            self.pictures_missing += markup == pictures.MISSING
            self._markup.append(markup)
        elif value := _field_value(attributes):
            self.handle_data(f" {value} ")

    def _separate(self, gap: str, parent: _Open) -> None:
        if gap == "\n\n" and parent.tag in ("li", "td", "th"):
            gap = "\n"
        self._gap = max(self._gap, gap, key=["", " ", "\t", "\n", "\n\n"].index)

    def _words(self, words: str) -> None:
        self._pay_gap()
        if self._marker:
            self._markup.append('<span class="doc-marker">')
            self._write(f"{self._marker} ")
            self._markup.append("</span>")
            self._marker = ""
        self._write(words)

    def _pay_gap(self) -> None:
        if self._length and self._gap and not (self._gap == " " and self.text[-1][-1].isspace()):
            # Line ends that only separate blocks would show as empty lines in preformatted text.
            unseen = self._open[-1].preformatted and self._gap != " "
            self._markup.append("<span hidden>" * unseen)
            self._write(self._gap)
            self._markup.append("</span>" * unseen)
        self._gap = ""

    def _write(self, text: str) -> None:
        if not text:
            return
        self.text.append(text)
        self._markup.append(escape(text, quote=False))
        self._length += len(text)

    def _note_heading(self, element: _Open) -> None:
        first, start = len(self.text), self._length
        while start > element.start:
            first -= 1
            start -= len(self.text[first])
        title = "".join(self.text[first:])
        self.headings.append((self._length - len(title.lstrip()), self._length, HEADINGS[element.tag]))

    def _end_part(self) -> None:
        """Cut here, closing the wrappers that are open and opening them again in the next part."""
        wrappers = [element for element in self._open if element.written_as]
        self._markup.extend("</div>" for _ in wrappers)
        self.parts.append(part(self._part_start, self._length, "".join(self._markup)))
        self._markup = [f"<div{_written_attributes('div', element.attributes)}>" for element in wrappers]
        self._part_start = self._length


def _is_left_out(tag: str, attributes: Attributes) -> bool:
    is_comment = any(COMMENT_MARK.search(attributes.get(name, "")) for name in ("class", "id", "style"))
    return is_comment or styles.is_hidden(attributes) or (tag == "option" and "selected" not in attributes)


def _written_attributes(tag: str, attributes: Attributes) -> str:
    classes = styles.classes(tag, attributes)
    written = f' class="{" ".join(classes)}"' if classes else ""
    for name in ("colspan", "rowspan") if tag in ("td", "th") else ():
        if (span := _number(attributes, name, 1)) > 1:
            written += f' {name}="{span}"'
    return written


def _list_marker(attributes: Attributes, parent: _Open) -> str:
    """Numbers go into the text, since reasons cite them and search must find them."""
    if "data-marker" in attributes:
        return storable(attributes["data-marker"])
    style = styles.list_style(attributes) or styles.list_style(parent.attributes)
    if style == "none":
        return ""
    if parent.tag != "ol":
        return "•"
    number = _number(attributes, "value", parent.next_number)
    parent.next_number = number + 1
    return numeral(number, LIST_FORMATS.get(style, "decimal")) + "."


def _field_value(attributes: Attributes) -> str:
    field_type = attributes.get("type", "").lower()
    if field_type in ("checkbox", "radio"):
        return "☒" if "checked" in attributes else "☐"
    return "" if field_type in ("hidden", "password", "submit", "reset", "button") else attributes.get("value", "")


def _number(attributes: Attributes, name: str, default: int) -> int:
    value = attributes.get(name, "").strip()
    return int(value) if re.fullmatch(r"[0-9]{1,6}", value) else default
