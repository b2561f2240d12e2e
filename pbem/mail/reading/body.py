"""Choose the parts that make up a mail's body, and read them as one."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from pbem.mail.reading.answered import AnsweredMail
from pbem.mail.reading.armour import check_unsealed, without_armour
from pbem.mail.reading.attachments import (
    attached_cards,
    attached_mails,
    attachments_of,
    logos_among,
    pasted_in_quote,
)
from pbem.mail.reading.body_text import BodyText, from_flowed, from_plain, join_bodies
from pbem.mail.reading.characters import clean
from pbem.mail.reading.html_text import content_ids, from_html
from pbem.mail.reading.html_tree import check_html
from pbem.mail.reading.letter import Letter, Line
from pbem.mail.reading.mime import MimePart
from pbem.mail.reading.new_text import NewText, new_text

_WORD = re.compile(r"\w{1,30}")
_OPENING_LINES = 20
# The server's longest mail fits, even with what Word adds to it.
_LONGEST_UNCUT = 250_000


def with_body(letter: Letter, root: MimePart, answered: AnsweredMail | None = None) -> Letter:
    """Add a mail's text and attachments to its letter. Raises LimitExceeded."""
    check_unsealed(root)
    check_html([p.text() for p in root.leaves() if p.is_body and p.content_type == "text/html"])
    # HTML is preferred: it has the emphasis, no wrapping, and quotes marked as such.
    rich, plain = _shown(root, "text/html"), _shown(root, "text/plain")
    new = _read(rich, letter, answered)
    if plain != rich:
        new = _completed(new, partial(_read, plain, letter, answered), plain)
    mentioned = {name for part in rich for name in content_ids(part.text())}
    own = new.images | content_ids(_text(new.lines)) if mentioned else new.images
    logos = logos_among(root.leaves(), new.signature_images & own)
    pasted = pasted_in_quote(root.leaves(), mentioned - own, answered.pictures) if answered else ()
    places = _places(root, rich, new)
    return replace(
        new.put_in(letter),
        attachments=attachments_of(
            root.leaves(), (mentioned - own) | set(logos), places, len(new.lines)
        ),
        left_out=(*attached_mails(root.leaves()), *pasted),
        logos=(*logos.values(), *attached_cards(root.leaves())),
        root=root,
        uncut=partial(_uncut, rich, plain),
    )


def _places(root: MimePart, shown: list[MimePart], new: NewText) -> dict[bytes, int]:
    """How many lines come before each file, by its bytes: where HTML shows it, or it stands."""
    places, texts_above = {}, 0
    for leaf in root.leaves():
        texts_above += any(leaf is text for text in shown)
        place = new.places.get(leaf.content_id, new.places.get(texts_above))
        if place is not None and not leaf.is_body:
            places[leaf.data] = place
    return places


def uncut_forms(root: MimePart) -> Iterator[str]:
    """A mail's text and then its HTML, with nothing cut."""
    return _uncut(_shown(root, "text/plain"), _shown(root, "text/html"))


def _uncut(*forms: list[MimePart]) -> Iterator[str]:
    for parts in forms:
        room, texts = _LONGEST_UNCUT, []
        for part in parts:
            source = part.text()[:room]
            texts.append(_body_text(part, source, keep_quotes=True).text)
            room -= len(source)
        yield "".join(texts)


def _completed(new: NewText, read_plain: Callable[[], NewText], plain: list[MimePart]) -> NewText:
    """Add the plain alternative if the HTML is blank, or says something else altogether."""
    if not new.lines:
        # HTML that holds only a quote is believed: its plain twin may not mark that quote.
        believed = new.quoted or new.signature
        return new if believed else replace(read_plain(), images=new.images, places={})
    words = _WORD.findall(_text(new.lines[:_OPENING_LINES]))
    tops = (part.text()[:5000] for part in plain)
    if not words or any(words[0] in top or words[0] in clean(top) for top in tops):
        return new
    other = read_plain().lines
    if not other or set(words) & set(_WORD.findall(_text(other[:_OPENING_LINES]))):
        return new
    return replace(new, lines=(*other, Line(""), *new.lines), places={})


def _text(lines: tuple[Line, ...]) -> str:
    return "\n".join([line.text for line in lines])


def _shown(part: MimePart, preferred: str) -> list[MimePart]:
    """The text parts that a client which prefers one type would show, in order."""
    if not part.children:
        return [part] if part.is_body else []
    choices = [shown for child in part.children if (shown := _shown(child, preferred))]
    if part.content_type != "multipart/alternative":
        return [leaf for choice in choices for leaf in choice]
    liked = [c for c in choices if any(leaf.content_type == preferred for leaf in c)]
    return (liked or choices or [[]])[-1]


def _read(parts: list[MimePart], letter: Letter, answered: AnsweredMail | None) -> NewText:
    return new_text(
        join_bodies([_body_text(part, part.text()) for part in parts]), letter, answered
    )


def _body_text(part: MimePart, source: str, keep_quotes: bool = False) -> BodyText:
    if part.content_type == "text/html":
        return from_html(source, keep_quotes)
    source = without_armour(source)
    if part.headers.parameter("content-type", "format").lower() == "flowed":
        delete_space = part.headers.parameter("content-type", "delsp").lower() == "yes"
        return from_flowed(source, delete_space)
    return from_plain(source)
