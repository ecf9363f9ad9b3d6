"""Word's styles, each of which inherits from another."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from documents.formats.docx.package import value


class Styles:
    def __init__(self, root: Element) -> None:
        self._by_id = {style.get("styleId", ""): style for style in root.iter("style")}
        default = root.find("style[@type='paragraph'][@default='1']")
        self._default = "" if default is None else default.get("styleId", "")

    def chain(self, style_id: str) -> Iterator[Element]:
        """A style, then each that it is based on."""
        seen = set()
        while style_id in self._by_id and style_id not in seen:
            seen.add(style_id)
            yield self._by_id[style_id]
            style_id = value(self._by_id[style_id], "basedOn")

    def of_paragraph(self, paragraph: Element) -> list[Element]:
        """Everything that can set a paragraph's properties, strongest first."""
        return [paragraph, *self.chain(value(paragraph, "pPr/pStyle", self._default))]

    def of_run(self, run: Element, paragraph: Element) -> list[Element]:
        return [run, *self.chain(value(run, "rPr/rStyle")), *self.of_paragraph(paragraph)[1:]]


def setting(layers: list[Element], path: str) -> Element | None:
    return next((found for layer in layers if (found := layer.find(path)) is not None), None)
