from io import BytesIO

from odfdo import Document, Header, Link, Paragraph

from pbem.mail.reading import read_html
from pbem.media.documents import text_of
from tests.support.files import docx, pdf, run

FULL = "Cruzamos el río antes del alba, con el agua al pecho y los estandartes"


def lines(suffix, data):
    return [line for line in read_html(text_of(suffix, data).html) if line.text]


def test_a_docx_keeps_emphasis_links_and_insertions_but_not_what_was_deleted():
    link = f'<w:hyperlink r:id="a">{run("aquí")}</w:hyperlink>'
    changes = f"<w:del>{run('nunca ')}</w:del><w:ins>{run('&lt;ya&gt; ')}</w:ins>"
    (line,) = lines("docx", docx(run("Ved ", "<w:b/>") + changes + link))
    assert line.text == "Ved <ya> aquí"
    assert [(each.start, each.style) for each in line.emphasis] == [(0, "bold")]
    assert line.links == ((9, 13, "https://example.org/"),)


def test_an_odt_keeps_its_links_but_not_its_margin_comments():
    document, paragraph, buffer = Document("text"), Paragraph("Al alba, ved "), BytesIO()
    paragraph.append(Link("https://example.org/", text="esto"))
    paragraph.insert_annotation(after="alba", body="quitar", creator="Ana")
    document.body.extend([Header(1, "El vado"), paragraph])
    document.save(buffer)
    title, line = lines("odt", buffer.getvalue())
    assert (title.text, line.text) == ("El vado", "Al alba, ved esto")
    assert line.links == ((13, 17, "https://example.org/"),)


def test_a_pdfs_lines_are_joined_into_paragraphs_across_its_pages():
    found = lines("pdf", pdf(["El <vado>", FULL], ["enrollados.", "Nadie hablaba."]))
    assert [line.text for line in found] == ["El <vado>", f"{FULL} enrollados.", "Nadie hablaba."]


def test_only_fifty_pages_of_a_pdf_are_read():
    text = text_of("pdf", pdf(*([f"Hoja {number}."] for number in range(1, 52))))
    assert ("Hoja 50." in text.html, "Hoja 51." in text.html, text.cut_short) == (True, False, True)
