"""What the operator's own mail host found out about a sender (RFC 8601)."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import authres

from pbem.mail.reading.headers import Headers
from pbem.mail.reading.letter import SenderVerdict

_RESULTS = "authentication-results"
# Gmail alone writes its results under the line of the hop, after its Received-SPF.
_WRITES_BELOW_HOP = "mx.google.com"
# Microsoft takes mail under the first name, and signs its results with the second, or not at all.
_MICROSOFT = ("outlook.com", "mx.microsoft.com")
# Outlook passes mail between these on public addresses. It takes none from outside on them.
_OUTLOOK_RELAYS = (".prod.outlook.com", ".outlook.office365.com")
# The peer chooses the name after "from", so that word is skipped and never believed.
_HOP = re.compile(r"(from\s++\S++.*?)?(?:^|\s)by\s++([^\s();]++)(.*)")
_PEER = re.compile(r"[\[(](?:ipv6:)?([0-9a-f]*+[.:][0-9a-f.:]++)[\])]")
_LOCAL = re.compile(r"127\.|10\.|192\.168\.|172\.(?:1[6-9]|2\d|3[01])\.|::1$|f[cd]..:")
# A second "by" could be the peer's, in the name of his certificate or in the recipient.
_BY = re.compile(r"\sby\s")
_QUEUE_ID = re.compile(r"(?: \([^()]*+\))? with \w++ id ([a-z0-9]{8,})")
# OpenDKIM and OpenDMARC write up to two headers each, and an SPF filter one.
_MOST_FILTER_HEADERS = 6
_TOKEN = re.compile(r'\\.|[()";]|[^\\()";]+')
_MOST_CLAUSES = 50
_LONGEST_CLAUSE = 1000


@dataclass(frozen=True, slots=True)
class _Result:
    method: str
    outcome: str
    domain: str


def verdict_of(headers: Headers, sender: str, trusted_host: str) -> SenderVerdict:
    if not trusted_host or not sender:
        return "none"
    domain = sender.rpartition("@")[2]
    clauses = list(_trusted_clauses(headers, trusted_host.lower()))[:_MOST_CLAUSES]
    results = [result for clause in clauses for result in _parse(clause)]
    if any(result.method == "dmarc" and result.outcome == "fail" for result in results):
        return "fail"
    return "pass" if any(_vouches(result, domain) for result in results) else "none"


def _vouches(result: _Result, domain: str) -> bool:
    if result.outcome != "pass":
        return False
    if result.method == "dmarc" and not result.domain:
        return True
    aligned = _within(domain, result.domain) or _within(result.domain, domain)
    return aligned and "." in result.domain


def _within(host: str, domain: str) -> bool:
    return host == domain or host.endswith("." + domain)


def _trusted_clauses(headers: Headers, host: str) -> Iterator[str]:
    """The DKIM and DMARC clauses that the trusted host wrote."""
    entry, receiver = _entry(headers, host)
    names = _MICROSOFT if _is_microsoft(host) else (host,)
    fields = headers.fields[:entry]
    below = [name for name, _ in headers.fields[entry + 1 : entry + 3]]
    if host == receiver == _WRITES_BELOW_HOP and below == ["received-spf", _RESULTS]:
        fields = headers.fields[: entry + 3]
    for name, value in (*fields, *_stamped_with_queue_id(headers, entry)):
        if name != _RESULTS:
            continue
        clauses = _clauses(value.lower())
        unsigned = "=" in clauses[0]
        author = receiver if unsigned else _author(clauses)[0]
        if not any(_within(author, each) for each in names):
            continue
        yield from (clause for clause in clauses if clause.startswith(("dkim", "dmarc")))
        # The host gives one DMARC result: any header under it came with the mail.
        if any(clause.startswith("dmarc") for clause in clauses):
            return


def _is_microsoft(host: str) -> bool:
    return any(_within(host, name) for name in _MICROSOFT)


def _author(clauses: list[str]) -> tuple[str, str]:
    """The host that signs a header of results, and the queue ID that it adds to its name."""
    host, _, queue_id = clauses[0].partition(" ")[0].strip('"').partition("/")
    return host, queue_id


def _stamped_with_queue_id(headers: Headers, entry: int) -> list[tuple[str, str]]:
    """The results right under the hop that carry its queue ID, which no sender knew beforehand.

    OpenDKIM and OpenDMARC write there, where a header of the sender's own would also stand.
    """
    kind, line = headers.fields[entry]
    hop = _HOP.match(" ".join(line.lower().split())) if kind == "received" else None
    queue_id = _QUEUE_ID.match(hop[3]) if hop and len(_BY.findall(line.lower())) == 1 else None
    return [
        (name, value)
        for name, value in headers.fields[entry + 1 : entry + 1 + _MOST_FILTER_HEADERS]
        if queue_id and name == _RESULTS and _author(_clauses(value.lower()))[1] == queue_id[1]
    ]


def _entry(headers: Headers, host: str) -> tuple[int, str]:
    """The position of the hop at which the mail entered, and the host that took it."""
    names = [name for name, _ in headers.fields]
    entry = names.index("from"), ""
    for position, (name, value) in enumerate(headers.fields):
        if name == "received":
            text = " ".join(value.lower().split())
            hop = _HOP.match(text)
            entry = position, hop[2] if hop else ""
            if text.startswith("from") and not (hop and _is_internal(hop, host)):
                break
    return entry


def _is_internal(hop: re.Match[str], host: str) -> bool:
    origin, receiver, rest = hop.groups("")
    addresses = _PEER.findall(origin)
    return (
        (bool(addresses) and all(_LOCAL.match(address) for address in addresses))
        or rest.startswith(" with lmtp")
        or (_is_microsoft(host) and receiver.endswith(_OUTLOOK_RELAYS))
    )


def _clauses(value: str) -> list[str]:
    """Split at semicolons, without comments, so that one odd clause does not void the rest."""
    clauses: list[list[str]] = [[]]
    depth = 0
    quoted = False
    for token in _TOKEN.findall(value):
        if token == "(" and not quoted:
            depth += 1
        elif depth:
            depth -= token == ")"
        elif token == ";" and not quoted:
            clauses.append([])
        else:
            quoted ^= token == '"'
            clauses[-1].append(token)
    return [" ".join("".join(clause).split()) for clause in clauses]


def _parse(clause: str) -> list[_Result]:
    # authres refuses the properties that providers add, such as Outlook's `action=none`.
    method, *properties = re.findall(r'(?:"[^"]*"|\S)+', clause[:_LONGEST_CLAUSE])
    known = [p for p in properties if p.startswith(("header.d=", "header.i=", "header.from="))]
    try:
        header = authres.AuthenticationResultsHeader.parse_value(" ".join(["h;", method, *known]))
    except authres.AuthResError:
        return []
    return [
        _Result(result.method, result.result, _domain({p.name: p.value for p in result.properties}))
        for result in header.results
        if result.method in ("dkim", "dmarc")
    ]


def _domain(properties: dict[str, str | None]) -> str:
    identity = properties.get("d") or properties.get("i") or properties.get("from") or ""
    return identity.rpartition("@")[2]
