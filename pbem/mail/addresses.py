"""Mail addresses: checking them, their plus tags, and the spellings of one mailbox."""

import re

from pbem.resources import UserError

_ATOM = r"[A-Za-z0-9!#$%&'*+/=?^_`{|}~-]+"
_LABEL = r"[A-Za-z0-9](?:[A-Za-z0-9-]{0,61}[A-Za-z0-9])?"
_ADDRESS = re.compile(rf"{_ATOM}(?:\.{_ATOM})*@{_LABEL}(?:\.{_LABEL})*")
_NAMED = re.compile(r"([^<>]*)<([^<>]*)>")
_LONGEST = 254
# One mailbox answers at each of these, with any dots and any plus tag.
GMAIL_DOMAINS = ("gmail.com", "googlemail.com")


def valid_address(text: str) -> bool:
    """Whether this is a bare ASCII address, safe in a header and in an SMTP command."""
    return len(text) <= _LONGEST and "=?" not in text and _ADDRESS.fullmatch(text) is not None


def parse_mailbox(text: str) -> tuple[str, str]:
    """The name and address in `Name <address>`, as a person types it. The name may be empty."""
    named = _NAMED.fullmatch(text.strip())
    name, address = named.groups() if named else ("", text)
    name, address = " ".join(name.split()), address.strip()
    if not valid_address(address):
        raise UserError(
            f"{text!r} is not a mail address: write ana@example.org or 'Ana <ana@example.org>'"
        )
    if len(name) > 1 and name[0] == name[-1] == '"':
        name = re.sub(r"\\(.)", r"\1", name[1:-1])
    return name, address


def with_tag(address: str, tag: str) -> str:
    """The address with a plus tag: `local+tag@domain`."""
    local, _, domain = address.rpartition("@")
    return f"{local}+{tag}@{domain}"


def split_tag(address: str) -> tuple[str, str]:
    """Undo `with_tag`: the address without its last plus tag, and that tag or an empty one."""
    local, _, domain = address.rpartition("@")
    base, _, tag = local.rpartition("+")
    return (f"{base}@{domain}", tag) if base else (address, "")


def mailbox_of(address: str) -> str:
    """What all the spellings of a lower-cased address have in common. Only Gmail has several."""
    local, _, domain = address.rpartition("@")
    if domain not in GMAIL_DOMAINS:
        return address
    return f"{local.partition('+')[0].replace('.', '')}@{GMAIL_DOMAINS[0]}"


def domains_of(address: str) -> tuple[str, ...]:
    """The domains at which an address may be spelt in other ways."""
    return GMAIL_DOMAINS if address.rpartition("@")[2] in GMAIL_DOMAINS else ()
