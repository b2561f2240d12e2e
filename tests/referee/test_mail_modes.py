"""`Correo: resumen`, `Correo: todo` and the way back."""

from datetime import UTC, datetime

from tests.referee.promises import Watch
from tests.support.table import only, to

# 20:00 in Madrid.
EVENING = datetime(2027, 1, 3, 19, tzinfo=UTC)
GIFT = "Suma 2$ a Lobos porque me equivoqué"


def test_a_summary_brings_the_days_news_and_stories_in_one_mail(astartes, club):
    assert "a las 20:00" in astartes.write("Toros", "Correo: resumen").text
    mails = astartes.say("Lobos", "Historia: Invierno\nLa nieve cubría Fenrak.")
    mails += astartes.say("master", GIFT)
    mails += astartes.say("Cuervos", "Mensaje anónimo a todos: habrá guerra")
    assert not to(mails, "Toros")
    Watch(astartes, club).check_export()
    assert astartes.tick(EVENING.replace(hour=18, minute=59)) == []
    (summary,) = astartes.tick(EVENING)
    assert all(w in summary.text for w in ("La nieve", "me equivoqué", "habrá guerra"))
    assert "Cuervos" not in summary.text + summary.html
    assert not to(astartes.say("Lobos", "Mensaje a todos: buenas noches"), "Toros")
    assert astartes.tick(hours=23) == []
    assert "buenas noches" in only(astartes.tick(hours=1), "Toros").text
    assert astartes.tick(days=2) == []


def test_what_needs_him_does_not_wait_for_his_summary(astartes):
    astartes.say("Toros", "Correo: resumen")
    assert to(astartes.say("Lobos", "Mensaje a Toros: ¿tregua?"), "Toros")
    assert "Informe del turno 1" in only(astartes.say("master", "Resuelve"), "Toros").subject


def test_going_back_or_the_end_of_the_match_brings_the_stories_that_waited(astartes):
    for seat in ("Toros", "Cuervos"):
        astartes.say(seat, "Correo: resumen")
    astartes.say("Lobos", "Historia\nLa nieve cubría Fenrak.")
    assert "La nieve" in astartes.write("Toros", "Correo: normal").text
    assert to(astartes.say("Lobos", "Mensaje a todos: hola"), "Toros")
    assert "La nieve" in to(astartes.say("master", "Termina"), "Cuervos")[0].text


def test_one_who_asked_for_everything_gets_each_notice_at_once(astartes):
    astartes.say("Toros", "Correo: todo")
    mails = astartes.say("master", GIFT)
    assert "me equivoqué" in only(mails, "Toros").text
    assert not to(mails, "Cuervos")
    astartes.say("Toros", "Correo: normal")
    assert not to(astartes.say("master", "Suma 1$ a Lobos"), "Toros")
