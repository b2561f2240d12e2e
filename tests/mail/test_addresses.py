import pytest

from pbem.mail.addresses import parse_mailbox, split_tag, with_tag
from pbem.resources import UserError


@pytest.mark.parametrize(
    ("text", "name"),
    [
        (" ana@example.org ", ""),
        ("<ana@example.org>", ""),
        ("Ana  Muñoz <ana@example.org>", "Ana Muñoz"),
        ("Muñoz, Ana (Lobos)<ana@example.org>", "Muñoz, Ana (Lobos)"),
        ('"Ana \\"Roja\\"" <ana@example.org>', 'Ana "Roja"'),
    ],
)
def test_a_mailbox_is_read_as_people_type_it(text, name):
    assert parse_mailbox(text) == (name, "ana@example.org")


@pytest.mark.parametrize(
    "text",
    [
        "Ana",
        "a@",
        "Ana ana@example.org",
        "Ana <ana@example.org",
        "a@example.org, b@example.org",
        "a..b@example.org",
        "ñ@example.org",
        "a@example.org\nBcc: b@example.org",
    ],
)
def test_anything_else_is_refused_in_one_line(text):
    with pytest.raises(UserError, match=r"\A.* is not a mail address.*\Z"):
        parse_mailbox(text)


@pytest.mark.parametrize("address", ["pbem@example.org", "ana+games@example.org"])
def test_a_tag_comes_off_as_it_went_on(address):
    assert split_tag(with_tag(address, "K3y")) == (address, "K3y")


def test_an_address_without_a_tag_has_an_empty_one():
    assert split_tag("pbem@example.org") == ("pbem@example.org", "")
