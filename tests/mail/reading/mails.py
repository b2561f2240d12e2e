"""Small raw mails for the reader's tests."""

from pbem.mail.reading import read_letter

SENDER = "From: Lobos <lobos@example.com>\n"
ATTRIBUTION = "El lun, 3 ene 2027 a las 10:00, Árbitro (<arbitro@example.org>) escribió:"
HEADER_BLOCK = (
    "De: Árbitro <arbitro@example.org>\nEnviado: lunes, 3 de enero de 2027 10:00\n"
    "Para: Lobos\nAsunto: Turno 3"
)


def part(body, content_type="text/plain", headers=""):
    data = body if isinstance(body, bytes) else body.encode()
    return f"{headers}Content-Type: {content_type}\n\n".encode() + data


def multipart(*parts, subtype="mixed", boundary=None):
    boundary = boundary or f"frontera-{subtype}"
    body = b"".join(f"--{boundary}\n".encode() + p + b"\n" for p in parts)
    return part(body + f"--{boundary}--\n".encode(), f'multipart/{subtype}; boundary="{boundary}"')


def read(entity, **options):
    return read_letter(SENDER.encode() + entity, **options)


def text_of(body, content_type="text/plain"):
    return read(part(body, content_type)).text


def with_headers(headers, **options):
    return read_letter(f"{headers}\n\nHola".encode(), **options)
