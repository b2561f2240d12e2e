"""What providers say when they refuse a login, and what cures each cause."""

import re

# The first that fits counts: Microsoft gives one code, 5.7.139, to several causes.
_CURES = {
    r"SmtpClientAuthentication is disabled": (
        "SMTP is off for this mailbox: its administrator must turn on Authenticated SMTP."
        " Outlook.com has no such switch, so there ask its support or use another mailbox"
    ),
    r"basic ?auth(entication is disabled|Blocked)": (
        'it takes no passwords, not even app passwords: set auth = "microsoft" and a client_id,'
        " then run `pbem login`"
    ),
    r"authenticated but not connected": (
        "the token is good, but IMAP is off or another account signed in: turn IMAP on in the"
        " mailbox's settings, or run `pbem login` as this mailbox"
    ),
    r"app(lication)?[- ]specific password|app password": (
        "it wants an app password in place of the account's own: turn on 2-step verification,"
        " and make one in the account's security settings"
    ),
    r"enable IMAP|not enabled for IMAP|IMAP (access )?is (disabled|not enabled)": (
        "IMAP is off for this mailbox: turn it on in the provider's settings, if the plan has it"
    ),
    r"web ?browser|\bWEBALERT\b|web ?login ?required": (
        "it holds this login for suspect: sign in once with a browser, and approve it there"
    ),
    r"too many|\[LIMIT\]": (
        "there were too many logins or connections: close other programs that use the mailbox,"
        " and wait an hour"
    ),
    r"\[UNAVAILABLE\]": "its login service is down: change nothing, and try later",
    r"\[EXPIRED\]|password (has )?expired": "the password has expired: make a new one",
    r"account (is |has been )?(disabled|suspended|locked|blocked)|\[CONTACTADMIN\]": (
        "the account is locked: sign in with a browser, or ask the provider"
    ),
    r"\[PRIVACYREQUIRED\]|encryption required|STARTTLS (command )?first": (
        "it wants TLS first: start the url with imaps:// or smtps://"
    ),
}


def cure_for(reply: str) -> str | None:
    """The cause that a server's reply names, with its cure. It repeats nothing of the reply."""
    said = " ".join(reply.split())
    return next((cure for words, cure in _CURES.items() if re.search(words, said, re.I)), None)
