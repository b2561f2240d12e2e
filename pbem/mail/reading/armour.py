"""Takes PGP's armour off a signed text, and refuses a mail whose text is sealed."""

import re

from pbem.mail.reading.limits import LimitExceeded
from pbem.mail.reading.mime import MimePart

_SEALED_TYPES = ("application/pkcs7-mime", "application/x-pkcs7-mime", "application/pgp-encrypted")
_ENCRYPTED = re.compile(rb"\s*+-----BEGIN PGP MESSAGE-----")
_OPENING = re.compile(r"^-----BEGIN PGP SIGNED MESSAGE-----\r?\n(?:\w+: .*+\n)*+", re.MULTILINE)
_SIGNATURE = "\n-----BEGIN PGP SIGNATURE-----"
_END = "-----END PGP SIGNATURE-----"
_ESCAPE = re.compile(r"^- ", re.MULTILINE)


def check_unsealed(root: MimePart) -> None:
    for part in root.leaves():
        if part.content_type in _SEALED_TYPES or (part.is_body and _ENCRYPTED.match(part.data)):
            raise LimitExceeded("sealed")


def without_armour(text: str) -> str:
    """The text of a clear-signed message (RFC 9580, 7), whose signature is not checked."""
    if not (opening := _OPENING.search(text)):
        return text
    signed, _, rest = text[opening.end() :].partition(_SIGNATURE)
    return text[: opening.start()] + _ESCAPE.sub("", signed) + rest.partition(_END)[2]
