"""Each preset against a mock of its provider's reported habits, and what `doctor` finds out."""

import pytest

from pbem.mail.addresses import with_tag
from pbem.server.providers import PROVIDERS
from tests.support.command import Command
from tests.support.dovecot import needs_dovecot
from tests.support.microsoft import sign_in_service
from tests.support.provider import Habits, mock_provider, results_above, results_below
from tests.support.table import MASTER_ADDRESS, SERVER, address_of, legion, letter, reply_to

pytestmark = [pytest.mark.slow, needs_dovecot, pytest.mark.usefixtures("checking")]

HABITS = {
    "gmail": Habits(stamp=results_below("mx.google.com")),
    "outlook": Habits(
        rewrites_id=True, stamp=results_above("mail.protection.outlook.com", "mx.microsoft.com 1")
    ),
    "yahoo": Habits(plus="bounce"),
    "icloud": Habits(),
    "gmx": Habits(plus="bounce"),
    "zoho": Habits(),
    "fastmail": Habits(stamp=results_above("mx.messagingengine.com", "mx.messagingengine.com")),
    "cpanel": Habits(plus="folder"),
}


def home_at(provider, folder, *flags):
    password = ("--password-command", f"echo {provider.password}")
    return Command(folder).init(*provider.flags, *password, *flags)


def doctor(pbem, code=0):
    lines = pbem("doctor", "--wait", 20, code=code).out.splitlines()
    return {line[7:20].strip(): f"{line[:7].strip()}: {line[20:]}" for line in lines}


@pytest.mark.parametrize("name", HABITS)
def test_a_preset_passes_the_checks_and_plays_a_turn(name, tmp_path, monkeypatch):
    with (
        mock_provider(HABITS[name]) as provider,
        sign_in_service(tmp_path, monkeypatch, SERVER, provider.password) as service,
    ):
        # Every connection has to refresh the token.
        service.lifetime = 60
        pbem = home_at(provider, tmp_path / "home", "--provider", name, *service.flags)
        if name == "outlook":
            pbem("login")
        provider.receive(letter("nadie@example.org", "Hola"))
        assert doctor(pbem)["trusted_host"].startswith("ok") == bool(PROVIDERS[name].trusted_host)

        def answer(texts):
            for address, text in texts.items():
                provider.receive(reply_to(provider.last_to(address), text))
            pbem("tick")

        seats = {address_of(seat): seat for seat in ("Lobos", "Toros")}
        players = [f"--player={seat} <{address}>" for address, seat in seats.items()]
        pbem("new", "astartes", "cruzada", "--master", MASTER_ADDRESS, *players)
        answer({address: legion(seat) for address, seat in seats.items()})
        answer(dict.fromkeys(seats, "Explorar Solar"))
        assert all("Explorar Solar" in provider.last_to(address).text for address in seats)
        answer({MASTER_ADDRESS: "Resuelve"})
        assert all("turno 2" in provider.last_to(each).text.lower() for each in seats)
        assert ("refresh_token" in service.grants) == (name == "outlook")


def test_a_plus_folder_is_found_out_and_its_name_is_not_shown(tmp_path):
    with mock_provider(Habits(plus="folder")) as provider:
        pbem = home_at(provider, tmp_path)
        assert "a folder of its own" in doctor(pbem)["plus address"]
        assert doctor(pbem)["imap"].endswith("Junk, INBOX and plus folders (1)")


def test_a_server_whose_own_address_has_a_tag_reads_that_tags_folders(tmp_path):
    with mock_provider(Habits(plus="folder")) as provider:
        pbem = home_at(provider, tmp_path, "--address", with_tag(SERVER, "cruzada"))
        assert "plus address too" in doctor(pbem)["round trip"]


def test_a_plus_address_that_bounces_is_found_out(tmp_path):
    with mock_provider(Habits(plus="bounce")) as provider:
        found = doctor(home_at(provider, tmp_path), code=1)["round trip"]
    assert "bounced" in found and "plus_addressing = false" in found


@pytest.mark.parametrize(
    ("habits", "lost", "code"),
    [
        (Habits(drops=("Reply-To",)), {"Reply-To"}, 0),
        (Habits(rewrites_id=True, drops=("Reply-To",)), {"Reply-To", "Message-ID"}, 0),
        (
            Habits(rewrites_id=True, drops=("Reply-To", "References")),
            {"Reply-To", "Message-ID", "References"},
            1,
        ),
    ],
)
def test_each_lost_carrier_of_the_key_is_named_and_one_is_enough(tmp_path, habits, lost, code):
    with mock_provider(habits) as provider:
        found = doctor(home_at(provider, tmp_path), code)
    assert {header for header, line in found.items() if "carries no key" in line} == lost


def test_the_host_that_gives_verdicts_is_found_in_mail_from_outside(tmp_path):
    with mock_provider(Habits(stamp=results_above("mx.example.com", "mx.example.com"))) as provider:
        pbem = home_at(provider, tmp_path)
        pbem.edit("# trusted_host", "trusted_host")
        assert "from a mailbox elsewhere" in doctor(pbem)["trusted_host"]
        provider.receive(letter("nadie@example.org", "Hola"))
        assert 'set trusted_host = "mx.example.com"' in doctor(pbem)["trusted_host"]
        pbem.edit("mx.example.org", "mx.example.com")
        assert doctor(pbem)["trusted_host"].startswith("ok")


def test_a_host_named_by_the_sender_is_not_offered(tmp_path):
    with mock_provider(Habits(stamp=results_below("mx.example.com"))) as provider:
        pbem = home_at(provider, tmp_path)
        provider.receive(letter("nadie@example.org", "Hola"))
        assert "mx.example.com" not in doctor(pbem)["trusted_host"]
