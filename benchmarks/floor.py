"""The least that any mail robot must do: receive, parse, commit, compose and send a reply.

python -m benchmarks.floor DATABASE LISTEN_PORT SMTP_PORT
"""

import smtplib
import sqlite3
import sys
import threading
from email import message_from_bytes, policy
from email.message import EmailMessage

from aiosmtpd.controller import Controller
from aiosmtpd.smtp import SMTP, Envelope, Session


class Robot:
    def __init__(self, database: str, smtp_port: int) -> None:
        self.smtp_port = smtp_port
        self.database = sqlite3.connect(database, check_same_thread=False)
        self.database.executescript(
            "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; CREATE TABLE mail (raw BLOB)"
        )

    async def handle_DATA(self, server: SMTP, session: Session, envelope: Envelope) -> str:
        raw = envelope.original_content or b""
        mail = message_from_bytes(raw, policy=policy.default)
        with self.database:
            self.database.execute("INSERT INTO mail VALUES (?)", (raw,))
        reply = EmailMessage()
        reply["From"], reply["To"] = "juego@example.org", mail["From"]
        reply["Subject"], reply["In-Reply-To"] = "Recibido", mail["Message-ID"]
        reply.set_content("Recibido.")
        with smtplib.SMTP("127.0.0.1", self.smtp_port, local_hostname="localhost") as smtp:
            smtp.send_message(reply)
        return "250 OK"


if __name__ == "__main__":
    robot = Robot(sys.argv[1], int(sys.argv[3]))
    Controller(robot, "127.0.0.1", int(sys.argv[2]), server_hostname="localhost").start()
    threading.Event().wait()
