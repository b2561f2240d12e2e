"""Only the trusted host's own Authentication-Results count."""

import pytest

from tests.mail.reading.mails import SENDER, with_headers

HOST = "mx.example.org"
PASS = "dmarc=pass header.from=example.com"


def hop(by=HOST, peer="out.example.com (out.example.com [192.0.2.1])"):
    return f"Received: from {peer}\n by {by} with ESMTPS; Mon, 4 Jan 2027 09:00:00 +0100\n"


def results(clauses, host=HOST):
    return f"Authentication-Results: {host};\n {clauses}\n"


def verdict(headers, host=HOST):
    return with_headers(headers + SENDER.strip(), trusted_host=host).verdict


@pytest.mark.parametrize(
    ("clauses", "expected"),
    [
        (PASS, "pass"),
        ("dmarc=pass header.from=example.org", "none"),
        ("dkim=pass header.d=example.com", "pass"),
        ("dkim=fail header.d=example.com; DKIM=Pass (2048) header.i=@mail.example.com", "pass"),
        ("dkim=pass header.d=example.org", "none"),
        ("dkim=pass header.d=com", "none"),
        ("dkim=pass header.d=example.org header.i=@example.com", "none"),
        ("spf=pass smtp.mailfrom=example.com", "none"),
        ("dkim=pass header.d=example.com; dmarc=fail header.from=example.com", "fail"),
        (f"spf=none (a (b); {PASS})", "none"),
        (f'spf=none smtp.mailfrom="; {PASS};"@example.org', "none"),
        ("dkim; dmarc=; none", "none"),
    ],
)
def test_the_verdict_needs_an_aligned_result(clauses, expected):
    assert verdict(results(clauses) + hop()) == expected


def test_no_host_is_trusted_by_default():
    assert verdict(results(PASS) + hop(), host="") == "none"


@pytest.mark.parametrize(
    "headers",
    [
        results(PASS, "example.org") + hop(),
        results(PASS, f"{HOST}.example.com") + hop(),
        results(PASS, f"x{HOST}") + hop(),
        hop() + results(PASS),
        results("spf=none") + hop() + results(PASS) + hop(),
        hop() + "Received-SPF: pass\n" + results(PASS),
        hop(peer="[127.0.0.1] (unknown [192.0.2.1])") + results(PASS) + hop(),
        hop(peer="by (unknown [192.0.2.1])") + results(PASS) + hop(),
        hop(peer=f"{HOST} (unknown [192.0.2.1])") + results(PASS) + hop(),
        hop() + f"Authentication-Results: {PASS}\n",
    ],
)
def test_forged_results_are_ignored(headers):
    assert verdict(headers) == "none"


def test_a_forged_pass_does_not_undo_a_failure():
    assert verdict(results("dmarc=fail") + results(PASS) + hop()) == "fail"


def test_results_may_come_in_several_headers_under_local_hops():
    local = hop("store.example.org", "mx (localhost [127.0.0.1])")
    lmtp = f"Received: from {HOST} by {HOST} with LMTP id 1\n"
    ours = results("x-csa=none", f"a.{HOST}") * 3 + results(PASS, f"a.{HOST}")
    assert verdict(lmtp + local + ours + hop()) == "pass"


@pytest.mark.parametrize(("own", "expected"), [(PASS, "pass"), ("spf=none", "none")])
def test_gmail_writes_one_header_under_the_hop(own, expected):
    host = "mx.google.com"
    top = "Received: by 2002:db8::1 with SMTP\n" + hop(host) + "Received-SPF: pass\n"
    assert verdict(top + results(own, host) + results(PASS, host), host) == expected


def test_outlook_does_not_name_itself():
    headers = (
        hop("b.prod.outlook.com", "a.prod.outlook.com (2001:db8::1)")
        + "Authentication-Results: spf=pass (sender IP is 192.0.2.1) smtp.mailfrom=example.com;"
        "dmarc=pass action=none header.from=example.com;compauth=pass reason=100\n"
        + hop("a.mail.protection.outlook.com")
    )
    assert verdict(headers, "outlook.com") == "pass"
    assert verdict(headers) == "none"


@pytest.mark.parametrize("host", ["outlook.com", "mx.microsoft.com"])
def test_microsoft_signs_with_another_name_and_a_version(host):
    inner = hop("b.prod.outlook.com", "a.prod.outlook.com (2001:db8::1)")
    entry, stamp = hop("a.mail.protection.outlook.com"), results(PASS, "mx.microsoft.com 1")
    assert verdict(inner + stamp + entry, host) == "pass"
    assert verdict(inner + entry + stamp, host) == "none"
    assert verdict(stamp + hop()) == "none"


def postfix_hop(peer="out.example.com (out.example.com [192.0.2.1])"):
    return (
        f"Received: from {peer}\n\tby {HOST} (Postfix) with ESMTPS id 4F2A81C0D7\n\tfor <a>; hoy\n"
    )


@pytest.mark.parametrize(
    ("below", "expected"),
    [
        (results(PASS, f"{HOST}/4F2A81C0D7"), "pass"),
        (results("dmarc=fail", f'"{HOST}/4F2A81C0D7"'), "fail"),
        (
            "DKIM-Filter: x\n" + results("dkim=pass header.d=example.com", f"{HOST}/4F2A81C0D7"),
            "pass",
        ),
        (results(PASS), "none"),
        (results(PASS, f"{HOST}/4F2A81C0D8"), "none"),
        (results(PASS, "example.com/4F2A81C0D7"), "none"),
        (results("dkim=none", f"{HOST}/4F2A81C0D7") + results(PASS), "none"),
        (results(PASS, f"{HOST}/00000000") * 6 + results(PASS, f"{HOST}/4F2A81C0D7"), "none"),
    ],
)
def test_results_under_the_hop_count_only_with_its_queue_id(below, expected):
    assert verdict(postfix_hop() + below) == expected


def test_the_peer_cannot_choose_the_queue_id():
    peer = f'x (x [192.0.2.1]) (Client CN " by {HOST} with SMTP id 00000000 ")'
    assert verdict(postfix_hop(peer) + results(PASS, f"{HOST}/00000000")) == "none"
