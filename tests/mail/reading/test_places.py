"""Where a writer put his pictures and links."""

import pytest

from tests.mail.reading.mails import multipart, part, read


def image(name, cid=True):
    return part(name, "image/png", f"Content-ID: <{name}>\n" if cid else "")


def above(letter):
    """The written lines above each file."""
    return {
        file.data.decode().strip(): file.lines_above
        and [line.text for line in letter.lines[: file.lines_above] if line.text]
        for file in letter.attachments
    }


def test_a_picture_in_html_keeps_its_place_whatever_is_cut_above_it():
    html = (
        '<img src="cid:a"><blockquote>viejo</blockquote><br><br><br><p>Uno</p><img src="cid:b">'
        '<div>Dos <img src="cid:c"></div><p>Tres</p>'
    )
    letter = read(multipart(part(html, "text/html"), *map(image, "abcd"), subtype="related"))
    assert above(letter) == {"a": 0, "b": ["Uno"], "c": ["Uno", "Dos"], "d": None}


def test_a_picture_between_two_texts_keeps_its_place():
    parts = part("Uno\nDos"), image("a", cid=False), part("Tres"), image("b", cid=False)
    assert above(read(multipart(*parts))) == {"a": ["Uno", "Dos"], "b": None}


@pytest.mark.parametrize(
    ("html", "links"),
    [
        ('Ved <a href="https://example.org/a?b&amp;c"> el <b>álbum</b> </a>ya', ["el álbum"]),
        ('Ved<a href="https://example.org/a?b&c"><p>esto</p><p>y más</p></a>', ["esto"]),
        ('<a href="javascript:x()">uno</a> <a href="mailto:a@example.org">otro</a>', []),
        ('Hola<br>-- <br><a href="https://example.org/a?b&c">mi web</a>', []),
        ('<a href="https://example.org/a?b&c"></a>Hola', []),
    ],
)
def test_a_web_link_keeps_its_address(html, links):
    lines = read(part(html, "text/html")).lines
    found = [(line.text[start:end], to) for line in lines for start, end, to in line.links]
    assert found == [(words, "https://example.org/a?b&c") for words in links]
