"""Whatever a release left waiting can still be answered, in its home or after an import.

`1-waiting/make.py` shows how each match and mail came about. These tests use only mail, the
command line and the documented export, so they hold however the referee is built.
"""

import json
import shutil
import tarfile
from datetime import datetime, timedelta
from pathlib import Path

import pytest

from tests.support.command import Command
from tests.support.table import Mail, address_of, reply_to

ARCHIVE = Path(__file__).parent / "1-waiting" / "stored.tar.xz"
PNG = b"\x89PNG"
# The quick tests answer one question of each stored class, and the slow ones all the rest.
SLOW = pytest.mark.slow


class Server:
    """A home whose clock goes on from the moment at which the archive was made."""

    def __init__(self, archive, home):
        self.archive, self.pbem = archive, Command(home)
        self.now = datetime.fromisoformat((archive / "now.txt").read_text().strip())
        self.seen = set()

    def run(self, *arguments, **options):
        self.now += timedelta(minutes=1)
        return self.pbem(*arguments, "--now", self.now.isoformat(), **options)

    def answer(self, name, text):
        """Reply to one of the archive's mails, and return the mails that go out."""
        return self.reply(read_mail(self.archive / "mails" / f"{name}.eml"), text)

    def reply(self, mail, text):
        headers = {"Message-ID": f"<{self.now.timestamp()}@example.com>"}
        self.run("deliver", stdin=reply_to(mail, text, headers=headers))
        return self.sent()

    def say(self, match, seat, text):
        self.run("say", match, "--as", seat, text)
        return self.sent()

    def wait(self, **length):
        self.now += timedelta(**length)
        self.run("tick")
        return self.sent()

    def sent(self):
        new = set(self.pbem.home.glob("*/new/*")) - self.seen
        self.seen |= new
        return [read_mail(path) for path in sorted(new)]

    def status(self, match):
        return self.run("status", match, "--as", "master", "--json").json[0]

    def state(self, match):
        return self.pbem("export", match).json[0]["state"]

    def actions(self, match, seat):
        """A legion's pending actions, each as its kind and target."""
        pending = self.state(match)["legions"][seat]["orders"]["actions"]
        orders = (each["order"] for each in pending)
        return [(each["kind"], each.get("planet") or each.get("segmentum")) for each in orders]

    def money(self, seat):
        return self.status("cruzada")["players"][seat]["money"]

    def player(self, match, seat):
        return self.state(match)["players"][seat]


def read_mail(path):
    raw = path.read_bytes()
    recipient = Mail(0, "", None, raw).message["To"].addresses[0].addr_spec
    return Mail(0, recipient, None, raw)


def to(mails, seat, words=""):
    return [mail for mail in mails if mail.recipient == address_of(seat) and words in mail.text]


def has_photo(mail, name):
    return mail.files[name].get_content().startswith(PNG)


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    folder = tmp_path_factory.mktemp("stored")
    with tarfile.open(ARCHIVE) as packed:
        packed.extractall(folder, filter="data")
    return folder


@pytest.fixture(scope="module")
def imported(archive, tmp_path_factory):
    """A folder whose home was made from the archive's exports."""
    folder = tmp_path_factory.mktemp("imported")
    pbem = Command(folder / "home").init("--rehearsal")
    for export in sorted(archive.glob("exports/*.json")):
        pbem("import", export)
    return folder


@pytest.fixture
def home(archive, tmp_path):
    return Server(archive, shutil.copytree(archive / "home", tmp_path / "home"))


@pytest.fixture(params=["archive", pytest.param("imported", marks=SLOW)])
def server(request, archive, tmp_path):
    source = request.getfixturevalue(request.param) / "home"
    return Server(archive, shutil.copytree(source, tmp_path / "home"))


CUERVOS_PLAN = [("Scout", "Fenrak")]


@pytest.mark.parametrize(
    ("mail", "seat", "plan"),
    [
        ("guess", "Lobos", [("Fortify", "Fenrak")]),
        pytest.param("late", "Toros", [("Fortify", "Planeta X")], marks=SLOW),
        pytest.param("dropped", "Cuervos", [*CUERVOS_PLAN, ("Fortify", "Aurora")], marks=SLOW),
        pytest.param("superseded", "Cuervos", [*CUERVOS_PLAN, ("Explore", "Solar")], marks=SLOW),
        pytest.param("held", "Lobos", [("Explore", "Obscurus")], marks=SLOW),
        # The held mail was itself a yes, to the guess.
        ("held-answer", "Lobos", [("Fortify", "Fenrak")]),
    ],
)
def test_a_legions_yes_gives_the_order_that_it_was_asked_about(server, mail, seat, plan):
    server.answer(mail, "Sí")
    assert server.actions("cruzada", seat) == plan


