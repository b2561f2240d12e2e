"""Which news goes at once, which waits, and how many mails that makes."""

import random
from collections import Counter
from datetime import UTC, datetime, timedelta

import pytest

from pbem.demo import thule as thule_bot
from pbem.games.thule.orders import ReportResult
from tests.referee.promises import Watch
from tests.support.stages import PLAYERS, STORY, astartes_begun_with_a_master_who_plays
from tests.support.table import LEGIONS, SERVER, Club, letter, only, to

SIX = (*PLAYERS, "Oscuros", "Slaanesh")
REPORT = "Cayó nuestro estandarte junto al vado."
GIFT = "Suma 2$ a Lobos porque me equivoqué"


def is_prose(mail):
    return "(vía " in mail.message["From"] or REPORT in mail.text


def is_receipt(mail):
    return mail.message["Auto-Submitted"] == "auto-replied"


def notices(mails, seat):
    return [mail for mail in to(mails, seat) if not (is_receipt(mail) or is_prose(mail))]


def once_each(mails):
    assert set(Counter(mail.recipient for mail in mails).values()) <= {1}
    return mails


def confirmed(club, line):
    club.say("master", line)
    return club.say("master", "Confirmo")


def pick(club, line="Evento: Exploradores"):
    """The awaited player picks. Return him, and one who is not asked next."""
    (picker,) = club.status()["waiting_on"]
    club.say(picker, line)
    return picker, club.look(lambda match: match.view(None).queue[-1])


def play_smoothly(club, until_turn, rng):
    """Everybody answers when he is asked and not before, which is what takes the most mails."""

    def write(seat, text):
        once_each(club.reply(club.last(seat), text))

    while (status := club.status())["turn"] < until_turn:
        waiting = list(status["waiting_on"])
        seat = rng.choice(waiting) if waiting else None
        match = club.look(lambda match: match)
        orders = seat and thule_bot.choose(match.view(seat), match.rules, rng)
        if not orders:
            once_each(club.tick(match.row.wake_at))
            continue
        lines = [match.line(order) for order in orders]
        if isinstance(orders[0], ReportResult):
            lines += ["", REPORT]
        elif status["phase"] == "conquest":
            lines += ["Listo"]
        write(seat, "\n".join(lines))
        if isinstance(orders[0], ReportResult):
            write(seat, STORY)


def six_armies(folder, master="master@example.org"):
    club = Club(folder, now=datetime(2026, 12, 1, 10, tzinfo=UTC))
    once_each(club.open("thule", SIX, name="isla", master=master))
    for seat in SIX:
        once_each(club.reply(club.last(seat), f"Ejército: {seat}\n{STORY}"))
    return club


@pytest.mark.slow
def test_a_smooth_month_of_thule_takes_six_mails_and_two_calendar_files_at_most(tmp_path):
    club, rng = six_armies(tmp_path, master="caos@example.org"), random.Random(1)
    play_smoothly(club, 1, rng)
    # From the second month on, there are crowns to declare.
    for turn in (1, 2):
        first = len(club.mails) - 1
        picker = club.status()["waiting_on"]
        play_smoothly(club, turn + 1, rng)
        month = club.mails[first:-1]
        assert [month[0].seat] == picker
        for seat in SIX:
            assert 2 <= len(notices(month, seat)) <= 6, [m.subject for m in notices(month, seat)]
            assert 1 <= sum("plazo.ics" in mail.files for mail in to(month, seat)) <= 2
            before_the_battle = next(m for m in to(month, seat) if "Tu batalla del" in m.subject)
            told = " ".join(m.text for m in to(month, seat) if m.number <= before_the_battle.number)
            assert all(f"{other} elige " in told for other in SIX if other != seat)


def test_a_smooth_turn_of_astartes_takes_one_mail_and_one_calendar_file(astartes):
    astartes.tick(days=2)
    first = len(astartes.mails)
    once_each(astartes.say("master", GIFT.replace("Lobos", "Cuervos")))
    for seat in LEGIONS:
        once_each(astartes.reply(astartes.last(seat), "Producción Dinero\nListo"))
    once_each(astartes.pass_deadline())
    for seat in ("Lobos", "Toros"):
        (report,) = notices(astartes.mails[first:], seat)
        assert "Informe del turno 1" in report.subject
        assert [m for m in to(astartes.mails[first:], seat) if "plazo.ics" in m.files] == [report]


def test_waiting_news_comes_once_with_the_next_mail(astartes):
    assert not to(astartes.say("master", GIFT), "Toros")
    assert "me equivoqué" in astartes.next_mail("Toros").text
    assert "me equivoqué" not in astartes.next_mail("Toros").text
    assert "me equivoqué" in only(astartes.say("master", "Resuelve"), "Cuervos").text


