"""Every limit, at its default, against one `pbem serve` whose memory is capped."""

import resource
import smtplib
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager

import pytest

from benchmarks.rig import resident_mib
from pbem.store.tables import Fate
from tests.faults.site import MONEY, SOLAR, Site, words
from tests.support.dovecot import imap_server
from tests.support.process import wait_until
from tests.support.smtp_sink import smtp_sink
from tests.support.table import letter

pytestmark = pytest.mark.slow

# Of the heap and the threads' stacks, whether they are touched or not.
MEMORY_CAP = 512 * 2**20
MB = 10**6


@contextmanager
def capped_server(match, folder, **environment):
    with smtp_sink() as sink, imap_server() as imap:
        site = Site(match, folder / "home", sink, imap, listen=True)
        site.pbem.environment |= environment
        site.pbem.limits[resource.RLIMIT_DATA] = MEMORY_CAP
        with closing(site.home.database), site.pbem.serving() as server:
            site.pid = server.process.pid
            yield site
            assert server.running
        assert "MemoryError" not in server.log


@pytest.fixture(scope="module")
def capped(past_match, tmp_path_factory):
    with capped_server(past_match, tmp_path_factory.mktemp("capped")) as site:
        yield site


@pytest.fixture
def deployed(past_match, tmp_path):
    """With the C library's memory set as in `deploy/`."""
    with capped_server(past_match, tmp_path, MALLOC_ARENA_MAX="1") as site:
        yield site


@pytest.fixture
def site(capped):
    """Each test has the allowances of a new day, in a match that waits."""
    if capped.club.deadline:
        capped.answer(capped.send(capped.letter("master", "Pausa")))
    capped.clock.move(hours=25)
    capped.answer(capped.send(capped.letter("Lobos", MONEY)))
    capped.clock.move(hours=2)
    return capped


def with_body(site, content_type, body):
    head = site.letter("Lobos", "").partition(b"Content-Type:")[0]
    return head + f"Content-Type: {content_type}\r\n\r\n{body}\r\n".encode()


def parts(site, count):
    body = f"--b\r\n\r\n{SOLAR}\r\n" + "--b\r\n\r\n\r\n" * (count - 1) + "--b--"
    return with_body(site, "multipart/mixed; boundary=b", body)


def levels(site, count):
    inner = (
        f"--b{n}.\r\nContent-Type: multipart/mixed; boundary=b{n + 1}.\r\n\r\n"
        for n in range(1, count)
    )
    body = "".join(inner) + f"--b{count}.\r\n\r\n{SOLAR}"
    return with_body(site, "multipart/mixed; boundary=b1.", body)


