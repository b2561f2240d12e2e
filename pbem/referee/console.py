"""What the operator can do at the console: speak for a seat, try a text out, and look."""

from datetime import UTC

from pydantic import JsonValue

from pbem.games.contract import MASTER, Query, Seat
from pbem.mail.reading import Letter
from pbem.orders.words import fold
from pbem.referee.commit.rendering import page_for
from pbem.referee.facts.receipt import CommandOutcome
from pbem.referee.match import Match
from pbem.referee.pipeline import act_on, handle_submission
from pbem.referee.submission import from_console
from pbem.reports.page import Page
from pbem.reports.text_part import to_line
from pbem.resources import UserError


def seat_named(match: Match, name: str) -> Seat:
    seats = (*match.referee.players, MASTER)
    found = [seat for seat in seats if fold(seat) == fold(name)]
    # Whole words only, or Ana would act as Juana.
    found = found or [seat for seat in seats if f" {fold(name)} " in f" {fold(seat)} "]
    if len(found) != 1:
        raise UserError(f"{name!r} is not a seat of {match.name}: choose from {', '.join(seats)}")
    return found[0]


def say(match: Match, seat: Seat, letter: Letter) -> str:
    """Act as a seat, and return the answers that he is sent."""
    if match.seat(seat).is_bot:
        raise UserError(f"{seat} is a bot: the master can give it orders, or substitute it")
    queued = handle_submission(match, from_console(match, seat, letter))
    reader_of = match.referee.reader_of
    answers = (each for each in queued if reader_of(each.outgoing.seat) == reader_of(seat))
    return "\n\n".join(
        f"{each.subject}\n\n{each.text}" for each in answers if each.outgoing.parents is not None
    )


def check(
    match: Match, seat: Seat, letter: Letter, *, translated: bool = False
) -> dict[str, JsonValue]:
    """How a mail would be understood. The caller rolls the transaction back.

    It is told in the language that is stored, unless it is `translated` into the seat's.
    """
    page = page_for(match, seat, edition=None if translated else match.edition)
    quotes = page.edition.wording.quotes
    result = act_on(match, from_console(match, seat, letter))[-1][1]
    outcomes = sorted(result.outcomes, key=lambda each: each.understood.rows)
    return {
        "orders": [
            {
                "text": _as_sent(page, each),
                "refused": to_line(page.say(each.refusal), quotes) if each.refusal else None,
            }
            for each in outcomes
            if not isinstance(each.command, Query)
        ],
        "queries": [
            page.line(each.command) for each in outcomes if isinstance(each.command, Query)
        ],
        "unread": [
            {
                "line": line.typed,
                "why": to_line(page.say(line.problem), quotes),
                "offered": [page.offer(each) for each in line.proposed + line.choices],
            }
            for line in result.unread
        ],
        "proposed": [page.line(offer.item.command) for offer in result.offers],
        "chat": list(result.chat),
    }


def _as_sent(page: Page, outcome: CommandOutcome) -> str:
    line = page.line(outcome.command)
    return page.edition.language.adding(line) if outcome.understood.adds else line


def status(match: Match, seat: Seat | None = None) -> dict[str, JsonValue]:
    """The public state, or one seat's view of it."""
    referee, stage, deadline = match.referee, match.stage, match.deadline
    summary = dict(match.game.summary(match.view(seat)))
    if seat == MASTER and not referee.is_blind(MASTER):
        summary["players"] = {player: _own_summary(match, player) for player in referee.players}
    waiting = match.silent
    if stage.sealed and seat in referee.players:
        # Whether a rival has sent orders is his secret; that he is ready is not.
        people = (each for each in stage.playing if each not in referee.bots)
        unready = (each for each in people if not match.seat(each).ready)
        waiting = tuple(each for each in unready if each != seat or each in waiting)
    return {
        "match": match.name,
        "game": match.edition.name,
        "turn": stage.turn,
        "phase": match.phase,
        "deadline": f"{deadline.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}" if deadline else None,
        "paused": referee.pause is not None,
        "waiting_on": [MASTER] if referee.review else list(waiting),
        **summary,
    }


def _own_summary(match: Match, seat: Seat) -> JsonValue:
    players = match.game.summary(match.view(seat))["players"]
    return players.get(seat) if isinstance(players, dict) else None
