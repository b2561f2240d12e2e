"""Pictures and documents such as players attach."""

import random
import zipfile
from io import BytesIO
from string import ascii_uppercase

from PIL import Image
from pillow_heif import register_heif_opener

register_heif_opener()

ORIENTATION, MAKE, GPS = 0x0112, 0x010F, 0x8825
DOCX = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"
_WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
_RELATION = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def saved(picture, kind, **options):
    buffer = BytesIO()
    picture.save(buffer, kind, **options)
    return buffer.getvalue()


def opened(data):
    return Image.open(BytesIO(data))


def drawing(name="foto.png", colour="red"):
    return name, "image/png", saved(Image.new("RGB", (30, 20), colour), "PNG")


def grainy(name, size=(1200, 900)):
    """A JPEG that compresses badly."""
    noise = random.Random(name).randbytes(size[0] * size[1] * 3)
    return name, "image/jpeg", saved(Image.frombytes("RGB", size, noise), "JPEG")


def docx(runs, address="https://example.org/"):
    """One paragraph of WordprocessingML runs. A hyperlink with `r:id="a"` goes to `address`."""
    link = f'<Relationship Id="a" Type="{_RELATION}/hyperlink" Target="{address}"/>'
    buffer = BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(
            "word/document.xml",
            f'<w:document xmlns:w="{_WORD}" xmlns:r="{_RELATION}">'
            f"<w:body><w:p>{runs}</w:p></w:body></w:document>",
        )
        archive.writestr(
            "word/_rels/document.xml.rels",
            '<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">'
            f"{link}</Relationships>",
        )
    return buffer.getvalue()


def run(text, style=""):
    return f'<w:r><w:rPr>{style}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def xlsx(rows):
    """A workbook of one sheet. A cell is text or a number, and an empty one is left out."""

    def cell(name, value):
        if isinstance(value, str):
            return f'<c r="{name}" t="inlineStr"><is><t>{value}</t></is></c>' if value else ""
        return f'<c r="{name}"><v>{value}</v></c>'

    def relation(kind, target):
        link = f'<Relationship Id="a" Type="{_RELATION}/{kind}" Target="{target}"/>'
        return f"<Relationships>{link}</Relationships>"

    cells = (
        "".join(cell(f"{ascii_uppercase[x]}{y}", value) for x, value in enumerate(row))
        for y, row in enumerate(rows, 1)
    )
    data = "".join(f"<row>{each}</row>" for each in cells)
    sheet = f'<sheet name="Hoja1" sheetId="1" r:id="a" xmlns:r="{_RELATION}"/>'
    parts = {
        "_rels/.rels": relation("officeDocument", "xl/workbook.xml"),
        "xl/workbook.xml": f"<workbook><sheets>{sheet}</sheets></workbook>",
        "xl/_rels/workbook.xml.rels": relation("worksheet", "worksheets/sheet1.xml"),
        "xl/worksheets/sheet1.xml": f"<worksheet><sheetData>{data}</sheetData></worksheet>",
    }
    buffer = BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, xml in parts.items():
            archive.writestr(name, xml)
    return buffer.getvalue()


def ods(rows):
    from odfdo import Document

    document, buffer = Document("spreadsheet"), BytesIO()
    document.body.get_table(0).set_values([[cell or None for cell in row] for row in rows])
    document.save(buffer)
    return buffer.getvalue()


def pdf(*pages):
    """A PDF with these lines on each page."""
    from pypdf import PdfWriter
    from pypdf.generic import ContentStream, DictionaryObject, NameObject

    def entries(**values):
        named = {k: NameObject(v) if isinstance(v, str) else v for k, v in values.items()}
        return DictionaryObject({NameObject(f"/{k}"): v for k, v in named.items()})

    writer, buffer = PdfWriter(), BytesIO()
    font = entries(
        Type="/Font", Subtype="/Type1", BaseFont="/Helvetica", Encoding="/WinAnsiEncoding"
    )
    for lines in pages:
        page, stream = writer.add_blank_page(595, 842), ContentStream(None, writer)
        shown = "".join(f"({line}) Tj 0 -14 Td " for line in lines)
        stream.set_data(f"BT /F 11 Tf 50 800 Td {shown}ET".encode("cp1252"))
        page[NameObject("/Resources")] = entries(Font=entries(F=font))
        page.replace_contents(stream)
    writer.write(buffer)
    return buffer.getvalue()
