"""A story's text arrives through an SMTP server that takes only small mails."""

import random
from dataclasses import replace

import pytest

from pbem.server import courier, refusals
from pbem.server.config import parse_config
from tests.support.smtp_sink import smtp_sink
from tests.support.table import SERVER, only

STORY = "Historia: El himno\nCantaban de noche."


def sound(size):
    return "himno.mp3", "audio/mpeg", random.Random(0).randbytes(size)


def send_through(club, sink):
    config = parse_config({"address": SERVER, "smtp": {"url": sink.url}})
    courier.send_all(replace(club.home, config=config), club.now)
    club.collect()


def test_a_mail_refused_for_its_size_goes_as_text_and_later_ones_are_fitted(astartes):
    courier.send_all(astartes.home, astartes.now)
    queued = only(astartes.reply(astartes.last("Lobos"), STORY, files=[sound(800_000)]), "Toros")
    with smtp_sink(data_size_limit=1_000_000) as sink:
        send_through(astartes, sink)
    (relay,) = (mail for mail in sink.mails if mail.recipient == "toros@example.org")
    assert "Cantaban de noche." in relay.text
    assert "va solo el texto" in " ".join(relay.text.split())
    assert not relay.message.is_multipart()
    for header in ("Message-ID", "Reply-To", "Subject", "From"):
        assert relay.message[header] == queued.message[header]
    told = [mail for mail in sink.mails if "sin sus adjuntos" in mail.message["Subject"]]
    assert [(mail.recipient, "himno.mp3" in mail.text) for mail in told] == [
        ("lobos@example.org", True)
    ]

    mails = astartes.reply(astartes.last("Lobos"), STORY, files=[sound(800_000)])
    assert not only(mails, "Toros").files
    assert "himno.mp3 pesa demasiado" in only(mails, "Lobos").text


@pytest.mark.slow
@pytest.mark.parametrize(
    ("refusal", "tries"), [("552 5.3.4 Message too big", 2), ("552 5.2.2 Mailbox full", 1)]
)
def test_only_a_refusal_about_size_earns_one_more_try(astartes, refusal, tries):
    courier.send_all(astartes.home, astartes.now)
    astartes.reply(astartes.last("Lobos"), STORY, files=[sound(1000)])
    with smtp_sink() as sink:
        sink.refuse_data["toros@example.org"] = refusal
        send_through(astartes, sink)
    assert [mail.attempts for mail in refusals.given_up(astartes.home)] == [tries]
