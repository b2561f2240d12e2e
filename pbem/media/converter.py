"""Has each file converted by a child process.

A file that crashes a decoder, or would take for ever, then costs only itself. The libraries and
their memory also stay out of the server.
"""

import logging
import pickle
import subprocess
import sys
import time
from typing import Any, cast

from pbem.media.results import (
    MOST_SECONDS,
    ConversionFailure,
    DocumentHtml,
    PackedFile,
    ScaledPicture,
)

_log = logging.getLogger(__name__)


class Converter:
    """Converts the files of one mail, which share one allowance of time."""

    def __init__(self, seconds: float = MOST_SECONDS) -> None:
        self._deadline = time.monotonic() + seconds

    def picture(self, data: bytes) -> ScaledPicture | ConversionFailure:
        return cast(ScaledPicture | ConversionFailure, self._run("picture", data))

    def document(self, suffix: str, data: bytes) -> DocumentHtml | ConversionFailure:
        return cast(DocumentHtml | ConversionFailure, self._run(suffix, data))

    def sheet(self, data: bytes) -> bytes | ConversionFailure:
        return cast(bytes | ConversionFailure, self._run("sheet", data))

    def winmail(self, data: bytes) -> list[PackedFile] | ConversionFailure:
        return cast(list[PackedFile] | ConversionFailure, self._run("winmail", data))

    def _run(self, kind: str, data: bytes) -> Any:
        # -P keeps the working folder, which may be anybody's, out of the child's import path.
        command = (sys.executable, "-P", "-m", "pbem.media.child", kind)
        seconds = self._deadline - time.monotonic()
        try:
            done = subprocess.run(
                command,
                input=data,
                capture_output=True,
                timeout=seconds,
                # Ctrl-C lets the server finish its mail, and must not spoil that mail's photo.
                start_new_session=True,
            )
        except subprocess.TimeoutExpired:
            return "time"
        if done.returncode:
            # Only the exception's name, since its message may quote a player's file.
            error = done.stderr.strip().rpartition(b"\n")[2].partition(b":")[0][:60]
            _log.warning("a %s could not be read (exit %d, %r)", kind, done.returncode, error)
            return "unreadable"
        return pickle.loads(done.stdout)
