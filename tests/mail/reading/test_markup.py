"""HTML bodies: lines, quotes and emphasis."""

import pytest

from pbem.mail.reading import Emphasis, Line
from pbem.mail.reading.markers import OPENING_LINE
from tests.mail.reading.mails import multipart, part, read, text_of


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("Uno<div>Dos</div>Tres<br>Cuatro", "Uno\nDos\nTres\nCuatro"),
        ("<b>Inva</b><span>si&oacute;n</span>\n (4)&nbsp;Aurora", "Invasión (4) Aurora"),
        ("<div>Uno<br></div><div><br></div><div>Dos</div>", "Uno\n\nDos"),
        ("<p>Uno</p><p>Dos</p>", "Uno\n\nDos"),
        ("<p class=MsoNormal>Uno</p><p class=MsoNormal>Dos</p>", "Uno\nDos"),
        ("<ul><li>Uno<li>Dos</ul>", "Uno\nDos"),
        ("<table><tr><td>Uno<td>Dos<tr><td>Tres</table>", "Uno Dos\nTres"),
        ("<pre>Uno\nDos</pre>", "Uno\nDos"),
        ('<div style="white-space: pre-wrap">Uno\nDos</div>', "Uno\nDos"),
        ("<title>No</title><style>p>b{}</style><!-- <p>No --><script>1<2</script>Uno", "Uno"),
        ('<span style="display: none">No</span>Uno', "Uno"),
        ("Invado <s>Aurora </s>Fenrak", "Invado Fenrak"),
        ('<a title="a > b" href=x>Uno</a> < 2', "Uno < 2"),
        ('<blockquote style="margin:0 0 0 40px;border:none">Uno</blockquote>', "Uno"),
        ('<blockquote style="margin:0px 0px 0px 40px;border-style:none">Uno</blockquote>', "Uno"),
        ('<blockquote style="margin-top:0;margin-bottom:0">Uno</blockquote>', "Uno"),
        ('Uno<blockquote style="margin:0 0 0 40px;border-left:1px solid">No</blockquote>', "Uno"),
        ('<p><span style="mso-list:Ignore">Ø<span>&nbsp;</span></span>Uno</p>', "Uno"),
        ("Uno&#" + "9" * 5000, "Uno\ufffd"),
        ("<div>" * 5000 + "Uno", "Uno"),
        ("<p><s class=a>No<p>No</s>Uno", "Uno"),
        ("<strike><div>No</strike>Uno</div>", "Uno"),
        ("<html><head><meta charset=koi8-r><title>No</title></head><body>Año</body>", "Año"),
        ("Ana <ana@example.com> y <b>Bea</b>", "Ana <ana@example.com> y Bea"),
    ],
    ids=lambda value: value[:30],
)
def test_html_gives_the_lines_that_a_client_shows(source, expected):
    assert text_of(source, "text/html") == expected


@pytest.mark.parametrize(
    "quote",
    [
        "<BLOCKQUOTE><blockquote>No</blockquote>Me retiro</BLOCKQUOTE>",
        "<blockquote>Me retiro",
        '<div class="gmail_quote"><div>No</div>Me retiro</div>',
        '<div class="ydp1yahoo_quoted">Me retiro</div>',
        '<hr><div id="x_divRplyFwdMsg">Árbitro</div><div>Me retiro</div>',
        "<br>-- <br>Me retiro",
        f"<p>{OPENING_LINE.replace('í', '&iacute;')}</p>Me retiro",
    ],
)
def test_marked_up_quotes_are_cut(quote):
    assert text_of(f"Listo{quote}", "text/html") == "Listo"


def test_an_answer_between_gmails_blockquotes_is_kept():
    quote = '<blockquote class="gmail_quote">Me retiro</blockquote>'
    source = f'<div class="gmail_quote">{quote}<div>Listo</div>{quote}</div>'
    assert text_of(source, "text/html") == "Listo"


def test_emphasis_comes_through_beside_a_text_part():
    source = (
        "<div>&#8203;<b>Mari\u0301a <i>ganó</i></b> <u>hoy</u></div>"
        '<span style="font-weight:700">Uno<br><b style="font-weight:normal">y</b> dos</span>'
    )
    plain = part("*María ganó* hoy\nUno\ny dos")
    assert read(multipart(plain, part(source, "text/html"), subtype="alternative")).lines == (
        Line(
            "María ganó hoy",
            (Emphasis(0, 10, "bold"), Emphasis(6, 10, "italic"), Emphasis(11, 14, "underline")),
        ),
        Line("Uno", (Emphasis(0, 3, "bold"),)),
        Line("y dos", (Emphasis(1, 5, "bold"),)),
    )


def test_a_body_with_endless_emphasis_keeps_its_text():
    lines = read(part("<b>a</b>a" * 10_001, "text/html")).lines
    assert [(len(line.text), line.emphasis) for line in lines] == [(20_002, ())]
