"""What holds for every letter, whatever bytes it was read from."""

import re

from pbem.mail.reading import forwarded_lines, read_against, read_letter

HEADING = b"From: lobos@example.com\n"
# Prefixes that take arbitrary bytes to each of the reader's layers.
ENTRANCES = (
    b"",
    HEADING + b"\n",
    HEADING + b"Content-Type: text/html\n\n",
    HEADING + b"Content-Type: text/plain; format=flowed\n\n",
    HEADING + b"Content-Type: text/plain; charset=",
    HEADING + b"Content-Type: multipart/mixed; boundary=b\n\n--b\nContent-Type: ",
    HEADING + b"Authentication-Results: mx.example.org; dkim",
    b"From: mailer-daemon@example.org\nSubject: ",
    b"From: ",
)


def check(raw):
    letter = read_letter(raw, trusted_host="mx.example.org")
    if not letter.exceeded:
        read_against(letter, raw)
    forwarded_lines(letter, [letter.sender])
    names = [file.filename for file in letter.attachments]
    for text in (letter.subject, letter.sender, letter.sender_name, *letter.recipients, *names):
        assert not re.search("[\x00-\x1f\ud800-\udfff]", text)
    assert re.fullmatch("(<[!-~]+>)?", letter.message_id)
    assert all(name and "/" not in name for name in names)
    for line in letter.lines:
        assert not re.search("^>|[\x00-\x1f\ud800-\udfff]", line.text)
        assert all(0 <= run.start < run.end <= len(line.text) for run in line.emphasis)
