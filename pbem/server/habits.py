"""Says what a round trip shows of the provider's habits, and which setting suits them."""

from collections.abc import Iterator, Sequence

from pbem.mail.reading import read_letter
from pbem.mail.reading.mime import split_mail
from pbem.server.config import Config, is_host_name
from pbem.server.findings import Finding
from pbem.server.round_trip import RoundTrip


def of_keys(config: Config, trip: RoundTrip) -> Iterator[Finding]:
    """Whether a player's reply would come back with its key, and by which of its carriers."""
    if trip.plus_failure:
        detail = (
            f"a mail to a plus address {trip.plus_failure}: turn those on at the provider,"
            " or set plus_addressing = false"
        )
        yield Finding("FAILED", "round trip", detail)
    else:
        yield _key_comes_back(config, trip)
    if trip.plus_folder:
        detail = (
            "each gets a folder of its own. pbem reads them, but later than the inbox:"
            " turn those folders off at the provider if you can"
        )
        yield Finding("note", "plus address", detail)
    for header, kept in (
        ("Reply-To", trip.keeps_reply_to),
        ("Message-ID", trip.keeps_id),
        ("References", trip.keeps_references),
    ):
        if kept:
            yield Finding("ok", header, "the provider keeps it")
        else:
            yield Finding("note", header, "the provider rewrites it, so it carries no key")


def _key_comes_back(config: Config, trip: RoundTrip) -> Finding:
    if config.plus_addressing and trip.keeps_reply_to:
        rewritten = "" if trip.keeps_id else " (keep those on: the provider rewrites Message-IDs)"
        return Finding("ok", "round trip", f"mail came back, to a plus address too{rewritten}")
    if trip.keeps_id:
        return Finding("ok", "round trip", "mail came back with its Message-ID")
    if trip.keeps_references:
        return Finding("ok", "round trip", "mail came back with its References")
    cure = "set plus_addressing = true, or " if trip.keeps_reply_to else ""
    detail = (
        "the provider rewrites every header that carries a key, so replies lose it:"
        f" {cure}send through another provider"
    )
    return Finding("FAILED", "round trip", detail)


def of_verdicts(trusted_host: str, mails: Sequence[bytes]) -> Finding:
    """Whether `trusted_host` yields a verdict on any of these mails, the newest first."""
    heads = [raw[: split_mail(raw)[1]] for raw in mails]

    def yields_verdict(host: str) -> bool:
        return any(read_letter(head, trusted_host=host).verdict != "none" for head in heads)

    if yields_verdict(trusted_host):
        return Finding("ok", "trusted_host", f"{trusted_host} gives its verdict on senders")
    state = f"{trusted_host} gave no verdict" if trusted_host else "none is set"
    named = (split_mail(head)[0].token("authentication-results") for head in heads)
    hosts = (host for host in dict.fromkeys(named) if is_host_name(host))
    if host := next(filter(yields_verdict, hosts), None):
        cure = f'If {host} is your provider\'s own, set trusted_host = "{host}"'
    else:
        cure = (
            "Providers seldom check their own mail: write to the server from a mailbox"
            " elsewhere, and run `pbem doctor` again"
        )
    return Finding(
        "note", "trusted_host", f"{state}, so all mail but replies is held to confirm. {cure}"
    )