@SLOW
def test_a_no_drops_a_held_mail_for_good(server):
    server.answer("held", "No")
    server.answer("held", "Sí")
    assert server.actions("cruzada", "Lobos") == []


@SLOW
def test_a_held_mail_goes_to_the_match_that_its_writer_names(server):
    server.answer("which-match", "pausa")
    assert server.actions("pausa", "Toros") == [("Produce", None)]
    assert server.actions("cruzada", "Toros") == []


@SLOW
def test_a_number_means_the_line_that_the_stored_receipt_gave_it(server):
    server.answer("dropped", "Anula 1")
    server.answer("superseded", "Anula 1")
    orders = server.state("cruzada")["legions"]["Cuervos"]["orders"]
    assert (orders["actions"], orders["garrisons"]) == ([], {"Aurora": 2})


@SLOW
def test_a_yes_at_the_console_answers_the_seats_last_question(server):
    server.say("isla", "Lagartos", "Sí")
    assert len(server.player("isla", "Lagartos")["orders"]["purchases"]) == 1


@pytest.mark.slow
def test_a_resignation_is_confirmed(server):
    server.answer("resign", "Sí")
    assert server.state("cruzada")["players"]["Cuervos"]["status"] == "left"


@pytest.mark.parametrize(
    "word", ["Sí", pytest.param("No", marks=SLOW), pytest.param(None, marks=SLOW)]
)
def test_a_held_story_goes_out_with_its_photo_once_its_order_line_is_settled(server, word):
    mails = server.answer("held-story", word) if word else server.wait(days=1)
    (story,) = to(mails, "Lobos", "Cruzamos el río")
    assert has_photo(story, "vado.png")
    assert ("Explorar Solar" in story.text) == (word == "No")
    assert server.actions("cruzada", "Toros") == ([("Explore", "Solar")] if word == "Sí" else [])


@pytest.mark.slow
def test_unmarked_prose_and_a_lone_photo_become_stories(server):
    assert to(server.answer("prose", "Sí"), "Lobos", "La flota llegó de noche")
    (story,) = to(server.answer("lone-photo", "Sí"), "Lobos")
    assert has_photo(story, "puerto.png")


@SLOW
def test_replies_to_messages_reach_their_authors_and_unmask_nobody(server):
    assert to(server.answer("message", "Trato hecho, vecino"), "Toros", "Trato hecho")
    mails = server.answer("anonymous", "Da la cara, cobarde")
    assert to(mails, "Cuervos", "Da la cara")
    assert not to(mails, "Lobos", "Cuervos")
    (masked,) = to(server.answer("to-anonymous", "Un viejo amigo"), "Lobos", "Un viejo amigo")
    assert "Cuervos" not in f"{masked.message['From']} {masked.subject} {masked.text}"


@pytest.mark.parametrize(
    ("mail", "text", "seat", "gain"),
    [
        ("master-guess", "Sí", "Cuervos", 3),
        ("master-held", "Sí", "Lobos", 4),
        ("override", "Deshaz", "Toros", -2),
    ],
)
@SLOW
def test_an_override_is_confirmed_or_undone(server, mail, text, seat, gain):
    before = server.money(seat)
    server.answer(mail, text)
    assert server.money(seat) == before + gain


@pytest.mark.parametrize(("mail", "match"), [("digest", "cruzada"), ("late-in-review", "revision")])
@SLOW
def test_the_master_admits_late_orders(server, mail, match):
    server.answer(mail, "Sí")
    assert server.actions(match, "Toros") == [("Fortify", "Planeta X")]


@SLOW
def test_the_master_admits_a_held_mail(server):
    server.answer("override", "Admite órdenes de Lobos")
    assert server.actions("cruzada", "Lobos") == [("Explore", "Obscurus")]


@SLOW
def test_the_master_lets_a_stranger_join(server):
    assert to(server.answer("join", "Sí"), "Osos")
    assert "Osos" in server.status("cruzada")["players"]


@pytest.mark.parametrize(
    ("mail", "phase"), [pytest.param("undo-turn", "review", marks=SLOW), ("reopen-turn", "orders")]
)
def test_the_master_takes_a_turn_back(server, mail, phase):
    mails = server.answer(mail, "Sí")
    status = server.status("cruzada")
    assert (status["turn"], status["phase"]) == (1, phase)
    assert bool(to(mails, "Lobos", "faltó Toros")) == (mail == "reopen-turn")


