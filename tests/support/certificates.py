"""Self-signed certificates for test servers, made by the openssl command."""

import shutil
import ssl
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pytest


@dataclass(frozen=True)
class Certificate:
    """`path` is also the CA file that makes a client trust it."""

    path: Path
    key: Path

    def server_context(self):
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(self.path, self.key)
        return context


def make_certificate(folder, names="IP:127.0.0.1,DNS:localhost"):
    if not shutil.which("openssl"):
        pytest.skip("needs the openssl command")
    made = Certificate(Path(folder, "certificate.pem"), Path(folder, "key.pem"))
    command = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2"
    options = ["-subj", "/CN=pbem test", "-addext", f"subjectAltName={names}"]
    files = ["-keyout", made.key, "-out", made.path]
    subprocess.run([*command.split(), *options, *files], check=True, capture_output=True)
    return made
