"""Builds the commands of `common.toml`."""

from collections.abc import Callable
from typing import Any

from pbem.games.contract import MASTER, Command, Seat
from pbem.orders import commands, problems
from pbem.orders.builders.dates import day_of, has_day, span_of, today
from pbem.orders.reader.clauses import CORRECTING
from pbem.orders.reader.frames import Builder, Frame, Misfit, Unclear, always
from pbem.orders.reader.free_text import free_tokens
from pbem.orders.reader.tokens import PUNCTUATION
from pbem.orders.reading import BLANK

_LONGEST_RANGE = 30
# With no question to answer, a yes counts only if few words follow it.
_LONGEST_AFTERWORD = 3


def player(frame: Frame, slot: str) -> Any:
    """The player in a slot, or else the last one named before the order, or else BLANK."""
    if seat := frame.get(slot, kind="PLAYER"):
        return seat
    recalled = frame.recall("PLAYER", but=frame.situation.writer)
    return recalled.value if recalled else BLANK


def _cancel(frame: Frame) -> list[Command]:
    numbers = [len(frame.situation.plan) if n == "last" else n for n in frame.all("number")]
    # "Borra 2 órdenes" says how many, and not which.
    if any([t.kind for t in fill.tokens] == ["NUMBER", "ORDER"] for fill in frame.fills("number")):
        raise Unclear(problems.WhichOrder())
    if frame.has("range"):
        first, last = frame.all("range")
        if not 0 < last - first < _LONGEST_RANGE:
            raise Unclear(problems.WhichOrder())
        numbers += range(first, last + 1)
    wordy = frame.clause.unexplained or frame.clause.free or frame.has("THING")
    wordy = wordy or (frame.is_scattered and not frame.has("ORDINAL"))
    if not numbers or (wordy and not frame.has("ORDER")):
        raise Misfit
    if wordy:
        frame.doubt(problems.MaybeTalk())
    return [commands.Cancel(number=number) for number in numbers]


def _as_before(_: Frame) -> Command:
    raise Unclear(problems.NotRepeated())


def _yes(frame: Frame) -> Command:
    if not frame.situation.asked and len(frame.text) > frame.clause.end + _LONGEST_AFTERWORD:
        raise Misfit
    # "I lost, yes, but…" only grants a point.
    inside = "COMMA" in frame.clause.opening and any(
        not cue.kinds for cue in frame.text.cues[frame.text.start : frame.clause.start]
    )
    if inside and frame.text.starts(frame.clause.end + 1, ("BUT",)):
        raise Misfit
    frame.background = not frame.situation.asked
    return commands.Yes(only=tuple(frame.all("only")), but=tuple(frame.all("but")))


def _if_asked(build: Builder) -> Builder:
    def answer(frame: Frame) -> Any:
        if not frame.situation.asked:
            raise Misfit
        return build(frame)

    return answer


def _no(frame: Frame) -> Command:
    _yes(frame)
    return commands.No()


def _confirm(frame: Frame) -> Command:
    # With two players in it, it tells what they have confirmed.
    if frame.clause.unexplained[1:]:
        raise Misfit
    return commands.Confirm()


def _ready(frame: Frame) -> Command:
    # Before a comma and more words it is an "OK".
    opens = frame.clause.start == 0 and frame.text.starts(frame.clause.end, ("COMMA",))
    frame.background = opens and frame.clause.end == 1
    if frame.text.starts(frame.clause.fills[-1].end - 1, ("DETERMINER",)):
        raise Misfit
    return commands.Ready()


def _wait(frame: Frame) -> Command:
    if frame.has("weak") and frame.clause.start > 1:
        raise Misfit
    frame.background = frame.has("weak")
    return commands.Wait()


def _story(frame: Frame) -> Command:
    another = (
        frame.has("OF") and frame.has("DEFINITE") and not (frame.has("here") or frame.has("OWN"))
    )
    ends = frame.clause.end == len(frame.text) or frame.text.starts(frame.clause.end, PUNCTUATION)
    another |= any(
        frame.text.starts(fill.tokens[-1].start, ("PENDING",)) for fill in frame.fills("title")
    )
    another |= any(cue.pronoun for cue in frame.clause.extra)
    # "Here is my story, and don't laugh:"
    wordy = frame.clause.free and not (frame.has("here") and "COMMA" in frame.clause.kinds)
    if wordy or frame.clause.unexplained or another or not ends:
        raise Misfit
    return commands.Story(title=frame.get("title", "").removesuffix(":"))


def _recipients(frame: Frame, slot: str) -> list[Seat | None]:
    """Those named after the last word of correction, which also puts them in doubt."""
    found: list[Seat | None] = []
    fills = frame.fills(slot)
    for cue in (each for each in frame.clause.extra if each.kinds & (CORRECTING | {"NO", "NOT"})):
        apart = cue.is_a("NOT") and all(fill.start != cue.end for fill in fills)
        if fills and fills[0].end <= cue.start < fills[-1].start and not apart:
            after = [fill for fill in fills if fill.start > cue.start]
            # "To the Ravens, not to the Hawks."
            fills = [f for f in fills if f not in after] if cue.is_a("NOT") else after
            frame.doubt(problems.UnsureCorrection())
    for last in (t for fill in fills for t in fill.tokens):
        if last.kind in ("PLAYER", "MASTER", "EVERYBODY"):
            found.append(MASTER if last.kind == "MASTER" else last.value)  # type: ignore[arg-type]
    return found


