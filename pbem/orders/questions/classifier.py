"""Learns to tell labels apart by weighted features: logistic regression, on sparse vectors."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from math import exp, hypot, log
from random import Random

Features = Mapping[str, float]

# A label starts as the direction of its examples, at this length, and is then corrected in passes.
_START, _PASSES, _STEP = 12.0, 3, 2.5
# An error smaller than this is not corrected, which keeps the weights sparse.
_NEGLIGIBLE = 0.03
# How much a feature that no example has weighs. It only makes every label less sure.
_UNSEEN = 4.0


class Classifier:
    """The same examples always give the same classifier."""

    def __init__(self, examples: Sequence[tuple[Features, int]]) -> None:
        counts = Counter(name for features, _ in examples for name in features)
        self._rarity = {name: log(1 + len(examples) / (1 + n)) for name, n in counts.items()}
        self._weights: dict[str, dict[int, float]] = defaultdict(dict)
        vectors = [(self._vector(features), label) for features, label in examples]
        sums: dict[int, dict[str, float]] = defaultdict(lambda: defaultdict(float))
        for vector, label in vectors:
            for name, value in vector.items():
                sums[label][name] += value
        for label, total in sums.items():
            self._move(label, total, _START / hypot(*total.values()))
        order = Random(0)
        for _ in range(_PASSES):
            order.shuffle(vectors)
            for vector, right in vectors:
                for label, chance in self._chances(vector, sums).items():
                    if abs(error := (label == right) - chance) > _NEGLIGIBLE:
                        self._move(label, vector, _STEP * error)

    def chances(self, features: Features, labels: Collection[int]) -> dict[int, float]:
        """How likely each of some labels is, given that it is one of them."""
        return self._chances(self._vector(features), labels)

    def _vector(self, features: Features) -> Features:
        weighed = {n: value * self._rarity.get(n, _UNSEEN) for n, value in features.items()}
        length = hypot(*weighed.values())
        return {name: value / length for name, value in weighed.items() if name in self._rarity}

    def _move(self, label: int, vector: Features, distance: float) -> None:
        for name, value in vector.items():
            weights = self._weights[name]
            weights[label] = weights.get(label, 0) + distance * value

    def _chances(self, vector: Features, labels: Collection[int]) -> dict[int, float]:
        scores: dict[int, float] = defaultdict(float)
        for name, value in vector.items():
            for label, weight in self._weights[name].items():
                scores[label] += value * weight
        odds = {label: exp(scores[label]) for label in labels}
        total = sum(odds.values())
        return {label: each / total for label, each in odds.items()}
