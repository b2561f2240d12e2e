"""Offers the master the command for what he says in plain words: "que duren 4 días"."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from pbem.games.contract import MASTER, Order, Seat
from pbem.orders.commands import Ready
from pbem.orders.gist import Gist
from pbem.orders.master import OnBehalf, SetRule
from pbem.orders.problems import Guessed, MaybeSetting, MaybeTalk, NotUnderstood, SettingNeedsValue
from pbem.orders.reading import BLANK, Reading, Unread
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
    lost = [e.typed for e in reading.unread if isinstance(e.problem, NotUnderstood | Guessed)]
    offers: list[Unread] = []
    for sentence in (*reading.chat, *lost)[:MOST_SHOWN]:
        line = as_typed(mail, [sentence])[0]
        gist = gist_of(match, MASTER, line.text)
        said = Unread(rows=(line.row,), typed=sentence, problem=MaybeSetting())
        if not gist.is_question:
            offers += islice(_readings_of(match, said, gist), 1)
    taken = {each.typed for each in offers}
    return replace(
        reading,
        unread=(*(each for each in reading.unread if each.typed not in taken), *offers),
        chat=tuple(each for each in reading.chat if each not in taken),
    )


def with_orders_for_players(match: Match, mail: Submission, reading: Reading) -> Reading:
    """Read the master's words as an order that he gives for a player."""
    if mail.seat != MASTER:
        return reading
    if thread := mail.reply_context.thread:
        private = not (thread.topic or thread.hidden or mail.attachments)
        return (_noted_for(match, mail, thread.seat) if private else None) or reading
    # Who could give an order may be a secret from a master who plays.
    orders = [] if match.referee.master_plays else reading.understood[:MOST_SHOWN]
    for item in orders:
        if isinstance(order := item.command, Order):
            able = [seat for seat in match.stage.playing if not match.refusal_of(seat, order)]
            if len(able) == 1:
                meant = (OnBehalf(seat=able[0], command=order),)
                line = Unread(rows=item.rows, typed=item.typed, problem=MaybeTalk(), proposed=meant)
                others = tuple(each for each in reading.understood if each is not item)
                reading = replace(reading, understood=others, unread=(*reading.unread, line))
    return reading


def _noted_for(match: Match, mail: Submission, seat: Seat) -> Reading | None:
    """The orders in a reply about one player that ends with "apúntaselo"."""
    gist = gist_of(match, MASTER, "\n".join(line.text for line in mail.lines).strip())
    if not gist.affirms("FOR_HIM") or gist.is_question:
        return None
    heading = match.line_for(MASTER, OnBehalf(seat=seat, command=Ready())).partition(":")[0]
    words = gist.between("HE_WANTS", "FOR_HIM")
    found = read_words(match, MASTER, [f"{heading}: {words}"])
    commands = [item.command for item in found.understood]
    commands += [each for line in found.unread for each in line.proposed]
    if not commands or not all(isinstance(each, OnBehalf) for each in commands):
        return None
    rows = tuple(range(len(mail.lines)))
    return Reading(
        understood=tuple(
            replace(e, rows=rows, typed=words, inferred=True) for e in found.understood
        ),
        unread=tuple(replace(each, rows=rows, typed=words) for each in found.unread),
    )


def _readings_of(match: Match, said: Unread, gist: Gist) -> Iterator[Unread]:
    """What a sentence may be, the likeliest first."""
    settings, names = dict(match.rules.settings), match.setting_names
    for clause in (gist_of(match, MASTER, each) for each in gist.clauses):
        if (amount := clause.amount) is not None:
            for key in _settings_in(match, clause, "SETTING", "SETTING_WITH_AMOUNT"):
                if type(settings[key]) is type(amount):
                    yield replace(said, proposed=(SetRule(name=names[key], value=amount),))
        items = read_words(match, MASTER, [clause.typed]).understood if gist.clauses[1:] else ()
        if items and all(is_master_command(i) and not (i.inferred or i.prose) for i in items):
            yield replace(said, problem=MaybeTalk(), proposed=tuple(i.command for i in items))
    for key in _settings_in(match, gist, "SETTING"):
        if isinstance(settings[key], bool):
            yield replace(said, proposed=(SetRule(name=names[key], value=not settings[key]),))
        else:
            form = SetRule(name=names[key], value=BLANK)
            yield replace(said, problem=SettingNeedsValue(), form=form)


def _settings_in(match: Match, gist: Gist, *kinds: str) -> list[str]:
    """The keys of the settings that some words name, or speak of with phrases of some kinds."""
    settings, said = match.rules.settings, set(keys(gist.typed))
    translated = match.edition_for(MASTER).language.terms.translated
    named = [
        key
        for key, name in match.setting_names.items()
        if said >= {word for word in keys(translated(name)) if len(word) >= _SHORTEST_WORD}
    ]
    named += [str(key) for kind in kinds for key in gist.values_of(kind)]
    return [key for key in named if key in dict(settings).keys() - settings.fixed]
