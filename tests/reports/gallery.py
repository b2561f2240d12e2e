"""Plays both games by mail, and keeps one mail of each kind under a name.

`python -m tests.reports.gallery NEW_FOLDER` takes screenshots of them all, and of the chronicles.
"""

import random
import sys
from base64 import b64encode
from datetime import UTC, datetime, timedelta
from importlib import import_module
from pathlib import Path

from pbem.demo.thule import owes_story
from pbem.referee.commit.chronicle import chronicle_of
from pbem.reports.chronicle import INDEX, site_of
from pbem.reports.maps import to_png
from tests.support.browser import DESKTOP, PHONE, chromium
from tests.support.table import LEGIONS, Club, crusade, legion, letter, only, to

ARMIES = ("Enanos", "Caos", "Silvanos", "Lagartos")
BEFORE_THULE = datetime(2026, 12, 1, 10, tzinfo=UTC)
STORY = """Historia: La noche del vado

Cruzamos el río antes del alba, con el agua al pecho y los estandartes enrollados. Nadie \
hablaba. En la otra orilla ardían doce hogueras, y los exploradores juraban que eran treinta.

—Mejor —dijo el viejo Brokk—. Así no habrá que buscarlos."""
_LANDSCAPE = """<svg xmlns="http://www.w3.org/2000/svg" width="900" height="600">
<rect width="900" height="600" fill="#e9a866"/><circle cx="640" cy="260" r="90" fill="#fbe7b4"/>
<path d="M0 420L220 180 430 400 600 320 900 450V600H0z" fill="#4b3b52"/></svg>"""
_PHOTO = to_png(_LANDSCAPE)


def photo(name="vado.png"):
    return name, "image/png", _PHOTO


def about(mails, seat, words):
    """The seat's last mail with these words in its subject."""
    return [mail for mail in to(mails, seat) if words in mail.subject][-1]


def bots_write(club, rng):
    """Each player who has something to order does. False if nobody has."""

    def letters(match):
        bot = import_module(f"pbem.demo.{match.edition.name}")
        return {
            seat: "\n".join(map(match.line, bot.choose(match.view(seat), match.rules, rng)))
            for seat in match.referee.players
        }

    written = {seat: text for seat, text in club.look(letters).items() if text}
    for seat, text in written.items():
        club.say(seat, text)
    return bool(written)


def _storytellers(match):
    return [seat for seat in match.referee.players if owes_story(match.view(seat))]


def bots_play(club, turn, phase, story=STORY):
    rng = random.Random(turn)
    while ((status := club.status())["turn"], status["phase"]) != (turn, phase):
        for seat in club.look(_storytellers) if story else ():
            club.say(seat, story)
        if not bots_write(club, rng) or status["phase"] == "orders":
            club.pass_deadline()
    return club


def island_at_its_first_events(folder):
    club = Club(folder, now=BEFORE_THULE)
    club.open("thule", ARMIES, name="isla")
    return bots_play(club, 1, "events")


