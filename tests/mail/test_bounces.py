import pytest

from pbem.mail.bounces import read_bounce
from pbem.mail.causes import cause_of
from pbem.mail.reading import ReadLimits, read_letter
from tests.support.submission_servers import headers_report, prose, report

ANA = "ana@example.com"
MAIL = b"Message-ID: <1@example.org>\r\nSubject: Daily quota\r\n\r\n5.4.5 Message too big\r\n"


@pytest.mark.parametrize("form", [report, headers_report, prose])
@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ("550 5.1.1 User unknown", "recipient"),
        ("552 5.3.4 Message size exceeds fixed limit", "size"),
        ("550 5.4.5 Daily user sending limit exceeded", "account"),
    ],
)
def test_the_cause_is_in_the_notice_and_never_in_the_returned_mail(form, reply, cause):
    bounce = read_bounce(form(MAIL, ANA, reply), ReadLimits())
    assert bounce.cause == cause
    assert reply in bounce.reason
    assert "<1@example.org>" in bounce.text


def test_a_bounce_over_the_limits_still_shows_its_cause_and_its_mail():
    bounce = read_bounce(report(MAIL, ANA, "552 Message too big"), ReadLimits(parts=1))
    assert bounce.cause == "size"
    assert "<1@example.org>" in bounce.text


@pytest.mark.parametrize(
    "reply",
    [
        "554 5.2.2 mailbox full; STOREDRV.Deliver.Exception:QuotaExceededException",
        "552 5.2.2 The account that you tried to reach is over quota",
        "554 5.4.6 Hop count exceeded: possible mail loop",
        "554 5.7.1 Relay access denied",
        "452 4.2.1 Too many messages for this recipient",
    ],
)
def test_a_recipients_trouble_is_not_the_accounts(reply):
    assert cause_of(reply) == "recipient"


def test_a_mail_that_the_host_will_try_again_itself_has_not_bounced():
    words = "Domain example.org has exceeded the max emails per hour. It will be reattempted later."
    assert not read_letter(prose(MAIL, ANA, words)).permanent