def test_the_end_of_the_match_leaves_nothing_waiting(astartes):
    astartes.say("master", GIFT)
    assert "me equivoqué" in to(astartes.say("master", "Termina"), "Toros")[0].text
    assert astartes.look(lambda match: match.referee.waiting_events) == ()


def test_waiting_news_moves_to_another_home_with_its_match(astartes, club):
    astartes.say("master", GIFT)
    Watch(astartes, club).check_export()


def test_an_undone_change_never_reaches_one_who_had_not_heard_of_it(astartes):
    astartes.say("master", "Suma 1$ a Lobos porque sí vale")
    astartes.say("master", GIFT)
    astartes.next_mail("Cuervos")
    mails = astartes.say("master", "Deshaz")
    assert {mail.seat for mail in mails} == {"master", "Lobos", "Cuervos"}
    later = astartes.next_mail("Toros").text
    assert "sí vale" in later
    assert not any(words in later for words in ("me equivoqué", "2$ a", "deshecho"))


@pytest.mark.parametrize(("line", "pick_stands"), [("Deshaz turno", True), ("Reabre turno", False)])
def test_taking_back_a_stage_withdraws_only_the_news_that_it_cancels(at, line, pick_stands):
    club = at("events")
    first, _ = pick(club)
    second, _ = pick(club, "Evento: Todo o nada")
    third, fourth = pick(club, "Evento: Ejército de Elite")
    club.say("master", f"Suma 57 Coronas a {first}")
    assert not to(club.say("master", "Resuelve"), second)
    told = only(confirmed(club, line), second).text
    assert "57" in told
    assert (f"{third} elige Ejército de Elite" in told) == pick_stands
    assert f"{fourth} se queda sin evento" not in told


def test_only_public_news_rides_on_a_story_and_none_on_an_anonymous_message(at):
    club = at("events")
    picker, last = pick(club)
    hint = only(club.say(picker, "Mensaje anónimo a todos: cuidado"), last)
    assert picker not in hint.text
    assert f"{picker} elige Exploradores" in only(club.say(picker, STORY), last).text


def test_an_anonymous_message_is_not_joined_to_what_its_mail_caused(astartes):
    mails = astartes.say("Lobos", "Doy 1$ a Toros\nMensaje anónimo a Toros: cuidado")
    (hint,) = (mail for mail in to(mails, "Toros") if "cuidado" in mail.text)
    assert len(to(mails, "Toros")) == 2
    assert "Lobos" not in hint.text


def test_a_report_and_the_result_to_confirm_are_one_mail_that_takes_orders(at):
    club = at("battles")
    first, second = club.status()["battles"][0]
    mail = only(once_each(club.say(first, f"Resultado: empate\n\n{REPORT}")), second)
    assert REPORT in mail.text
    assert "Confirma el resultado" in mail.subject
    assert mail.message["Cc"] is None
    club.reply(mail, "Sí")
    assert second not in club.status()["waiting_on"]


def test_a_master_who_plays_gets_one_mail_when_a_turn_closes(played):
    club = played(astartes_begun_with_a_master_who_plays)
    club.write("Lobos", "Producción Dinero")
    mail = only(once_each(club.pass_deadline()), "Toros")
    assert mail.text.index("Informe del turno 1") < mail.text.index("noticias de Lobos")
    once_each(club.reply(mail, "Resuelve"))
    assert club.status()["turn"] == 3


def test_an_early_close_is_announced_to_one_who_has_sent_nothing(astartes):
    astartes.say("Toros", "Ausente hasta el 20 de enero")
    astartes.say("Lobos", "Listo")
    mails = astartes.say("Cuervos", "Listo")
    assert {mail.seat for mail in mails} == {"Cuervos", "Toros"}
    assert (
        "adelanto el cierre"
        not in only(astartes.tick(timedelta(hours=1) + astartes.now), "Lobos").text
    )


def test_a_receipt_is_in_the_turns_thread_even_for_a_mail_that_answers_nothing(astartes):
    report = astartes.last("Lobos")
    root = report.message["References"].split()[0]
    key = report.message["Message-ID"][1:27]
    tapped = letter("lobos@example.org", "Listo", to=SERVER, subject=f"[cruzada] {key}")
    whole_chain = {"References": f"{root} {report.message['Message-ID']}"}
    for mails in (astartes.deliver(tapped), astartes.reply(report, "Espera", headers=whole_chain)):
        receipt = only(mails, "Lobos").message
        references = receipt["References"].split()
        assert (references[0], references[-2]) == (root, receipt["In-Reply-To"])
        assert references.count(root) == 1
