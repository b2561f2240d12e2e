"""Takes the text of a DOCX, ODT or PDF file, as HTML. Each loads only its own library."""

from collections.abc import Iterator
from html import escape
from io import BytesIO

from pbem.media.results import MOST_HTML_CHARACTERS, MOST_PDF_PAGES, DocumentHtml

# A line of a PDF that is shorter than this share of a full one ends its paragraph.
_FULL_LINE = 0.8


def text_of(suffix: str, data: bytes) -> DocumentHtml:
    html, cut_short = {"docx": _docx, "odt": _odt, "pdf": _pdf}[suffix](BytesIO(data))
    return DocumentHtml(html[:MOST_HTML_CHARACTERS], cut_short or len(html) > MOST_HTML_CHARACTERS)


def _docx(file: BytesIO) -> DocumentHtml:
    import mammoth

    converted = mammoth.convert_to_html(
        file, convert_image=lambda _: [], include_embedded_style_map=False
    )
    return DocumentHtml(converted.value, cut_short=False)


def _odt(file: BytesIO) -> DocumentHtml:
    from markdown_it import MarkdownIt
    from odfdo import Document

    # Unlike its plain text, odfdo's Markdown has emphasis and links, and no margin comments.
    markdown = MarkdownIt("js-default").disable("code")
    return DocumentHtml(markdown.render(str(Document(file).to_markdown())), cut_short=False)


def _pdf(file: BytesIO) -> DocumentHtml:
    from pypdf import PdfReader

    pages = PdfReader(file).pages
    text = "\n".join(page.extract_text().strip() for page in pages[:MOST_PDF_PAGES])
    html = "".join(f"<p>{escape(paragraph)}</p>" for paragraph in _paragraphs(text.splitlines()))
    return DocumentHtml(html, cut_short=len(pages) > MOST_PDF_PAGES)


def _paragraphs(lines: list[str]) -> Iterator[str]:
    """Join a PDF's lines, which is all that it stores, into paragraphs."""
    full = _FULL_LINE * max(map(len, lines), default=0)
    paragraph: list[str] = []
    for line in (*lines, ""):
        paragraph.append(line)
        if len(line) <= full:
            yield " ".join(paragraph)
            paragraph = []
