"""Made `stored.tar.xz`: matches of format 1 that wait for every kind of answer.

It is kept to show what the archive holds. It runs only in a checkout of commit f1c4687, whose
code it imports: `PYTHONPATH=. python /path/to/make.py OUT.tar.xz`. Never replace the archive.

The archive has `home/`, `exports/MATCH.json`, `records/MATCH.json` for the finished matches,
`now.txt`, and `mails/NAME.eml`: the headers and text of each mail that a test answers.
"""

import sqlite3
import subprocess
import sys
import tarfile
import tempfile
from contextlib import closing
from datetime import UTC, datetime, timedelta
from email.message import EmailMessage
from pathlib import Path

from pbem.referee.opening import NewMatch, open_match
from pbem.server import arrivals
from tests.reports.gallery import ARMIES, BEFORE_THULE, STORY, photo
from tests.support.command import Command
from tests.support.table import LEGIONS, Club, address_of, legion, letter, only, reply_to

LONG_PROSE = "La flota llegó de noche, y nadie en el puerto quiso decir de dónde venía.\n" * 6


class Maker(Club):
    """A club of several matches. `self.match` is the one being played."""

    def __init__(self, folder):
        super().__init__(folder / "home", now=BEFORE_THULE, rehearsal=True)
        self.folder = folder

    def start(self, game, name, players, rules=(), **settings):
        seats = [(player, address_of(player)) for player in players]
        new = NewMatch(
            game=game,
            name=name,
            master=address_of("master"),
            players=seats,
            settings=settings,
            rules=rules,
            seed=name,
        )
        with self.home.database.transaction() as session:
            open_match(session, self.home.house, new, self.now)
        self.match = name
        self.collect()

    def last(self, seat):
        own = (m for m in reversed(self.mails) if m.seat == seat and f"[{self.match}]" in m.subject)
        return next(mail for mail in own if "(vía " not in mail.message["From"])

    def unkeyed(self, seat, text):
        return only(self.deliver(letter(address_of(seat), text, subject=f"[{self.match}]")), seat)

    def keep(self, name, mail):
        slim = EmailMessage()
        for header in ("From", "To", "Reply-To", "Subject", "Date", "Message-ID"):
            slim[header] = mail.message[header]
        slim.set_content(mail.body)
        self.save(f"mails/{name}.eml", slim.as_bytes())
        return mail

    def save(self, name, data):
        (self.folder / name).parent.mkdir(exist_ok=True)
        (self.folder / name).write_bytes(data)

    def crusade(self, name, **settings):
        self.start("astartes", name, LEGIONS, **settings)
        for seat in LEGIONS:
            self.write(seat, legion(seat))

    def campaign(self, name, players, *, founders=None, tellers=(), rules=()):
        """A Thule match that waits for its first month."""
        self.start("thule", name, players, rules, first_month="2027-01")
        for seat in founders or players:
            self.write(seat, f"Ejército: {seat}\n{STORY}")
        self.force("month")
        for seat in tellers:
            self.write(seat, STORY)

    def force(self, step):
        while self.look(lambda match: match.stage.step) != step:
            self.say("master", "Resuelve")

    def end(self, line):
        last = next(m for m in self.say("master", line) if f"{self.match}.json" in m.files)
        self.save(f"records/{self.match}.json", last.files[f"{self.match}.json"].get_content())


def december(club):
    one_turn = club.folder / "one-turn.toml"
    one_turn.write_text("[campaign]\nturns = 1\n")
    club.campaign("isla", ARMIES, tellers=ARMIES)
    club.campaign("tardia", ARMIES, founders=ARMIES[:3], tellers=ARMIES[:2])
    club.campaign("desierta", ARMIES[:3])
    for name in ("final", "ganada"):
        club.campaign(name, ARMIES[:3], tellers=ARMIES[:3], rules=[one_turn])
    one_turn.unlink()

    club.tick(datetime(2026, 12, 24, 10, tzinfo=UTC))
    club.crusade("pausa")
    club.write("Lobos", "Defensa Fenrak")
    club.write("master", "Pausa")
    club.tick(datetime(2027, 1, 1, 10, tzinfo=UTC))
    club.keep("still-paused", club.last("master"))


def thule(club):
    club.match = "desierta"
    club.keep("nobody-told", club.last("master"))

    club.match = "tardia"
    club.write("Silvanos", STORY)
    club.keep("late-story", club.last("master"))
    club.write("Lagartos", STORY)
    club.keep("left-out", club.last("master"))

    club.match = "final"
    club.force("summaries")
    club.keep("summaries", club.last("master"))

    club.match = "ganada"
    club.say("Enanos", "Evento: Desastre contra Caos")
    club.force("results")
    first, second = club.status()["battles"][0]
    club.say(first, "Resultado: victoria por masacre")
    club.say(second, "Confirmo")
    club.force("purchases")
    club.say(first, "Incursión (2)")
    club.force("final_battle")
    club.end("Batalla final: ganan los aliados")

    club.match = "isla"
    club.force("challenges")
    club.say("master", "Empareja Enanos con Caos")
    club.force("results")
    report = club.reply(club.last("Caos"), "Resultado: derrota decisiva\nCayó nuestro estandarte.")
    club.keep("lone-result", club.last("Enanos"))
    club.keep("battle-report", next(m for m in report if m.seat == "Enanos" and "Cayó" in m.text))
    club.write("Silvanos", "Resultado: victoria por masacre")
    club.write("Lagartos", "Confirmo")
    club.write("Silvanos", "Incursión")
    offers = club.look(lambda match: match.view("Silvanos").own.offers)
    claim = next(o.purchase for o in offers if o.purchase.kind == "Claim")
    club.keep("thule-dropped", club.write("Silvanos", f"Reclamar {claim.hexes[0]}"))
    before = next(m for m in club.mails if m.seat == "Lagartos" and "[isla]" in m.subject)
    club.keep("thule-late", only(club.reply(before, "Incursión"), "Lagartos"))
    club.keep("thule-guess", club.write("Lagartos", "¿Incursión?"))
    club.keep("thule-prose", club.write("Caos", LONG_PROSE))


