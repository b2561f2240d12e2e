"""Turns labelled mails into sites, each with the commands that its writer meant."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from random import Random

from pbem.games.contract import MASTER, Command
from pbem.mail.reading import read_typed
from pbem.orders.commands import Message, Story
from pbem.orders.learned.fields import tag_of
from pbem.orders.learned.sites import Sites
from pbem.orders.master import Announce
from pbem.orders.reader.policy import ClauseDecision, Policy
from pbem.orders.reading import Reading, Situation, Understood
from pbem.resources import DEFAULT_LOCALE
from tests.orders import tables
from tests.orders.scoring import equivalent, language_in, mails_in, situation_in

# A phrase of the tests counts this many times, since it must always be read as it says.
_PHRASE_WEIGHT = 2
_NO_ORDER = "-", ".", "Q"
_JOINED, _JOINTS = 3, (". ", ". ", "\n", ", ")
_MAILS = Path(__file__).parent / "mails"
_TESTS = Path(__file__).parent.parent / "tests" / "orders"


@dataclass
class LabelledMail:
    sites: Sites
    meant: list[Command]
    # The tags of those that cannot be taken back.
    final: set[str]
    # The grammar was mended on this mail, so its verdict here says little of a new one.
    tuned: bool


def locales() -> list[str]:
    return sorted(each.name for each in _MAILS.iterdir())


def labelled_in(locale: str) -> list[LabelledMail]:
    found = [
        m for path in sorted((_MAILS / locale).glob("*.tsv")) for m in mails_of(path, tuned=False)
    ]
    found += _joined(sorted((_MAILS / locale).glob("short-*.tsv")))
    for path in sorted((_TESTS / "letters").glob("*.tsv")):
        if language_in(mails_in(path)[0][-1]).locale == locale:
            found += mails_of(path, tuned=True)
    for path in sorted((_TESTS.parent / "questions" / "sets").glob(f"{locale}-*.tsv")):
        found += questions_of(path)
    for path in sorted((_TESTS / "phrases").glob("*.tsv")) if locale == DEFAULT_LOCALE else ():
        found += phrases_of(path)
    return found


def mails_of(path: Path, *, tuned: bool) -> Iterator[LabelledMail]:
    for text, label, _, setting in mails_in(path):
        yield from _labelled(text, label, setting, tuned=tuned)


def _joined(paths: Iterable[Path]) -> Iterator[LabelledMail]:
    """Short mails of one setting, three at a time, which teach whose each name and number is."""
    dice, waiting = Random(0), defaultdict(list)
    rows = [row for path in paths for row in mails_in(path)]
    for text, label, _, setting in dice.sample(rows, len(rows)):
        waiting[setting].append((text, label))
        if len(waiting[setting]) == _JOINED:
            # Two orders of one kind might be a correction, or a second choice.
            kept = {
                label.split()[0]: (text, label) for text, label in waiting.pop(setting)
            }.values()
            whole = "".join(text.rstrip(".") + dice.choice(_JOINTS) for text, _ in kept)
            labels = " | ".join(label for _, label in kept if label not in _NO_ORDER) or "-"
            yield from _labelled(whole, labels, setting, tuned=False)


def questions_of(path: Path) -> Iterator[LabelledMail]:
    """A set of questions, none of which gives an order."""
    for text, _, setting, *_ in mails_in(path):
        yield from _labelled(text, "Q", setting, tuned=False)


def phrases_of(path: Path) -> Iterator[LabelledMail]:
    """A table of the tests, whose name says who writes in which game."""
    setting = f"{path.stem.split('-')[0]}-{'master-' * ('master' in path.stem)}phrase"
    for text, label in mails_in(path):
        for mail in _labelled(text, "-" if label == "?" else label, setting, tuned=False):
            mails = [mail] * _PHRASE_WEIGHT
            if label == "?":
                # It must be asked about, so it counts once as talk and once as an order.
                read = [site.command for site in mail.sites.standing if site.command]
                mails = [mail, replace(mail, meant=read)] if read else []
            yield from mails if mail.sites.policy.has_loose_words else ()


def _labelled(text: str, label: str, setting: str, *, tuned: bool) -> Iterator[LabelledMail]:
    """Nothing unless its label is a list of canonical lines, or says that it gives no order."""
    talk = label in _NO_ORDER
    lines = [] if talk else [_label(each, setting) for each in label.split(" | ")]
    reading, policy = _read(text, setting)
    if not (all(commands for commands, _ in lines) and len(policy.text)):
        return
    # Prose is set apart before the referee's part is read.
    told = {each.command.kind for each in reading.understood}
    told |= {command.kind for each in reading.unread for command in each.readings}
    meant = [
        command
        for commands, _ in lines
        for command in commands
        if not isinstance(command, Story)
        if not (isinstance(command, Message | Announce) and command.kind in told)
    ]
    sites = Sites(policy, language_in(setting).game)
    # A label may spell out what the grammar rightly leaves unsaid, or list names in another order.
    read = [site.command for site in sites.all if site.command and not site.question]
    meant = [next((c for c in read if equivalent(c, each, setting)), each) for each in meant]
    final = {tag for _, tags in lines for tag in tags}
    yield LabelledMail(sites, meant, final, tuned)
    labelled = [command for commands, _ in lines for command in commands]
    if Message.tag in told and not any(isinstance(each, Story) for each in labelled):
        # The few messages that the grammar misses are learned from the many that it finds.
        language, situation = language_in(setting), policy.situation
        whole = Policy(
            language.lex(text.replace("\\n", "\n"), situation), situation, language.builders
        )
        yield LabelledMail(Sites(whole, language.game), labelled, final, tuned=True)


@cache
def _label(line: str, setting: str) -> tuple[list[Command], set[str]]:
    reading, policy = _read(line, setting)
    final = (each.item for each in policy.decisions if each.final)
    tags = {tag_of(each.command) for each in final if isinstance(each, Understood)}
    return [] if reading.unread else [each.command for each in reading.understood], tags


def _read(text: str, setting: str) -> tuple[Reading, Policy]:
    """The grammar's own reading, and its policy on the referee's part."""
    seen: list[Policy] = []

    def unreviewed(policy: Policy) -> list[ClauseDecision]:
        seen.append(policy)
        return policy.decisions

    lines = read_typed(text.replace("\\n", "\n")).lines
    return language_in(setting).read(lines, _situation(setting), review=unreviewed), seen[0]


def _situation(setting: str) -> Situation:
    game, *rest = setting.split("-")
    situation: Situation = tables.situation_in(game) if "phrase" in rest else situation_in(setting)
    return replace(situation, writer=MASTER) if "master" in rest else situation
