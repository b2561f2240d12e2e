"""A pytest plugin that spares the tests' own process work that it would only repeat.

None of it changes a result, and none of it reaches a `pbem` that a test starts as a process.
"""

import gc
from functools import lru_cache

import pytest
import resvg_py
from sqlalchemy import Engine, create_engine, event

_NEW_OBJECTS_PER_COLLECTION = 50_000


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    """Keep the cycle collector from walking the imported libraries again and again."""
    gc.set_threshold(_NEW_OBJECTS_PER_COLLECTION)
    try:
        return (yield)
    finally:
        gc.freeze()


@pytest.fixture(scope="session", autouse=True)
def _draw_each_map_once():
    """Most tests begin at the same position, so their reports carry the same picture."""
    draw = resvg_py.svg_to_bytes

    @lru_cache(maxsize=128)
    def draw_once(font_files, **options):
        return draw(font_files=list(font_files), **options)

    def svg_to_bytes(font_files, **options):
        return draw_once(tuple(font_files), **options)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(resvg_py, "svg_to_bytes", svg_to_bytes)
        yield


@pytest.fixture(scope="session", autouse=True)
def _quicken_sqlite():
    """Compile each statement once for all homes, and do not wait for the disk."""
    # Each engine has its own dialect object, which is part of a compiled statement's cache key.
    model, compiled = create_engine("sqlite://"), {}
    model.connect().close()

    def share_statements(connection):
        if connection.dialect.name == "sqlite":
            connection.dialect = model.dialect
            connection.execution_options(compiled_cache=compiled)
            # Only a power cut could tell. A database that is being peeked at may not be one.
            if connection.engine.url.database:
                connection.connection.driver_connection.execute("PRAGMA synchronous=OFF")

    event.listen(Engine, "engine_connect", share_statements)
    yield
    event.remove(Engine, "engine_connect", share_statements)
    model.dispose()
