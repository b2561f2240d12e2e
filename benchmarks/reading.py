"""How long the mail reader takes on ordinary replies, and to read or refuse hostile mail."""

import time
from email.message import EmailMessage

from pbem.mail.reading import limits, read_letter
from pbem.mail.reading.markers import CLOSING_LINE, OPENING_LINE

SIZES = (100_000, 250_000, 1_000_000)
ATTRIBUTION = "On Sun, Jan 3, 2027 at 10:00 Referee <referee@example.org> wrote:\n"
HEADER_BLOCK = "From: referee@example.org\nSent: 3/1/2027 10:00\nTo: Wolves\nSubject: Turn 3\n"

# Each shape is a unit that is repeated to fill the body. A # becomes a running number.
PLAIN = {
    "prose": "The fleet left at dawn and nobody on Fenrak has heard from it since then, or\n",
    "one long line": "word ",
    "one long word": "a",
    "short lines": "a\n",
    "distinct lines": "#\n",
    "blank lines": "\n",
    "spaces": " ",
    "dashes": "-",
    "many >": ">",
    "quoted lines": ">\n",
    "answers between quotes": ">\na\n",
    "re-wrapped quotes": "> " + "word " * 14 + "\ntail\n",
    "attributions": ATTRIBUTION + ">\n",
    "bare verbs": "a wrote:\n>\n",
    "dates": "1/1/27\n",
    "dates and prose": "On 1/1/27 " + "a " * 150 + "\n",
    "labels": "De:\n",
    "labels with values": "De: 1/1/27 To: A: Sent from afar\n",
    "labels on one line": "De: To: ",
    "header blocks": HEADER_BLOCK + ">\n",
    "banners": "--Original Message--\n>\n",
    "banners on one line": "--Original Message-->",
    "markers": f"{OPENING_LINE}\n{CLOSING_LINE}\n",
    "signatures": "-- \n>\n",
    "combining marks": "\u0301\u0323",
    "control characters": "\x01\r",
    "white lines": " \n",
    "tabs": "\t",
    "accented lines": "ñ\n",
    "phone signatures": "Sent from iPad\n",
    "bullets": ">a\n",
}
FLOWED = {
    "soft breaks": "a \n",
    "short lines": "a\n",
    "quoted lines": ">\n",
    "distinct lines": "#\n",
}
HTML = {
    "nested div": "<div>",
    "nested b": "<b>",
    "nested lists": "<ul><li>",
    "nested quotes": "<blockquote>",
    "many quotes": "<blockquote></blockquote>a",
    "unclosed <a": "<a ",
    "many <": "<",
    "unclosed attributes": '<a b=">',
    "stray end tags": "<b>x</i>",
    "short lines": "a<br>",
    "paragraphs": "<p>a",
    "bold lines": "<b>a<br>",
    "bold letters": "<b>a</b>a",
    "struck letters": "<s>a</s>a",
    "distinct tags": "<a#>",
    "distinct attributes": "<p id=#>",
    "distinct bold lines": "<b>#<br>",
    "entities": "&a",
    "comments": "<!--",
    "rules": "<hr>",
    "cells": "<td>a",
    "distinct entities": "&#;",
    "distinct styles": "<i style=a:#>",
    "hidden letters": "<s></s>",
    "preformatted lines": "<pre>" + "a\n" * 50,
}


def _timed(name: str, raw: bytes, runs: int = 1) -> tuple[str, float]:
    """The shape's name, marked if it was refused, and the best processor time of some runs."""
    times = []
    for _ in range(runs):
        start = time.process_time()
        letter = read_letter(raw)
        times.append(time.process_time() - start)
    return f"{name} (refused)" if letter.exceeded else name, 1000 * min(times)


def _filled(content_type: str, unit: str, size: int) -> bytes:
    copies = size // len(unit.replace("#", "0000").encode())
    body = "".join(unit.replace("#", f"{number % 65536:04x}") for number in range(copies))
    return _mail(content_type, body)


def _mail(content_type: str, body: str) -> bytes:
    return f"From: wolves@example.com\nContent-Type: {content_type}\n\n{body}".encode()


