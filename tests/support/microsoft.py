"""A mock of Microsoft's sign-in service on loopback: a device code, tokens and their refresh."""

import base64
import json
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qsl

from tests.support.certificates import make_certificate
from tests.support.ports import LOOPBACK

CLIENT_ID = "11111111-2222-3333-4444-555555555555"
USER_CODE = "ABCD1234"
_SCOPES = {
    "https://outlook.office.com/IMAP.AccessAsUser.All",
    "https://outlook.office.com/SMTP.Send",
    "offline_access",
}


def _encoded(document):
    return base64.urlsafe_b64encode(json.dumps(document).encode()).decode().rstrip("=")


class SignInService(HTTPServer):
    """It hands out `access_token` for `lifetime` seconds, and takes each refresh token once.

    Each answer put in `errors` is given once, in place of a token.
    """

    def __init__(self, certificate, user, access_token):
        super().__init__((LOOPBACK, 0), _Handler)
        self.socket = certificate.server_context().wrap_socket(self.socket, server_side=True)
        self.authority = f"https://{LOOPBACK}:{self.server_port}/consumers"
        self.user, self.access_token, self.lifetime = user, access_token, 3600
        self.errors, self.grants, self.refresh_token = [], [], None

    @property
    def flags(self):
        return "--client-id", CLIENT_ID, "--authority", self.authority

    def answer(self, path, form):
        if path.endswith("/openid-configuration"):
            names = {"authorization": "auth", "token": "token", "device_authorization": "code"}
            return {f"{name}_endpoint": f"{self.authority}/{end}" for name, end in names.items()}
        if form["client_id"] != CLIENT_ID:
            return {"error": "unauthorized_client", "error_description": "AADSTS700016: no app"}
        if "scope" in form and not set(form["scope"].split()) >= _SCOPES:
            return {"error": "invalid_scope"}
        if path.endswith("/code"):
            page = "https://example.com/link"
            return {"device_code": "d", "user_code": USER_CODE, "verification_uri": page} | {
                "interval": 0,
                "expires_in": 900,
            }
        if self.errors:
            return self.errors.pop(0)
        grant = form["grant_type"].rpartition(":")[2]
        if grant == "refresh_token" and form[grant] != self.refresh_token:
            return {"error": "invalid_grant", "error_description": "AADSTS70000: revoked"}
        self.grants.append(grant)
        return self._tokens()

    def _tokens(self):
        self.refresh_token, now = f"refresh-{len(self.grants)}", int(time.time())
        claims = {"iss": self.authority, "aud": CLIENT_ID, "iat": now, "exp": now + 3600}
        claims |= {"sub": self.user, "preferred_username": self.user}
        return {
            "token_type": "Bearer",
            "scope": " ".join(_SCOPES - {"offline_access"}),
            "access_token": self.access_token,
            "expires_in": self.lifetime,
            "refresh_token": self.refresh_token,
            "id_token": f"{_encoded({'alg': 'none'})}.{_encoded(claims)}.",
            "client_info": _encoded({"uid": self.user, "utid": "consumers"}),
        }


class _Handler(BaseHTTPRequestHandler):
    disable_nagle_algorithm = True

    def do_POST(self):
        form = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        answer = self.server.answer(self.path.partition("?")[0], dict(parse_qsl(form)))
        body = json.dumps(answer).encode()
        self.send_response(400 if "error" in answer else 200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    do_GET = do_POST

    def log_message(self, *_):
        """Keep the requests off standard error, where the tests read pbem's own words."""


@contextmanager
def sign_in_service(folder, monkeypatch, user, access_token):
    certificate = make_certificate(folder)
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(certificate.path))
    monkeypatch.setenv("no_proxy", LOOPBACK)
    with SignInService(certificate, user, access_token) as service:
        threading.Thread(target=service.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield service
        finally:
            service.shutdown()