@pytest.mark.parametrize("confirmed", [True, False])
@SLOW
def test_a_review_is_published_with_the_die_that_the_master_set(server, confirmed):
    mails = server.answer("preview", "Sí") if confirmed else server.wait(days=1)
    assert to(mails, "Lobos", "cayó de la mesa")
    (export,) = server.pbem("export", "revision").json
    rolls = [roll for entry in export["journal"] for roll in entry["rolls"] if roll["fixed"]]
    assert [(roll["label"][1], roll["value"]) for roll in rolls] == [("Lobos", 1)]
    assert export["state"]["turn"] == 2


@SLOW
def test_a_pause_ends_and_gives_back_its_days(server):
    frozen = datetime.fromisoformat(server.state("pausa")["deadline"])
    server.answer("still-paused", "Sí")
    status = server.status("pausa")
    assert not status["paused"]
    # It began on 24 December and ends in the ninth day after.
    assert datetime.fromisoformat(status["deadline"]) == frozen + timedelta(days=9)
    assert server.actions("pausa", "Lobos") == [("Fortify", "Fenrak")]


@pytest.mark.parametrize(
    ("mail", "text"), [("lone-result", "Sí"), pytest.param("battle-report", "Confirmo", marks=SLOW)]
)
def test_a_rivals_result_is_confirmed(server, mail, text):
    server.answer(mail, text)
    assert server.status("isla")["players"]["Enanos"]["empire_points"] == 8


@pytest.mark.parametrize(
    ("mail", "seat", "kinds"),
    [
        ("thule-dropped", "Silvanos", ["Claim", "Raid"]),
        ("thule-late", "Lagartos", ["Raid"]),
        ("thule-guess", "Lagartos", ["Raid"]),
    ],
)
@SLOW
def test_an_armys_yes_gives_the_purchase_that_it_was_asked_about(server, mail, seat, kinds):
    server.answer(mail, "Sí")
    purchases = server.player("isla", seat)["orders"]["purchases"]
    assert [each["purchase"]["kind"] for each in purchases] == kinds


@SLOW
def test_unmarked_prose_counts_as_the_months_story(server):
    assert not server.player("isla", "Caos")["stories"]["unspent"]
    assert to(server.answer("thule-prose", "Sí"), "Enanos", "La flota llegó de noche")
    assert server.player("isla", "Caos")["stories"]["unspent"]


@pytest.mark.parametrize("word", [pytest.param("Sí", marks=SLOW), "No"])
def test_the_master_rules_on_a_late_story(server, word):
    server.answer("late-story", word)
    player = server.player("tardia", "Silvanos")
    assert (player["late"], player["has_turn"]) == (False, word == "Sí")


@SLOW
def test_the_master_lets_in_an_army_that_was_left_out(server):
    server.answer("left-out", "Sí")
    assert server.status("tardia")["players"]["Lagartos"]["capital"]


@SLOW
def test_the_master_reopens_a_month_for_which_nobody_wrote(server):
    (question,) = to(server.answer("nobody-told", "Sí"), "master")
    server.reply(question, "Sí")
    assert server.status("desierta")["turn"] == 0


@SLOW
def test_the_master_stops_waiting_for_summaries(server):
    server.answer("summaries", "Sí")
    assert server.state("final")["wait"] == "final_battle"


def test_queued_mail_is_handled_and_sent_once(home):
    mails = home.wait(minutes=1)
    assert len(to(mails, "Cuervos", "nos vemos tras las fiestas")) == 1
    assert home.actions("pausa", "Cuervos") == [("Fortify", "Aurora")]
    assert home.wait(minutes=1) == []


@SLOW
def test_every_match_survives_its_next_deadlines_and_verifies(home, archive, tmp_path):
    home.wait(days=10)
    assert home.status("cruzada")["turn"] == 3
    for export in archive.glob("exports/*.json"):
        later = tmp_path / export.name
        later.write_text(home.pbem("export", export.stem).out, encoding="utf-8")
        home.pbem("verify", later)


@pytest.mark.parametrize("match", ["acabada", "ganada"])
def test_a_finished_matchs_record_verifies_and_its_home_gives_the_same(home, archive, match):
    path = archive / "records" / f"{match}.json"
    record = json.loads(path.read_bytes())
    assert record["commitment"] in home.pbem("verify", path, "--hash", record["commitment"]).out
    (export,) = home.pbem("export", match).json
    assert [each["move"] for each in export["journal"]] == [e["move"] for e in record["journal"]]
    assert home.status(match)["phase"] == "over"
