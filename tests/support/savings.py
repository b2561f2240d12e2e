"""A pytest plugin that spares the tests' own process work that no test is about.

None of it reaches a `pbem` that a test starts as a process.
"""

import gc
from functools import cache
from unittest import mock

import pytest
import typer.main
from sqlalchemy import Engine, create_engine, event

from tests.support.maps import thumbnail_maps

_NEW_OBJECTS_PER_COLLECTION = 50_000


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    """Keep the cycle collector from walking the imported libraries again and again."""
    gc.set_threshold(_NEW_OBJECTS_PER_COLLECTION)
    try:
        return (yield)
    finally:
        gc.freeze()


def pytest_sessionfinish():
    """Both pytest and Python would walk every object, several times, on their way out."""
    gc.freeze()


@pytest.fixture(scope="session", autouse=True)
def _paint_thumbnails():
    """A test that is about the picture asks for `real_maps`."""
    with thumbnail_maps():
        yield


@pytest.fixture(scope="session", autouse=True)
def _build_the_command_line_once():
    """Typer inspects every command's signature on each call."""
    with mock.patch.object(typer.main, "get_command", cache(typer.main.get_command)):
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
