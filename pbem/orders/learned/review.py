"""Weighs the grammar's decisions against the second opinion."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace

from pbem.games import values
from pbem.games.contract import Command, Query
from pbem.orders import problems
from pbem.orders.commands import Cancel, Message, No, Yes, YesOrNo
from pbem.orders.learned.fields import fields_of, tag_of
from pbem.orders.learned.opinion import LikelyCommand, Opinion, opinions_on
from pbem.orders.learned.schema import LearnedSchema, schema_of
from pbem.orders.learned.sites import Site, Sites
from pbem.orders.master import Announce
from pbem.orders.reader.policy import ClauseDecision, Policy
from pbem.orders.reading import Problem, Understood, Unread
from pbem.orders.words import keys

# The chance from which the grammar's order is obeyed, from which it is so despite words of
# correction, and from which one that the grammar doubts is.
_TRUSTED, _SURE, _CERTAIN = 0.7, 0.85, 0.97
# The chance from which a reading takes the place of the grammar's question, of its reading, and of
# nothing. Beside other orders the last takes as much as the second, since one yes accepts them all.
_SETTLING, _RIVALLING, _LIKELY = 0.7, 0.4, 0.15
# The chance of being some order from which words with no reading are asked about.
_SUSPECT = 0.4
# Below this, words are not asked about.
_IDLE = 0.05
# So many pieces away, other words may give the same order.
_ECHO_REACH = 8
# The grammar's doubts about its own reading. Any other is about what the writer wants, and stays.
_OF_READING = (
    problems.MaybeTalk
    | problems.Gathered
    | problems.UnsureName
    | problems.Leftover
    | problems.Ambiguous
    | problems.UnsureCorrection
)


@dataclass(frozen=True)
class Reviewer:
    game: str
    locale: str
    # Writes a command's canonical line.
    line: Callable[[Command], str]
    # Whether the grammar would read that line as the command.
    reads_back: Callable[[Command], bool]

    @property
    def schema(self) -> LearnedSchema:
        return schema_of(self.locale)

    def __call__(self, policy: Policy) -> list[ClauseDecision]:
        """There is nothing to add to a text whose every word the grammar has a use for."""
        decisions = policy.decisions
        if policy.amends or not (policy.has_loose_words and self.schema.commands):
            return decisions
        sites = Sites(policy, self.game)
        return _Review(self, sites).run() if sites.role in self.schema.commands else decisions


class _Review:
    def __init__(self, reviewer: Reviewer, sites: Sites) -> None:
        self._reviewer, self._sites = reviewer, sites
        self._decisions = list(sites.policy.decisions)
        self._given = [site.command for site in sites.standing]
        self._opinions = opinions_on(sites, reviewer.schema)
        self._guesses = [o for o in self._opinions if not o.site.stands and o.order >= _IDLE]

    def run(self) -> list[ClauseDecision]:
        for opinion in self._opinions:
            site = opinion.site
            if site.stands:
                self._review_reading(opinion)
            elif opinion.order < _IDLE and self._sites.is_idle_question(site):
                self._put(site.question, None)
        sentences: dict[tuple[int, str], list[Opinion]] = defaultdict(list)
        for opinion in self._guesses:
            sentence = self._sites.wording.sentence_at[opinion.site.words.stop - 1]
            sentences[sentence, opinion.likeliest.tag].append(opinion)
        for alike in sorted(sentences.values(), key=lambda each: -max(o.order for o in each)):
            self._review_rest(alike)
        for site in self._sites.standing:
            if site.decision in self._decisions and self._is_part_of_another(site):
                assert site.decision and site.command
                doubt = problems.UnsureReading()
                self._put(site.decision, _asked(site.decision, doubt, choices=(site.command,)))
        return sorted(self._decisions, key=lambda each: each.start)

    def _review_reading(self, opinion: Opinion) -> None:
        """Keep what the grammar read, or doubt it, or put a likelier reading in its place."""
        site, decision = opinion.site, opinion.site.decision
        assert decision and site.command
        if self._is_the_grammars_alone(site, decision, site.command):
            return
        problem, read = site.problem, self._with_echoes(site, opinion.as_read)
        if not problem and read.chance >= (_SURE if self._sites.wavers(site) else _TRUSTED):
            return
        if problem == problems.MaybeTalk() and self._sites.is_undone(site):
            self._put(decision, _asked(decision, problems.TakenBack()))
            return
        best = opinion.likeliest
        # A line that says nothing but its order yields only to details on other lines.
        plain = not (problem or decision.spare_words) and self._sites.is_a_line(site)
        rivals = best.chance > max(_RIVALLING, read.chance) and (best.tag == read.tag or not plain)
        if rivals and self._is_new(site, best):
            self._put(decision, self._offered(site, decision, best))
        elif plain or isinstance(site.command, Query):
            return
        elif opinion.order < _IDLE and problem == problems.MaybeTalk() and decision.spare_words:
            self._put(decision, None)
        elif read.chance < (_LIKELY if self._given[1:] else _IDLE):
            self._put(decision, _asked(decision, problems.UnsureReading(), choices=(site.command,)))
        elif not problem or (isinstance(problem, _OF_READING) and self._may_obey(site, read)):
            self._put(decision, self._offered(site, decision, read))

    def _is_part_of_another(self, site: Site) -> bool:
        """Whether a new reading took all its values, as an event takes what it builds and where."""
        own = set(site.fields.values())
        new = (each for each in self._given[len(self._sites.standing) :] if each)
        wider = [each for each in new if own < set(fields_of(each).values())]
        return any(tag_of(each) == site.tag for each in wider) or bool(
            wider and self._sites.is_only_its_values(site)
        )

    def _with_echoes(self, site: Site, read: LikelyCommand) -> LikelyCommand:
        """A reading, with the chance that it is other words near it that give it."""
        near = (o for o in self._guesses if abs(o.site.piece - site.piece) <= _ECHO_REACH)
        more = sum(o.likeliest.chance for o in near if o.likeliest.command == read.command)
        return read._replace(chance=min(read.chance + more, 1))

    def _is_the_grammars_alone(self, site: Site, decision: ClauseDecision, read: Command) -> bool:
        """So are an answer, the several commands of one clause, and a canonical line."""
        others = (each.decision for each in self._sites.standing if each is not site)
        answers = isinstance(read, YesOrNo if self._sites.policy.situation.asked else Yes | No)
        if answers or any(d and d.words == decision.words for d in others):
            return True
        alone = self._sites.is_alone(site)
        return alone and keys(decision.item.typed) == keys(self._reviewer.line(read))

    def _review_rest(self, alike: list[Opinion]) -> None:
        """Find an order where the grammar read none. A sentence's pieces may share its chance."""
        alike.sort(key=lambda each: -each.likeliest.chance)
        for opinion in alike:
            site, best, asked = opinion.site, opinion.likeliest, opinion.site.question
            tidy = asked and site.command and not asked.spare_words and self._sites.is_alone(site)
            if tidy and (best.chance < _SURE or site.has_unknown_name):
                continue
            same = [each for each in alike if each.likeliest.command == best.command]
            # Where the grammar saw an order, it had a reason to ask or to pass it over.
            needed = _RIVALLING if site.command or self._given else _LIKELY
            needed = _SETTLING if site.command and asked else needed
            likely = sum(each.likeliest.chance for each in same) >= needed
            suspect = opinion is same[0] and sum(each.order for each in same) >= _SUSPECT
            denied = "DENIED" in self._sites.hedges(site) and best.chance < _SURE
            if self._is_given(best):
                self._put(asked if likely and not site.has_unknown_name else None, None)
            elif likely and self._is_new(site, best):
                offered = self._offered(site, asked or self._flag(site, same), best)
                self._put(asked, replace(offered, tentative=best.chance < _TRUSTED))
            elif suspect and not (asked or denied):
                self._put(None, self._flag(site, same))

    def _flag(self, site: Site, same: list[Opinion]) -> ClauseDecision:
        """A question about a site, with as much of its sentence as is no other order's."""
        others = (o.site.words for o in self._opinions if o.order >= _LIKELY and o not in same)
        taken = [*others, *(each.words for each in self._decisions)]
        words = self._sites.wording.widened(site.piece, {at for each in taken for at in each})
        return self._sites.policy.flag(words, problems.NotUnderstood())

    def _is_new(self, site: Site, likely: LikelyCommand) -> bool:
        """What its writer denied or took back is never offered."""
        command = likely.command
        if command is None or command in self._given or isinstance(command, Announce | YesOrNo):
            return False
        if command in self._sites.withdrawn or (
            not site.stands and self._is_given_up(site, command)
        ):
            return False
        if isinstance(command, Cancel) and "ADD" in self._sites.wording.cues(site.words):
            return False
        if isinstance(command, Message):
            return self._sites.addresses(site, command.to)
        return self._reviewer.reads_back(command)

    def _is_given(self, likely: LikelyCommand) -> bool:
        """A guess at the same order as another, with a detail more or less, is that one."""
        guessed = fields_of(likely.command).items() if likely.command else None
        alike = (fields_of(e).items() for e in self._given if e and tag_of(e) == likely.tag)
        return guessed is not None and any(guessed <= each or each <= guessed for each in alike)

    def _is_given_up(self, site: Site, command: Command) -> bool:
        return self._sites.was_only_a_plan(site, command) or self._sites.is_undone(site)

    def _may_obey(self, site: Site, likely: LikelyCommand) -> bool:
        """It takes a place where the grammar saw the name of an order, and no hedge on it."""
        sites, final = self._sites, likely.tag in self._reviewer.schema.final
        named = site.decision and not (site.decision.implied or site.has_unknown_name)
        if final or likely.chance < _CERTAIN or not named:
            return False
        if site.stands and likely.command == site.command:
            return not sites.hedges(site)
        seen = site.command is not None and sites.is_plain(site)
        return seen and likely.command is not None and sites.names_plainly(likely.command)

    def _offered(
        self, site: Site, decision: ClauseDecision, likely: LikelyCommand
    ) -> ClauseDecision:
        """A reading is obeyed if it is sure, unhedged and can be undone, and otherwise proposed."""
        command, item = likely.command, decision.item
        assert command
        self._given.append(command)
        if isinstance(command, Message):
            left, right = self._sites.quotation_after(site)
            message = values.replace(command, text=self._sites.policy.text.source[left:right])
            return _asked(replace(decision, end=right), problems.UnclearMessage(), (message,))
        if isinstance(command, Query) or self._may_obey(site, likely):
            said = Understood(command=command, rows=(), typed=item.typed, inferred=True)
            return replace(decision, item=replace(said, adds=item.adds, reason=item.reason))
        problem = problems.UnsureReading() if site.stands else problems.Guessed()
        return _asked(decision, problem, proposed=(command,))

    def _put(self, old: ClauseDecision | None, new: ClauseDecision | None) -> None:
        self._decisions = [each for each in self._decisions if each is not old]
        self._decisions += [new] if new else []


def _asked(
    decision: ClauseDecision,
    problem: Problem,
    proposed: tuple[Command, ...] = (),
    choices: tuple[Command, ...] = (),
) -> ClauseDecision:
    item = decision.item
    said = Unread(rows=(), typed=item.typed, problem=problem, proposed=proposed, choices=choices)
    return replace(decision, item=replace(said, adds=item.adds, reason=item.reason))
