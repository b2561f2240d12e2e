"""The network as PyTorch trains it. `pbem/orders/learned/network.py` runs the same layers."""

import json
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import dropout, embedding_bag, relu

from pbem.orders.learned.network import LAYERS
from training.batches import Bags, Batch, Vocabulary

_WIDTH, _SPANS = 128, 5
# The shares that are hidden at each step: of the features, of the words' whole spellings, of the
# mails' verdicts, and of each layer's numbers.
_FEATURES, _SPELLINGS, _VERDICTS, _NUMBERS = 0.15, 0.08, 0.35, 0.25
_LARGEST_BYTE, _LARGEST_SCORE = 127, 300


class TrainedNetwork(nn.Module):
    def __init__(self, vocabulary: Vocabulary) -> None:
        super().__init__()
        self._vocabulary = vocabulary
        self.vectors = nn.Parameter(torch.randn(len(vocabulary.features), _WIDTH) * 0.05)
        self.reader = nn.LSTM(
            _WIDTH, _WIDTH, LAYERS, batch_first=True, bidirectional=True, dropout=_NUMBERS
        )
        self.site = nn.Linear((3 * _SPANS + 1) * _WIDTH, 2 * _WIDTH)
        self.tag = nn.Linear(2 * _WIDTH, len(vocabulary.tags))
        self.field, self.place = nn.Linear(2 * _WIDTH, _WIDTH), nn.Linear(3 * _WIDTH, _WIDTH)
        self.asks, self.seeks = nn.Linear(_WIDTH, _WIDTH), nn.Linear(_WIDTH, _WIDTH)

    def forward(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """The log chance of each tag at each site, and of the right values at each place."""
        words, own, fields, options = self._sums(batch)
        words = words.tanh()
        states, _ = self.reader(self._thinned(words).view(-1, batch.width, _WIDTH))
        # Dropping numbers before taking the largest would make it larger than it is in use.
        states = torch.cat([states.reshape(-1, 2 * _WIDTH), words], 1)
        spans = self._thinned(_pooled(states, batch.spans).view(len(own), -1))
        sites = self._thinned(relu(self.site(torch.cat([spans, own], 1))))
        tags = self.tag(sites).masked_fill(batch.barred, -1e4).log_softmax(1)

        fields = relu(self.field(sites)[batch.field_sites] + fields)
        options = options + self.place(self._thinned(_pooled(states, batch.option_spans)))
        options = relu(options + self.asks(fields)[batch.option_fields])
        scores = (options * self.seeks(fields)[batch.option_fields]).sum(1).double()
        odds = scores.clamp(-_LARGEST_SCORE, _LARGEST_SCORE).exp()
        every, right = (
            odds.new_zeros(len(fields)).index_add(0, batch.option_fields, each).log()
            for each in (odds, odds * batch.right)
        )
        values = odds.new_zeros(batch.places).index_add(0, batch.field_places, right - every)
        return tags, values.float()

    def stored(self) -> dict[str, Any]:
        """The arrays of its file. The features' vectors are most of it, so they are bytes."""
        weights = {name: each.numpy() for name, each in self.state_dict().items()}
        vectors = weights.pop("vectors")
        scale = np.abs(vectors).max() / _LARGEST_BYTE
        names = {"features": self._vocabulary.features, "tags": self._vocabulary.tags}
        return {name: each.astype(np.float16) for name, each in weights.items()} | {
            "vectors": (vectors / scale).round().astype(np.int8),
            "scale": scale,
            "names": np.frombuffer(json.dumps(names).encode(), np.uint8),
        }

    def _sums(self, batch: Batch) -> tuple[Tensor, ...]:
        """One lookup for all the bags, since each lookup makes a gradient as large as the table."""
        groups = batch.words, batch.sites, batch.fields, batch.options
        unaided = batch.tuned | (torch.rand(len(batch.tuned)) < _VERDICTS)
        shown = torch.cat([self._shown(each, unaided) for each in groups])
        firsts = np.cumsum([0, *(len(each.items) for each in groups)])
        starts = torch.cat([each.starts + n for each, n in zip(groups, firsts, strict=False)])
        items = torch.cat([each.items for each in groups])
        sums = embedding_bag(items, self.vectors, starts, mode="sum", per_sample_weights=shown)
        return tuple(sums.split([len(each.starts) for each in groups]))

    def _shown(self, bags: Bags, unaided: Tensor) -> Tensor:
        whole = torch.ones(len(bags.items))
        if not self.training:
            return whole
        unknown = torch.rand(len(bags.starts)) < _SPELLINGS
        hidden = self._vocabulary.verdicts[bags.items] & unaided[bags.mails]
        hidden |= self._vocabulary.spellings[bags.items] & unknown[bags.bags]
        return dropout(whole, _FEATURES) * ~hidden

    def _thinned(self, given: Tensor) -> Tensor:
        return dropout(given, _NUMBERS, self.training)


def _pooled(states: Tensor, spans: Bags) -> Tensor:
    return embedding_bag(spans.items, states, spans.starts, mode="max")
