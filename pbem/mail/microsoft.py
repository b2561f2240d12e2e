"""Signs in to a Microsoft mailbox with a device code, and keeps its OAuth2 token fresh."""

import re
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msal

from pbem.mail.errors import LoginFailed, Unreachable
from pbem.mail.headers import one_line
from pbem.mail.sending import sync_to_disk

_SCOPES = [
    "https://outlook.office.com/IMAP.AccessAsUser.All",
    "https://outlook.office.com/SMTP.Send",
]
_TIMEOUT_SECONDS = 30
_AGAIN = "run `pbem login`"
_PUBLIC_FLOWS = 'turn on "Allow public client flows" in the app\'s registration'
_UNKNOWN_APP = "check client_id, and that the app is registered for this kind of account"
# By Microsoft's own code if it is here, and else by OAuth2's name for the error.
_CURES = {
    "AADSTS7000218": _PUBLIC_FLOWS,
    "AADSTS70002": _PUBLIC_FLOWS,
    "AADSTS700016": _UNKNOWN_APP,
    "unauthorized_client": _UNKNOWN_APP,
    "invalid_client": _UNKNOWN_APP,
    "invalid_grant": f"the sign-in has expired or was revoked, so {_AGAIN}",
    "expired_token": f"the code was not entered in time, so {_AGAIN}",
    "authorization_pending": f"the code was not entered in time, so {_AGAIN}",
    "authorization_declined": f"access was declined, so {_AGAIN} and accept",
    "temporarily_unavailable": "change nothing, and try later",
}


@dataclass(frozen=True, slots=True)
class MicrosoftSignIn:
    """The host's own registered app, and the file with the tokens that it was given."""

    client_id: str
    authority: str
    token_file: Path

    def sign_in(self, tell: Callable[[str], object]) -> str:
        """Have a person enter a code in a browser. Returns the account that he signed in as."""
        # The cache starts empty, so that the file never holds two accounts.
        cache = msal.SerializableTokenCache()
        with self._application(cache) as application:
            flow = application.initiate_device_flow(_SCOPES)
            if "user_code" not in flow:
                raise _refusal(flow)
            tell(f"Open {flow['verification_uri']} and enter the code {flow['user_code']}")
            answer = application.acquire_token_by_device_flow(flow)
            if "access_token" not in answer:
                raise _refusal(answer)
            name = str(application.get_accounts()[0]["username"])
        self._save(cache)
        return name

    def token(self) -> str:
        """An access token, which is refreshed if it is about to expire."""
        cache = msal.SerializableTokenCache()
        try:
            cache.deserialize(self.token_file.read_text("utf-8"))
        except (FileNotFoundError, ValueError):
            raise _not_signed_in() from None
        with self._application(cache) as application:
            account = next(iter(application.get_accounts()), None)
            answer = application.acquire_token_silent_with_error(_SCOPES, account)
        if not answer:
            raise _not_signed_in()
        if "access_token" not in answer:
            raise _refusal(answer)
        if cache.has_state_changed:
            # The old refresh token still works, and a full disk must not stop its own alert.
            with suppress(OSError):
                self._save(cache)
        return str(answer["access_token"])

    @contextmanager
    def _application(self, cache: Any) -> Iterator[Any]:
        try:
            yield msal.PublicClientApplication(
                self.client_id,
                authority=self.authority,
                token_cache=cache,
                timeout=_TIMEOUT_SECONDS,
                # Left on, it asks Microsoft's central host about whichever authority is set.
                instance_discovery=False,
            )
        except (OSError, ValueError, RuntimeError, msal.exceptions.MsalError) as error:
            raise Unreachable(
                f"no usable answer from {self.authority} ({type(error).__name__}):"
                " check `authority` and the network"
            ) from None

    def _save(self, cache: Any) -> None:
        """Replace the file in one step, since another thread or process may be reading it."""
        with tempfile.TemporaryDirectory(prefix=".pbem-", dir=self.token_file.parent) as scratch:
            draft = Path(scratch, "draft")
            draft.touch(mode=0o600)
            draft.write_text(cache.serialize(), "utf-8")
            sync_to_disk(draft)
            draft.replace(self.token_file)


def _not_signed_in() -> LoginFailed:
    return LoginFailed(f"nobody has signed in to Microsoft with this client_id: {_AGAIN}")


def _refusal(answer: dict[str, Any]) -> LoginFailed:
    codes = re.findall(r"AADSTS\d+", answer.get("error_description", ""))[:1]
    codes.append(one_line(str(answer.get("error")))[:40])
    cure = next((_CURES[code] for code in codes if code in _CURES), _AGAIN)
    return LoginFailed(f"Microsoft gave no token ({', '.join(codes)}): {cure}")
