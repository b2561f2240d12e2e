"""Fits the network. No label says where its command is, so each step takes the likeliest."""

from collections.abc import Iterator, Sequence
from random import Random

import torch
from torch import Tensor

from training.batches import Batch, Vocabulary, batches_of
from training.examples import Example
from training.network import TrainedNetwork

_STEP, _DECAY, _WARMING = 0.004, 0.05, 0.05
# A batch's loss is divided by this, whatever its size, so that every mail counts the same.
_USUAL_MAILS = 40


class Learner:
    def __init__(self, examples: Sequence[Example]) -> None:
        torch.manual_seed(0)
        vocabulary = Vocabulary(examples)
        self.network = TrainedNetwork(vocabulary)
        self._batches = list(batches_of(examples, vocabulary))

    def passes(self, count: int) -> Iterator[float]:
        """Go through the examples so many times, giving the mean loss of each pass."""
        weights, dice = list(self.network.parameters()), Random(0)
        optimiser = torch.optim.AdamW(weights, weight_decay=_DECAY, fused=True)
        schedule = torch.optim.lr_scheduler.OneCycleLR(
            optimiser,
            _STEP,
            count * len(self._batches),
            pct_start=_WARMING,
            anneal_strategy="linear",
            cycle_momentum=False,
        )
        for _ in range(count):
            total = 0.0
            for batch in dice.sample(self._batches, len(self._batches)):
                loss = self.loss(batch) / _USUAL_MAILS
                optimiser.zero_grad()
                loss.backward()
                torch.nn.utils.clip_grad_norm_(weights, 2)
                optimiser.step()
                schedule.step()
                total += loss.item()
            yield total / len(self._batches)

    def loss(self, batch: Batch) -> Tensor:
        tags, values = self.network(batch)
        meant, places = _placed(batch, tags.detach(), values.detach())
        return -tags[torch.arange(len(meant)), meant].sum() - values[places].sum()


def _placed(batch: Batch, tags: Tensor, values: Tensor) -> tuple[list[int], list[int]]:
    """The tag of each site, and the places taken. Tag 0 is no order."""
    odds, fits = (tags - tags[:, :1]).numpy(), values.tolist()
    meant, places = [0] * len(tags), []
    for candidates in batch.commands:
        if free := [each for each in candidates if not meant[each.site]]:
            best = max(free, key=lambda c: odds[c.site, c.tag] + fits[c.place] + 2 * c.affinity)
            meant[best.site] = best.tag
            places.append(best.place)
    return meant, places
