"""Keeps a few cases of a test in `make test`, and leaves the others to `make test-slow`."""

import pytest


def slow_but(quick, cases):
    """The cases for `parametrize`, marked slow unless they are among `quick`."""
    return [each if each in quick else pytest.param(each, marks=pytest.mark.slow) for each in cases]
