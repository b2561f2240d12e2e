"""Lists the files in a `winmail.dat`. tnefparse can loop for hours on a damaged one."""

from tnefparse import TNEF

from pbem.media.results import MOST_PACKED_FILES, PackedFile


def files_in(data: bytes) -> list[PackedFile]:
    attachments = TNEF(data, do_checksum=False).attachments
    if len(attachments) > MOST_PACKED_FILES:
        raise ValueError("too many files")
    # An embedded mail is given no bytes, since it is never passed on.
    return [
        PackedFile(each.long_filename(), b"" if hasattr(each, "embed") else each.data)
        for each in attachments
    ]
