"""Word's tables, with their merged cells."""

from collections.abc import Callable
from dataclasses import dataclass
from xml.etree.ElementTree import Element

from documents.formats.docx.package import descendants, is_on, value


@dataclass
class _Cell:
    tag: str
    content: str
    columns: int
    rows: int = 1

    def __str__(self) -> str:
        return f'<{self.tag} colspan="{self.columns}" rowspan="{self.rows}">{self.content}</{self.tag}>'


def table_html(table: Element, content_of: Callable[[Element], str]) -> str:
    rows: list[list[_Cell]] = []
    above: dict[int, _Cell] = {}
    for row in descendants(table, "tr"):
        if row.find("trPr/del") is not None:
            continue
        tag = "th" if is_on(row.find("trPr/tblHeader")) else "td"
        column = int(value(row, "trPr/gridBefore", "0"))
        cells = [_Cell("td", "", column)] if column else []
        for element in descendants(row, "tc"):
            cell = _Cell(tag, content_of(element), int(value(element, "tcPr/gridSpan", "1")))
            merge = element.find("tcPr/vMerge")
            if merge is not None and merge.get("val") != "restart" and column in above:
                above[column].rows += 1
                above[column].content += cell.content
            else:
                cells.append(cell)
                above[column] = cell
            column += cell.columns
        rows.append(cells)
    return '<table border="1">' + "".join(f"<tr>{''.join(map(str, cells))}</tr>" for cells in rows) + "</table>"
