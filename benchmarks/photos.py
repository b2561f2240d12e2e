"""What five phone photos cost the real `pbem serve`, behind an SMTP server that takes 10 MB."""

import queue
import random
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from email import message_from_bytes, policy
from email.message import EmailMessage
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

from PIL import Image
from sqlmodel import col, select

from benchmarks import rig, worlds
from benchmarks.serving import Row
from pbem.demo.servers import LOOPBACK, free_port, post_office
from pbem.media.pictures import scale
from pbem.referee import relays
from pbem.referee.stored.relayed_text import RelayedText
from pbem.reports.prose import RichLine
from pbem.server.home import Home
from pbem.store import contents
from pbem.store.tables import FileRow, OutboxRow, RelayedTextRow

_RELAY_BYTES = 10_000_000
_PHONE_SIZE, _PHONE_BYTES, _PHOTOS = (4032, 3024), 3_300_000, 5
_PATIENCE_SECONDS = 120


@dataclass(frozen=True)
class Served:
    home: Home
    port: int
    pid: int
    delivered: "queue.Queue[bytes]"

    def write(self, seat: str, text: str, photos: Sequence[bytes] = ()) -> None:
        with self.home.database.reading() as session:
            query = select(OutboxRow.raw).where(OutboxRow.seat == seat)
            last = session.exec(query.order_by(col(OutboxRow.id).desc()).limit(1)).one()
        mail = EmailMessage(policy=policy.SMTP)
        mail["From"], mail["To"] = worlds.address_of(seat), worlds.SERVER
        mail["In-Reply-To"] = message_from_bytes(last)["Message-ID"]
        mail.set_content(text)
        for number, photo in enumerate(photos):
            mail.add_attachment(photo, "image", "jpeg", filename=f"foto{number}.jpg")
        rig.send(self.port, mail.as_bytes())

    def wait_for(self, filename: str, copies: int) -> bytes:
        """The last of so many mails that carry this file."""
        while copies:
            raw = self.delivered.get(timeout=_PATIENCE_SECONDS)
            copies -= f'filename="{filename}"'.encode() in raw
        return raw

    def stored_bytes(self) -> int:
        with self.home.database.reading() as session:
            query = (
                "SELECT (page_count - freelist_count) * page_size"
                " FROM pragma_page_count, pragma_freelist_count, pragma_page_size"
            )
            return int(session.connection().exec_driver_sql(query).scalar_one())


def measure(folder: Path) -> Iterator[Row]:
    photos = [_phone_photo(seed) for seed in range(_PHOTOS)]
    yield f"{_PHOTOS} phone photos", _mb(sum(map(len, photos)))
    for players in (6, 60):
        with _served(folder / f"story{players}", players) as server:
            before, start = server.stored_bytes(), time.perf_counter()
            server.write("L0", "Historia\nLlegamos al alba.", photos)
            raw = server.wait_for(f"foto{_PHOTOS - 1}.jpg", players)
            seconds, growth = time.perf_counter() - start, server.stored_bytes() - before
            figure = f"{_mb(len(raw))} each in {seconds:.0f} s, database +{_mb(growth)}"
            yield f"their story, to {players} readers", f"{figure}, {_peak(server)}"
    for stories in (6, 60):
        with _served(folder / f"end{stories}", 6, _telling(stories, photos)) as server:
            server.write("master", "Termina")
            mail = message_from_bytes(server.wait_for("cronica.zip", 7), policy=policy.default)
            (zipped,) = (part.get_content() for part in mail.iter_attachments())
            kept = sum(name.endswith(".jpg") for name in ZipFile(BytesIO(zipped)).namelist())
            figure = f"{kept} of {stories * _PHOTOS} photos in {_mb(len(zipped))}"
            yield f"a match's end after {stories} such stories", f"{figure}, {_peak(server)}"


def _mb(size: int) -> str:
    return f"{size / 1e6:.1f} MB"


def _peak(server: Served) -> str:
    return f"peak {rig.resident_mib(server.pid, peak=True):.0f} MiB"


def _phone_photo(seed: int) -> bytes:
    """Noise at three scales, which compresses about as a detailed scene does."""
    rng, (width, height) = random.Random(seed), _PHONE_SIZE

    def noise(cell: int) -> Image.Image:
        size = (width // cell, height // cell)
        grain = Image.frombytes("RGB", size, rng.randbytes(3 * size[0] * size[1]))
        return grain.resize(_PHONE_SIZE, Image.Resampling.BICUBIC)

    buffer = BytesIO()
    Image.blend(Image.blend(noise(200), noise(12), 0.25), noise(2), 0.1).save(
        buffer, "JPEG", quality=85
    )
    # Decoders ignore what follows the picture, where phones keep their depth maps.
    return buffer.getvalue().ljust(_PHONE_BYTES, b"\0")


def _telling(stories: int, photos: Sequence[bytes]) -> Callable[[Home], None]:
    """Store stories with photos already scaled, each made distinct by a few bytes at its end."""
    scaled = [each for photo in photos if not isinstance(each := scale(photo), str)]

    def prepare(home: Home) -> None:
        with worlds.playing(home) as match:
            session, lines = match.session, (RichLine(text="Llegamos al alba."),)
            text = RelayedText(kind="story", author="L0", lines=lines, at=match.now, turn=1)
            for _ in range(stories):
                number = relays.store(match, text, ())
                session.get_one(RelayedTextRow, number).relayed = True
                for photo in scaled:
                    large = contents.put(session, photo.data + b"%d" % number)
                    small = contents.put(session, (photo.small or b"") + b"%d" % number)
                    session.add(
                        FileRow(
                            tale=number,
                            filename="foto.jpg",
                            content_type="image/jpeg",
                            digest=large,
                            small=small,
                        )
                    )

    return prepare


@contextmanager
def _served(
    folder: Path, players: int, prepare: Callable[[Home], None] = lambda home: None
) -> Iterator[Served]:
    port, delivered = free_port(), queue.Queue[bytes]()
    with post_office(lambda _, raw: delivered.put(raw), _RELAY_BYTES) as url:
        listen = {"address": f"{LOOPBACK}:{port}"}
        home = worlds.new_home(folder, players, smtp={"url": url}, listen=listen)
        prepare(home)
        worlds.last_mails(home)
        with rig.running(("pbem", "--home", folder, "serve"), port, folder / "log") as pid:
            server = Served(home, port, pid, delivered)
            # From sending its first mail, the server learns the largest that it may send.
            server.write("L1", "Estado")
            delivered.get(timeout=_PATIENCE_SECONDS)
            time.sleep(1)
            yield server
        home.database.close()
