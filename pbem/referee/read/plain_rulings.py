"""Offers the master the command for what he says in plain words: "que duren 4 días"."""

from collections.abc import Iterator
from dataclasses import replace

from pbem.games.contract import MASTER, Command
from pbem.orders.gist import Gist
from pbem.orders.master import SetRule
from pbem.orders.problems import MaybeSetting, MaybeTalk, NotUnderstood
from pbem.orders.reading import Problem, Reading, Unread
from pbem.orders.words import keys
from pbem.referee.command_kinds import is_master_command
from pbem.referee.facts.receipt import MOST_SHOWN
from pbem.referee.match import Match
from pbem.referee.read.appeals import as_typed
from pbem.referee.read.mail_text import gist_of, read_words
from pbem.referee.submission import Submission

# Shorter words of a setting's name are articles and links.
_SHORTEST_WORD = 4


def with_plain_rulings(match: Match, mail: Submission, reading: Reading) -> Reading:
    """Propose the command that a clause holds, in a sentence that came to nothing."""
    if mail.seat != MASTER or mail.reply_context.thread:
        return reading
    lost = [each.typed for each in reading.unread if isinstance(each.problem, NotUnderstood)]
    offers = []
    for sentence in (*reading.chat, *lost)[:MOST_SHOWN]:
        line = as_typed(mail, [sentence])[0]
        gist = gist_of(match, MASTER, line.text)
        if not gist.is_question and (found := next(_rulings_in(match, gist), None)):
            problem, commands = found
            offers.append(
                Unread(rows=(line.row,), typed=sentence, problem=problem, proposed=commands)
            )
    taken = {each.typed for each in offers}
    return replace(
        reading,
        unread=(*(each for each in reading.unread if each.typed not in taken), *offers),
        chat=tuple(each for each in reading.chat if each not in taken),
    )


def _rulings_in(match: Match, gist: Gist) -> Iterator[tuple[Problem, tuple[Command, ...]]]:
    for clause in gist.clauses:
        if change := _setting_in(match, gist_of(match, MASTER, clause)):
            yield MaybeSetting(), (change,)
        elif gist.clauses[1:]:
            items = read_words(match, MASTER, [clause]).understood
            if items and all(is_master_command(i) and not (i.inferred or i.prose) for i in items):
                yield MaybeTalk(), tuple(item.command for item in items)


def _setting_in(match: Match, gist: Gist) -> SetRule | None:
    """The setting that a clause names or speaks of, with the amount that it gives."""
    settings, names, said = match.rules.settings, match.setting_names, set(keys(gist.typed))
    if (amount := gist.amount) is None:
        return None
    translated = match.edition_for(MASTER).language.terms.translated
    named = (
        key
        for key, name in names.items()
        if said >= {word for word in keys(translated(name)) if len(word) >= _SHORTEST_WORD}
    )
    fitting = {key for key, value in settings if type(value) is type(amount)} - settings.fixed
    key = next((each for each in (*named, *gist.values_of("SETTING")) if each in fitting), None)
    return SetRule(name=names[str(key)], value=amount) if key else None
