"""Runs the trained network. `training/network.py` has the same layers, in PyTorch."""

import json
import os
from collections.abc import Mapping, Sequence
from functools import cache

from pbem.orders.learned.choices import FieldChoice
from pbem.orders.learned.site_features import SiteDescription
from pbem.resources import GRAMMAR

# NumPy loads OpenBLAS, which reserves 32 MiB for each thread that it may use.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import numpy as np
from numpy.typing import NDArray

NETWORK_FILE = GRAMMAR.parent / "learned.npz"
LAYERS = 2
Array = NDArray[np.float32]


class Network:
    """A two-way LSTM reads the words. Small layers then weigh each site's choices."""

    def __init__(self, stored: Mapping[str, NDArray[np.generic]]) -> None:
        weights = dict(stored)
        names = json.loads(weights.pop("names").tobytes())
        self._rows = {feature: row for row, feature in enumerate(names["features"])}
        self._columns = {tag: column for column, tag in enumerate(names["tags"])}
        # The features' vectors stay as the bytes that they are stored as.
        self._vectors, self._scale = weights.pop("vectors"), np.float32(weights.pop("scale").item())
        self._weights = {name: each.astype(np.float32) for name, each in weights.items()}

    def read(self, words: Sequence[Sequence[str]]) -> Array:
        """A state for each word, given the features of them all."""
        states = alone = np.tanh(np.stack([self._sum(each) for each in words]))
        for layer in range(LAYERS):
            states = self._both_ways(f"l{layer}", states)
        return np.hstack([states, alone])

    def site(self, states: Array, site: SiteDescription) -> Array:
        parts = [*(_pooled(states, span) for span in site.spans), self._sum(site.features)]
        return _positive(self._layer("site", np.concatenate(parts)))

    def chances_of_tags(self, site: Array, tags: Sequence[str]) -> list[float]:
        return _chances(self._layer("tag", site)[[self._columns[tag] for tag in tags]])

    def chances_of_values(self, states: Array, site: Array, choice: FieldChoice) -> list[float]:
        field = _positive(self._layer("field", site) + self._sum(choice.features))
        places = np.stack([_pooled(states, each.words) for each in choice.options])
        own = np.stack([self._sum(each.features) for each in choice.options])
        options = _positive(self._layer("place", places) + own + self._layer("asks", field))
        return _chances(_times(options, self._layer("seeks", field)))

    def _sum(self, features: Sequence[str]) -> Array:
        rows = [self._rows[each] for each in features if each in self._rows]
        total: Array = self._vectors[rows].sum(axis=0, dtype=np.float32)
        return total * self._scale

    def _layer(self, name: str, given: Array) -> Array:
        return _times(self._weights[f"{name}.weight"], given) + self._weights[f"{name}.bias"]

    def _both_ways(self, layer: str, given: Array) -> Array:
        forward = self._one_way(layer, given)
        return np.hstack([forward, self._one_way(f"{layer}_reverse", given[::-1])[::-1]])

    def _one_way(self, name: str, given: Array) -> Array:
        names = "weight_ih", "weight_hh", "bias_ih", "bias_hh"
        ingoing, recurrent, *biases = (self._weights[f"reader.{each}_{name}"] for each in names)
        states = np.zeros((len(given) + 1, recurrent.shape[1]), np.float32)
        cell = states[0]
        for at, step in enumerate(_times(ingoing, given) + sum(biases)):
            gates = (step + _times(recurrent, states[at])).reshape(4, -1)
            taken, kept, _, shown = np.tanh(gates / 2) / 2 + 0.5
            cell = kept * cell + taken * np.tanh(gates[2])
            states[at + 1] = shown * np.tanh(cell)
        return states[1:]


@cache
def trained_network() -> Network:
    with np.load(NETWORK_FILE) as stored:
        return Network(stored)


def _times(matrix: Array, vectors: Array) -> Array:
    """Unlike `@`, this does not call OpenBLAS, which would reserve 32 MiB more."""
    product: Array = np.einsum("oi,...i->...o", matrix, vectors)
    return product


def _pooled(states: Array, words: range) -> Array:
    some = states[words.start : words.stop]
    pooled: Array = some.max(axis=0) if len(some) else np.zeros_like(states[0])
    return pooled


def _positive(given: Array) -> Array:
    return given.clip(min=0)


def _chances(scores: Array) -> list[float]:
    odds = np.exp(scores - scores.max())
    return [float(each) for each in odds / odds.sum()]
