"""The referee's side of a match: who holds each seat, and what the match is waiting for.

Other modules read these fields freely, and change them only by calling the methods here.
`tests/referee/test_structure.py` enforces that.
"""

from collections.abc import Collection, Mapping, Sequence
from datetime import date, datetime
from typing import Any

from pydantic import JsonValue

from pbem.games.contract import MASTER, Seat, Stage
from pbem.games.dice import Label
from pbem.games.values import Value, replace
from pbem.orders.commands import MailMode
from pbem.referee.stored.looks import FormerHolder, Look
from pbem.referee.stored.mail_marks import MailTimes, UnprovenMail
from pbem.referee.stored.waiting_news import WaitingEvent, WaitingText
from pbem.referee.stored.windows import Spender
from pbem.resources import DEFAULT_LOCALE

# A stage's turn, phase and step.
StagePlace = tuple[int, str, str]

_MOST_ADDRESSES = 5
_MOST_UNDOABLE = 10
_MOST_QUESTIONS = 8
_SET_BY_THE_MASTER: Any = {
    "deputy": True,
    "review_on": True,
    "pause": True,
    "review": {"until", "fixed", "reasons"},
    "chairs": {"__all__": {"addresses", "gone", "uninvited"}},
}
_ALSO_SET_BY_PLAYERS = {"ready", "late", "held", "ordered_at"}


class PutQuestion(Value):
    """A question that was put to a seat. It is stored under `key`."""

    key: str
    # He has been asked it more than once.
    repeated: bool = False
    # He has gone on to other things, and been told what it left undone.
    mentioned: bool = False


class Failures(Value):
    """A seat's last mails of a turn, if they came to nothing."""

    turn: int = 0
    count: int = 0
    # Those of them in which there was not even something to propose.
    unread: int = 0
    # The master has been told in that turn.
    reported: bool = False


class SeatState(Spender):
    """One seat, and the person who holds it."""

    # Mail goes to the first. A seat that the server plays has none.
    addresses: tuple[str, ...]
    # An added address that has not written yet. It becomes the first once it has.
    moving_to: str | None = None
    # Only keys of this generation work.
    generation: int = 0
    gone: bool = False
    # His invitation was undone, so the game never knew him and his name is free.
    uninvited: bool = False
    absent_until: date | None = None
    # True after "ready", False after "wait".
    ready: bool | None = None
    # He has sent orders or a story this turn.
    active: bool = False
    # Turns in a row in which he has not.
    missed: int = 0
    ordered_at: datetime | None = None
    # His last mail that was obeyed on each subject. See `overtaking.py`.
    last_words: Mapping[str, MailTimes] = {}
    # The lines of his last late mail, which the master may admit, and the turn they were for.
    late: tuple[str, ...] = ()
    late_for: int = 0
    # His last mail that waits to be confirmed, and the turn in which it came.
    held: int | None = None
    held_in: int = 0
    # The key of the last question put to him, for an answer that replies to no mail.
    asked: str | None = None
    # The last few, oldest first. `read/open_questions.py` tells which are still open.
    questions: tuple[PutQuestion, ...] = ()
    failures: Failures = Failures()
    bounces: int = 0
    # The epoch of the last bounce.
    bounced_in: int = 0
    # The deadline that his calendar was last sent.
    calendar: datetime | None = None
    # The game's warnings in the last report or plan that he was sent.
    warned: tuple[str, ...] = ()
    mail_mode: MailMode = "normal"
    # The language that he chose, if he has.
    locale: str | None = None

    @property
    def is_bot(self) -> bool:
        return not self.addresses

    def revoke_keys(self) -> None:
        self.generation += 1

    def note_mail(self, sender: str, answered_epoch: int | None) -> None:
        """Record that he wrote from `sender`, in reply to a mail of `answered_epoch` if known."""
        self.asked = None
        # A full mailbox can still send, so only a reply to a later mail shows that it receives.
        if answered_epoch is not None and answered_epoch > self.bounced_in:
            self.bounces = 0
        if sender == self.moving_to:
            self.addresses = tuple(sorted(self.addresses, key=lambda each: each != sender))
            self.moving_to, self.bounces = None, 0

    def note_bounce(self, epoch: int) -> None:
        self.bounces += 1
        self.bounced_in = epoch

    def note_warnings(self, warnings: Sequence[str]) -> None:
        self.warned = tuple(warnings)

    def note_question(self, key: str) -> None:
        others = tuple(each for each in self.questions if each.key != key)
        asked = PutQuestion(key=key, repeated=len(others) < len(self.questions))
        self.asked, self.questions = key, (*others, asked)[-_MOST_QUESTIONS:]

    def note_question_mentioned(self, key: str) -> None:
        self.questions = tuple(
            replace(each, mentioned=True) if each.key == key else each for each in self.questions
        )

    def note_understood(self) -> None:
        self.failures = replace(self.failures, count=0, unread=0)

    def note_not_understood(self, turn: int, *, proposed: bool) -> None:
        before = self.failures if self.failures.turn == turn else Failures(turn=turn)
        self.failures = replace(
            before, count=before.count + 1, unread=before.unread + (not proposed)
        )

    def note_failures_reported(self) -> None:
        self.failures = replace(self.failures, reported=True)

    def note_orders(self, at: datetime) -> None:
        """Record that he changed his orders, which supersedes any late ones."""
        self.ordered_at, self.late = at, ()

    def note_last_word(self, subject: str, times: MailTimes) -> None:
        self.last_words = {**self.last_words, subject: times}

    def mark_active(self) -> None:
        self.active = True

    def set_ready(self, ready: bool | None) -> None:
        self.ready = ready

    def set_mail_mode(self, mode: MailMode) -> None:
        self.mail_mode = mode

    def set_locale(self, locale: str) -> None:
        self.locale = locale

    def set_absent(self, until: date | None) -> None:
        self.absent_until = until

    def keep_late_orders(self, lines: Sequence[str], turn: int) -> None:
        self.late, self.late_for = tuple(lines), turn

    def take_late_orders(self) -> tuple[str, ...]:
        lines, self.late = self.late, ()
        return lines

    def hold_mail(self, number: int, turn: int) -> None:
        self.held, self.held_in = number, turn

    def forget_held_mail(self) -> None:
        self.held = None

    def admit_held_mail(self, now: datetime) -> None:
        """Count his held mail's orders as given now, so that confirming it cannot repeat them."""
        self.held, self.ordered_at = None, now


