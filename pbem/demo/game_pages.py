"""Writes the pages of a game that is over: an inbox for each person, and the chronicle."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from pbem.demo.inbox_page import AttachmentFolder, inbox_of
from pbem.demo.phrasebook import Phrasebook
from pbem.demo.progress import FinalStanding, GameResult
from pbem.demo.simulation import Simulation
from pbem.referee.commit.chronicle import chronicle_of
from pbem.referee.match import Match
from pbem.reports.chronicle import Chronicle, site_of
from pbem.reports.html_part import style_sheets_of


def write_game(
    simulation: Simulation, phrasebook: Phrasebook, standings: Sequence[FinalStanding], folder: Path
) -> GameResult:
    match = simulation.match
    edition = match.edition_for(None)
    wording = edition.wording
    chronicle = _write_chronicle(simulation, folder / "chronicle")
    outcome = GameResult(
        game=folder.name,
        title=edition.language.terms.translated(match.rules.title),
        match=match.name,
        turns=match.stage.turn,
        mails=simulation.sent + simulation.received,
        score_name=phrasebook.say("score_name"),
        standings=standings,
        section="",
    )
    attachments = AttachmentFolder(folder / "files")
    inboxes = [inbox_of(mailbox, attachments) for mailbox in simulation.mailboxes.values()]
    shared = {
        "outcome": outcome,
        "inboxes": inboxes,
        "chronicle": chronicle,
        "styles": style_sheets_of(wording.folder),
        "path_of": attachments.path_of,
        "turn_name": wording.shared("turn_name"),
    }
    for inbox in inboxes:
        html = wording.render("demo/inbox.html.j2", inbox=inbox, **shared)
        (folder / inbox.page).write_text(html, "utf-8")
    section = wording.render("demo/game.html.j2", pitch=phrasebook.say("pitch"), **shared)
    return replace(outcome, section=section)


def _write_chronicle(simulation: Simulation, folder: Path) -> Chronicle:
    home = simulation.home
    with home.database.reading() as session:
        chronicle = chronicle_of(
            Match.load(session, home.server_settings, simulation.match.name, simulation.now)
        )
        folder.mkdir()
        for name, data in site_of(chronicle):
            (folder / name).write_bytes(data)
    return chronicle
