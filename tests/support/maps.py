"""Spares the tests from painting maps that nobody looks at, and from storing and mailing them."""

import hashlib
from contextlib import contextmanager
from unittest import mock

import resvg_py

from pbem.reports.maps import to_png

_paint = resvg_py.svg_to_bytes


def thumbnail_maps():
    """Each map is still laid out as SVG, but its PNG is a few pixels that tell it from others."""
    return _painting_with(_thumbnail)


def real_maps():
    return _painting_with(_paint)


def _thumbnail(svg_string, **_):
    digest = hashlib.sha256(svg_string.encode()).hexdigest()
    colours = (digest[start : start + 6] for start in range(0, 24, 6))
    pixels = "".join(f'<path d="M{x} 0h1v1h-1z" fill="#{c}"/>' for x, c in enumerate(colours))
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" width="4" height="1">{pixels}</svg>'
    return _paint(svg_string=svg, skip_system_fonts=True)


@contextmanager
def _painting_with(paint):
    to_png.cache_clear()
    with mock.patch.object(resvg_py, "svg_to_bytes", paint):
        try:
            yield
        finally:
            to_png.cache_clear()
