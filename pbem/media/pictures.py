"""Turns a picture upright, scales it for reading, and writes it anew with no metadata."""

from contextlib import suppress
from io import BytesIO

from PIL import Image, ImageCms, ImageOps
from PIL.ExifTags import Base
from pillow_heif import register_heif_opener

from pbem.media.results import MOST_PIXELS, ConversionFailure, ScaledPicture

_READING_SIDE, _READING_QUALITY = 1600, 80
_SMALL_SIDE, _SMALL_QUALITY = 640, 70
_FORMATS = ("JPEG", "PNG", "GIF", "WEBP", "HEIF", "AVIF", "TIFF", "BMP")
# Drawings and screenshots come in these, and JPEG would blur their lines.
_LOSSLESS = ("PNG", "GIF", "BMP")
_HEAVIEST_PNG, _HEAVIEST_ANIMATION = 500_000, 3_000_000

register_heif_opener(thumbnails=False)
# `scale` has its own limit, which Pillow's would only anticipate with a warning.
Image.MAX_IMAGE_PIXELS = None


def scale(data: bytes) -> ScaledPicture | ConversionFailure:
    source = Image.open(BytesIO(data), formats=_FORMATS)
    if source.width * source.height > MOST_PIXELS:
        return "pixels"
    picture = _for_reading(source)
    suffix, scaled = _encoded(picture, source)
    picture.thumbnail((_SMALL_SIDE, _SMALL_SIDE))
    small = _jpeg(picture, _SMALL_QUALITY)
    return ScaledPicture(suffix, scaled, small if len(small) < len(scaled) else None)


def _for_reading(source: Image.Image) -> Image.Image:
    """The first frame, scaled, upright, in sRGB, and with nothing but its pixels."""
    # A JPEG can be decoded at a fraction of its size, in a fraction of the time and memory.
    source.draft(None, _scaled(source.size))
    mode = "RGBA" if source.has_transparency_data else "RGB"
    whole = source if source.mode == mode else source.convert(mode)
    whole.load()
    picture = whole.resize(_scaled(whole.size), Image.Resampling.LANCZOS)
    # It is turned once it is small, and with no other tag, since Pillow fails on some odd ones.
    picture.info = {}
    picture.getexif()[Base.Orientation] = source.getexif().get(Base.Orientation)
    picture = ImageOps.exif_transpose(picture)
    if profile := source.info.get("icc_profile"):
        # Without its profile, a phone's wide-gamut photo looks dull. A bad one is just dropped.
        with suppress(ImageCms.PyCMSError):
            srgb = ImageCms.createProfile("sRGB")
            ImageCms.profileToProfile(picture, BytesIO(profile), srgb, inPlace=True)
    picture.info = {}
    return picture


def _scaled(size: tuple[int, int]) -> tuple[int, int]:
    share = min(_READING_SIDE / max(size), 1)
    return round(size[0] * share) or 1, round(size[1] * share) or 1


def _encoded(picture: Image.Image, source: Image.Image) -> tuple[str, bytes]:
    frames = getattr(source, "n_frames", 1) if source.format == "GIF" else 1
    as_it_was = picture.size == source.size
    if frames > 1 and as_it_was and frames * source.width * source.height <= MOST_PIXELS:
        source.seek(0)
        gif = _saved(source, "GIF", save_all=True, comment=b"")
        if len(gif) <= _HEAVIEST_ANIMATION:
            return "gif", gif
    if source.format in _LOSSLESS and len(png := _saved(picture, "PNG")) <= _HEAVIEST_PNG:
        return "png", png
    return "jpg", _jpeg(picture, _READING_QUALITY)


def _jpeg(picture: Image.Image, quality: int) -> bytes:
    paper = Image.new("RGB", picture.size, "white")
    paper.paste(picture, mask=picture if picture.mode == "RGBA" else None)
    return _saved(paper, "JPEG", quality=quality, optimize=True)


def _saved(picture: Image.Image, kind: str, **options: object) -> bytes:
    buffer = BytesIO()
    picture.save(buffer, kind, **options)
    return buffer.getvalue()
