"""A Postfix on loopback that delivers to a test Dovecot's mailboxes, and can send nothing out."""

import os
import pwd
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.support.ports import LOOPBACK, free_port

POSTFIX = shutil.which("postfix") or shutil.which("postfix", path="/usr/sbin")
needs_postfix = pytest.mark.skipif(
    not POSTFIX or os.geteuid() != 0, reason="needs Postfix and root"
)

_SETTINGS = """
compatibility_level = 3.6
queue_directory = {folder}/queue
data_directory = {folder}/data
maillog_file_prefixes = {folder}
maillog_file = {folder}/log
myhostname = mail.example.org
inet_interfaces = {host}
inet_protocols = ipv4
mynetworks = {host}
mydestination =
alias_maps =
alias_database =
default_transport = error
relay_transport = error
smtpd_peername_lookup = no
recipient_delimiter = +
virtual_mailbox_domains = example.org, example.com
virtual_mailbox_base = {mailboxes}
virtual_mailbox_maps = inline:{{ {maildirs} }}
virtual_minimum_uid = 1
virtual_uid_maps = static:{owner.pw_uid}
virtual_gid_maps = static:{owner.pw_gid}
"""
_SERVICES = """
{host}:{port} inet n - n - - smtpd
cleanup unix n - n - 0 cleanup
qmgr unix n - n 300 1 qmgr
rewrite unix - - n - - trivial-rewrite
bounce unix - - n - 0 bounce
defer unix - - n - 0 bounce
trace unix - - n - 0 bounce
proxymap unix - - n - - proxymap
error unix - - n - - error
retry unix - - n - - error
virtual unix - n n - - virtual
anvil unix - - n - 1 anvil
postlog unix-dgram n - n - 1 postlogd
"""


@contextmanager
def postfix(mailboxes, addresses):
    """Yields its SMTP port. `mailboxes` is the folder in which Dovecot keeps each user's home."""
    with tempfile.TemporaryDirectory(prefix="smtp", ignore_cleanup_errors=True) as name:
        folder, port = Path(name), free_port()
        folder.chmod(0o755)
        (folder / "queue").mkdir()
        (folder / "etc").mkdir()
        settings = _SETTINGS.format(
            folder=folder,
            host=LOOPBACK,
            mailboxes=mailboxes,
            maildirs=", ".join(f"{address}={address}/Maildir/" for address in addresses),
            owner=pwd.getpwnam("dovecot"),
        )
        (folder / "etc/main.cf").write_text(settings, encoding="utf-8")
        services = _SERVICES.format(host=LOOPBACK, port=port)
        (folder / "etc/master.cf").write_text(services, encoding="utf-8")
        command = [POSTFIX, "-c", folder / "etc"]
        subprocess.run([*command, "start"], check=True)
        try:
            yield port
        finally:
            subprocess.run([*command, "stop"], check=True)
