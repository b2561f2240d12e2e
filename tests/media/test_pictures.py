import pytest
from PIL import Image, ImageCms, PngImagePlugin

from pbem.media.converter import Converter
from pbem.media.formats import picture_format
from pbem.media.pictures import scale
from tests.support.files import GPS, MAKE, ORIENTATION, drawing, grainy, opened, saved


def sideways(size):
    """What a phone held upright stores: the red sky is on the left, and a tag says to turn it."""
    picture = Image.new("RGB", size, "blue")
    picture.paste("red", (0, 0, size[0] // 2, size[1]))
    exif = picture.getexif()
    exif[ORIENTATION], exif[MAKE], exif[GPS] = 6, "Telefonia", {1: "N", 2: (40, 25, 0)}
    return picture, exif.tobytes()


@pytest.mark.parametrize("kind", ["JPEG", "HEIF", "PNG", "WEBP", "TIFF"])
def test_a_photo_comes_out_upright_and_with_no_metadata(kind):
    picture, exif = sideways((80, 60))
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    text = PngImagePlugin.PngInfo()
    text.add_text("Author", "Telefonia")
    notes = {"xmp": b"<x>Telefonia</x>", "comment": b"Telefonia", "pnginfo": text}
    data = saved(picture, kind, exif=exif, icc_profile=profile, **notes)
    assert picture_format(data)
    assert b"Telefonia" in data
    scaled = scale(data)
    for copy in filter(None, (scaled.data, scaled.small)):
        result = opened(copy)
        assert result.size == (60, 80)
        red, _, blue = result.getpixel((30, 5))
        assert red > 200 > 50 > blue
        assert b"Telefonia" not in copy
        assert not result.getexif()
        assert "icc_profile" not in result.info


def test_a_large_photo_is_scaled_for_reading_and_has_a_small_copy():
    picture, exif = sideways((3200, 800))
    scaled = scale(saved(picture, "JPEG", exif=exif))
    assert (opened(scaled.data).size, opened(scaled.small).size) == ((400, 1600), (160, 640))


def test_a_drawing_keeps_its_pixels_and_its_transparency():
    picture = Image.new("RGBA", (40, 40), (10, 20, 30, 40))
    scaled = scale(saved(picture, "PNG"))
    assert (scaled.suffix, opened(scaled.data).tobytes()) == ("png", picture.tobytes())


def test_a_photo_saved_as_png_becomes_a_jpeg():
    assert scale(saved(opened(grainy("a", (500, 400))[2]), "PNG")).suffix == "jpg"


def test_an_animation_still_moves():
    first, *others = (Image.new("RGB", (20, 20), each) for each in ("red", "green", "blue"))
    scaled = scale(saved(first, "GIF", save_all=True, append_images=others, comment=b"Ana"))
    assert (scaled.suffix, opened(scaled.data).n_frames) == ("gif", 3)
    assert b"Ana" not in scaled.data


def test_a_picture_past_the_pixel_limit_is_not_decoded():
    header = bytearray(saved(Image.new("RGB", (1, 1)), "BMP"))
    header[18:26] = (10_000).to_bytes(4, "little") + (7_001).to_bytes(4, "little")
    assert scale(bytes(header)) == "pixels"


def test_a_file_that_finds_its_mails_time_used_up_is_given_up():
    assert Converter(seconds=0).picture(drawing()[2]) == "time"
