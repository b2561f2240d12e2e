import pytest

from pbem.mail.endpoints import Endpoint, Login
from pbem.mail.errors import Insecure, LoginFailed
from pbem.resources import UserError


@pytest.mark.parametrize(
    ("url", "user", "host", "port"),
    [
        ("imaps://ana@example.com@imap.example.org", "ana@example.com", "imap.example.org", 993),
        ("imap://ana%40example.com@example.org/", "ana@example.com", "example.org", 143),
        ("SMTPS://a+b@Example.org", "a+b", "example.org", 465),
        ("smtp://example.org", "", "example.org", 587),
        ("smtp://[::1]:25", "", "::1", 25),
    ],
)
def test_a_url_gives_user_host_and_port(url, user, host, port):
    endpoint = Endpoint.parse(url)
    assert (endpoint.user, endpoint.host, endpoint.port) == (user, host, port)


@pytest.mark.parametrize(
    ("host", "required"),
    [
        ("example.org", True),
        ("localhost.example.org", True),
        ("127.0.0.1.example.org", True),
        ("192.0.2.1", True),
        ("localhost", False),
        ("127.0.0.1", False),
        ("[::1]", False),
    ],
)
@pytest.mark.parametrize("scheme", ["imap", "smtp"])
def test_starttls_is_required_except_on_loopback(scheme, host, required):
    assert Endpoint.parse(f"{scheme}://ana@{host}").starttls is required


@pytest.mark.parametrize(
    ("url", "advice"),
    [
        ("imaps://ana:hunter2@example.org", "PBEM_IMAP_PASSWORD"),
        ("smtps://ana@example.com:hunter2/#?@example.org", "PBEM_SMTP_PASSWORD"),
        ("smtps://ana:hunter2", "no password"),
        ("pop3://ana:hunter2@example.org", "imaps://"),
        ("imaps://example.org", "user name"),
        ("imaps://a%0D%0Ab@example.org", "user name"),
        ("imaps://ana@example..org", "imaps://"),
        ("smtp://example.org:70000", "65535"),
    ],
)
def test_a_bad_url_is_explained_without_being_repeated(url, advice):
    with pytest.raises(UserError, match=advice) as caught:
        Endpoint.parse(url)
    assert "hunter2" not in str(caught.value)


def test_a_missing_ca_file_is_named(tmp_path):
    with pytest.raises(Insecure, match=r"none\.pem"):
        Endpoint.parse("smtps://example.org", tmp_path / "none.pem").tls_context()


@pytest.mark.parametrize("secret", [lambda: "", lambda: "hunter2\nnote", lambda: int("hunter2")])
def test_a_secret_that_cannot_be_had_is_explained_without_being_shown(secret):
    with pytest.raises(LoginFailed, match="PBEM_IMAP_PASSWORD") as caught:
        Login(secret).reveal(Endpoint.parse("imaps://ana@example.org"))
    assert "hunter2" not in str(caught.value)


@pytest.mark.parametrize(
    ("reply", "cure"),
    [
        ("5.7.9 Application-specific password required.", "2-step verification"),
        ("5.7.139 Authentication unsuccessful, basic authentication is disabled.", '"microsoft"'),
        ("AuthFailed:LogonDenied-BasicAuthBlocked", '"microsoft"'),
        ("5.7.139 SmtpClientAuthentication is disabled for the Mailbox.", "Authenticated SMTP"),
        ("User is authenticated but not connected.", "turn IMAP on"),
        ("[ALERT] You are yet to enable IMAP for your account.", "IMAP is off"),
        ("[ALERT] Your account is not enabled for IMAP use.", "IMAP is off"),
        ("5.7.14 Please log in via your web\nbrowser and then try again.", "with a browser"),
        ("[ALERT] Too many simultaneous connections.", "wait an hour"),
        ("[UNAVAILABLE] Temporary authentication failure.", "change nothing"),
        ("[EXPIRED] That password is no longer valid.", "has expired"),
        ("[CONTACTADMIN] No.", "locked"),
        ("[PRIVACYREQUIRED] Plaintext authentication disallowed.", "imaps://"),
        ("[AUTHENTICATIONFAILED] Invalid credentials", "PBEM_IMAP_PASSWORD"),
    ],
)
def test_a_refused_login_names_its_cure_and_repeats_nothing_of_the_reply(reply, cure):
    endpoint = Endpoint.parse("imaps://ana@example.org")
    why = str(Login(str).refused(endpoint, f"{reply} hunter2"))
    assert cure in why and "hunter2" not in why
