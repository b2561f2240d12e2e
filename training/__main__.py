"""Writes `grammar/learned.npz` and each language's `learned.json` anew: `python -m training`."""

import gc
from collections.abc import Mapping
from multiprocessing import Pool

import numpy as np

from pbem.orders.learned.network import NETWORK_FILE
from pbem.orders.learned.schema import SCHEMA_FILE, LearnedSchema
from pbem.resources import grammar_in
from training.examples import Example, examples_of
from training.labelled import labelled_in, locales
from training.learner import Learner
from training.network import TrainedNetwork

_PASSES = 8


def examples_in(locale: str) -> tuple[LearnedSchema, list[Example]]:
    return examples_of(labelled_in(locale))


def save(network: TrainedNetwork, schemas: Mapping[str, LearnedSchema]) -> None:
    np.savez_compressed(NETWORK_FILE, **network.stored())
    for locale, schema in schemas.items():
        (grammar_in(locale) / SCHEMA_FILE).write_text(f"{schema.model_dump_json()}\n", "utf-8")


def main() -> None:
    # Every mail stays in memory, and the collector would spend minutes walking through them.
    gc.disable()
    with Pool(initializer=gc.disable) as pool:
        found = dict(zip(locales(), pool.map(examples_in, locales()), strict=True))
    learner = Learner([each for _, examples in found.values() for each in examples])
    for number, loss in enumerate(learner.passes(_PASSES), 1):
        print(f"Pass {number} of {_PASSES}: loss {loss:.3f}", flush=True)
    save(learner.network, {locale: schema for locale, (schema, _) in found.items()})


if __name__ == "__main__":
    main()
