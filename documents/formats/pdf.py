"""PDF text, word positions and page images. Runs only in a worker."""

import ctypes
import io
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass

import pypdfium2 as pdfium
import pypdfium2.raw as raw
from PIL import Image

from documents.outline import find_outline
from documents.values import MAX_PAGES, PAGE_WIDTHS, Extraction, PageLayout, Unreadable, Word

MAX_PIXELS = 16_000_000
# Sixteen shades of each colour keep print sharp, in a fraction of the bytes.
SHADES = [round(shade / 17) * 17 for shade in range(256)]
# A scan may carry a stamp or a running header as real text, but no more than this.
TEXT_ON_A_SCAN = 300
PICTURE_SHARE = 0.3
# PDFium's stand-ins for a hyphen that ends a line.
LINE_END_HYPHENS = (0x02, 0xFFFE)


@dataclass
class Placed:
    """A word and the white space after it, in points from the top left of the page as it is shown."""

    text: str
    left: float
    top: float
    right: float
    bottom: float


def extract(data: bytes) -> Extraction:
    with _open(data) as pdf:
        if len(pdf) > MAX_PAGES:
            raise Unreadable(f"has {len(pdf):,} pages, and the limit is {MAX_PAGES:,}. Save a shorter copy.")
        texts, pages, start = [], [], 0
        for index in range(len(pdf)):
            page, fields = _without_annotations(pdf, index)
            width, height = page.get_size()
            # What was cropped away, such as a margin of comments, is not part of the page.
            sheet = Placed("", 0, 0, width, height)
            placed = _in_reading_order([word for word in _words(page) if _overlap(sheet, word)], fields)
            if placed:
                placed[-1].text = placed[-1].text.rstrip() + "\n\n"
            text = "".join(word.text for word in placed)
            words = [_word(word) for word in placed]
            pages.append(PageLayout(start, start + len(text), width, height, _is_scan(page, placed), words))
            texts.append(text)
            start += len(text)
            page.close()
    text = "".join(texts)
    # A browser asks for two pages at once. With these in hand, opening a case waits for no renderer.
    images = tuple(draw(data, number, PAGE_WIDTHS[0]) for number in (1, 2)[: len(pages)])
    return Extraction("pdf", text, outline=find_outline(text), pages=pages, first_images=images)


def draw(data: bytes, number: int, width: int) -> bytes:
    """A page as a WebP image."""
    with _open(data) as pdf:
        page, _ = _without_annotations(pdf, number - 1)
        image = _image(page, width)
    output = io.BytesIO()
    image.point(SHADES * 3).save(output, "WEBP", lossless=True, method=1, quality=0)
    return output.getvalue()


def _open(data: bytes) -> pdfium.PdfDocument:
    try:
        pdf = pdfium.PdfDocument(data)
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise Unreadable("needs a password. Save a copy without one.") from error
        raise Unreadable("is damaged or is not a PDF. Open it and save a new copy.") from error
    pdf.init_forms()
    return pdf


def _without_annotations(pdf: pdfium.PdfDocument, index: int) -> tuple[pdfium.PdfPage, list[Placed]]:
    """The page with reviewers' marks removed and form fields made part of its content, and where the fields are."""
    page, fields = pdf[index], []
    for position in reversed(range(raw.FPDFPage_GetAnnotCount(page))):
        annotation, box = raw.FPDFPage_GetAnnot(page, position), raw.FS_RECTF()
        is_field = raw.FPDFAnnot_GetSubtype(annotation) == raw.FPDF_ANNOT_WIDGET
        is_shown = not raw.FPDFAnnot_GetFlags(annotation) & raw.FPDF_ANNOT_FLAG_NOVIEW
        raw.FPDFAnnot_GetRect(annotation, box)
        raw.FPDFPage_CloseAnnot(annotation)
        if is_field and is_shown:
            fields.append(_Placer(page).place("", box.left, box.bottom, box.right, box.top))
        else:
            raw.FPDFPage_RemoveAnnot(page, position)
    if fields:
        raw.FPDFPage_Flatten(page, raw.FLAT_NORMALDISPLAY)
        page.close()
        page = pdf[index]
    return page, fields


