"""Writes the pages of a game that is over: an inbox for each person, and the chronicle."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from pbem.demo.inbox import Attachments, inbox_of
from pbem.demo.outcome import Outcome, Standing
from pbem.demo.site import render
from pbem.demo.voice import Voice
from pbem.demo.world import World
from pbem.referee.commit.chronicle import chronicle_of
from pbem.referee.match import Match
from pbem.reports.chronicle import Chronicle, site_of
from pbem.reports.styled import look_of


def write_game(world: World, voice: Voice, standings: Sequence[Standing], folder: Path) -> Outcome:
    match = world.match
    chronicle = _write_chronicle(world, folder / "chronicle")
    outcome = Outcome(
        game=folder.name,
        title=match.rules.title,
        match=match.name,
        turns=match.stage.turn,
        mails=world.sent + world.received,
        score_name=voice.say("score_name"),
        standings=standings,
        section="",
    )
    attachments = Attachments(folder / "files")
    inboxes = [inbox_of(mailbox, attachments) for mailbox in world.mailboxes.values()]
    shared = {
        "outcome": outcome,
        "inboxes": inboxes,
        "chronicle": chronicle,
        "look": look_of(match.edition.wording.folder),
        "path_of": attachments.path_of,
    }
    for inbox in inboxes:
        (folder / inbox.page).write_text(render("inbox", inbox=inbox, **shared), "utf-8")
    return replace(outcome, section=render("game", pitch=voice.say("pitch"), **shared))


def _write_chronicle(world: World, folder: Path) -> Chronicle:
    home = world.home
    with home.database.reading() as session:
        chronicle = chronicle_of(
            Match.load(session, home.server_settings, world.match.name, world.now)
        )
    folder.mkdir()
    for name, data in site_of(chronicle).items():
        (folder / name).write_bytes(data)
    return chronicle
