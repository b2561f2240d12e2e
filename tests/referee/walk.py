"""A seeded walk through a match by mail: careless players, a hurried master and the clock.

`python -m tests.referee.walk GAME FIRST_SEED LAST_SEED [STEPS]` takes many, and prints what broke.
"""

import random
import sys
import traceback
from datetime import UTC, datetime, timedelta
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.referee import promises
from tests.support.table import MASTER_ADDRESS, Club, address_of, letter, reply_to, to

SEATS = {
    "astartes": ("Lobos", "Cuervos", "Toros", "Halcones"),
    "thule": ("Enanos", "Caos", "Silvanos", "Lagartos", "Oscuros"),
}
BOTS = {"astartes": ("Osos",)}
STORY = "Historia\nLos exploradores volvieron al alba."

# Each line with its weight. `Walk.fill` gives the fields.
PLAYER = {
    "Listo": 5,
    "Espera": 1,
    "Sí": 3,
    "No": 1,
    "Confirmo": 2,
    "Anula 1": 1,
    "Estado": 1,
    "Informe": 1,
    "Correo: resumen": 2,
    "Correo: todo": 1,
    "Correo: normal": 1,
    "Me retiro": 0.3,
    "Ausente hasta el {day}": 1,
    "Nueva clave": 0.3,
    "Nueva dirección {address}": 0.3,
    "Mensaje anónimo a {seat}: te vigilo": 1,
    "Resuelve": 0.5,
    STORY: 2,
    "Historia\nAmanece.\nAnula todo\nY anochece.": 0.5,
}
MASTER = {
    "Resuelve": 9,
    "Empieza": 0.5,
    "Deshaz": 9,
    "Deshaz turno": 5,
    "Reabre turno": 4,
    "Publica": 3,
    "Sí": 2,
    "Pausa": 1,
    "Pausa hasta el {day}": 1,
    "Reanuda": 2,
    "Prórroga {small} días": 2,
    "Plazo {day} 22:00": 2,
    "Por {seat}: {order}": 4,
    "Por {seat}: Listo": 1,
    "Por {seat}: Anula todo": 1,
    "Anula orden 1 de {seat}": 2,
    "Admite órdenes de {seat}": 2,
    "Muestra órdenes": 0.5,
    "Estado": 2,
    "Órdenes": 1,
    "Invita a {anybody} {address}": 2,
    "Sustituye a {seat} por {address}": 2,
    "Expulsa a {seat}": 1,
    "Suplente {seat}": 2,
    "Suplente nadie": 0.5,
    "Anuncia: jugamos el sábado": 0.5,
}
OVERRIDES = {
    "astartes": {
        "Añade bot {anybody}": 3,
        "Sustituye a {seat} por un bot": 2,
        "Revisión: sí": 3,
        "Revisión: no": 0.5,
        "Dado {small} = {small}": 4,
        "Suma {small}$ a {seat}": 2,
        "Resta {big} Capítulos a {seat}": 2,
        "{place} es de {seat}": 3,
        "{place} es de nadie": 1,
        "Crea planeta Edén {big}, Solar": 1,
        "Da artefacto Astrolabio Negro a {seat}": 1,
        "Quita artefacto Astrolabio Negro a {seat}": 1,
        "Empieza la Herejía": 0.5,
        "Regla duración del turno: {small} días": 1,
        "Regla límite de Producción: {small}": 0.5,
    },
    "thule": {
        "Admite historia de {seat}": 3,
        "Salta a {awaited}": 3,
        "Empareja {seat} con {other}": 3,
        "Resultado {first} contra {second}: victoria decisiva de {first}": 4,
        "Incomparecencia de {seat}": 2,
        "Aplaza batalla de {seat}": 2,
        "Aplaza batalla de {first} hasta el {day}": 1,
        "Anula resultado de {first}": 3,
        "{place} se llama Loma {big}": 0.5,
        "Escenarios: El puente | La torre {big}": 0.5,
        "Quita escenario {small}": 0.5,
        "Isla: " + "; ".join(f"{column}: L C B M L P" for column in "ABCDEF"): 0.5,
        "Suma {big} Coronas a {seat}": 2,
        "Resta {small} Puntos a {seat}": 1,
        "{place} es de {seat}": 2,
        "{place} es de nadie": 1,
        "{place} es colina": 1,
        "{place} es mar": 1,
        "Ruinas: {place}": 0.5,
        "Cambia escenario {small}: El faro {big}": 0.5,
        "Sobrenombres de {seat}: el Grande; el Astuto; el Verde": 0.5,
        "Resultado contra {first}: derrota marginal": 1,
        "Pon Mina en {place}": 1,
        "Quita construcción de {place}": 0.5,
        "Regla día de eventos: {small}": 0.5,
        "Batalla final: ganan los aliados": 0.3,
    },
}
ONCE = ("Deshaz", "Sí")
# A player's own secrets, and lines that make trouble for the master.
ORDERS = {
    "astartes": (
        "Añade Explorar Solar como {secret}",
        "Ofrezco a {seat} 1$ por 1 Capítulo",
        "Repite",
        "Cada turno: Explorar Ultima como {secret}\nGuarnición mínima",
        "Cada turno: nada",
        "Piloto automático: sí",
        "Piloto automático: no",
        "Invasión (2) Discordia con {seat}\nInvito a {seat} a invadir Discordia",
        "Pacto con {seat}\nGuerra a {other}",
        "Rompo el pacto con {seat}\nPaz con {other}",
        "Renombra mi mundo natal como {secret}",
    ),
    "thule": (
        "Añade Reclamar {place}, si no {place2}, si no {place3}",
        "Desafío a {seat}, si no a {other}",
        "Coronas {small}",
        "Resultado: victoria marginal",
        "Resultado contra {seat}: derrota decisiva",
        "Aplaza batalla",
        "Aplaza batalla hasta el {day}",
        "Retira resultado",
        "Disputo resultado",
        "Sobrenombre: Brokk, el Inquebrantable\nEquipo de Brokk: {big} hachas",
    ),
}
# What goes before and after a bot's orders, so that there are always secrets to keep.
AROUND = {
    "astartes": ("Explorar Solar como {secret}", ""),
    "thule": ("Reclamar {place}, si no {place2}, si no {place3}", STORY),
}