def text(site, size):
    order = f"{SOLAR}\r\n"
    quote = ("> " + "bla " * 19 + "\r\n") * (size // 80 + 1)
    return with_body(site, "text/plain", (order + quote)[: size - 2])


def open_tags(site, count):
    return with_body(site, "text/html", SOLAR + "<div>" * count)


def lines(site, count):
    return site.letter("Lobos", "\n".join([SOLAR] * count))


def photo(size):
    return [("foto.jpg", "image/jpeg", bytes(size))]


@pytest.mark.parametrize(
    ("make", "limit", "flood", "refusal"),
    [
        (parts, 200, 30_000, "más de 200 partes"),
        (levels, 20, 30_000, "más de 20 niveles"),
        (text, MB, 24 * MB, "más de 1 MB de texto"),
        (open_tags, 7071, 150_000, "formato"),
        (lines, 500, 25_000, "500"),
    ],
)
def test_a_mail_at_a_limit_counts_and_one_past_it_is_refused(site, make, limit, flood, refusal):
    for size in (limit + 1, flood):
        assert refusal in words(site.answer(site.send(make(site, size))))
        assert site.club.plan("Lobos") == [MONEY]
    site.answer(site.send(make(site, limit)))
    assert site.club.plan("Lobos")[0] == SOLAR


@pytest.mark.parametrize(("make", "flood"), [(parts, 2 * MB), (levels, 300_000)])
def test_a_mail_of_very_many_short_lines_is_refused(site, make, flood):
    assert "formato" in words(site.answer(site.send(make(site, flood))))
    assert site.club.plan("Lobos") == [MONEY]


def test_a_mail_over_25_mb_is_refused_without_being_fetched(site):
    raw = site.letter("Lobos", SOLAR, files=photo(19 * MB))
    assert "Pesa más de 25 MB" in words(site.answer(site.append(raw)))
    assert len(site.club.inbox()[-1].raw) < 2000
    with pytest.raises(smtplib.SMTPSenderRefused, match="552"):
        site.send(raw)
    assert site.club.plan("Lobos") == [MONEY]


def test_a_story_takes_its_attachments_along_up_to_15_mb_and_else_goes_without(site):
    for size, relayed in ((15 * MB, True), (18 * MB, False)):
        raw = site.letter("Lobos", f"Historia\nCayeron {size} naves.", files=photo(size))
        site.send(raw)
        receipt = wait_until(lambda raw=raw: site.answers(raw), 120)[0]
        wait_until(lambda: not site.outbox(), 120)
        assert ("pesa demasiado" not in words(receipt)) == relayed
        assert (len(site.mail_to("toros@example.org")[-1].raw) > size) == relayed


def test_many_large_mails_at_once_fit_in_memory_and_leave_room(site):
    raw = letter("nadie@example.com", "hola", files=photo(17 * MB))
    with ThreadPoolExecutor(12) as pool:
        assert len(list(pool.map(site.send, [raw] * 12))) == 12
    site.answer(site.send(site.letter("Lobos", SOLAR)))
    wait_until(lambda: resident_mib(site.pid) < MEMORY_CAP / 2**20 * 3 / 4, what="free memory")


def test_a_run_of_20_mb_mails_is_answered_by_either_way_in(site):
    for way_in in [site.send, site.append] * 10:
        raw = site.letter("Lobos", SOLAR, files=photo(15 * MB))
        assert len(raw) > 20 * MB
        way_in(raw)
        assert SOLAR in words(wait_until(lambda raw=raw: site.answers(raw), 120)[0])


def test_large_mails_fit_in_memory_while_they_come_by_both_ways_and_are_relayed(deployed):
    site = deployed

    def post(number):
        is_story = number in (1, 5)
        files = photo((15 if is_story else 14 + number % 5) * MB)
        raw = site.letter(
            "Lobos", f"Historia\nCayeron {number}." if is_story else SOLAR, files=files
        )
        (site.send if number % 3 else site.append)(raw)
        return raw

    with ThreadPoolExecutor(6) as pool:
        mails = list(pool.map(post, range(9)))
    wait_until(lambda: site.answers(mails[-1]) and not site.outbox(), 300)
    wait_until(lambda: {row.fate for row in site.club.inbox()[-9:]} == {Fate.HANDLED}, 120)
    wait_until(lambda: not site.outbox(), 120)


def test_the_121st_mail_in_an_hour_is_refused_and_forged_ones_do_not_count(site):
    for _ in range(10):
        site.send(letter("lobos@example.org", SOLAR))
    mails = [site.send(site.letter("Lobos", order)) for order in [SOLAR] * 120 + [MONEY] * 2]
    assert "más de 120 correos en una hora" in words(site.answer(mails[120]))
    site.answer(site.send(site.letter("Toros", SOLAR)))
    assert [len(site.answers(raw)) for raw in mails] == [1] * 121 + [0]
    assert site.club.plan("Lobos") == [SOLAR]
    assert site.club.inbox()[-2].fate == Fate.ASIDE


def test_the_21st_message_in_a_day_is_refused(site):
    mails = [site.send(site.letter("Lobos", "Mensaje a Cuervos: eco")) for _ in range(21)]
    assert "20" in words(site.answer(mails[-1])).partition("Tus órdenes")[0]
    # Each recipient has a queue of his own.
    wait_until(lambda: not site.outbox(), what="an empty outbox")
    assert sum(b"\neco\r" in mail.raw for mail in site.mail_to("cuervos@example.org")) == 20


def test_a_loop_with_a_robot_that_answers_everything_dies_after_ten_mails(site):
    answered = []
    for _ in range(12):
        raw = site.send(site.letter("Lobos", "Estoy de vacaciones"))
        site.answer(site.send(site.letter("Toros", "Estado")))
        answered.append(len(site.answers(raw)))
    assert answered == [1] * 10 + [0, 0]