def astartes(path):
    club = Club(path)
    opening = club.open("astartes", LEGIONS, seed="galería")
    shown = {"invitation": only(opening, "Lobos"), "welcome": only(opening, "master")}
    shown["half-legion"] = club.write("Lobos", "Legión: Lobos de Ceniza")
    for seat in LEGIONS:
        club.write(seat, legion(seat))
    shown["beginning"] = club.last("Lobos")
    club.write("master", "Suma 6 Capítulos a Lobos\nSuma 6$ a Lobos\nSuma 4$ a Cuervos")
    club.write("Lobos", "Guarnición (2) Fenrak\nExplorar Aurora\nExplorar Aurora\nExplorar Solar")
    club.write("Cuervos", "Guarnición (2) Aurora\nExplorar Fenrak\nExplorar Fenrak")
    shown["reminder"] = only(club.tick(club.deadline - timedelta(hours=20)), "Toros")
    club.pass_deadline()

    shown["bad-receipt"] = club.write("Lobos", "Invadir Auroa con 4\nDefensa Aurora\nProducción")
    shown["receipt"] = club.write("Lobos", "Anula 1\nInvasión (5) Aurora\nExplorar Obscurus")
    club.write("Cuervos", "Sabotaje (1) Fenrak culpando a Toros\nExplorar Ultima")
    shown["offer"] = only(club.say("Toros", "Ofrezco a Lobos 2$ por 1 Capítulo"), "Lobos")
    shown["story"] = only(club.reply(club.last("Toros"), STORY, files=[photo()]), "Lobos")
    shown["message"] = only(club.say("Cuervos", "Mensaje a Lobos: ¿una tregua?"), "Lobos")
    shown["confirmation"] = only(club.deliver(letter("toros@example.org", "Producción")), "Toros")
    for name, query in [
        ("help", "Ayuda"),
        ("rules", "Reglas invasión"),
        ("status", "Estado"),
        ("map", "Mapa"),
        ("odds", "Probabilidades 5 contra 2"),
    ]:
        shown[name] = club.write("Lobos", query)
    shown["new-deadline"] = only(club.say("master", "Prórroga 2 días porque es puente"), "Lobos")
    club.write("master", "Revisión: sí")
    shown["preview"] = only(club.pass_deadline(), "master")
    turn = club.say("master", "Publica")
    shown["report"], shown["losers-report"] = only(turn, "Lobos"), only(turn, "Cuervos")
    shown["digest"] = to(turn, "master")[-1]

    shown["override"] = club.write("master", "Suma 2$ a Toros porque pintó su legión")
    shown["void-override"] = club.write(
        "master", "Suma 2$ a Toros\nResta 900$ a Lobos\nExpulsa a Osos"
    )
    shown["masters-status"] = club.write("master", "Estado")
    ending = club.say("master", "Termina")
    shown["last-report"], shown["chronicle"], shown["farewell"] = to(ending, "Lobos")
    return club, shown


def thule(path):
    club = Club(path, now=BEFORE_THULE)
    opening = club.open("thule", ARMIES, name="isla", seed="galería")
    shown = {"invitation": only(opening, "Enanos"), "welcome": only(opening, "master")}
    landing = club.reply(club.last("Caos"), f"Ejército: Caos\n{STORY}", files=[photo()])
    shown["story"], shown["story-receipt"] = only(landing, "Enanos"), only(landing, "Caos")
    shown["reminder"] = only(club.tick(club.deadline - timedelta(hours=20)), "Enanos")
    for seat in ("Enanos", "Silvanos", "Lagartos"):
        club.write(seat, f"Ejército: {seat}\n{STORY}")
    shown["capitals"] = club.last("Enanos")
    bots_play(club, 2, "battles")
    (rival,) = next({*pair} - {"Enanos"} for pair in club.status()["battles"] if "Enanos" in pair)
    club.say("Enanos", "Coronas 0")
    club.say(rival, "Coronas 0")
    fought = club.say(rival, "Resultado: derrota decisiva\nCayó nuestro estandarte.")
    shown["lone-result"] = only(fought, "Enanos")
    shown["disputed"] = club.write("Enanos", "Resultado: victoria por masacre")
    shown["settled"] = club.write("Enanos", "Resultado: victoria decisiva")
    bots_play(club, 2, "conquest", story=None)
    for name, words in [
        ("territory", "territorio"),
        ("pick-event", "elegir evento"),
        ("pick-rival", "elegir rival"),
        ("battle-sheet", "Tu batalla del turno"),
        ("conquests", "Las conquistas"),
    ]:
        shown[name] = [m for m in club.mails if words in m.subject and m.seat in ARMIES][-1]
    shown["report"] = about(club.mails, "Enanos", "Informe del turno 2")
    shown["digest"] = club.last("master")
    shown["bad-receipt"] = club.write("Enanos", "Conquistar Z9\nReclamar A1")
    shown["receipt"] = club.write("Enanos", "Incursión (2)")
    for name, query in [
        ("help", "Ayuda"),
        ("rules", "Reglas eventos"),
        ("status", "Estado"),
        ("map", "Mapa"),
    ]:
        shown[name] = club.write("Enanos", query)
    shown["override"] = club.write("master", "Suma 50 Coronas a Caos")
    ending = club.say("master", "Termina")
    shown["last-report"], shown["chronicle"], shown["farewell"] = to(ending, "Enanos")
    return club, shown


