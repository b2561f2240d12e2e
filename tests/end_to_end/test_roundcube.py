"""From the invitation to a report in a real mail program, through Postfix and Dovecot."""

from contextlib import ExitStack

import pytest
from imapclient import IMAPClient

from tests.support.browser import DESKTOP, chromium, needs_chromium
from tests.support.dovecot import PASSWORD, USER, imap_server, needs_dovecot
from tests.support.ports import LOOPBACK
from tests.support.postfix import needs_postfix, postfix
from tests.support.process import Pbem, wait_until
from tests.support.roundcube import Webmail, needs_roundcube, roundcube
from tests.support.table import MASTER_ADDRESS, legion

pytestmark = [pytest.mark.slow, needs_chromium, needs_dovecot, needs_postfix, needs_roundcube]

ANA, JAVI = "ana@example.com", "javi@example.com"


class Player:
    """Each thing that he does answers his newest mail, and returns the text of the next."""

    def __init__(self, webmail, inbox):
        self._webmail, self._inbox, self._uid = webmail, inbox, 0

    def next_mail(self):
        def newest():
            self._inbox.noop()
            return max(self._inbox.search(), default=0)

        wait_until(lambda: newest() > self._uid, what="a mail")
        self._uid = newest()
        return self._webmail.read(self._uid)

    def reply(self, text, **options):
        self._webmail.reply(self._uid, text, **options)
        receipt = self.next_mail()
        assert "No he hecho nada con" not in receipt
        return receipt

    def press(self, label):
        self._webmail.press(self._uid, label)
        return self.next_mail()


@pytest.fixture
def table(tmp_path):
    with ExitStack() as stack:
        imap = stack.enter_context(imap_server())
        smtp_port = stack.enter_context(postfix(imap.mailboxes, [USER, MASTER_ADDRESS, ANA, JAVI]))
        url = stack.enter_context(roundcube(tmp_path / "roundcube", imap.port, smtp_port))
        pbem = Pbem(tmp_path / "home", PBEM_IMAP_PASSWORD=PASSWORD)
        accounts = ("--imap", imap.url, "--smtp", f"smtp://{LOOPBACK}:{smtp_port}")
        pbem.run("init", "--address", USER, *accounts)
        seats = (f"--player=Lobos <{ANA}>", f"--player=Cuervos <{JAVI}>")
        pbem.run("new", "astartes", "cruzada", "--master", MASTER_ADDRESS, "--seed", "s", *seats)
        stack.enter_context(pbem.serving())
        page = stack.enter_context(stack.enter_context(chromium()).page(DESKTOP))
        inbox = stack.enter_context(IMAPClient(LOOPBACK, imap.port, ssl=False))
        inbox.login(ANA, PASSWORD)
        inbox.select_folder("INBOX", readonly=True)
        yield pbem, Player(Webmail(page, url, ANA, PASSWORD), inbox)


def test_a_player_goes_from_the_invitation_to_a_report(table):
    pbem, ana = table
    pbem.run("say", "cruzada", "--as", "Cuervos", legion("Cuervos"))
    assert "Legión:" in ana.next_mail()

    # In HTML, the last line is glued to the attribution.
    assert "turno 1" in ana.reply(legion("Lobos"), html=True)
    assert "Apuntado: Explorar Solar" in ana.press("Solar")
    receipt = ana.reply("Explorar Ultima\nProducción Capítulos", html=True)
    assert "Apuntado: Explorar Ultima Producción Capítulos" in receipt
    assert "Apuntado: Explorar Tempestus" in ana.reply("Explorar Tempestus", html=False)

    inside = {"after": "Apuntado:"}
    assert "Apuntado: Explorar Pacificus" in ana.reply("Explorar Pacificus", html=False, **inside)
    assert "Defensa Fenrak" in ana.reply("Añade Defensa Fenrak", html=True, **inside)
    assert "Apuntado: Defensa Fenrak" in ana.press("Sí")

    pbem.run("say", "cruzada", "--as", "master", "Resuelve")
    report = ana.next_mail()
    assert "Explorar Pacificus" in report
    assert "Defensa Fenrak" in report
    assert pbem.status("cruzada")["turn"] == 2