def _ordinary_reply(prefixed: bool) -> bytes:
    """Two orders over a quoted report of 30 kB, in text and HTML."""
    rows = [f"Planet {number}: 3 chapters, 2 defences, 5$" for number in range(150)]
    cell = '<td style="padding:4px 8px;border-bottom:1px solid #ddd;color:#222">'
    table = "".join(f"<tr>{cell}{row.replace(':', '</td>' + cell)}</td></tr>" for row in rows)
    page = f"<p>{OPENING_LINE}</p><table>{table}</table><p>{CLOSING_LINE}</p>"
    rows = [OPENING_LINE, *rows, CLOSING_LINE]
    intro = ATTRIBUTION if prefixed else HEADER_BLOCK
    if prefixed:
        rows, page = [f"> {row}" for row in rows], f"<blockquote>{page}</blockquote>"
    top = "Invasión (4) Aurora\nDefensa Fenrak\n\n" + intro
    mail = EmailMessage()
    mail["From"], mail["To"], mail["Subject"] = "wolves@example.com", "referee@example.org", "Re: 3"
    mail.set_content(top + "\n".join(rows), cte="quoted-printable")
    mail.add_alternative(top.replace("\n", "<br>") + page, "html", cte="quoted-printable")
    return mail.as_bytes()


def _at_the_limits() -> dict[str, tuple[str, str]]:
    """The type and body of the mails that cost the libraries most, and of some just too large."""
    html, mixed = "text/html", "multipart/mixed; boundary=b"
    deep = limits.MOST_TAGS_TIMES_OPEN // limits.MOST_TAGS
    rest = limits.MOST_TAGS - deep - 1
    names = " ".join(f"a{number}" for number in range(limits.MOST_ATTRIBUTES))
    bold = "".join(f"<b id={number}>" for number in range(deep))
    levels = "".join(
        f"--{n}\nContent-Type: multipart/mixed; boundary={n + 1}\n\n" for n in range(19)
    )
    photo = "Content-Type: image/png\nContent-Transfer-Encoding: base64\n\n"
    picture = photo + ("a" * 76 + "\n") * 320_000
    parameters = 'Content-Type: a/b; a="' + ("a" * 38 + ";") * (limits.MOST_PARAMETERS - 1)
    return {
        "a photo of 18 MB": (mixed, f"--b\n{picture}"),
        "that photo, 20 levels down": ("multipart/mixed; boundary=0", f"{levels}--19\n{picture}"),
        "blank lines, 20 levels down": (
            "multipart/mixed; boundary=0",
            f"{levels}--19\n" + "\n" * limits.MOST_LINES,
        ),
        "25 MB of blank lines": ("text/plain", "\n" * 25_000_000),
        "25 MB on one line": ("text/plain", "a" * 25_000_000),
        "30,000 parts": (mixed, "--b\n\n" * 30_000),
        "a parameter of 40 kB": (mixed + '; a="' + ";" * 40_000, ""),
        "long parameters in 60 parts": (mixed, f"--b\n{parameters}\n\n" * 60),
        "many headers": ("text/plain" + "\nA: b" * 42_000, ""),
        "encoded words": ("text/plain\nSubject: " + "=?a?q?b?==?c?q?d?=" * 14_000, ""),
        "rules in nested div": (html, "<div>" * deep + "<hr>" * rest),
        "stray end tags in nested span": (html, "<span>" * deep + "</i>" * rest),
        "nested div with false end tags": (html, "<div><!</div>" * (limits.MOST_TAGS // 3)),
        "paragraphs after open bold": (html, f"<p>{bold}" + "<p>a" * rest),
        "many attributes": (html, f"<br {names}>" * 1000),
    }


def measure() -> list[tuple[str, float]]:
    results = [
        _timed("reply with a marked quote, 30 kB", _ordinary_reply(True), 50),
        _timed("reply with an unmarked quote, 30 kB", _ordinary_reply(False), 50),
    ]
    for kind, content_type, shapes in (
        ("text", "text/plain", PLAIN),
        ("flowed", "text/plain; format=flowed", FLOWED),
        ("HTML", "text/html", HTML),
    ):
        results += [
            _timed(f"{kind}: {name}, {size // 1000} kB", _filled(content_type, unit, size))
            for name, unit in shapes.items()
            for size in SIZES
        ]
    return results + [_timed(name, _mail(*shape)) for name, shape in _at_the_limits().items()]


if __name__ == "__main__":
    for shape, milliseconds in measure():
        print(f"{shape:64}{milliseconds:9.1f} ms")
