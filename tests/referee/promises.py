"""What must hold after any mail or alarm, whoever sent what."""

import re
from dataclasses import dataclass
from datetime import time

from icalendar import Calendar

from pbem.referee.commit.record import MatchRecord
from pbem.referee.match import Match
from pbem.referee.records.export import Export, export_match, import_match
from pbem.referee.records.verifying import verify
from pbem.referee.stored.reply_context import KEY
from pbem.server.setbacks import STUCK
from pbem.store import marks

# Orders whose wording no mail could hold by chance.
TELLTALE = re.compile(r"Zz[a-z]{9}|Reclamar \w+, si no \w+, si no \w+|Evento: .+, si no .+")
# What only a master who does not play may read.
INSIGHT = re.compile(r"Lo que sabe |le diría esto|solo tiene \d|Órdenes pendientes|Dados =====")
INTERNAL = re.compile(r"\b(None|True|False|Undefined|master(?!@))\b|[{}]|\w+=['(]")


def position(match):
    table = match.referee
    seats = {seat: match.seat(seat).addresses for seat in table.players}
    referee = table.model_dump(include={"epoch", "deputy", "review_on", "pause"})
    return referee | {"state": match.state, "seats": seats, "settings": match.rules.settings}


@dataclass
class Moment:
    state: object
    players: list
    blind: bool
    # Each telltale order that is still sealed, with whoever ordered it.
    sealed: dict

    @classmethod
    def of(cls, match):
        public = match.view(None).model_dump_json()
        sealed = {}
        for seat in match.referee.players:
            for found in TELLTALE.findall("\n".join(map(match.line, match.plan(seat)))):
                if found not in public:
                    sealed.setdefault(found, set()).add(seat)
        return cls(match.state, match.referee.people, match.referee.master_plays, sealed)


class Watch:
    def __init__(self, club, spare):
        self.club, self.spare = club, spare
        self.before = club.look(Moment.of)
        self.calendars = {}
        self._note_calendars(club.mails)

    def after(self, writer, text, mails):
        before, now = self.before, self.club.look(Moment.of)
        self.before = now
        self._note_calendars(mails)
        self.club.look(self._check_match)
        for mail in mails:
            assert not INTERNAL.search(f"{mail.subject} {mail.text}"), mail.body
            assert not KEY.search(mail.text), mail.body
            assert ("mapa.png" in mail.files) == ('class="map"' in mail.html), mail.body
            if mail.seat is None:
                assert "Si no lo esperabas" in mail.text, mail.body
            elif "Ya no estás" not in mail.subject:
                assert mail.seat in ("master", *now.players), mail.body
        if not any("ver las órdenes pendientes" in mail.text for mail in mails):
            self._check_secrets(before, now, text, mails)
        if writer == "master" and any("no he aplicado nada" in mail.subject for mail in mails):
            assert now.state == before.state
            assert {mail.seat for mail in mails if "(vía " not in mail.message["From"]} == {writer}

    def _check_match(self, match):
        table, stage = match.referee, match.stage
        assert marks.get(match.session, STUCK + match.name) is None
        assert match.game.broken(match.state, match.rules) is None
        assert stage.over or match.row.wake_at > match.now
        if match.edition.name == "thule" and match.deadline:
            assert not time(0) < match.deadline.astimezone(match.zone).time() < time(10)
        assert stage.over or set(stage.playing) <= set(table.players)
        assert table.deputy in (None, *table.people)
        bots = {*getattr(match.view(None), "bots", ())}
        assert stage.over or bots & {*stage.playing} == {*table.bots} & {*stage.playing}
        assert not bots.intersection(stage.awaited)
        addresses = [each for seat in table.players for each in match.seat(seat).addresses]
        assert len(addresses) == len(set(addresses))
        assert not (stage.over and (table.review or table.pause))
        for seat in () if table.review else table.people:
            shown = self.calendars.get(seat, (0, None))[1]
            if table.pause or stage.over:
                assert not shown or shown <= match.now, (seat, shown)
            elif seat in stage.awaited and (due := match.deadline_of(seat)):
                assert shown == due, (seat, shown, due)

    def _check_secrets(self, before, now, text, mails):
        for mail in mails:
            if mail.seat == "master" and not (before.blind and now.blind):
                continue
            assert not INSIGHT.search(mail.text), mail.body
            for secret, owners in now.sealed.items():
                assert mail.seat in owners or secret in text or secret not in mail.text, mail.body

    def _note_calendars(self, mails):
        for mail in mails:
            if "plazo.ics" in mail.files:
                (event,) = Calendar.from_ical(mail.files["plazo.ics"].get_content()).walk("VEVENT")
                when = event.decoded("dtstart") if event["status"] == "CONFIRMED" else None
                if event["sequence"] > self.calendars.get(mail.seat, (-1,))[0]:
                    self.calendars[mail.seat] = event["sequence"], when

    def check_export(self):
        """An import in another home is the same match, and wakes at the same time."""
        club, home = self.club, self.spare.home
        export = Export.model_validate_json(club.look(export_match).model_dump_json())
        verify(export, club.look(lambda match: match.game))
        with home.database.transaction() as session:
            import_match(session, home.server_settings, export, club.now)
            twin = Match.load(session, home.server_settings, club.match, club.now)
            assert _unnumbered(export_match(twin)) == _unnumbered(export)
            assert twin.row.wake_at == club.look(lambda match: match.row.wake_at)
            session.rollback()

    def check_record(self):
        last = next(m for m in reversed(self.club.mails) if f"{self.club.match}.json" in m.files)
        record = last.files[f"{self.club.match}.json"].get_payload(decode=True).decode()
        assert any("cronica.zip" in m.files for m in self.club.mails if m.seat == last.seat)
        assert not (re.search(r"@example|te vigilo", record) or KEY.search(record))
        verify(MatchRecord.model_validate_json(record), self.club.look(lambda match: match.game))


def _unnumbered(export):
    """Held mails are numbered across the whole home."""
    dump = export.model_dump_json(exclude={"held"})
    return re.sub(r'"(held|mail)":\d+', "", dump), list(export.held.values())
