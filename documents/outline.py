"""Headings, schedules and appendices, found in the text itself.

Few contracts mark their headings as such, and a PDF's bookmarks may be a reviewer's, so the wording decides.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from documents.values import Heading

MAX_HEADINGS = 400
MAX_TITLE = 90
# A line in capitals that comes up more often than this is a running header.
MAX_REPEATS = 2

NUMERAL = r"(?:\d{1,3}(?:[.-]\d{1,3})*|[IVXL]{1,6}|[A-Z](?:[.-]?\d{1,2})?)"
NUMBER = rf"(?:No\.? ?)?[\"“]?{NUMERAL}(?:\((?:[a-z]+|[A-Z\d])\))*[\"”]?"
ATTACHMENT = re.compile(rf"(?i:schedule|appendix|exhibit|annex|annexure|attachment|addendum)(?: {NUMBER}(?!\w)|$)")
DIVISION = re.compile(rf"(?:(?i:article|section|part|chapter|clause) |§ ?){NUMBER}(?!\w| (?i:of) )")
CLAUSE = re.compile(r"(?:\d{1,2}\.\d{1,2}\.?|\d{1,2}[.)]|[IVX]{1,5}\.)(?= )|\d{1,2}(?= [A-Z ]+$)")
CANDIDATE = re.compile(r"^[^\S\n]*([A-Z\d§][^\n]{2,200})", re.MULTILINE)
CONTENTS_ENTRY = re.compile(r"\.{4}|(?:\. ){4}|[A-Za-z)] \d{1,3}$")
NEXT_LINE = re.compile(r"\s*([^\n]{0,200})")


def find_outline(text: str, marked: Sequence[Heading] = ()) -> list[Heading]:
    """The outline of `text`, taking in the headings that its author `marked`."""
    by_start = {heading.start: heading for heading in _without_repeats(list(_headings(text)))}
    for heading in marked:
        title = " ".join(heading.title.split())
        if any(character.isalpha() for character in title):
            by_start[heading.start] = Heading(
                heading.start, min(heading.level, 2), _shortened(title), bool(ATTACHMENT.match(title))
            )
    outline = sorted(by_start.values())
    if len(outline) > MAX_HEADINGS:
        outline = [heading for heading in outline if heading.level == 1]
    if len(outline) > MAX_HEADINGS:
        outline = [heading for heading in outline if heading.attachment]
    return outline[:MAX_HEADINGS]


def _headings(text: str) -> Iterator[Heading]:
    taken = -3  # The end of the last line that was part of a heading or of a passage in capitals.
    for match in CANDIDATE.finditer(text):
        start, line = match.start(1), " ".join(match[1].split())
        if number := ATTACHMENT.match(line) or DIVISION.match(line) or CLAUSE.match(line):
            title, end = _numbered_title(line, number), match.end()
            if title == number[0] and (following := NEXT_LINE.match(text, end)) and _names_a_part(following[1]):
                title, end = f"{title} {' '.join(following[1].split())}", following.end()
            if title:
                attachment = number.re is ATTACHMENT
                level = 2 if re.search(r"\d\.\d*[1-9]", number[0]) and not attachment else 1
                yield Heading(start, level, _shortened(title), attachment)
                taken = end
        elif line.isupper():
            if start > taken + 2 and len(line) <= 60 and re.fullmatch(r"[A-Z][A-Z &/’'-]{5,}:?", line):
                yield Heading(start, 1, line.rstrip(":"))
            taken = max(taken, match.end())


def _numbered_title(line: str, number: re.Match[str]) -> str:
    """The number with the title that follows it, or nothing if the line is running text or a contents entry."""
    rest = line[number.end() :]
    if not rest:
        return line
    if CONTENTS_ENTRY.search(rest):
        return ""
    separator = len(rest) - len(rest.lstrip(" .:-–—"))
    title = re.split(r"[.:](?: |$)", rest[separator:], maxsplit=1)[0]
    if not _is_title(title):
        return ""
    return line[: number.end() + separator] + title


def _names_a_part(line: str) -> bool:
    line = line.strip()
    return _is_title(line) and not line.endswith(".") and not (ATTACHMENT.match(line) or DIVISION.match(line))


def _is_title(words: str) -> bool:
    if not (2 < len(words) <= MAX_TITLE and words[0].isupper()) or words[-1] in ",;":
        return False
    long_words = [word for word in words.split() if len(word) > 3 and word[0].isalpha()]
    return len(long_words) <= 3 and len(words) < 45 or all(word[0].isupper() or len(word) < 5 for word in long_words)


def _without_repeats(headings: list[Heading]) -> Iterator[Heading]:
    """Leave out running headers, and the entries of a table of contents that has no page numbers."""
    keys = [re.sub(r"\W", "", heading.title.casefold()) for heading in headings]
    counts, last = Counter(keys), {key: index for index, key in enumerate(keys)}
    crowded = [after.start - before.start < len(before.title) + 20 for before, after in pairwise(headings)]
    current_attachment, in_contents = "", False
    for index, (heading, key) in enumerate(zip(headings, keys, strict=True)):
        in_contents = last[key] > index and (crowded[index] or (in_contents and crowded[index - 1]))
        if in_contents:
            continue
        if heading.attachment:
            if key != current_attachment:
                yield heading
            current_attachment = key
        elif counts[key] <= MAX_REPEATS or re.search(r"\d", key):
            yield heading


def _shortened(title: str) -> str:
    return title if len(title) <= MAX_TITLE else title[: MAX_TITLE - 1] + "…"
