"""Checks a match's record with no server: the secret, every roll, every digest, and a replay."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any
from zoneinfo import ZoneInfo

from pbem import __version__
from pbem.games.contract import AnyGame, Context, Refusal, Seat
from pbem.games.dice import CommittedDice, commitment, derive
from pbem.games.moves import Restore, Start, play, revive_move
from pbem.referee.commit.record import MatchRecord, RecordedEntry, seal_of
from pbem.referee.records.export import Export
from pbem.referee.stored.journal import digest_of, extended_trails
from pbem.resources import UserError


class Forged(UserError):
    """The record is not what the match's secret and orders give."""


@dataclass
class Findings:
    rolls: int = 0
    replayed: int = 0
    # Moves that another version made, whose rules may have differed.
    not_replayed: int = 0
    digests: list[tuple[int, str]] = field(default_factory=list)
    overrides: list[str] = field(default_factory=list)


def verify(record: MatchRecord, game: AnyGame, published: str | None = None) -> Findings:
    if commitment(record.secret) != record.commitment:
        raise Forged("the secret does not match the record's hash")
    if published and published.strip().lower() != record.commitment:
        raise Forged("the secret does not match the published hash")
    for expected, entry in enumerate(record.journal, 1):
        if entry.number != expected:
            raise Forged(f"journal entry {expected} is missing or out of place")
    if len(record.journal) != record.entries:
        raise Forged(f"the journal has {len(record.journal)} entries, not {record.entries}")
    findings, replay = Findings(), Replay(record, game)
    trails: dict[Seat, str] = {}
    for entry in record.journal:
        _check_rolls(record, entry, findings)
        if entry.seal != seal_of(record.secret, entry):
            raise _forged(entry, "it was changed after it was written")
        _check_digest(record, entry, trails, findings)
        replay.follow(entry, findings)
        findings.overrides += _overrides(entry)
    if isinstance(record, Export) and replay.state and not replay.is_at(record.state):
        raise Forged("the exported state is not the one that the journal leads to")
    return findings


def _forged(entry: RecordedEntry, why: str) -> Forged:
    move = entry.move or {}
    what = " ".join(str(move[key]) for key in ("kind", "seat") if key in move) or "ruling"
    return Forged(f"turn {entry.turn}, journal entry {entry.number} ({what}): {why}")


def _check_rolls(record: MatchRecord, entry: RecordedEntry, findings: Findings) -> None:
    for roll in entry.rolls:
        findings.rolls += 1
        true = derive(record.secret, roll.reopened, roll.label, max(roll.sides, 1))
        if roll.value != true and not roll.fixed:
            raise _forged(entry, f"the die {_name(roll.label)} says {roll.value}, but was {true}")


def _name(label: tuple[object, ...]) -> str:
    return "/".join(str(part) for part in label if part != "")


def _check_digest(
    record: MatchRecord, entry: RecordedEntry, trails: dict[Seat, str], findings: Findings
) -> None:
    if entry.move:
        trails.update(extended_trails(trails, entry.move))
    if entry.report is not None:
        if entry.digest != digest_of(record.secret, entry.report, trails):
            raise _forged(entry, f"the orders of turn {entry.report} do not give its digest")
        findings.digests.append((entry.report, entry.digest))
        trails.clear()


def _overrides(entry: RecordedEntry) -> Iterator[str]:
    if ruling := entry.ruling:
        reason = f" ({ruling.reason})" if ruling.reason else ""
        when = f"turn {entry.turn}, {entry.at:%Y-%m-%d %H:%M} UTC"
        yield f"{when}, {ruling.by}: {ruling.line}{reason}"
    for roll in entry.rolls:
        if roll.fixed:
            yield f"turn {entry.turn}: the die {_name(roll.label)} was set to {roll.value}"


class Replay:
    """Plays the journal's moves again, skipping to the next snapshot after another version's."""

    def __init__(self, record: MatchRecord, game: AnyGame) -> None:
        self.record = record
        self.game = game
        self.rules: Any = None
        self.state: Any = None

    def is_at(self, stored: object) -> bool:
        """Tell whether the replay has reached a stored state, which may lack later fields."""
        try:
            state = self.game.state.model_validate(stored)
        except ValueError:
            return False
        return bool(self.state.model_dump(mode="json") == state.model_dump(mode="json"))

    def follow(self, entry: RecordedEntry, findings: Findings) -> None:
        try:
            self._follow(entry, findings)
        except (ValueError, LookupError) as error:
            raise _forged(entry, f"it cannot be played ({type(error).__name__})") from error

    def _follow(self, entry: RecordedEntry, findings: Findings) -> None:
        if entry.settings is not None:
            self.rules = self.game.rules.model_validate(
                self.record.rules | {"settings": entry.settings}
            )
        if entry.move:
            standalone = entry.move["kind"] in (Start.tag, Restore.tag)
            if entry.version == __version__ and (self.state or standalone):
                self._play(entry)
                findings.replayed += 1
            else:
                self.state = None
                findings.not_replayed += 1
        if entry.state is not None:
            if self.state and not self.is_at(entry.state):
                raise _forged(entry, "the replay ends in another state")
            self.state = self.game.state.model_validate(entry.state)

    def _play(self, entry: RecordedEntry) -> None:
        fixed = {roll.label: roll.value for roll in entry.rolls if roll.fixed}
        dice = CommittedDice(self.record.secret, entry.reopened, fixed)
        zone = ZoneInfo(self.record.zone)
        context = Context(self.rules, dice, entry.at, zone, entry.revision, entry.blind)
        step = play(self.game, self.state, revive_move(self.game, entry.move), context)
        if isinstance(step, Refusal):
            raise _forged(entry, f"the rules refuse it ({step.kind})")
        if tuple(dice.rolls) != entry.rolls:
            raise _forged(entry, "the replay rolls other dice")
        if tuple(event.model_dump(mode="json") for event in step.events) != entry.events:
            raise _forged(entry, "the replay has another outcome")
        self.state = step.state
