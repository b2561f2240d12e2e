"""The places in a text where an order may be, each with what the grammar made of it."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from itertools import takewhile
from typing import Any

from pbem.games.contract import MASTER, Command, Seat
from pbem.orders import problems
from pbem.orders.commands import YesOrNo
from pbem.orders.learned.fields import fields_of, tag_of
from pbem.orders.learned.mentions import NAME, ValueMention, mentions_in, only_thing
from pbem.orders.learned.wording import PlainWording
from pbem.orders.reader.clauses import CORRECTING
from pbem.orders.reader.policy import ClauseDecision, Policy
from pbem.orders.reader.tokens import Cue
from pbem.orders.reading import Problem, Understood, Unread

# Only so many of a text's first words have sites.
MOST_WORDS = 1000
_UNDOING = frozenset({"UNDOING", "DISOWN", "JOKE"})
_CORRECTION_REACH, _QUOTATION_REACH = 40, 12


class SiteVerdict(StrEnum):
    """What the grammar did at a site."""

    NOTHING = "nothing"
    OBEYED = "obeyed"
    PROPOSED = "proposed"
    ASKED = "asked"
    PASSED_OVER = "passed over"


@dataclass(frozen=True, eq=False)
class Site:
    """A piece of the text. One that gives several commands is a site for each."""

    piece: int
    words: range
    decision: ClauseDecision | None = None
    # What the grammar obeyed, proposed, asked about or passed over there.
    command: Command | None = None
    verdict: SiteVerdict = SiteVerdict.NOTHING

    @property
    def stands(self) -> bool:
        return self.verdict in (SiteVerdict.OBEYED, SiteVerdict.PROPOSED)

    @property
    def problem(self) -> Problem | None:
        item = self.decision and self.decision.item
        return item.problem if isinstance(item, Unread) else None

    @property
    def question(self) -> ClauseDecision | None:
        """The grammar's decision, if that was to ask with no reading to propose."""
        asks = self.verdict is SiteVerdict.ASKED and self.problem != problems.TakenBack()
        return self.decision if asks else None

    @property
    def has_unknown_name(self) -> bool:
        return isinstance(self.problem, problems.UnknownName)

    @property
    def ground(self) -> str:
        """Why the grammar gave its verdict."""
        item = self.decision and self.decision.item
        inferred = isinstance(item, Understood) and item.inferred
        return self.problem.kind if self.problem else "inferred" if inferred else ""

    @cached_property
    def tag(self) -> str:
        return tag_of(self.command) if self.command else ""

    @cached_property
    def fields(self) -> dict[str, Any]:
        return fields_of(self.command) if self.command else {}


