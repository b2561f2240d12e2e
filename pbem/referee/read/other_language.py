"""Notices a mail that is plainly written in a language other than its seat's."""

from pbem.orders.language import Language
from pbem.orders.words import keys
from pbem.referee.match import Match
from pbem.referee.read.mail_text import situation_of
from pbem.referee.submission import Submission

_CHARACTERS_LOOKED_AT = 1000
# How many words only the other language must know, for each that only the seat's does.
_CLEAR_LEAD = 2
# And of how many words it must know one, or else the mail is in neither language.
_WORDS_FOR_EACH_KNOWN = 3


def other_language_of(match: Match, mail: Submission) -> str | None:
    edition = match.edition_for(mail.seat)
    text = " ".join(line.text for line in mail.lines)[:_CHARACTERS_LOOKED_AT]
    names = edition.language.lex("", situation_of(match, mail.seat)).names
    words = {key for key in keys(text) if key.isalpha() and not names.knows(key)}
    own = _known(edition.language, words)
    if len(words - own) <= len(own) / _CLEAR_LEAD:
        return None
    for locale in edition.locales:
        other = _known(edition.in_locale(locale).language, words)
        leads = len(other - own) > _CLEAR_LEAD * len(own - other)
        if leads and _WORDS_FOR_EACH_KNOWN * len(other) >= len(words):
            return locale
    return None


def _known(language: Language, words: set[str]) -> set[str]:
    return {word for word in words if language.grammar.vocabulary.keys(word, word)}
