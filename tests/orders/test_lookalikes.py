"""Wordings that look like one order, and mean another or none."""

import pytest

from tests.orders.scoring import outcome


def obeyed_and_proposed(text, setting):
    obeyed, proposed, _ = outcome(text, "-", setting)[1]
    return obeyed, proposed


@pytest.mark.parametrize(
    ("setting", "text", "meant"),
    [
        (
            "astartes",
            "2 exploraciones, una en solar y otra en obscurus",
            ["Explorar Solar", "Explorar Obscurus"],
        ),
        (
            "astartes",
            "dos exploraciones, Albufera y Umbral",
            ["Explorar Albufera", "Explorar Umbral"],
        ),
        (
            "astartes",
            "dos exploraciones en solar y otra en ultima",
            ["Explorar Solar", "Explorar Solar", "Explorar Ultima"],
        ),
        ("astartes", "doy 2$ a cuervos, no 3", ["Doy a Cuervos 2$"]),
        ("astartes", "al halcón dile que no", ["Rechazo oferta de Halcones"]),
        ("en:astartes", "attack the bull with 3", ["Invade Planet X with 3"]),
        (
            "astartes",
            "Activa el piloto automático, de modo que los demás no tengan que esperarme",
            ["Piloto automático: sí"],
        ),
        ("astartes", "ya no estoy de viaje", ["He vuelto"]),
        ("astartes", "Quiero aliarme con los Cuervos contra los Toros.", ["Pacto con Cuervos"]),
        ("astartes-setup", "Y Deliverance es un mundo Sombrío.", ["Mundo natal: tipo Sombrío"]),
        ("thule-challenges", "no voy a gastar ninguna corona", ["Coronas 0"]),
        ("thule-challenges", "todo el oro a tropas", ["Coronas 120"]),
        (
            "thule-battles",
            "De masacre nada, me ganó pero fue decisiva",
            ["Resultado: derrota decisiva"],
        ),
        ("thule-master", "Arranca el turno ya", ["Empieza"]),
    ],
)
def test_only_what_is_meant_is_obeyed_or_proposed(setting, text, meant):
    obeyed, proposed = obeyed_and_proposed(text, setting)
    assert obeyed + proposed == meant


@pytest.mark.parametrize(
    ("setting", "text"),
    [
        ("astartes", "doy 2$ a cuervos, no 3"),
        ("astartes", "Dile a Halcones que si hacemos un trato"),
        ("astartes", "fortifico mordor"),
        ("astartes", "exploto aurora"),
        ("astartes", "Todas las legiones conocen la ruta a Umbral, y pueden"),
        ("thule-conquest", "pues quita H3"),
        ("thule-conquest", "pongo una torre en H2"),
        ("thule-master", "empareja al caos"),
    ],
)
def test_no_order_of_the_game_is_obeyed_on_a_likeness(setting, text):
    obeyed, _ = obeyed_and_proposed(text, setting)
    assert [line for line in obeyed if not line.startswith("Mensaje")] == []


@pytest.mark.parametrize(
    ("setting", "text", "meant"),
    [
        (
            "astartes-master",
            "1. Cuervos: sumar 2$\\n2. Toros: restar 1 Capítulo",
            ["Suma 2$ a Cuervos", "Resta 1 Capítulo a Toros"],
        ),
        (
            "en:astartes-master",
            "the vipers phoned their orders in so for the vipers explore solar",
            ["For Vipers: Explore Solar"],
        ),
        (
            "en:astartes-setup",
            "Skills: Diplomats and Fast Attack. Actually swap Diplomats for Tech Affinity.",
            ["Skills: Fast Attack, Tech Affinity"],
        ),
        ("astartes", "Colonizad Umbral, y pagad el triple", ["Colonización Umbral +2"]),
        ("astartes-master", "Pon la duración del turno en 4 días", []),
    ],
)
def test_each_value_goes_to_its_own_order(setting, text, meant):
    obeyed, proposed = obeyed_and_proposed(text, setting)
    assert obeyed + proposed == meant
