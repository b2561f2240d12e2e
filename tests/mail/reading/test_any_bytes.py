"""Arbitrary bytes never raise out of the reader."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pbem.mail.reading.markers import CLOSING_LINE, OPENING_LINE
from tests.mail.reading.invariants import ENTRANCES, check
from tests.mail.reading.mails import ATTRIBUTION, HEADER_BLOCK

FRAGMENTS = [
    *(ATTRIBUTION, HEADER_BLOCK, OPENING_LINE, CLOSING_LINE, "--Mensaje original--", "-- "),
    *("\n", "\r", " ", ">", "<", '"', ";", "=", "(", "@", "=?utf-7?q?+2AA-?=", "&#10;", "--b"),
    *("<b>", "</b>", "<br>", "<pre>", "<blockquote>", "</blockquote>", "<img src=cid:a>", "a"),
    *("=?a?b?", "?=", "*0*=", "name*=", "<table>", "<s>", "<template>", "<svg>", "<frameset>"),
]


@pytest.mark.slow
@settings(derandomize=True, deadline=None, database=None, max_examples=500)
@given(
    st.sampled_from(ENTRANCES),
    st.lists(st.sampled_from(FRAGMENTS).map(str.encode) | st.binary(max_size=8), max_size=30),
)
def test_any_bytes_give_a_sound_letter(entrance, pieces):
    check(entrance + b"".join(pieces))
