"""Packs examples of about the same length into tensors."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, chain
from random import Random
from typing import NamedTuple

import torch
from torch import Tensor

from pbem.orders.learned.choices import NO_ORDER, RARE_ORDER
from pbem.orders.learned.word_features import SPELLING, VERDICT
from training.examples import Example

# A feature gets a vector once it is in this many mails.
_FEWEST = 3
_WORDS_IN_A_BATCH, _MAILS_IN_A_BATCH = 1400, 64


class Vocabulary:
    """Numbers the features and the tags."""

    def __init__(self, examples: Sequence[Example]) -> None:
        counts = Counter(feature for each in examples for feature in set(_features(each)))
        self.features = sorted(each for each, count in counts.items() if count >= _FEWEST)
        self.tags = [NO_ORDER, RARE_ORDER, *sorted({t for each in examples for t in each.tags})]
        self.rows = {feature: row for row, feature in enumerate(self.features)}
        self.columns = {tag: column for column, tag in enumerate(self.tags)}
        self.verdicts = torch.tensor([each.startswith(VERDICT) for each in self.features])
        self.spellings = torch.tensor([each.startswith(SPELLING) for each in self.features])


class Bags(NamedTuple):
    """Lists of numbers, end to end."""

    items: Tensor
    starts: Tensor
    # For each item, its list and its mail.
    bags: Tensor
    mails: Tensor


class Candidate(NamedTuple):
    """A place of a command. Its numbers count through the whole batch."""

    place: int
    site: int
    tag: int
    affinity: float


class Batch:
    def __init__(self, examples: Sequence[Example], vocabulary: Vocabulary) -> None:
        self._vocabulary, self.width = vocabulary, max(len(each.words) for each in examples)
        self.tuned = torch.tensor([each.tuned for each in examples])
        padded = [[*each.words, *[()] * (self.width - len(each.words))] for each in examples]
        self.words = self._named((n, word) for n, words in enumerate(padded) for word in words)
        sites = [(n, site) for n, each in enumerate(examples) for site in each.sites]
        self.sites = self._named((n, site.features) for n, site in sites)
        self.spans = self._spanned((n, span) for n, site in sites for span in site.spans)
        allowed = [{NO_ORDER, RARE_ORDER, *each.tags} for each in examples]
        barred = torch.tensor([[tag not in each for tag in vocabulary.tags] for each in allowed])
        self.barred = barred[[n for n, _ in sites]]

        self.commands: list[list[Candidate]] = []
        self.places, fields = 0, []
        firsts = accumulate((len(each.sites) for each in examples), initial=0)
        for n, (example, first) in enumerate(zip(examples, firsts, strict=False)):
            for command in example.meant:
                self.commands.append([])
                for place in command.places:
                    tag = vocabulary.columns[command.tag]
                    candidate = Candidate(self.places, first + place.site, tag, place.affinity)
                    fields += [(n, candidate, *answer) for answer in place.answers]
                    self.commands[-1].append(candidate)
                    self.places += 1
        self.fields = self._named((n, choice.features) for n, _, choice, _ in fields)
        self.field_sites = _numbers(each.site for _, each, _, _ in fields)
        self.field_places = _numbers(each.place for _, each, _, _ in fields)
        options = [(n, option) for n, _, choice, _ in fields for option in choice.options]
        self.options = self._named((n, each.features) for n, each in options)
        self.option_spans = self._spanned((n, each.words) for n, each in options)
        rights = [right for *_, right in fields]
        self.option_fields = _numbers(n for n, each in enumerate(rights) for _ in each)
        self.right = _numbers(chain.from_iterable(rights))

    def _named(self, bags: Iterable[tuple[int, Sequence[str]]]) -> Bags:
        rows = self._vocabulary.rows
        return _bags([(n, [rows[each] for each in bag if each in rows]) for n, bag in bags])

    def _spanned(self, spans: Iterable[tuple[int, range]]) -> Bags:
        width = self.width
        return _bags([(n, [n * width + at for at in span if at < width]) for n, span in spans])


def batches_of(examples: Sequence[Example], vocabulary: Vocabulary) -> Iterator[Batch]:
    some: list[Example] = []
    for example in sorted(Random(0).sample(examples, len(examples)), key=lambda e: len(e.words)):
        some.append(example)
        if len(some) == _MAILS_IN_A_BATCH or len(some) * len(example.words) >= _WORDS_IN_A_BATCH:
            yield Batch(some, vocabulary)
            some = []
    if some:
        yield Batch(some, vocabulary)


def _features(example: Example) -> Iterator[str]:
    yield from chain.from_iterable(example.words)
    yield from chain.from_iterable(site.features for site in example.sites)
    for choice, _ in (a for each in example.meant for p in each.places for a in p.answers):
        yield from choice.features
        yield from chain.from_iterable(option.features for option in choice.options)


def _bags(bags: Sequence[tuple[int, Sequence[int]]]) -> Bags:
    sizes = _numbers(len(bag) for _, bag in bags)
    owners = torch.repeat_interleave(sizes)
    items = _numbers(chain.from_iterable(bag for _, bag in bags))
    return Bags(items, sizes.cumsum(0) - sizes, owners, _numbers(n for n, _ in bags)[owners])


def _numbers(some: Iterable[int]) -> Tensor:
    return torch.tensor(list(some), dtype=torch.long)