class Walk:
    def __init__(self, path, game, seed):
        self.game, self.rng, self.log = game, random.Random(f"{game} {seed}"), []
        self.bot = import_module(f"pbem.demo.{game}")
        self.club = Club(
            path / "home",
            now=datetime(2026, 12, 1, 10, tzinfo=UTC),
            limits={"mails_per_hour": 10_000},
        )
        seats = SEATS[game][:-1]
        master = address_of(seats[0]) if seed % 2 else MASTER_ADDRESS
        self.club.open(game, seats, master=master, bots=BOTS.get(game, ()) if seed % 3 == 0 else ())
        self.watch = promises.Watch(self.club, Club(path / "spare"))
        self.sent = []

    def take(self, steps):
        for seat in self.seated():
            self.send(seat, "\n".join([*self.sound_orders(seat), STORY]))
        moves = {self.play_well: 5, self.play_badly: 3, self.wait: 3, self.repeat: 1}
        moves |= {self.rule: 7, self.think_again: 1, self.publish_again: 0.5}
        for step in range(1, steps + 1):
            if self.club.look(lambda match: match.stage.over):
                break
            self.pick(moves)()
            if step % 20 == 0:
                self.watch.check_export()
        self.send("master", "Termina")
        self.watch.check_export()
        self.watch.check_record()

    def seated(self):
        return self.club.look(lambda match: match.referee.people)

    def everybody(self):
        return self.club.look(lambda match: match.referee.players)

    def sound_orders(self, seat):
        def choose(match):
            return list(map(match.line, self.bot.choose(match.view(seat), match.rules, self.rng)))

        return self.club.look(choose)

    def play_well(self):
        awaited = self.club.look(lambda match: match.stage.awaited)
        for seat in self.some(awaited or self.seated()):
            before, after = map(self.fill, AROUND[self.game])
            self.send(seat, "\n".join([before, *self.sound_orders(seat), after]))

    def play_badly(self):
        for seat in self.some(self.seated()):
            text = self.fill(self.pick(PLAYER | dict.fromkeys(ORDERS[self.game], 6)))
            if self.rng.random() < 0.05:
                self.deliver(seat, text, letter(self.club.last(seat).recipient, text), "no key")
            else:
                self.send(seat, text, late=self.rng.random() < 0.2)
            if text == "Me retiro":
                self.send(seat, "Confirmo")

    def rule(self):
        deputy = self.club.look(lambda match: match.referee.deputy)
        seat = deputy if deputy and self.rng.random() < 0.3 else "master"
        count = self.rng.choices((1, 2, 3), (8, 2, 1))[0]
        text = "\n".join(self.fill(self.pick(MASTER | OVERRIDES[self.game])) for _ in range(count))
        text += " porque sí señor" if self.rng.random() < 0.1 else ""
        mails = self.send(seat, text, late=self.rng.random() < 0.08)
        asked = [m for m in self.club.read_by(seat, mails) if "tengo una pregunta" in m.subject]
        if asked and self.rng.random() < 0.9:
            self.deliver(seat, "Confirmo", reply_to(asked[0], "Confirmo"), "asked")

    def think_again(self):
        """An override that is undone at once leaves no trace."""
        before = self.club.look(promises.position)
        self.send("master", self.fill(self.pick(MASTER | OVERRIDES[self.game])))
        after = self.club.look(promises.position)
        # What a master who plays orders for his own seat is a player's order, and no override.
        own = self.club.last("master").seat
        lasting = self.sent[-1][1] in ONCE or self.sent[-1][1].startswith(f"Por {own}:")
        if after != before and after["epoch"] == before["epoch"] and not lasting:
            self.send("master", "Deshaz")
            assert self.club.look(promises.position) == before

    def publish_again(self):
        """A turn that is taken back and published untouched has the same outcome."""
        if any("no he aplicado" in mail.subject for mail in self.send("master", "Resuelve")):
            return
        before = self.club.status()
        for text in ("Deshaz turno", "Confirmo", "Publica"):
            self.send("master", text)
        if "CORRECCIÓN" in self.club.last("master").subject and before["waiting_on"] != ["master"]:
            assert self.club.status() | {"deadline": None} == before | {"deadline": None}

    def repeat(self):
        """A phone sends a recent mail again, as a new one."""
        seat, text, mail = self.rng.choice(self.sent[-8:])
        self.deliver(seat, text, reply_to(mail, text), f"again to {mail.number}")

    def wait(self):
        club, due = self.club, self.club.look(lambda match: match.deadline or match.row.wake_at)
        hours = self.rng.choices((1, 30, 24 * 40), (4, 4, 1))[0]
        when = club.now + timedelta(hours=hours)
        when = max(due, club.now) + timedelta(seconds=1) if self.rng.random() < 0.6 else when
        self.log.append(f"clock {when}")
        self.watch.after(None, "", club.tick(when))

    def send(self, seat, text, late=False):
        recent = self.club.read_by(seat, self.club.mails)[-8:]
        mail = self.rng.choice(recent) if late else self.club.last(seat)
        self.sent.append((seat, text, mail))
        return self.deliver(seat, text, reply_to(mail, text), f"to {mail.number}" * late)

    def deliver(self, seat, text, raw, note):
        self.log.append(f"{seat} {note}: {text!r}")
        mails = self.club.deliver(raw) + self.club.tick(self.club.now)
        place = self.club.look(lambda match: (*match.stage.place, bool(match.referee.review)))
        self.log[-1] += f" -> {place} {[mail.subject for mail in to(mails, seat)]}"
        self.watch.after(seat, text, mails)
        return mails

    def some(self, seats):
        return self.rng.sample(seats, min(len(seats), self.rng.choice((1, 1, 4))))

    def pick(self, weighted):
        return self.rng.choices(list(weighted), list(weighted.values()))[0]

    def fill(self, line):
        rng, status, seats = self.rng, self.club.status(), self.everybody() or SEATS[self.game]
        places = [*status.get("map", ())] or self.club.look(lambda m: [*m.view(None).planets])
        seat, day = rng.choice(seats), self.club.now + timedelta(days=rng.randrange(1, 12))
        first, second = rng.choice(status.get("battles") or [(seat, seat)])
        orders = self.sound_orders(seat) if "{order}" in line else []
        return line.format(
            seat=seat,
            other=rng.choice(seats),
            anybody=rng.choice(SEATS[self.game][-2:]),
            awaited=rng.choice([each for each in status["waiting_on"] if each in seats] or seats),
            first=first,
            second=second,
            address=rng.choice([MASTER_ADDRESS, *(f"{n}@example.com" for n in "abcdef")]),
            day=f"{day.day}/{day.month}",
            small=rng.randint(1, 4),
            big=rng.choice((2, 7, 60)),
            order=rng.choice(orders or ["Listo"]),
            secret="Zz" + "".join(rng.choices("bcdfgaeiou", k=9)),
            **dict(zip(("place", "place2", "place3"), rng.choices(places, k=3), strict=True)),
        )


def main(game, first, last, steps=120):
    for seed in range(int(first), int(last) + 1):
        with TemporaryDirectory() as folder:
            walk = Walk(Path(folder), game, seed)
            try:
                walk.take(int(steps))
            except Exception:
                print(*walk.log[-12:], traceback.format_exc(-2), sep="\n")
                print(f"{game} {seed}: FAILED", flush=True)
            else:
                print(f"{game} {seed}: {len(walk.log)} moves, turn {walk.club.status()['turn']}")


if __name__ == "__main__":
    main(*sys.argv[1:])
