"""The threads in which people talk: those of the whole table, and that of a battle's two sides."""

import secrets

from pbem.games.contract import Seat
from pbem.games.values import replace
from pbem.orders.commands import Message
from pbem.referee.facts.mails import Meeting, Talk
from pbem.referee.match import Match
from pbem.referee.stored.relayed_text import RelayedText
from pbem.referee.stored.reply_context import Thread
from pbem.referee.stored.topic import TalkTopic


def with_topic(text: RelayedText, answered: Thread | None) -> RelayedText:
    """Put a text for everybody in the table's thread that it answers, or in a new one.

    A private text joins none: who could answer in a private thread is a clue to who wrote.
    """
    if not text.public:
        return text
    joined = answered.topic if answered and text.kind == "message" else None
    author = None if text.anonymous else text.author
    topic = joined or TalkTopic(
        id=secrets.token_hex(8), kind=text.kind, author=author, title=text.title
    )
    if text.anonymous and text.author not in topic.masked:
        topic = replace(topic, masked=(*topic.masked, text.author))
    return replace(text, topic=topic, is_answer=joined is not None)


def opening_of(text: RelayedText) -> RelayedText:
    """A text as it would be had it begun its thread, whose subject all its answers share."""
    topic = text.topic
    if topic is None:
        return text
    author, anonymous = topic.author or "", topic.author is None
    return replace(text, kind=topic.kind, author=author, anonymous=anonymous, title=topic.title)


def meeting_of(match: Match, text: RelayedText) -> Meeting | None:
    """The battle whose thread a text joins: a signed message from one side to the other."""
    if text.public or text.anonymous or text.to_hidden:
        return None
    if match.game.opponent(match.view(text.author)) != text.to:
        return None
    pair = tuple(seat for seat in match.referee.seats if seat in (text.author, text.to))
    return Meeting(match.stage.turn, pair)


def root_of(match: Match, text: RelayedText, meeting: Meeting | None) -> str:
    """What names a text's thread. Empty for any other private message, which is in the turn's."""
    if meeting:
        return f"battle.{meeting.turn}.{list(match.referee.seats).index(meeting.pair[0])}"
    return f"talk.{text.topic.id}" if text.topic else ""


def ways_to_answer(match: Match, text: RelayedText, reader: Seat) -> Talk:
    language = match.edition_for(reader).language

    def start(to: Seat | None, *, anonymous: bool = False) -> str:
        return language.line(Message(to=to, anonymous=anonymous)).rstrip() + " "

    masked = text.topic is not None and reader in text.topic.masked
    return Talk(
        to_author="" if text.anonymous or text.to_hidden else start(text.author),
        to_table=start(None, anonymous=masked) if text.public else "",
        masked=masked,
        reply_to_all=text.topic is not None and match.server.plus_addressing,
    )
