"""A real IMAP server on loopback, with one account and a Junk folder: Dovecot, or else pymap."""

import grp
import os
import pwd
import shutil
import signal
import subprocess
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

from pbem.demo.servers import ImapAccount, pymap_server, wait_until_listening
from tests.support.ports import LOOPBACK, free_port, wait_until_free

USER = "pbem@example.org"
PASSWORD = "imap-s3cret"


def _find_dovecot():
    """Only 2.3: the settings of 2.4 have another syntax."""
    path = shutil.which("dovecot") or shutil.which("dovecot", path="/usr/sbin")
    version = path and subprocess.run([path, "--version"], capture_output=True).stdout
    return path if version and version.startswith(b"2.3") else None


DOVECOT = _find_dovecot()
needs_dovecot = pytest.mark.skipif(not DOVECOT, reason="needs Dovecot 2.3")

_SETTINGS = """
base_dir = {folder}/run
state_dir = {folder}/state
log_path = {folder}/log
protocols = imap
listen = 127.0.0.1
{tls}
disable_plaintext_auth = no
auth_mechanisms = plain xoauth2
auth_failure_delay = 0
default_internal_user = {owner}
default_internal_group = {group}
default_login_user = {login}
first_valid_uid = 1
mail_location = maildir:~/Maildir
mail_fsync = never
mail_max_userip_connections = 100
namespace inbox {{
  inbox = yes
  mailbox "{junk}" {{
    auto = create
    special_use = \\Junk
  }}
}}
passdb {{
  driver = static
  args = password={password} nodelay=y
}}
userdb {{
  driver = static
  args = uid={owner} gid={group} home={folder}/mail/%u
}}
service anvil {{
  chroot =
  unix_listener anvil-auth-penalty {{
    mode = 0
  }}
}}
service imap-login {{
  chroot =
  inet_listener imap {{
    port = {port}
  }}
  inet_listener imaps {{
    port = {tls_port}
  }}
}}
{extra}
"""


class Dovecot:
    """Has all that an `ImapAccount` has. Its password also serves as an XOAUTH2 token.

    With a `certificate`, `url` offers STARTTLS and `tls_url` is an imaps:// port.
    """

    def __init__(self, folder, certificate=None, junk="Junk", password=PASSWORD, extra=""):
        account = ImapAccount(free_port(), USER, password)
        self.port, self.url, self.user, self.password = account.port, account.url, USER, password
        self.client, self.append = account.client, account.append
        tls_port = free_port() if certificate else 0
        self.tls_url = f"imaps://{USER}@{LOOPBACK}:{tls_port}"
        self.mailboxes = folder / "mail"
        self._folder, self._process = folder, None
        root = os.geteuid() == 0
        owner = pwd.getpwnam("dovecot") if root else pwd.getpwuid(os.geteuid())
        folder.chmod(0o755)
        (folder / "mail").mkdir()
        os.chown(folder / "mail", owner.pw_uid, owner.pw_gid if root else -1)
        tls = certificate and f"ssl_cert = <{certificate.path}\nssl_key = <{certificate.key}"
        settings = _SETTINGS.format(
            folder=folder,
            tls=tls or "ssl = no",
            owner=owner.pw_name,
            group=grp.getgrgid(owner.pw_gid).gr_name,
            login="dovenull" if root else owner.pw_name,
            junk=junk,
            password=password,
            port=self.port,
            tls_port=tls_port,
            extra=extra,
        )
        (folder / "dovecot.conf").write_text(settings, encoding="utf-8")

    def start(self):
        """Start, or start again on the same port with the same mail."""
        (self._folder / "run" / "master.pid").unlink(missing_ok=True)
        log = self._folder / "output"
        command = [DOVECOT, "-F", "-c", self._folder / "dovecot.conf"]
        with log.open("wb") as output:
            self._process = subprocess.Popen(
                command, stdout=output, stderr=output, start_new_session=True
            )
        wait_until_listening(self._process, self.port, log)

    def stop(self):
        """Die at once, with the children that hold the open connections."""
        process, self._process = self._process, None
        if process:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()
            wait_until_free(self.port)

    def change_uidvalidity(self):
        """Lose the UID lists, as a restored mailbox does. It drops every connection."""
        self.stop()
        for pattern in ("dovecot-uidlist*", "dovecot*.index*"):
            for path in (self._folder / "mail").rglob(pattern):
                path.unlink()
        self.start()


@contextmanager
def imap_server(**dovecot_options):
    """Options, `stop`, `start` and `change_uidvalidity` are for tests marked `needs_dovecot`."""
    if not DOVECOT:
        if dovecot_options:
            pytest.skip("needs Dovecot 2.3")
        with pymap_with_junk() as account:
            yield account
        return
    # Not pytest's tmp_path: the path of a socket must be short, and open to Dovecot's users.
    with tempfile.TemporaryDirectory(prefix="imap", ignore_cleanup_errors=True) as folder:
        server = Dovecot(Path(folder), **dovecot_options)
        try:
            server.start()
            yield server
        finally:
            server.stop()


@contextmanager
def pymap_with_junk():
    with pymap_server(USER, PASSWORD) as account:
        with account.client() as client:
            client.create_folder("Junk")
        yield account
