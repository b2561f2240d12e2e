"""How moving mail can fail. Each message is one line for the operator, with no secret in it."""


class MailError(Exception):
    """Any failure to fetch or send."""


class Rejected(MailError):
    """This recipient or this mail was refused for good. Other mail can go on."""


class TooLarge(Rejected):
    """This mail was refused for its size."""


class Deferred(MailError):
    """This mail should be tried again later. Other mail can go on."""


class Unconfirmed(MailError):
    """The server was given the whole mail and never answered, so it may well have gone."""


class Unavailable(MailError):
    """Nothing can be fetched or sent just now."""

    # The server had accepted the login and the sender, so this one mail may be to blame.
    midway = False


class Blocked(Unavailable):
    """The provider takes no mail from the account for now: over a limit, or suspected of spam."""


class Unreachable(Unavailable):
    """The connection could not be made, or was lost."""


class Insecure(Unavailable):
    """The server offered no TLS that could be verified, so it was told nothing."""


class LoginFailed(Unavailable):
    """There was no password or token to give, or the server refused it."""


class LoginRefused(LoginFailed):
    """The server refused the login. It may ban a machine that keeps trying."""
