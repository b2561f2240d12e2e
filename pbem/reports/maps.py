"""Draws a game's public map: as SVG through its template, and from that as PNG."""

from functools import lru_cache
from importlib.resources import files

from pbem.reports.edition import Edition


def draw_svg(edition: Edition, public_view: object, rules: object) -> str:
    assert edition.artist
    laid_out = edition.artist(public_view, rules)
    return str(edition.wording.render(f"{edition.name}/map.svg.j2", map=laid_out))


@lru_cache(maxsize=4)
def to_png(svg: str) -> bytes:
    """Render an SVG as PNG. It is cached, because every report of a turn carries the same map."""
    import resvg_py  # Most runs draw no map.

    # Labels silently vanish without a matching font, so only the packaged one is used.
    fonts = files("font_roboto") / "files"
    return bytes(
        resvg_py.svg_to_bytes(
            svg_string=svg,
            skip_system_fonts=True,
            font_files=[str(fonts / "Roboto-Regular.ttf"), str(fonts / "Roboto-Bold.ttf")],
            font_family="Roboto",
            # Half the bytes in two thirds of the time. A map is shown reduced, which smooths it.
            shape_rendering="crisp_edges",
        )
    )
