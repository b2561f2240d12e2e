"""Reads the master's answer to a request for an army's epithets, in which he need not name them."""

from collections.abc import Iterator

from pbem.games.contract import Seat
from pbem.games.thule import orders
from pbem.games.thule.view import ThuleView
from pbem.orders.blocks import Block, BlockSource, understood
from pbem.orders.reader.lexer import Text


def find(source: BlockSource) -> Iterator[Block]:
    """Find lines such as "for Paco: the Big (+1 S), the Sly (+1 I) and the Green (fear)"."""
    view: ThuleView = source.situation.view
    lacking = {seat for seat, each in view.players.items() if each.army and not each.epithets}
    for line in (each for each in source.lines if lacking and ":" in each.text):
        label, _, rest = line.bare.partition(":")
        seats, epithets = _seats_in(source.lex(label)), _epithets(source.lex(rest))
        whole = len(epithets) == source.situation.rules.campaign.epithets_per_army
        if whole and len(seats) == 1 and seats <= lacking and not source.read(line.bare).understood:
            yield from understood([orders.SetEpithets(army=min(seats), epithets=epithets)], [line])


def _seats_in(label: Text) -> set[Seat]:
    if label.asked or any(cue.is_a("NOT", "IF", "MAYBE", "MUSING") for cue in label.cues):
        return set()
    return {str(t.value) for tokens in label.tokens for t in tokens if t.kind == "PLAYER"}


def _epithets(text: Text) -> tuple[orders.NewEpithet, ...]:
    """Names that each have an effect in brackets, or none if the text holds anything else."""
    found, start, opened = [], 0, None
    for at in range(len(text)):
        if at == start and text.starts(at, ("COMMA", "AND", "STOP")):
            start += 1
        elif opened is None and text.starts(at, ("OPEN",)):
            opened = at
        elif opened is not None and start < opened and text.starts(at, ("CLOSE",)):
            effect = text.source[text.words[opened].end : text.words[at].start].strip()
            found.append(orders.NewEpithet(name=text.typed(start, opened), effect=effect))
            start, opened = at + 1, None
    return tuple(found) if start == len(text) else ()
