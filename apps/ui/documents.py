"""Word output. Fonts are only named and charts are drawn as tables, so the server needs neither."""

import re
from collections.abc import Iterable, Sequence
from io import BytesIO

import docx
from django.utils import timezone
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from docx.shared import Cm, Pt, RGBColor
from docx.styles.style import ParagraphStyle
from docx.table import Table, _Cell

_WIDTH_CM = 16.6
_BAR_CM = 9.0
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_W = nsdecls("w")


def _text(value: object) -> str:
    return "" if value is None else _NOT_XML.sub(" ", str(value))


def _shade(cell: _Cell, colour: str) -> None:
    shading = f'<w:shd {_W} w:val="clear" w:color="auto" w:fill="{colour.lstrip("#")}"/>'
    cell._tc.get_or_add_tcPr().append(parse_xml(shading))


def _set_font(style: ParagraphStyle, size: float, chinese: str, colour: str = "000000") -> None:
    properties = style.element.get_or_add_rPr()
    properties._remove_rFonts()
    fonts = f'<w:rFonts {_W} w:ascii="Calibri" w:hAnsi="Calibri" w:eastAsia="{chinese}"/>'
    properties._insert_rFonts(parse_xml(fonts))
    style.font.size = Pt(size)
    style.font.color.rgb = RGBColor.from_string(colour)


class Document:
    """An A4 report, built from the top down. `marking` is printed at the head of every page."""

    def __init__(self, title: str, *, marking: str = "") -> None:
        self._word = word = docx.Document()
        word.core_properties.author, word.core_properties.comments = "EduAnalytics", ""
        word.core_properties.title = _text(title)[:255]
        word.core_properties.created = word.core_properties.modified = timezone.now()
        page = word.sections[0]
        page.page_width, page.page_height = Cm(21), Cm(29.7)
        page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Cm(2.2)
        _set_font(word.styles["Normal"], 10.5, "宋体")
        _set_font(word.styles["Title"], 19, "黑体", "14212E")
        _set_font(word.styles["Heading 1"], 13, "黑体", "1B5A96")
        _set_font(word.styles["Header"], 9, "宋体", "55626F")
        word.styles["Normal"].paragraph_format.space_after = Pt(5)
        word.styles["Heading 1"].paragraph_format.space_before = Pt(12)
        word.styles["Heading 1"].paragraph_format.space_after = Pt(4)
        page.header.paragraphs[0].text = _text(marking)
        page.header.paragraphs[0].alignment = WD_ALIGN_PARAGRAPH.RIGHT
        word.add_heading(_text(title), 0)

    def heading(self, text: object) -> None:
        self._word.add_heading(_text(text), 1)

    def paragraph(self, text: object, *, bold: bool = False) -> None:
        self._word.add_paragraph().add_run(_text(text)).bold = bold

    def note(self, text: object) -> None:
        font = self._word.add_paragraph().add_run(_text(text)).font
        font.size, font.color.rgb = Pt(9), RGBColor.from_string("55626F")

    def table(
        self,
        header: Sequence[object],
        rows: Iterable[Sequence[object]],
        *,
        weights: Sequence[float] | None = None,
    ) -> None:
        """`weights` are the columns' relative widths."""
        table = self._grid(weights or [1] * len(header), "Table Grid")
        for cell in self._add_row(table, header):
            _shade(cell, "E8EFF6")
            cell.paragraphs[0].runs[0].bold = True
            cell.paragraphs[0].paragraph_format.keep_with_next = True
        table.rows[0]._tr.get_or_add_trPr().append(parse_xml(f"<w:tblHeader {_W}/>"))
        for row in rows:
            self._add_row(table, row)
        self._gap()

    def bars(self, bars: Sequence[tuple[object, float, object, str]]) -> None:
        """A horizontal bar chart of (label, length, caption, colour)."""
        longest = max((length for _, length, _, _ in bars), default=0) or 1
        table = self._grid([4.6, _BAR_CM + 0.6, 2.4], None)
        for name, length, caption, colour in bars:
            _, cell, _ = self._add_row(table, [name, "", caption])
            paragraph = cell.paragraphs[0]
            if length > 0:
                shading = f'<w:shd {_W} w:val="clear" w:color="auto" w:fill="{colour[1:]}"/>'
                paragraph._p.get_or_add_pPr().insert(0, parse_xml(shading))
                paragraph.paragraph_format.right_indent = Cm(_BAR_CM * (1 - length / longest))
        self._gap()

    def box(self, text: object, *, height_cm: float = 3) -> None:
        """A framed space to write in."""
        table = self._grid([1], "Table Grid")
        self._add_row(table, [text])
        table.rows[0].height = Cm(height_cm)
        self._gap()

    def to_bytes(self) -> bytes:
        output = BytesIO()
        self._word.save(output)
        return output.getvalue()

    def _grid(self, weights: Sequence[float], style: str | None) -> Table:
        table: Table = self._word.add_table(0, len(weights), style)
        table.autofit = False
        for column, weight in zip(table.columns, weights, strict=True):
            column.width = Cm(_WIDTH_CM * weight / sum(weights))
        return table

    def _add_row(self, table: Table, values: Sequence[object]) -> Sequence[_Cell]:
        cells: Sequence[_Cell] = table.add_row().cells  # type: ignore[no-untyped-call]
        for cell, value in zip(cells, values, strict=True):
            paragraph = cell.paragraphs[0]
            paragraph.add_run(_text(value)).font.size = Pt(9.5)
            paragraph.paragraph_format.space_before = paragraph.paragraph_format.space_after = Pt(2)
        return cells

    def _gap(self) -> None:
        """Word joins two tables that touch."""
        spacing = self._word.add_paragraph().paragraph_format
        spacing.space_after, spacing.line_spacing = Pt(0), Pt(6)
