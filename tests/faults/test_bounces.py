"""A turn through each provider, which takes a mail and then cannot deliver it, or blocks it."""

import random
from contextlib import suppress

import pytest

from pbem.mail.errors import Blocked
from pbem.server import arrivals
from pbem.store.tables import Delivery
from tests.faults.site import OPERATOR, SOLAR, words
from tests.faults.test_sending import CUERVOS, LOBOS, MASTER, TOROS, reported, resolve, write
from tests.support.submission_servers import BLOCKS, PROVIDERS, SubmissionServer, report

UNKNOWN = "550 5.1.1 User unknown"


def cases(table, quick):
    return [pytest.param(n, marks=() if n == quick else pytest.mark.slow) for n in table]


@pytest.fixture
def site_at(make_site):
    return lambda name, **options: make_site(sink=SubmissionServer(PROVIDERS[name]), **options)


def run(site, ticks=1, minutes=0):
    """Tick as cron would. The provider's bounces are in the mailbox for the next tick."""
    for _ in range(ticks):
        site.clock.move(minutes=minutes)
        with suppress(Blocked):
            site.tick()
        while site.sink.bounces:
            arrivals.store_mail(site.home, site.sink.bounces.pop(0), site.clock())


def told(site, address, text):
    return sum(text in words(mail) for mail in site.mail_to(address))


@pytest.mark.parametrize("provider", cases(PROVIDERS, quick="outlook"))
def test_the_master_hears_at_once_of_a_report_that_bounced(site_at, provider):
    site = site_at(provider, plus_addressing=False)
    write(site, "Lobos")
    run(site)
    site.sink.undeliverable[LOBOS] = UNKNOWN
    resolve(site)
    run(site, ticks=2)
    assert reported(site) == [CUERVOS, TOROS]
    (failed,) = site.outbox(Delivery.FAILED)
    assert (failed.recipient, failed.carries) == (LOBOS, "report")
    assert UNKNOWN in failed.note
    assert told(site, MASTER, f"entregar a Lobos ({LOBOS}) su informe") == 1
    assert not site.failing()


@pytest.mark.parametrize("name", cases(BLOCKS, quick=None))
def test_a_blocked_account_slows_down_tells_the_host_and_sends_it_all_again(
    site_at, name, tmp_path
):
    block, log = BLOCKS[name], tmp_path / "told"
    site = site_at(block.provider, alert_command=f"cat >> '{log}'")
    site.sink.block = block
    resolve(site)
    run(site, ticks=2)
    assert block.words in log.read_text()
    offers = site.sink.offers
    run(site, ticks=7, minutes=2)
    assert site.sink.offers == offers
    run(site, ticks=12, minutes=5)
    assert 0 < site.sink.offers - offers <= 4
    assert site.failing() == {"sending"}

    site.sink.block = None
    run(site, ticks=6, minutes=31)
    assert sorted(reported(site)) == [CUERVOS, LOBOS, TOROS]
    assert not (site.outbox() or site.outbox(Delivery.FAILED) or site.failing())
    assert log.read_text().count("Sending is failing") == told(site, OPERATOR, "blocking") == 1
    assert not told(site, MASTER, "Sustituye")


@pytest.mark.slow
def test_a_mail_that_alone_is_always_blocked_is_given_up_and_stops_no_other(site_at):
    site = site_at("gmail")
    site.sink.undeliverable[LOBOS] = BLOCKS["gmail-message-blocked"].words
    resolve(site)
    for _ in range(8):
        query = write(site, "Toros", "Órdenes")
        run(site, ticks=3, minutes=21)
        assert site.answers(query)
    assert [(row.recipient, row.blocks) for row in site.outbox(Delivery.FAILED)] == [(LOBOS, 6)]
    assert told(site, MASTER, "su informe. Avísale") == 1
    assert not site.failing()


@pytest.mark.slow
def test_a_player_who_forges_blocks_of_his_own_mail_stops_no_other(site_at):
    site = site_at("gmail")
    resolve(site)
    run(site)
    (own,) = site.mail_to(LOBOS)
    query = write(site, "Toros", SOLAR)
    for _ in range(3):
        forged = report(own.raw, LOBOS, BLOCKS["gmail-limit"].words)
        arrivals.store_mail(site.home, forged, site.clock())
        site.clock.move(seconds=50)
        run(site)
    assert site.answers(query)


@pytest.mark.slow
def test_a_mail_that_bounces_for_its_size_goes_again_as_text(site_at):
    site = site_at("outlook")
    site.sink.most_bytes = 100_000
    sound = "himno.mp3", "audio/mpeg", random.Random(0).randbytes(200_000)
    story = site.letter("Lobos", "Historia: El himno\nCantaban de noche.", files=[sound])
    arrivals.store_mail(site.home, story, site.clock())
    run(site, ticks=3)
    assert told(site, TOROS, "Cantaban de noche.") == told(site, TOROS, "va solo el texto") == 1
    assert sum("sin sus adjuntos" in m.message["Subject"] for m in site.mail_to(LOBOS)) == 1
    assert not (site.outbox(Delivery.FAILED) or told(site, MASTER, "Sustituye"))


@pytest.mark.slow
def test_the_operator_hears_that_the_masters_own_mail_bounces(site_at):
    site = site_at("gmail")
    site.sink.undeliverable[MASTER] = UNKNOWN
    for _ in range(2):
        resolve(site)
        run(site, ticks=2)
    assert told(site, OPERATOR, "The master of cruzada") == told(site, OPERATOR, UNKNOWN) == 1


@pytest.mark.slow
def test_a_bounce_that_comes_before_its_mail_is_marked_as_sent_still_counts(site_at):
    site = site_at("gmail")
    site.sink.undeliverable[LOBOS] = UNKNOWN
    accept = site.sink.handle_DATA

    async def bounce_first(server, session, envelope):
        reply = await accept(server, session, envelope)
        while site.sink.bounces:
            site.club.deliver(site.sink.bounces.pop())
        return reply

    site.sink.handle_DATA = bounce_first
    resolve(site)
    run(site)
    assert [row.recipient for row in site.outbox(Delivery.FAILED)] == [LOBOS]
