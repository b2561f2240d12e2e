"""Takes the first sheet of an Excel or OpenDocument workbook, as a CSV file."""

from collections.abc import Sequence
from io import BytesIO

from python_calamine import CalamineWorkbook

from pbem.media.results import MOST_SHEET_COLUMNS, MOST_SHEET_ROWS


def first_sheet(data: bytes) -> bytes:
    sheet = CalamineWorkbook.from_filelike(BytesIO(data)).get_sheet_by_index(0)
    # The empty margins stay, so that each cell keeps its address.
    rows = sheet.to_python(skip_empty_area=False, nrows=MOST_SHEET_ROWS)
    return "\n".join(_line(row[:MOST_SHEET_COLUMNS]) for row in rows).encode()


def _line(row: Sequence[object]) -> str:
    """A row of single words keeps its empty cells. Any other is a sentence."""
    cells = [f"{each:g}" if isinstance(each, float) else str(each).strip() for each in row]
    if any(" " in cell for cell in cells):
        return " ".join(filter(None, cells))
    return ";".join(cells)