def _message(frame: Frame) -> list[Command]:
    manner, text = frame.all("manner"), frame.get("text", "")
    recipients: list[Any] = _recipients(frame, "to") or [None] * ("public" in manner)
    if not recipients and frame.has("TO_ME") and not frame.has("text"):
        # "Remind me" is said to the referee.
        raise Misfit
    if not recipients and (frame.has("verbs") or frame.clause.has_pronoun) and not frame.unknown:
        recipients = [player(frame, "to")]
    marked = frame.has("text") or frame.has("nouns") or frame.has("verbs") or frame.has("THIS")
    if frame.situation.writer in recipients and not frame.has("nouns"):
        raise Misfit
    if not marked or not (recipients or (frame.has("text") and not frame.has("weak"))):
        raise Misfit
    if not (
        frame.has("text")
        or frame.has("THIS")
        or frame.has("verbs")
        or frame.clause.end == len(frame.text)
        or frame.text.starts(frame.clause.end, PUNCTUATION)
    ):
        raise Misfit
    if frame.clause.free[3 * frame.has("text") :] or not (
        frame.has("nouns") or frame.has("verbs") or frame.has("THIS") or frame.has("COLON")
    ):
        frame.doubt(problems.UnclearMessage())
    if frame.has("to") and not frame.has("text"):
        # Reported speech with no "that": "tell the Hawks they have a deal".
        start = frame.fills("to")[-1].end
        if any(c.start >= start and c.is_a("THEY", "COPULA") for c in frame.clause.extra):
            text = next(free_tokens(frame.text, "TEXT", start)).value
    # A wish to stay unnamed may be in other words, and in reported speech after the text.
    heading = frame.fills("text")[0].start if frame.has("COLON") and text else frame.clause.end
    words = range(frame.clause.start, heading)
    if "anonymous" not in manner:
        manner += ["anonymous"] * any(frame.text.starts(at, ("UNNAMED",)) for at in words)
        # A denial after the recipient may be one more way to ask for it.
        after = frame.fills("to")[-1].end if frame.has("to") else heading
        denies = any(c.is_a("NOT") and after <= c.start < heading for c in frame.clause.extra)
        if "anonymous" in manner or denies:
            frame.doubt(problems.UnclearMessage())
    return [
        frame.make(commands.Message, to=to, anonymous="anonymous" in manner, text=text)
        for to in recipients or [BLANK]
    ]


def _letter(frame: Frame) -> Command:
    (to,), start = _recipients(frame, "heading"), frame.clause.fills[0].start
    if start > 0 or to == frame.situation.writer:
        raise Misfit
    if not frame.has("IN_PRIVATE"):
        frame.infer()
    return commands.Message(to=to, text=frame.get("heading", "", kind="TEXT"))


def _absent(frame: Frame) -> Command:
    if has_day(frame):
        return commands.Absent(until=day_of(frame))
    if frame.has("span"):
        return commands.Absent(until=today(frame) + span_of(frame))
    raise Unclear(problems.Incomplete())


def _new_address(frame: Frame) -> Command:
    if frame.situation.writer == MASTER and not frame.has("verbs"):
        raise Misfit
    if not frame.has("address"):
        raise Unclear(problems.Incomplete())
    return commands.NewAddress(address=frame.get("address"))


def _mail_mode(frame: Frame) -> Command:
    slots: dict[str, commands.MailMode] = {
        "summary": "summary",
        "everything": "all",
        "normal": "normal",
    }
    modes = [mode for slot, mode in slots.items() if frame.has(slot)]
    if len(modes) != 1:
        raise Misfit
    return commands.SetMailMode(mode=modes[0])


def _language(frame: Frame) -> Command:
    if not frame.has("language"):
        raise Misfit
    return commands.SetLanguage(locale=frame.get("language", kind="LANGUAGE"))


def _exposed_key(frame: Frame) -> Command:
    if not frame.has("another"):
        raise Misfit
    return commands.NewKey()


def _query(build: Callable[[Frame], Command]) -> Builder:
    """A word that asks for information is often just a sheet's heading."""

    def query(frame: Frame) -> Command:
        frame.background = frame.has("nouns") and frame.text.starts(frame.clause.end, ("COLON",))
        return build(frame)

    return query


BUILDERS: dict[str, Builder] = {
    "help": lambda frame: commands.Help(topic=frame.get("topic", "")),
    "show_rules": lambda frame: commands.ShowRules(topic=frame.get("topic", "")),
    "show_status": _query(lambda _: commands.ShowStatus()),
    "show_orders": _query(lambda _: commands.ShowOrders()),
    "show_map": always(commands.ShowMap),
    "show_chronicle": always(commands.ShowChronicle),
    "add_photos": always(commands.AddPhotos),
    "show_report": _query(lambda frame: commands.ShowReport(turn=frame.get("turn"))),
    "ready": _ready,
    "wait": _wait,
    "cancel": _cancel,
    "cancel_instead": _cancel,
    "cancel_all": always(commands.CancelAll),
    "as_before": _as_before,
    "yes": _yes,
    "fine": _if_asked(_yes),
    "no": _no,
    "confirm": _confirm,
    "story": _story,
    "message": _message,
    "letter": _letter,
    "join": lambda frame: commands.AskToJoin(name=frame.new_name("name") or ""),
    "resign": always(commands.Resign),
    "absent": _absent,
    "back": lambda _: commands.Absent(until=None),
    "new_address": _new_address,
    "exposed_key": _exposed_key,
    "mail_mode": _mail_mode,
    "fewer_mails": lambda _: commands.SetMailMode(mode="summary"),
    "photos_for_report": always(commands.AddPhotos),
    "language": _language,
    "new_key": always(commands.NewKey),
}