GALLERIES = {"astartes": astartes, "thule": thule}


def mishaps(path):
    """The rare mails of any game. Only the screenshots have these, and `finale`'s."""
    club = crusade(Club(path))
    shown = {"help-topic": club.write("master", "Ayuda arreglos")}
    shown["table-topic"] = club.write("Lobos", "Ayuda ausencias\nAyuda mensajes")
    joining = club.deliver(letter("osos@example.org", "Me apunto: Osos", subject="[cruzada]"))
    shown["join-request"] = only(joining, "master")
    shown["new-address"] = next(
        mail
        for mail in club.say("Lobos", "Nueva dirección otra@example.org")
        if mail.recipient == "otra@example.org"
    )
    heap = [(f"{number}.txt", "text/plain", b"x") for number in range(201)]
    shown["over-limit"] = club.write("Lobos", "Producción", files=heap)
    shown["pause"] = only(club.say("master", "Pausa hasta el 7 de febrero"), "Lobos")
    shown["resumed"] = only(club.say("master", "Reanuda"), "Lobos")
    old = club.write("Lobos", "Producción")
    club.pass_deadline()
    shown["late-orders"] = only(club.reply(old, "Explorar Solar"), "Lobos")
    shown["reopening"] = club.write("master", "Reabre turno")
    shown["reopened"] = only(club.reply(shown["reopening"], "Confirmo"), "Lobos")
    shown["goodbye"] = only(club.say("master", "Expulsa a Toros porque no contesta"), "Toros")
    replacing = club.say("master", "Sustituye a Cuervos por c@example.org")
    shown["substitute"] = about(replacing, "Cuervos", "Te invitan")
    return club, shown


def finale(path):
    club = Club(path, now=BEFORE_THULE)
    club.open("thule", ARMIES[:2], name="isla", seed="galería")
    bots_play(club, 1, "battles")
    shown = {"masters-status": club.write("master", "Estado")}
    club.say("Caos", "Resultado: victoria decisiva")
    shown["ruling"] = only(club.say("Enanos", "Resultado: victoria marginal"), "master")
    shown["help-topic"] = club.write("master", "Ayuda arreglos")
    bots_play(club, 6, "finale")
    shown["begins"] = club.last("Enanos")
    closing = club.say("master", "Resuelve")
    shown["sheet"], shown["question"] = only(closing, "Enanos"), to(closing, "master")[-1]
    shown["treasure"] = to(club.say("master", "Batalla final: sobrevive Enanos"), "Enanos")[0]
    return club, shown


def save(mail, path):
    """The HTML part as a page, with its pictures in it."""
    html = mail.html
    for part in mail.message.walk():
        if name := part["Content-ID"]:
            data = b64encode(part.get_content()).decode()
            html = html.replace(
                f"cid:{name.strip('<>')}", f"data:{part.get_content_type()};base64,{data}"
            )
    path.write_text(html, encoding="utf-8")
    return path


def save_chronicle(club, folder):
    folder.mkdir()
    for name, data in club.look(lambda match: dict(site_of(chronicle_of(match)))).items():
        (folder / name).write_bytes(data)
    return folder / INDEX


def photograph(out):
    out.mkdir()
    with chromium() as browser:
        for game, play in (GALLERIES | {"mishaps": mishaps, "finale": finale}).items():
            club, shown = play(out / f"{game}-home")
            pages = {name: save(mail, out / f"{game}-{name}.html") for name, mail in shown.items()}
            pages["chronicle"] = save_chronicle(club, out / f"{game}-chronicle")
            for name, page in pages.items():
                browser.visit(page, PHONE, screenshot=out / f"{game}-{name}-phone.png")
                browser.visit(page, PHONE, dark=True, screenshot=out / f"{game}-{name}-dark.png")
                browser.visit(page, DESKTOP, screenshot=out / f"{game}-{name}-desktop.png")


if __name__ == "__main__":
    photograph(Path(sys.argv[1]))