class _Placer:
    """Turns PDF coordinates into those of the page as it is shown: cropped, rotated and measured downwards."""

    def __init__(self, page: pdfium.PdfPage) -> None:
        self.left, self.bottom, self.right, self.top = page.get_bbox()
        self.rotation = page.get_rotation()

    def point(self, x: float, y: float) -> tuple[float, float]:
        match self.rotation:
            case 90:
                return y - self.bottom, x - self.left
            case 180:
                return self.right - x, y - self.bottom
            case 270:
                return self.top - y, self.right - x
        return x - self.left, self.top - y

    def place(self, text: str, left: float, bottom: float, right: float, top: float) -> Placed:
        (x1, y1), (x2, y2) = self.point(left, bottom), self.point(right, top)
        return Placed(text, min(x1, x2), min(y1, y2), max(x1, x2), max(y1, y2))


def _words(page: pdfium.PdfPage) -> Iterator[Placed]:
    characters, placer = page.get_textpage(), _Placer(page)
    handle, first, last = characters.raw, raw.FS_RECTF(), raw.FS_RECTF()
    # Read one by one, so that a position in this string is PDFium's index of that character.
    codes = (raw.FPDFText_GetUnicode(handle, index) for index in range(characters.count_chars()))
    found = "".join("\x02" if code in LINE_END_HYPHENS else chr(min(code, 0x10FFFF)) for code in codes)
    for match in re.finditer(r"([^\s\x02]+\x02?|\x02)(\s*)", found):
        raw.FPDFText_GetLooseCharBox(handle, match.start(), ctypes.byref(first))
        raw.FPDFText_GetLooseCharBox(handle, match.end(1) - 1, ctypes.byref(last))
        space = "\n" if "\n" in match[2] or match[1].endswith("\x02") else " "
        yield placer.place(
            _printable(match[1]) + space,
            min(first.left, last.left),
            min(first.bottom, last.bottom),
            max(first.right, last.right),
            max(first.top, last.top),
        )
    characters.close()


def _printable(word: str) -> str:
    if word.isascii() and word.isprintable():
        return word
    # PDFium gives a character beyond U+FFFF as two surrogates, and an unmapped glyph as a control code.
    joined = word.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return re.sub(r"[\x00-\x1f]", "\ufffd", joined.replace("\x02", "-"))


def _in_reading_order(words: list[Placed], fields: list[Placed]) -> list[Placed]:
    """Move what was typed into each form field from the end of the page to the line on which it stands."""
    if not fields:
        return words
    printed = len(words)
    while printed and any(_contains(field, words[printed - 1]) for field in fields):
        printed -= 1
    ordered = words[:printed]
    for word in words[printed:]:
        middle = (word.top + word.bottom) / 2
        before = [
            i for i, other in enumerate(ordered) if other.top <= middle <= other.bottom and other.left < word.left
        ]
        if before:
            neighbour = ordered[before[-1]]
            word.text, neighbour.text = word.text[:-1] + neighbour.text[-1], neighbour.text[:-1] + " "
        else:
            before = [i for i, other in enumerate(ordered) if other.bottom <= middle and other.text.endswith("\n")]
            word.text = word.text[:-1] + "\n"
        ordered.insert(before[-1] + 1 if before else 0, word)
    return ordered


def _contains(box: Placed, word: Placed) -> bool:
    return box.left - 1 <= word.left <= box.right and box.top <= (word.top + word.bottom) / 2 <= box.bottom


def _overlap(one: Placed, other: Placed) -> bool:
    return one.left <= other.right and other.left <= one.right and one.top <= other.bottom and other.top <= one.bottom


def _word(word: Placed) -> Word:
    box = word.left, word.top, word.right - word.left, word.bottom - word.top
    return Word(len(word.text), *(round(side, 1) if math.isfinite(side) else 0 for side in box))


def _is_scan(page: pdfium.PdfPage, words: list[Placed]) -> bool:
    """Whether much of the page is something that search cannot see."""
    if not words:
        darkest, lightest = _image(page, 200).convert("L").getextrema()
        return darkest != lightest
    placer, (width, height) = _Placer(page), page.get_size()
    pictures = [placer.place("", *each.get_bounds()) for each in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE])]
    if sum((each.right - each.left) * (each.bottom - each.top) for each in pictures) < PICTURE_SHARE * width * height:
        return False
    # Words over the pictures mean a letterhead, or a scan whose text has been recognised.
    return sum(len(word.text) for word in words if any(_contains(each, word) for each in pictures)) < TEXT_ON_A_SCAN


def _image(page: pdfium.PdfPage, pixels_wide: int) -> Image.Image:
    width, height = page.get_size()
    scale = min(pixels_wide / width, math.sqrt(MAX_PIXELS / (width * height)), 16_000 / height)
    return page.render(scale=scale, draw_annots=False, may_draw_forms=False, rev_byteorder=True).to_pil()