class PauseState(Value):
    since: datetime
    until: datetime | None


class Review(Value):
    """A closed stage whose outcome the players have not been sent."""

    until: datetime
    # Each die's label and sides. The master knows a die by its place here, so the list only grows.
    dice: tuple[tuple[Label, int], ...] = ()
    # The values of the dice that he changed, by that number.
    fixed: Mapping[int, int] = {}
    # His reasons for those, which are published with the outcome.
    reasons: Mapping[int, str] = {}


class Change(Value):
    """One place of a JSON document, before and after. An empty side means that it was absent."""

    path: tuple[str, ...]
    before: tuple[JsonValue, ...]
    after: tuple[JsonValue, ...]


class Undoable(Value):
    """A master's command that was obeyed, with what it changed."""

    line: str
    place: StagePlace
    # Who was told it in full; None for everybody.
    affected: tuple[Seat, ...] | None
    # In the order in which they were made.
    changes: tuple[Change, ...]
    by: Seat = ""
    # The numbers of the events that it caused: the first, and the one after the last.
    events: tuple[int, int] = (0, 0)


class RefereeState(Spender):
    """All that the referee stores about a match, beside the game's own state."""

    zone: str
    # The language of every seat that has not chosen another.
    locale: str = DEFAULT_LOCALE
    # Read it as `seats`.
    chairs: Mapping[Seat, SeatState]
    deputy: Seat | None = None
    review_on: bool = False

    # Counts the stages that the match has been in, so that a command acts on the one that it saw.
    epoch: int = 0
    stage_since: datetime
    turn_since: datetime
    pause: PauseState | None = None
    # When the stage closes because everybody is ready.
    closing_at: datetime | None = None
    review: Review | None = None
    # The stage was taken back, so its mails are corrections.
    correcting: bool = False
    undoable: tuple[Undoable, ...] = ()

    # How often a turn was reopened, and how often this stage's dice were seen. See `Label`.
    reopened: int = 0
    revision: int = 0
    # The length of the journal.
    entries: int = 0
    # A running hash of each seat's orders since the last report.
    trails: Mapping[Seat, str] = {}

    reminded_at: datetime
    digested_at: datetime
    # The furthest deadline that a calendar may show, and the event's sequence number.
    calendar: tuple[datetime | None, int] = (None, 0)
    calendar_event: str = ""
    # Read it as `held_texts`.
    held_tales: Mapping[int, datetime] = {}

    # How many events the match has had, and how many it had before its last change of stage.
    event_count: int = 0
    events_before_stage: int = 0
    waiting_events: tuple[WaitingEvent, ...] = ()
    waiting_texts: tuple[WaitingText, ...] = ()
    # Until then, the news of a seat that is over its allowance waits, and no stage closes early.
    quiet_until: datetime | None = None

    looks: tuple[Look, ...] = ()
    former_holders: tuple[FormerHolder, ...] = ()

    # Mail that a restore left unproven, and when the table was last told that it is awaited.
    unproven: tuple[UnprovenMail, ...] = ()
    unproven_told_at: datetime | None = None

    # Seats

    @property
    def seats(self) -> Mapping[Seat, SeatState]:
        """Every seat that the match has had, the master's included."""
        return self.chairs

    def seat(self, seat: Seat) -> SeatState:
        return self.chairs[seat]

    @property
    def players(self) -> list[Seat]:
        return [seat for seat, each in self.chairs.items() if seat != MASTER and not each.gone]

    @property
    def bots(self) -> list[Seat]:
        return [seat for seat in self.players if self.chairs[seat].is_bot]

    @property
    def people(self) -> list[Seat]:
        """The players who are not bots."""
        return [seat for seat in self.players if not self.chairs[seat].is_bot]

    @property
    def masters_seat(self) -> Seat | None:
        """The player's seat that the master also holds, if any."""
        own = set(self.chairs[MASTER].addresses)
        return next((s for s in self.players if own.intersection(self.chairs[s].addresses)), None)

    @property
    def master_plays(self) -> bool:
        return self.masters_seat is not None

    def reader_of(self, seat: Seat) -> Seat:
        """The seat that stands for a person in his mail: his player's, for a master who plays."""
        return (self.masters_seat or MASTER) if seat == MASTER else seat

    def ruler_of(self, seat: Seat) -> Seat:
        """The seat in whose name a person commands: the master's, from either of his own."""
        return MASTER if seat == self.masters_seat else seat

    def locale_of(self, seat: Seat | None) -> str:
        """The language of whoever holds a seat, or with None the match's."""
        chosen = seat is not None and seat in self.chairs and self.seat(self.reader_of(seat)).locale
        return chosen or self.locale

    @property
    def readers(self) -> list[Seat]:
        """One seat for each person in the match."""
        return self.people if self.master_plays else [*self.people, MASTER]

    def has_master_powers(self, seat: Seat) -> bool:
        return seat in (MASTER, self.deputy, self.masters_seat)

    def is_blind(self, seat: Seat) -> bool:
        """Whether the seat may not see the players' secrets."""
        return seat != MASTER or self.master_plays

    def addresses(self) -> set[tuple[str, Seat]]:
        seats = (MASTER, *self.players)
        return {(address, seat) for seat in seats for address in self.chairs[seat].addresses}

    def give_seat(self, seat: Seat, *addresses: str) -> None:
        """Give a seat to a new holder, or to a bot. An earlier holder's keys and deputyship end."""
        generation = self.chairs[seat].generation + 1 if seat in self.chairs else 0
        self.chairs = {**self.chairs, seat: SeatState(addresses=addresses, generation=generation)}
        if self.deputy == seat:
            self.deputy = None

    def remove_player(self, seat: Seat) -> None:
        self.chairs[seat].gone = True
        if self.deputy == seat:
            self.deputy = None

    def name_deputy(self, seat: Seat | None) -> None:
        self.deputy = seat

    def add_address(self, seat: Seat, address: str, *, moving: bool = True) -> None:
        """Add an address to a seat, which drops one of its others if it has too many.

        If he is `moving`, his mail goes there once he has written from it.
        """
        state = self.chairs[seat]
        if moving:
            state.moving_to = address
        if address in state.addresses:
            return
        kept = list(state.addresses)
        if len(kept) >= _MOST_ADDRESSES:
            # An address that two seats share is what shows that the master plays, so it stays.
            shared = {each for each, owner in self.addresses() if owner != seat}
            kept.remove(max(reversed(kept[1:]), key=lambda each: each not in shared))
        state.addresses = (*kept, address)

    # Stages and deadlines

    def next_epoch(self) -> None:
        """Make every mail sent so far one of an earlier stage."""
        self.epoch += 1

    def begin_wait(self, now: datetime) -> None:
        """Start a new wait, to which nothing that was said in the last one applies."""
        self.next_epoch()
        self.stage_since = now
        self.closing_at = self.review = None
        for each in self.chairs.values():
            each.ready = None

    def change_stage(self, old: Stage | None, new: Stage, now: datetime) -> None:
        """Move on to the next stage. If a turn ended with the old one, count who missed it."""
        self.begin_wait(now)
        self.revision, self.correcting = 0, False
        if new.over:
            self.pause = None
        if old is None or old.turn == new.turn:
            return
        self.turn_since = now
        for seat in old.playing:
            each = self.seat(seat)
            each.missed = 0 if each.active or seat in old.automatic else each.missed + 1
            each.active = False
            # Orders for an earlier turn are too old for the master to admit.
            if each.late_for < old.turn:
                each.late = ()
            if each.held_in < old.turn:
                each.held = None

    def set_closing(self, at: datetime | None) -> None:
        """Close the stage at `at` instead of at its deadline, or with None at its deadline."""
        self.closing_at = at

    def start_pause(self, now: datetime, until: datetime | None) -> None:
        since = self.pause.since if self.pause else now
        self.pause, self.closing_at = PauseState(since=since, until=until), None

    def end_pause(self) -> None:
        self.pause = None

    # Review

    def switch_review(self, *, on: bool) -> None:
        self.review_on = on

    def start_review(self, review: Review) -> None:
        self.next_epoch()
        self.review, self.closing_at = review, None

    def postpone_review(self, until: datetime) -> None:
        assert self.review
        self.review = replace(self.review, until=until)

    def number_dice(self, dice: Sequence[tuple[Label, int]]) -> dict[tuple[Label, int], int]:
        """Add to the review the dice that it does not list yet, and return every die's number."""
        assert self.review
        self.review = replace(self.review, dice=tuple(dict.fromkeys((*self.review.dice, *dice))))
        return {die: number for number, die in enumerate(self.review.dice, 1)}

    def fix_die(self, number: int, value: int, reason: str) -> None:
        assert self.review
        fixed, reasons = self.review.fixed, self.review.reasons
        self.review = replace(
            self.review, fixed={**fixed, number: value}, reasons={**reasons, number: reason}
        )

    def note_dice_seen(self) -> None:
        """Make any order that is given from now on roll other dice than those that were shown."""
        self.revision += 1

    def end_review(self) -> None:
        self.review = None

    # Taking back a stage

    def restore_stage(self, left: Stage, turn: int, revision: int, now: datetime) -> None:
        """Go back from the stage `left` to the one before it, which had `turn` and `revision`."""
        self.begin_wait(now)
        # These commands went with their stage, and must not be undone again when it comes back.
        self.undoable = tuple(each for each in self.undoable if each.place != left.place)
        self.revision = revision + 1
        if turn != left.turn:
            # The turn's close will count who missed it again.
            for each in self.chairs.values():
                each.active, each.missed = each.missed == 0, max(each.missed - 1, 0)

    def start_correction(self) -> None:
        self.correcting = True

    def reopen(self, now: datetime) -> None:
        """Open the stage for orders again, with new dice."""
        self.begin_wait(now)
        self.reopened += 1
        self.revision = 0

    # Undoing a command

    def push_undoable(self, undoable: Undoable) -> None:
        self.undoable = (*self.undoable, undoable)[-_MOST_UNDOABLE:]

    def pop_undoable(self) -> Undoable:
        last, self.undoable = self.undoable[-1], self.undoable[:-1]
        return last

    def undoable_fields(self) -> dict[str, Any]:
        """The fields that a master's command can change, as JSON. Stored changes use these keys."""
        return {
            "table": self.model_dump(mode="json", include=_SET_BY_THE_MASTER),
            "players": {
                seat: each.model_dump(mode="json", include=_ALSO_SET_BY_PLAYERS)
                for seat, each in self.chairs.items()
            },
        }

    def restore_fields(self, fields: Mapping[str, Any]) -> None:
        """Put back an earlier value of `undoable_fields`."""
        whole, earlier = self.model_dump(mode="json"), fields["table"]
        for seat, state in whole["chairs"].items():
            # A seat whose invitation is undone is kept, since its keys point to it.
            was = earlier["chairs"].get(seat, {"gone": True, "uninvited": True})
            state["generation"] += was.get("addresses", state["addresses"]) != state["addresses"]
            state |= was | fields["players"].get(seat, {})
        if whole["review"] and earlier["review"]:
            whole["review"] |= earlier["review"]
        whole |= {key: earlier[key] for key in ("deputy", "review_on", "pause")}
        for name, value in RefereeState.model_validate(whole):
            setattr(self, name, value)

    # Stories and messages that wait for their author

    @property
    def held_texts(self) -> Mapping[int, datetime]:
        """When each held text goes out if its author stays silent."""
        return self.held_tales

    def hold_text(self, number: int, until: datetime) -> None:
        self.held_tales = {**self.held_tales, number: until}

    def release_text(self, number: int) -> None:
        self.held_tales = {each: until for each, until in self.held_tales.items() if each != number}

    # News that waits

    def count_events(self, count: int, before_stage: int | None) -> None:
        """Add a transaction's events, `before_stage` of which came before its change of stage."""
        if before_stage is not None:
            self.events_before_stage = self.event_count + before_stage
        self.event_count += count

    def keep_event(self, waiting: WaitingEvent) -> None:
        self.waiting_events = (*self.waiting_events, waiting)

    def note_told(self, seat: Seat, numbers: Collection[int]) -> None:
        """Record that a seat no longer waits for these events."""
        owed = (
            replace(each, seats=tuple(other for other in each.seats if other != seat))
            if each.number in numbers
            else each
            for each in self.waiting_events
        )
        self.waiting_events = tuple(each for each in owed if each.seats)

    def withdraw_events(self, numbers: Collection[int]) -> None:
        """Forget waiting events that have been undone."""
        self.waiting_events = tuple(e for e in self.waiting_events if e.number not in numbers)

    def keep_text(self, waiting: WaitingText) -> None:
        self.waiting_texts = (*self.waiting_texts, waiting)

    def take_texts(self, seat: Seat) -> list[int]:
        """Return the numbers of the texts that wait for a seat, which then no longer do."""
        taken = [each.number for each in self.waiting_texts if each.seat == seat]
        self.waiting_texts = tuple(each for each in self.waiting_texts if each.seat != seat)
        return taken

    def keep_quiet(self, until: datetime | None) -> None:
        self.quiet_until = until

    # Looks at secrets

    def note_look(self, look: Look) -> None:
        self.looks = tuple(dict.fromkeys((*self.looks, look)))

    def print_looks(self, turn: int) -> None:
        """Give to a turn's report the looks that no report has listed."""
        new = (replace(e, printed_in=turn) if e.printed_in is None else e for e in self.looks)
        self.looks = tuple(dict.fromkeys(new))

    def set_former_holders(self, holders: Sequence[FormerHolder]) -> None:
        self.former_holders = tuple(holders)

    # After a restore

    def set_unproven(self, mails: Sequence[UnprovenMail]) -> None:
        self.unproven = tuple(mails)

    def note_unproven_told(self, now: datetime) -> None:
        self.unproven_told_at = now

    # Bookkeeping

    def next_entry_number(self) -> int:
        self.entries += 1
        return self.entries

    def set_trails(self, trails: Mapping[Seat, str]) -> None:
        self.trails = trails

    def note_reminder(self, now: datetime) -> None:
        self.reminded_at = now

    def note_digest(self, now: datetime) -> None:
        self.digested_at = now

    def revise_calendar(self, uid: str, sequence: int) -> None:
        """Start a new version of the calendar event, which keeps the first `uid` that it had."""
        self.calendar = self.calendar[0], sequence
        self.calendar_event = self.calendar_event or uid

    def note_calendar(self, seat: Seat, deadline: datetime | None) -> None:
        """Record the deadline that a seat's calendar is being sent."""
        furthest, sequence = self.calendar
        self.calendar = max(filter(None, (furthest, deadline)), default=None), sequence
        self.chairs[seat].calendar = deadline

    def renumber(self, texts: Mapping[int, int], mails: Mapping[int, int]) -> None:
        """Follow the texts and mails that wait to the numbers that they got in another home."""
        self.held_tales = {texts[old]: until for old, until in self.held_tales.items()}
        self.waiting_texts = tuple(replace(t, number=texts[t.number]) for t in self.waiting_texts)
        held = (each for each in self.unproven if each.number in mails)
        self.unproven = tuple(replace(each, number=mails[each.number]) for each in held)
        for each in self.chairs.values():
            each.held = mails.get(each.held or 0)
