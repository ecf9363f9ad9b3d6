"""The characters that a run of Word text stands for, and the fields that hide or supply some of them."""

from dataclasses import dataclass
from xml.etree.ElementTree import Element

from documents.formats.docx.package import is_on, value
from documents.formats.docx.properties import is_private_field

CHARACTERS = {"tab": " ", "ptab": " ", "noBreakHyphen": "\u2011"}
# Tick boxes and bullets, which Word takes from the Wingdings and Symbol fonts.
SYMBOLS = {0xFE: "☒", 0xFD: "☒", 0x78: "☒", 0xA8: "☐", 0x6F: "☐", 0x71: "☐", 0xFC: "✓", 0xFB: "✗", 0xB7: "•"}
# Word works these out on screen and stores no result.
UNSTORED_NUMBERS = {"LISTNUM", "AUTONUM", "AUTONUMLGL", "AUTONUMOUT"}


def characters(element: Element) -> str:
    if element.tag == "t":
        return element.text or ""
    if element.tag == "sym":
        code = int(element.get("char") or "0", 16)
        return chr(code) if 0x100 <= code < 0xD800 else SYMBOLS.get(code & 0xFF, "\ufffd")
    return CHARACTERS.get(element.tag, "")


def _field_name(instruction: str) -> str:
    return next(iter(instruction.upper().split()), "")


@dataclass
class _Field:
    instruction: str = ""
    in_result: bool = False


class Fields:
    """The fields that are open. A field's instruction is never shown, and its result usually is."""

    def __init__(self) -> None:
        self._open: list[_Field] = []
        self.has_unstored_numbers = False

    def hide_text(self, *, in_margin: bool) -> bool:
        return any(not each.in_result or is_private_field(each.instruction, in_margin=in_margin) for each in self._open)

    def follow(self, element: Element) -> str:
        """Take in a `fldChar` or `instrText`, and return the value of a form field that has no result text."""
        step = element.get("fldCharType")
        if step == "begin":
            self._open.append(_Field())
            return _form_value(element)
        if self._open and step == "separate":
            self._open[-1].in_result = True
        elif self._open and step == "end":
            self.has_unstored_numbers |= _field_name(self._open.pop().instruction) in UNSTORED_NUMBERS
        elif self._open:
            self._open[-1].instruction += element.text or ""
        return ""


def _form_value(start: Element) -> str:
    if (box := start.find("ffData/checkBox")) is not None:
        state = box.find("checked" if box.find("checked") is not None else "default")
        return "☒" if is_on(state) else "☐"
    if (menu := start.find("ffData/ddList")) is not None:
        chosen = int(value(menu, "result") or value(menu, "default", "0"))
        return "".join(entry.get("val", "") for entry in menu.findall("listEntry")[chosen : chosen + 1])
    return ""
