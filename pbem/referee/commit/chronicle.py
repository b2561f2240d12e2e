"""Gathers a match's chronicle from what everybody saw. Secrets join it only once it is over."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import count

from pbem.games.contract import EVERYONE, MASTER, Seat
from pbem.games.values import revive
from pbem.mail.compose import Part
from pbem.referee.attachments import room_for_files
from pbem.referee.commit.rendering import page_for
from pbem.referee.facts.mails import ChronicleMail
from pbem.referee.facts.notices import LooksListed
from pbem.referee.match import Match
from pbem.referee.outgoing import OutgoingMail
from pbem.referee.stored.journal import Snapshot
from pbem.referee.stored.relayed_text import RelayedText
from pbem.reports.chart import chart_of
from pbem.reports.chronicle import Chapter, Chronicle, ChronicleStory, StoryPiece, zip_of
from pbem.reports.edition import Edition
from pbem.reports.emblems import emblems_of
from pbem.reports.maps import draw_svg
from pbem.reports.page import Page
from pbem.reports.saved_files import FileBytes, SavedFile, safe_path
from pbem.store import contents, matches
from pbem.store.tables import FileRow


def chronicle_of(match: Match, edition: Edition | None = None) -> Chronicle:
    """The chronicle in an edition's language, or else in the match's."""
    edition = edition or match.edition_for(None)
    chapters: dict[int, Chapter] = {}
    scores: dict[int, Mapping[Seat, int]] = {}
    numbers: dict[Seat, int] = {}
    for turn, snapshot in _endings(match):
        chapter = chapters.setdefault(turn, Chapter(turn))
        page = _public_page(match, edition, match.game.state.model_validate(snapshot.after))
        events = [revive(match.game.events, event) for event in snapshot.events]
        if public := [event for event in events if event.seen_by(None)]:
            chapter.gazettes.append(page.game("gazette", public))
        if match.stage.over and page.provides("revelations"):
            secret = [event for event in events if not event.seen_by(None)]
            chapter.gazettes.append(page.game("revelations", secret))
        if match.edition.artist:
            chapter.map = draw_svg(edition, page.view, match.rules)
        scores[turn] = match.game.scores(page.view)
        numbers |= page.player_numbers
    for turn, story in _stories(match):
        chapters.setdefault(turn, Chapter(turn)).stories.append(story)
    page = _public_page(match, edition, match.state)
    for turn in {look.turn for look in match.referee.looks}:
        looks = tuple(look for look in match.referee.looks if look.turn == turn)
        listed = page.say(LooksListed(to=EVERYONE, looks=looks))
        chapters.setdefault(turn, Chapter(turn)).gazettes.append(listed)
    emblems = emblems_of({**numbers, **page.player_numbers} or _numbers_by_seat(match))
    return Chronicle(
        page=page,
        at=match.now.astimezone(match.zone),
        emblems=emblems,
        chapters=[chapters[turn] for turn in sorted(chapters)],
        chart=chart_of(scores, emblems),
        secret=match.row.secret if match.stage.over else "",
    )


def chronicle_mails(match: Match, readers: Sequence[Seat]) -> list[OutgoingMail]:
    """A mail with the zipped chronicle for each reader, or none if not even its text fits."""
    groups: dict[str, list[Seat]] = {}
    for seat in readers:
        groups.setdefault(match.edition_for(seat).locale, []).append(seat)
    return [mail for seats in groups.values() for mail in _mails_in_one_language(match, seats)]


def _mails_in_one_language(match: Match, readers: Sequence[Seat]) -> list[OutgoingMail]:
    chronicle = chronicle_of(match, match.edition_for(readers[0]))
    archive = zip_of(chronicle, room_for_files(match))
    if archive is None:
        return []
    name, digest = chronicle.page.file_name("chronicle"), contents.put(match.session, archive.data)
    parts = (Part(name, "application/zip", b"", stored=digest),)
    mail = ChronicleMail(name, archive.abridged)
    return [OutgoingMail(seat, mail, parts=parts) for seat in readers]


def _numbers_by_seat(match: Match) -> dict[Seat, int]:
    """Number the players in the order of their seats, for a game that does not number them."""
    states = match.referee.seats.items()
    seats = (seat for seat, seat_state in states if seat != MASTER and not seat_state.uninvited)
    return {seat: number for number, seat in enumerate(seats)}


def _public_page(match: Match, edition: Edition, state: object) -> Page:
    return replace(page_for(match, None, state=state, edition=edition), contacts={})


def _endings(match: Match) -> Iterator[tuple[int, Snapshot]]:
    """The snapshots that the chronicle tells, each with its turn.

    They are the set-up, each report, whatever its turn did after it, and the match's end.
    """
    rows = matches.snapshots(match.session, match.name)
    snapshots = [Snapshot.model_validate_json(row.snapshot) for row in rows]
    next_turns = [*(each.turn for each in snapshots[1:]), match.stage.turn]
    reported, just_reported = None, False
    for row, snapshot, next_turn in zip(rows, snapshots, next_turns, strict=False):
        turn = snapshot.turn
        sequel = turn == reported and (just_reported or next_turn == turn)
        just_reported = row.report is not None
        if row.report is not None:
            reported = row.report
            yield reported, snapshot
        elif sequel or (turn == 0 and snapshot.before) or (row is rows[-1] and match.stage.over):
            yield turn, snapshot


def _stories(match: Match) -> list[tuple[int, ChronicleStory]]:
    """Each story and battle report with its turn. Pictures sent later join their report."""
    stories, numbers = [], count(1)
    last_reports: dict[Seat, ChronicleStory] = {}
    for row in matches.relayed_texts(match.session, match.name):
        text = RelayedText.model_validate_json(row.tale)
        if not text.public or text.kind == "message":
            continue
        files = [
            _saved(match, next(numbers), file) for file in matches.files_of(match.session, row)
        ]
        piece = StoryPiece(text.body, files)
        if text.is_addition and text.author in last_reports:
            last_reports[text.author].pieces.append(piece)
            continue
        author = None if text.anonymous else text.author
        story = ChronicleStory(text.kind == "report", author, text.title, text.at, [piece])
        stories.append((text.turn, story))
        if story.battle:
            last_reports[text.author] = story
    return stories


def _saved(match: Match, number: int, file: FileRow) -> SavedFile:
    beginning = contents.beginning(match.session, file.digest)
    path, picture = safe_path(number, file.filename, file.content_type, beginning)
    small = _bytes_of(match, file.small) if file.small else None
    return SavedFile(file.filename, path, picture, _bytes_of(match, file.digest), small)


def _bytes_of(match: Match, digest: str) -> FileBytes:
    session = match.session
    return FileBytes(contents.size(session, digest), partial(contents.read, session, digest))
