"""A DOCX file as HTML, with tracked changes accepted. Comments and properties are never read. Runs only in a worker."""

import base64
import re
from html import escape
from xml.etree.ElementTree import Element

from documents.formats import html
from documents.formats.docx import runs
from documents.formats.docx.numbering import Number, Numbering
from documents.formats.docx.package import Package, descendants, is_on, value
from documents.formats.docx.properties import empty_private_controls, is_private_field
from documents.formats.docx.styles import Styles, setting
from documents.formats.docx.tables import table_html
from documents.numerals import numeral
from documents.values import Extraction, Unreadable

TRACKED = {"ins", "del", "moveFrom", "moveTo", "cellIns", "cellDel"}
EMPHASIS = {"b": "b", "i": "i", "u": "u", "strike": "s", "dstrike": "s"}
NOTES = {"footnote": "decimal", "endnote": "lowerRoman"}
TWIPS_PER_POINT = 20

TRACKED_NOTICE = "This document has tracked changes. It is shown as if all of them were accepted."
NUMBERS_NOTICE = "Some numbers inside paragraphs are worked out by Word and are missing here."
EMBEDDED_NOTICE = "Another file is embedded in this document and cannot be shown."


def extract(data: bytes) -> Extraction:
    converter = _Converter(Package(data))
    source = converter.document()
    return html.extract(source, kind="docx", notices=tuple(converter.notices))


class _Converter:
    def __init__(self, package: Package) -> None:
        self.notices: dict[str, None] = {}
        self._package = package
        self._main = package.linked("", "officeDocument")
        self._styles = Styles(self._linked_tree("styles"))
        self._numbering = Numbering(self._linked_tree("numbering"), self._styles)
        self._fields = runs.Fields()
        self._links: dict[str, tuple[str, str]] = {}
        self._notes: dict[str, dict[str, str]] = {kind: {} for kind in NOTES}
        self._floating: list[Element] = []
        self._in_margin = False

    def document(self) -> str:
        root = self._package.tree(self._main)
        if root.find("body") is None:
            raise Unreadable("is damaged or is not a DOCX file. Open it and save a new copy.")
        body = self._part(self._main, root)
        notes = "".join(self._section(f"{kind.capitalize()}s", self._notes_of(kind)) for kind in NOTES)
        margins = self._section("Headers and footers", self._margins(root))
        if self._fields.has_unstored_numbers:
            self.notices[NUMBERS_NOTICE] = None
        return body + notes + margins

    def _linked_tree(self, link_type: str) -> Element:
        return self._package.tree(self._package.linked(self._main, link_type))

    def _part(self, name: str, root: Element) -> str:
        tags = {element.tag for element in root.iter()}
        if tags & TRACKED:
            self.notices[TRACKED_NOTICE] = None
        if tags & {"altChunk", "OLEObject", "subDoc"}:
            self.notices[EMBEDDED_NOTICE] = None
        self._links = self._package.links(name)
        empty_private_controls(root, in_margin=self._in_margin)
        return self._blocks(root)

    def _section(self, title: str, content: str) -> str:
        return f"<hr><h1>{title}</h1>{content}" if content else ""

    def _notes_of(self, kind: str) -> str:
        name = self._package.linked(self._main, f"{kind}s")
        notes = {note.get("id"): note for note in self._package.tree(name)}
        items = "".join(
            f'<li data-marker="{mark}">{self._part(name, notes[note_id])}</li>'
            for note_id, mark in list(self._notes[kind].items())
            if note_id in notes
        )
        return items and f"<ul>{items}</ul>"

    def _margins(self, root: Element) -> str:
        """Each different header and footer, once."""
        self._in_margin = True
        links = self._package.links(self._main)
        used = (each.get("id", "") for each in root.iter() if each.tag in ("headerReference", "footerReference"))
        names = dict.fromkeys(links[link][1] for link in used if link in links)
        parts = (self._part(name, self._package.tree(name)) for name in names)
        return "".join({re.sub(r"<(?!img)[^>]*>|\s", "", part): part for part in parts}.values())

    def _blocks(self, parent: Element) -> str:
        blocks, carried = [], ""
        for element in descendants(parent, "p", "tbl"):
            if element.tag == "tbl":
                blocks.append(carried + table_html(element, self._blocks))
                carried = ""
                continue
            carried += self._inline(element, element)
            boxes, self._floating = self._floating, []
            # Where a paragraph's mark was deleted, what is left of it joins the next paragraph.
            if element.find("pPr/rPr/del") is None and element.find("pPr/rPr/moveFrom") is None:
                blocks.append(self._paragraph(element, carried))
                carried = ""
            blocks.extend(f"<blockquote>{self._blocks(box)}</blockquote>" for box in boxes)
        return "".join([*blocks, carried]).replace("</li></ul><ul><li", "</li><li")

    def _paragraph(self, paragraph: Element, content: str) -> str:
        layers = self._styles.of_paragraph(paragraph)
        # Word gives no number to an empty paragraph that is hidden, or that only holds a section break.
        if not content and (is_on(paragraph.find("pPr/rPr/vanish")) or paragraph.find("pPr/sectPr") is not None):
            return ""
        number = self._numbering.count(layers)
        mark = escape(number.text) if number else ""
        if not (content.strip() or mark):
            return ""
        style = _paragraph_style(layers, number)
        if level := _heading_level(layers, content):
            return f"<h{level} {style}>{mark} {content}</h{level}>"
        if mark and content.strip():
            return f'<ul><li data-marker="{mark}" {style}>{content}</li></ul>'
        return f"<p {style}>{mark}{content}</p>"

    def _inline(self, parent: Element, paragraph: Element) -> str:
        pieces = []
        for element in descendants(parent, "r", "fldSimple"):
            if element.tag == "r":
                pieces.append(self._run(element, paragraph))
            elif not is_private_field(element.get("instr", ""), in_margin=self._in_margin):
                pieces.append(self._inline(element, paragraph))
        return "".join(pieces)

    def _run(self, run: Element, paragraph: Element) -> str:
        layers = self._styles.of_run(run, paragraph)
        hidden = is_on(setting(layers, "rPr/vanish"))
        content = ""
        for element in run:
            if element.tag in ("fldChar", "instrText"):
                content += escape(self._fields.follow(element))
            elif not (hidden or self._fields.hide_text(in_margin=self._in_margin)):
                content += self._run_content(element)
        if hidden or not content:
            return ""
        tags = [tag for name, tag in EMPHASIS.items() if is_on(setting(layers, f"rPr/{name}"))]
        if tag := {"superscript": "sup", "subscript": "sub"}.get(value(setting(layers, "rPr/vertAlign"), ".")):
            tags.append(tag)
        if is_on(setting(layers, "rPr/caps")):
            content = f'<span style="text-transform: uppercase">{content}</span>'
        return "".join([*(f"<{tag}>" for tag in tags), content, *(f"</{tag}>" for tag in reversed(tags))])

    def _run_content(self, element: Element) -> str:
        if element.tag in ("br", "cr"):
            return " " if element.get("type") in ("page", "column") else "<br>"
        if element.tag in ("footnoteReference", "endnoteReference"):
            kind = element.tag.removesuffix("Reference")
            marks = self._notes[kind]
            # In brackets, so that a mark after "30" does not read as "301" in the text.
            return marks.setdefault(element.get("id", ""), f"[{numeral(len(marks) + 1, NOTES[kind])}]")
        if element.tag in ("drawing", "pict", "object", "AlternateContent"):
            return self._drawing(element)
        return escape(runs.characters(element))

    def _drawing(self, drawing: Element) -> str:
        content = ""
        for element in descendants(drawing, "txbxContent", "blip", "imagedata", "textpath", "chart", "relIds"):
            if element.tag == "txbxContent":
                self._floating.append(element)
            elif element.tag == "textpath":  # A watermark.
                content += escape(element.get("string", ""))
            else:
                _, name = self._links.get(element.get("embed") or element.get("id", ""), ("", ""))
                content += f'<img src="data:image/png;base64,{base64.b64encode(self._package.read(name)).decode()}">'
        return content