class Sites:
    """All those of one text, in order."""

    def __init__(self, policy: Policy, game: str) -> None:
        self.policy, self.game, writer = policy, game, policy.situation.writer
        self.role = f"{game} master" if writer == MASTER else game
        decided = [(each, True) for each in policy.decisions]
        decided += [(each, False) for each in policy.passed_over]
        starts = {each.words.start for each, _ in decided}
        self.wording = wording = PlainWording(policy.text, writer, starts)
        self.mentions = mentions_in(policy)
        self.own_things = only_thing(policy, writer)
        found: dict[int, list[Site]] = defaultdict(list)
        for decision, told in decided:
            piece = wording.piece_at[decision.head]
            found[piece] += (
                Site(piece, wording.pieces[piece], decision, command, verdict)
                for command, verdict in _readings(decision, told=told)
            )
        self.all: list[Site] = []
        for piece, words in enumerate(wording.pieces):
            if 0 < words.stop - policy.text.start <= MOST_WORDS:
                others = sorted(found[piece], key=lambda site: site.command is None)
                standing = [site for site in others if site.stands]
                self.all += standing or others[:1] or [Site(piece, words)]
        self.standing = [site for site in self.all if site.stands]
        passed = (
            s for each in found.values() for s in each if s.verdict is SiteVerdict.PASSED_OVER
        )
        self.withdrawn = [s.command for s in passed if s.problem == problems.TakenBack()]

    def mentions_in(self, words: range) -> list[ValueMention]:
        first, last = (
            bisect_left(self.mentions, at, key=lambda m: m.start)
            for at in (words.start, words.stop)
        )
        return self.mentions[first:last]

    def standing_in(self, words: range) -> list[Site]:
        first, last = (
            bisect_left(self.standing, at, key=lambda s: s.words.start)
            for at in (words.start, words.stop)
        )
        return self.standing[first:last]

    def hedges(self, site: Site) -> frozenset[str]:
        return self._hedges_on(site.words)

    def _hedges_on(self, words: range) -> frozenset[str]:
        return frozenset().union(*self.policy.hedges[words.start : words.stop])

    def is_plain(self, site: Site) -> bool:
        """Whether it has no hedge or correction near it, and tells no state or outcome."""
        cues, sentence = self.policy.text.cues, self.wording.sentence_of(site.words)
        tells = any(cue.is_a("COPULA") for cue in cues[site.words.start : site.words.stop])
        tells |= any(cue.is_a("OUTCOME") for cue in cues[sentence.start : sentence.stop])
        hedged = any(self.policy.hedges[sentence.start : sentence.stop])
        return not (tells or hedged or self.wavers(site))

    def names_plainly(self, command: Command) -> bool:
        """Whether a command has no name twice, and no new one, whose ends would be a guess."""
        known = {each.value for each in self.mentions if each.kind != NAME}
        new = {each.value for each in self.mentions if each.kind == NAME} - known
        given = [each for each in fields_of(command).values() if isinstance(each, str)]
        return new.isdisjoint(given) and len(set(given)) == len(given)

    def was_only_a_plan(self, site: Site, command: Command) -> bool:
        """Whether a site is in the past, or takes all its values from its sentence's past."""

        def is_past(words: range) -> bool:
            return self._hedges_on(words) & {"EARLIER", "RECENT"} == {"EARLIER"}

        near = self.mentions_in(self.wording.sentence_of(site.words))
        given = fields_of(command).values()
        places = [range(each.start, each.end) for each in near if each.value in given]
        return is_past(site.words) or bool(places and all(map(is_past, places)))

    def is_idle_question(self, site: Site) -> bool:
        """Whether the grammar asked about loose words, which do not start as a master's command."""
        asked, situation = site.question, self.policy.situation
        if asked is None or asked.spare_words < 2:
            return False
        starts = any(self.policy.text.starts(at, ("COMMANDING",)) for at in asked.words[:2])
        return not (starts and (situation.writer == MASTER or situation.is_deputy))

    def is_only_its_values(self, site: Site) -> bool:
        """Whether a reading rests on names that the mail has once: several, or one with no verb."""
        named = [each.value for each in self.mentions if each.kind != NAME]
        once = any(named.count(value) == 1 for value in site.fields.values())
        words = (site.decision or site).words
        verbless = not any(cue.mood for cue in self.policy.text.cues[words.start : words.stop])
        return once and (len(site.fields) > 1 or verbless)

    def is_alone(self, site: Site) -> bool:
        """Whether a site's clause ends its line, but for a reason, and is not corrected later."""
        rest = takewhile(lambda c: not c.is_a("NEWLINE", "PARAGRAPH", "MOTIVE"), self._after(site))
        return all(cue.is_a("STOP") for cue in rest) and not self.wavers(site)

    def is_a_line(self, site: Site) -> bool:
        """Whether it also starts its line."""
        text, start = self.policy.text, (site.decision or site).words.start
        opens = start == text.start or text.starts(start, ("NEWLINE", "PARAGRAPH"))
        return (opens or text.starts(start + 1, ("NEWLINE", "PARAGRAPH"))) and self.is_alone(site)

    def wavers(self, site: Site) -> bool:
        """Whether words of correction follow all that the grammar took for a site's order."""
        return any(cue.kinds & CORRECTING or cue.is_a("NO") for cue in self._after(site))

    def is_undone(self, site: Site) -> bool:
        """Whether he takes it back before his next order."""
        near = range(site.words.stop, site.words.stop + _CORRECTION_REACH)
        orders = (s for s in self.standing_in(near) if not isinstance(s.command, YesOrNo))
        stop = next((each.words.start for each in orders), near.stop)
        cues = self.policy.text.cues[site.words.start : stop]
        # A "no" with a value after it only corrects.
        last = [*takewhile(lambda cue: not cue.content, reversed(cues))]
        return any(cue.kinds & _UNDOING for cue in cues) or any(
            cue.is_a("NO") and cue.start in near for cue in last
        )

    def addresses(self, site: Site, reader: Seat | None) -> bool:
        """Whether its sentence names a reader, with no denial, and then opens a quotation."""
        text, quoted = self.policy.text, self.quotation_after(site)
        kind = "EVERYBODY" if reader is None else "MASTER" if reader == MASTER else "PLAYER"
        return any(
            token.kind == kind and token.value in (reader, None)
            for at in self.wording.sentence_of(site.words)
            if quoted and text.words[at].end < quoted[0] and "NOT" not in self.policy.hedges[at]
            for token in text.tokens[at]
        )

    def quotation_after(self, site: Site) -> tuple[int, ...]:
        """Where the characters of one start and end, if it opens within a few words."""
        text = self.policy.text
        words = text.words[site.words.start : site.words.stop + _QUOTATION_REACH]
        return next((each for each in text.quoted if words[0].end < each[0] <= words[-1].start), ())

    def _after(self, site: Site) -> list[Cue]:
        end = (site.decision or site).words.stop
        return self.policy.text.cues[end : end + _CORRECTION_REACH]


def _readings(
    decision: ClauseDecision, *, told: bool
) -> Iterator[tuple[Command | None, SiteVerdict]]:
    item = decision.item
    if isinstance(item, Understood):
        yield item.command, SiteVerdict.OBEYED
    elif item.proposed:
        verdict = SiteVerdict.PROPOSED if told else SiteVerdict.PASSED_OVER
        yield from ((command, verdict) for command in item.proposed)
    else:
        yield next(iter(item.readings), None), SiteVerdict.ASKED
