"""Debian's Roundcube under PHP's own web server, and a person who uses it in Chromium."""

import os
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest

from pbem.demo.servers import wait_until_listening
from tests.support.ports import LOOPBACK, free_port

_PHP = shutil.which("php")
_PAGES = Path("/var/lib/roundcube/public_html")
_DEFAULTS = Path("/etc/roundcube/defaults.inc.php")
needs_roundcube = pytest.mark.skipif(not (_PHP and _PAGES.is_dir()), reason="needs Roundcube")

# A cookie chooses the editor, so that one login can try both.
_SETTINGS = """<?php
$config = [
    'db_dsnw' => 'sqlite:///{folder}/db.sqlite?mode=0600',
    'imap_host' => '{host}:{imap_port}',
    'smtp_host' => '{host}:{smtp_port}',
    'smtp_user' => '',
    'smtp_pass' => '',
    'sent_mbox' => '',
    'des_key' => 'only-for-a-loopback-test',
    'temp_dir' => '{folder}',
    'log_dir' => '{folder}',
    'language' => 'es_ES',
    'skin' => 'elastic',
    'enable_spellcheck' => false,
    'plugins' => [],
    'reply_mode' => 1,
    'htmleditor' => (int) ($_COOKIE['html'] ?? 0),
];
"""


@contextmanager
def roundcube(folder, imap_port, smtp_port):
    """Yields the address of its login page."""
    folder.mkdir()
    shutil.copy(_DEFAULTS, folder)
    settings = _SETTINGS.format(
        folder=folder, host=LOOPBACK, imap_port=imap_port, smtp_port=smtp_port
    )
    (folder / "config.inc.php").write_text(settings, encoding="utf-8")
    port, log = free_port(), folder / "output"
    with log.open("wb") as output:
        process = subprocess.Popen(
            [_PHP, "-S", f"{LOOPBACK}:{port}", "-t", _PAGES],
            env=os.environ | {"ROUNDCUBE_CONFIG_DIR": f"{folder}/"},
            stdout=output,
            stderr=output,
        )
    try:
        wait_until_listening(process, port, log)
        yield f"http://{LOOPBACK}:{port}/"
    finally:
        process.kill()
        process.wait()


class Webmail:
    """One person's session. Mails are known by their UID in his inbox."""

    def __init__(self, page, url, address, password):
        self._page, self._url = page, url
        page.route(f"{url}**", lambda route: route.continue_())
        page.goto(url)
        page.fill("#rcmloginuser", address)
        page.fill("#rcmloginpwd", password)
        page.click("#rcmloginsubmit")
        page.wait_for_selector("#messagelist", state="attached")

    def read(self, uid):
        self._page.goto(f"{self._url}?_task=mail&_mbox=INBOX&_action=show&_uid={uid}")
        return " ".join(self._page.inner_text("#messagebody").split())

    def reply(self, uid, text, *, html, after=None):
        """Type where Roundcube leaves the cursor, or on a new line `after` some quoted words."""
        page = self._page
        page.context.add_cookies([{"name": "html", "value": str(int(html)), "url": self._url}])
        page.goto(f"{self._url}?_task=mail&_mbox=INBOX&_action=compose&_reply_uid={uid}")
        editor = "composebody_ifr" if html else "composebody"
        page.wait_for_function("id => document.activeElement.id === id", arg=editor)
        if after and html:
            page.frame_locator(f"#{editor}").get_by_text(after).locator("visible=true").last.click()
        elif after:
            page.eval_on_selector(
                f"#{editor}",
                "(box, words) => box.selectionStart = box.selectionEnd = box.value.indexOf(words)",
                after,
            )
        if after:
            page.keyboard.press("End")
            page.keyboard.press("Enter")
        page.keyboard.type(text)
        self._send()

    def press(self, uid, label):
        """Send the mail that a button writes. Roundcube first offers a menu."""
        self.read(uid)
        self._page.locator("#messagebody a[href^='mailto:']", has_text=label).first.click()
        # The entry works, although it is marked as disabled.
        self._page.locator("#mailto-menu a.compose:visible").dispatch_event("click")
        self._page.wait_for_function("window.rcmail?.env.action === 'compose' && rcmail.editor")
        self._send()

    def _send(self):
        self._page.click(".formbuttons button.send")
        self._page.wait_for_url(lambda url: "compose" not in url)