def astartes(club):
    club.crusade("acabada")
    club.write("Lobos", "Guarnición (2) Fenrak\nExplorar Aurora\nExplorar Aurora\nExplorar Solar")
    club.write("Cuervos", "Explorar Fenrak\nOfrezco a Toros 1$ por 1 Capítulo")
    club.write("Toros", "Acepto oferta 1\nProducción")
    club.say("master", "Resuelve")
    club.say("master", "Suma 6 Capítulos a Lobos porque pintó su legión")
    club.say("master", "Suma 1$ a Toros")
    club.say("master", "Deshaz")
    club.write("Lobos", "Invasión (4) Aurora")
    club.say("master", "Resuelve")
    club.end("Termina")

    club.crusade("revision", review=True)
    club.write("Lobos", "Explorar Aurora")
    club.write("master", "Resuelve")
    club.write("master", "Dado 1 = 1 porque cayó de la mesa")
    club.keep("preview", [m for m in club.mails if m.seat == "master" and "Revisa" in m.text][-1])
    club.write("Toros", "Defensa Planeta X")
    club.keep("late-in-review", club.last("master"))

    club.crusade("cruzada", review=True)
    club.write("master", "Resuelve")
    club.keep("late", club.write("Toros", "Defensa Planeta X"))
    club.keep("digest", [m for m in club.say("master", "Publica") if m.seat == "master"][-1])
    club.write("master", "Revisión: no")
    club.keep("undo-turn", club.write("master", "Deshaz turno"))
    club.keep("reopen-turn", club.write("master", "Reabre turno porque faltó Toros"))
    club.keep("override", club.write("master", "Suma 2$ a Toros porque pintó su legión"))
    club.keep("master-guess", club.write("master", "¿Suma 3$ a Cuervos?"))
    club.keep("master-held", club.unkeyed("master", "Suma 4$ a Lobos"))
    asking = letter("osos@example.org", "Quiero jugar como Osos", subject="[cruzada]")
    club.keep("join", only(club.deliver(asking), "master"))

    held = club.unkeyed("Cuervos", "Explorar Solar")
    club.write("Cuervos", "Defensa Aurora")
    club.keep("dropped", club.write("Cuervos", "Explorar Fenrak\nGuarnición (2) Aurora"))
    club.keep("superseded", only(club.reply(held, "Sí"), "Cuervos"))
    club.keep("resign", club.write("Cuervos", "Me retiro"))

    guess = club.keep("guess", club.write("Lobos", "¿Defensa Fenrak?"))
    elsewhere = club.reply(guess, "Sí", sender="lobos@example.com")
    club.keep("held-answer", only(elsewhere, "Lobos"))
    club.keep("held", club.unkeyed("Lobos", "Explorar Obscurus"))
    club.keep("which-match", only(club.deliver(letter(address_of("Toros"), "Producción")), "Toros"))

    story = f"{STORY}\n\nExplorar Solar\n\nY así acabó la noche."
    club.keep("held-story", club.write("Toros", story, files=[photo()]))
    club.keep("prose", club.write("Toros", LONG_PROSE))
    club.keep("lone-photo", club.write("Toros", "", files=[photo("puerto.png")]))
    club.keep("message", only(club.say("Toros", "Mensaje a Lobos: ¿una tregua?"), "Lobos"))
    unsigned = only(club.say("Cuervos", "Mensaje anónimo a Lobos: te vigilo"), "Lobos")
    club.keep("anonymous", unsigned)
    club.keep("to-anonymous", only(club.reply(unsigned, "¿Quién eres?"), "Cuervos"))


def queue_mail(club):
    """One mail stays unread, and the relay and receipt of the one before stay unsent."""
    club.match = "pausa"
    unsent = club.reply(club.last("Toros"), "Mensaje a Cuervos: nos vemos tras las fiestas")
    arrivals.store_mail(club.home, reply_to(club.last("Cuervos"), "Defensa Aurora"), club.now)
    return unsent[0].number


def make(folder):
    club = Maker(folder)
    for part in (december, thule, astartes):
        part(club)
    first_unsent = queue_mail(club)
    club.save("now.txt", f"{club.now + timedelta(seconds=1):%Y-%m-%dT%H:%M:%S%z}\n".encode())
    club.home.database.close()
    with closing(sqlite3.connect(club.home.database.file, isolation_level=None)) as database:
        running = [name for (name,) in database.execute("SELECT name FROM matches WHERE NOT over")]
        # Sent mail is most of the bytes, and pruning would remove it too.
        database.execute("DELETE FROM outbox WHERE id < ?", (first_unsent,))
        database.execute("VACUUM")
    for name in running:
        club.save(f"exports/{name}.json", Command(club.home.path)("export", name).out.encode())
    with closing(sqlite3.connect(club.home.database.file, isolation_level=None)) as database:
        database.execute("PRAGMA wal_checkpoint(TRUNCATE)")


if __name__ == "__main__":
    if not subprocess.check_output(["git", "rev-parse", "HEAD"]).startswith(b"f1c4687"):
        sys.exit("run this in a checkout of commit f1c4687")
    with tempfile.TemporaryDirectory() as name, tarfile.open(sys.argv[1], "x:xz") as archive:
        make(Path(name))
        for path in sorted(Path(name).iterdir()):
            archive.add(path, path.name)