def _heading_level(layers: list[Element], content: str) -> int:
    """Lawyers give whole clauses a heading style for the sake of its numbering, so the wording counts too."""
    words = re.sub(r"<[^>]*>", "", content).strip()
    if len(words) > (50 if words.endswith((".", ";", ":", ",", " and", " or")) else 120):
        return 0
    names = " ".join(value(style, "name").lower() for style in layers[1:2])
    if named := re.fullmatch(r"heading ([1-6])|title", names):
        return int(named[1] or 1)
    level = int(value(setting(layers, "pPr/outlineLvl"), ".", "9")) + 1
    return level if level <= 6 else 0


def _paragraph_style(layers: list[Element], number: Number | None) -> str:
    alignment = {"center": "center", "right": "right", "end": "right"}.get(
        value(setting(layers, "pPr/jc"), "."), "left"
    )
    indent = setting([layers[0], *([number.level] if number else []), *layers[1:]], "pPr/ind")
    sides = {} if indent is None else indent.attrib
    left, hanging = (_twips(sides.get(side, "")) for side in ("left" if "left" in sides else "start", "hanging"))
    first_line = _twips(sides.get("firstLine", ""))
    margin, first = (left - hanging) // TWIPS_PER_POINT, first_line // TWIPS_PER_POINT
    return f'style="text-align: {alignment}; margin-left: {margin}pt; text-indent: {first}pt"'


def _twips(length: str) -> int:
    return int(float(length)) if re.fullmatch(r"[0-9]{1,6}(\.[0-9]+)?", length) else 0
