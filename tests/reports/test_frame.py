"""What surrounds every mail: its inbox preview, its boxes, and the links that open a reply."""

import textwrap
from urllib.parse import unquote

import pytest
from selectolax.lexbor import LexborHTMLParser

from pbem.mail.reading.markers import CLOSING_LINE, OPENING_LINE, before_opening
from pbem.reports.page import Mailto
from pbem.reports.preview import LONGEST, preview_of
from tests.mail.reading.mails import ATTRIBUTION, HEADER_BLOCK, text_of


def test_the_preview_is_the_first_sentences_without_headings_figures_or_buttons():
    body = """<h2>Informe</h2><p>Has perdido <strong>Aurora</strong>.</p><table><tr><td>3</td></tr>
    </table><div class="taps"><a>Listo</a></div><p>Responde<br>hoy.</p><p class="fine">Huella</p>"""
    assert preview_of(body) == "Has perdido Aurora. Responde hoy."
    long = preview_of("<p>" + "palabra " * 5000)
    assert long.endswith("palabra…") and LONGEST - 9 < len(long) <= LONGEST


@pytest.mark.parametrize("introduction", ["", ATTRIBUTION, HEADER_BLOCK])
@pytest.mark.parametrize("prefix", ["", "> "])
@pytest.mark.parametrize("width", [30, 72, 999])
@pytest.mark.parametrize(
    "preview",
    ["Me retiro. " * 12, "[4] Me retiro] y [más", OPENING_LINE, "Ana escribió: Me retiro"],
)
def test_a_quoted_preview_is_never_read_as_the_reply(introduction, prefix, width, preview):
    ours = [*textwrap.wrap(before_opening(preview) + OPENING_LINE, width), "Pausa", CLOSING_LINE]
    quote = "\n".join(prefix + line for line in ours)
    assert text_of(f"Producción [dinero]\n\n{introduction}\n{quote}") == "Producción [dinero]"


def test_both_parts_open_with_the_news(astartes):
    mail = astartes.write("Lobos", "Producción")
    assert mail.preview.startswith("Apuntado: Producción")
    assert LexborHTMLParser(mail.html).body.text().strip().startswith(f"[{mail.preview}] Escribe")


def test_a_link_has_no_bare_plus_and_its_lines_stay_apart_when_flattened():
    link = Mailto("club+juego@example.org", "[a] clave").link("Explorar Solar +1\nProducción")
    assert "+" not in link
    assert unquote(link).endswith("body=Explorar Solar +1;\r\nProducción")
